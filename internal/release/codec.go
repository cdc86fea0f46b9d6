package release

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	// MaxEncoded is the most that a Secret can hold, and so the longest result of [Encode] that can be stored.
	MaxEncoded = 1 << 20
	// MaxDecoded bounds a record's JSON, since a small Secret can unpack to a gigabyte.
	MaxDecoded = 64 << 20
)

var errNotARecord = errors.New("read the release record: it has no name or no status")

// Encode returns the value of the Secret's key "release" as the API server
// stores it: JSON, gzip, base64. Over HTTP it takes a second layer of base64.
func Encode(r *Record) ([]byte, error) {
	data, err := json.Marshal(r)
	if err != nil {
		return nil, fmt.Errorf("write the release record: %w", err)
	}
	// Helm's level 9 takes several times as long and saves about 1%, which
	// matters only to a record that would not fit otherwise.
	packed, err := pack(data, gzip.DefaultCompression)
	if err == nil && len(packed) > MaxEncoded {
		return pack(data, gzip.BestCompression)
	}
	return packed, err
}

func pack(data []byte, level int) ([]byte, error) {
	var out bytes.Buffer
	zip, err := gzip.NewWriterLevel(&out, level)
	if err != nil {
		return nil, err
	}
	if _, err := zip.Write(data); err != nil {
		return nil, err
	}
	if err := zip.Close(); err != nil {
		return nil, err
	}
	return base64.StdEncoding.AppendEncode(nil, out.Bytes()), nil
}

// Decode reads a record from a Secret's data.release exactly as it appears in
// the API's JSON, that is, under two layers of base64.
func Decode(data string) (*Record, error) {
	in, err := unpack(data)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(in)
	if err != nil {
		return nil, unreadable(err)
	}
	if len(text) > MaxDecoded {
		return nil, fmt.Errorf("read the release record: it unpacks to more than %d MiB", MaxDecoded>>20)
	}
	r := new(Record)
	if err := json.Unmarshal(text, r); err != nil {
		return nil, unreadable(err)
	}
	if r.Name == "" || r.Info.Status == "" {
		return nil, errNotARecord
	}
	for _, hook := range r.Hooks {
		if hook == nil {
			return nil, unreadable(errors.New("a hook is null"))
		}
	}
	if string(r.Config) == "null" {
		r.Config = nil
	}
	return r, nil
}

// Summary is the head of a record: enough for a row of a table.
type Summary struct {
	Name  string
	Info  Info
	Chart ChartInfo
}

// Summarize takes what [Decode] takes, but unpacks only as far as the chart's
// metadata, which is a few kB into a record of any size. It therefore misses
// damage further on.
func Summarize(data string) (Summary, error) {
	in, err := unpack(data)
	if err != nil {
		return Summary{}, err
	}
	var s Summary
	var haveChart bool
	complete := func() bool { return haveChart && s.Name != "" && s.Info.Status != "" }
	dec := json.NewDecoder(in)
	err = eachMember(dec, complete, func(key string) error {
		switch key {
		case "name":
			return dec.Decode(&s.Name)
		case "info":
			return dec.Decode(&s.Info)
		case "chart":
			return eachMember(dec, complete, func(key string) error {
				if key != "metadata" {
					return dec.Decode(new(json.RawMessage))
				}
				haveChart = true
				return dec.Decode(&s.Chart)
			})
		}
		return dec.Decode(new(json.RawMessage))
	})
	if err != nil {
		return Summary{}, unreadable(err)
	}
	if s.Name == "" || s.Info.Status == "" {
		return Summary{}, errNotARecord
	}
	return s, nil
}

// eachMember has read consume each value of the next JSON object, until done.
func eachMember(dec *json.Decoder, done func() bool, read func(key string) error) error {
	open, err := dec.Token()
	if err != nil || open == nil {
		return err
	}
	if open != json.Delim('{') {
		return errors.New("expected a JSON object")
	}
	for dec.More() {
		token, err := dec.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if err := read(key); err != nil || done() {
			return err
		}
	}
	_, err = dec.Token()
	return err
}

// unpack streams a record's JSON, up to one byte past MaxDecoded.
func unpack(data string) (io.Reader, error) {
	outer := base64.NewDecoder(base64.StdEncoding, strings.NewReader(data))
	in := bufio.NewReader(base64.NewDecoder(base64.StdEncoding, outer))
	magic, err := in.Peek(2)
	if err != nil {
		return nil, unreadable(err)
	}
	if magic[0] != 0x1f || magic[1] != 0x8b {
		return in, nil // The earliest versions of Helm did not compress.
	}
	zip, err := gzip.NewReader(in)
	if err != nil {
		return nil, unreadable(err)
	}
	return io.LimitReader(zip, MaxDecoded+1), nil
}

func unreadable(err error) error { return fmt.Errorf("read the release record: %w", err) }
