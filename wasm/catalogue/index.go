package catalogue

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"berth/internal/config"
	"berth/wasm/pace"
)

var errLayout = errors.New("its index.yaml has a layout that Berth cannot follow")

// readIndex cuts an index into charts and entries. It follows block-style YAML at
// any indentation, and returns errLayout at anything else, such as JSON or an alias.
func readIndex(repository config.Repository, index []byte) ([]*Chart, error) {
	s := scanner{repository: repository, index: bytes.TrimPrefix(index, []byte("\ufeff"))}
	for n := 0; s.at < len(s.index); n++ {
		line := s.index[s.at:]
		if end := bytes.IndexByte(line, '\n'); end >= 0 {
			line = line[:end+1]
		}
		if !s.read(line) {
			return nil, errLayout
		}
		if s.at += len(line); n%2048 == 0 {
			pace.Breathe()
		}
	}
	if !s.closeEntry() || !s.sawEntries {
		return nil, errLayout
	}
	var charts []*Chart
	for _, chart := range s.charts {
		if len(chart.entries) == 0 {
			continue
		}
		if chart.finish() != nil {
			return nil, errLayout
		}
		charts = append(charts, chart)
		pace.Breathe()
	}
	return charts, nil
}

type scanner struct {
	repository config.Repository
	index      []byte
	at         int
	charts     []*Chart

	sawEntries, inEntries bool
	// The columns of the charts' names and of the current chart's dashes, or 0 until seen.
	nameIndent, dashIndent int
	// The entry being read, if its indent is not 0, and its offset.
	entry entry
	start int
}

// read takes one line, and reports whether it understood it.
func (s *scanner) read(line []byte) bool {
	indent := indentOf(line)
	if s.entry.indent > 0 && indent > s.entry.indent {
		return true
	}
	text := bytes.TrimRight(line[indent:], " \r\n")
	switch {
	case len(text) == 0 || text[0] == '#':
		return true
	case text[0] == '\t':
		return false
	case indent == 0:
		s.inEntries = string(text) == "entries:"
		s.sawEntries = s.sawEntries || s.inEntries || string(text) == "entries: {}"
		return s.closeEntry()
	case !s.inEntries:
		return true
	case indent == s.entry.indent:
		return s.readKey(text)
	case bytes.HasPrefix(text, []byte("- ")) && len(s.charts) > 0 && (s.dashIndent == 0 || indent == s.dashIndent):
		closed := s.closeEntry()
		gap := 1 + indentOf(text[1:])
		s.dashIndent, s.start, s.entry.indent = indent, s.at, indent+gap
		return closed && s.readKey(text[gap:])
	case s.nameIndent == 0 || indent == s.nameIndent:
		closed := s.closeEntry()
		name, isKey := bytes.CutSuffix(bytes.TrimSuffix(bytes.TrimSuffix(text, []byte(" []")), []byte(" null")), []byte(":"))
		s.nameIndent, s.dashIndent = indent, 0
		s.charts = append(s.charts, &Chart{Repository: s.repository, Name: simpleScalar(name)})
		return closed && isKey && simpleScalar(name) != ""
	}
	return false
}

// readKey takes a line at the level of an entry's keys, where the items of its lists may be too.
func (s *scanner) readKey(text []byte) bool {
	key, value, _ := bytes.Cut(text, []byte(": "))
	if string(key) == "version" {
		s.entry.version = simpleScalar(value)
	}
	return !strings.ContainsRune(`{&*<"'`, rune(text[0])) && !bytes.HasPrefix(value, []byte("*"))
}

func (s *scanner) closeEntry() bool {
	e := s.entry
	if e.indent == 0 {
		return true
	}
	e.text, s.entry = s.index[s.start:s.at], entry{}
	chart := s.charts[len(s.charts)-1]
	chart.entries = append(chart.entries, e)
	return e.version != ""
}

// simpleScalar reads one word, quoted or not. It returns "" for anything that needs a parser.
func simpleScalar(text []byte) string {
	word := bytes.Trim(bytes.TrimSpace(text), `"'`)
	if bytes.ContainsAny(word, ` \"'&*!|>[{`) {
		return ""
	}
	return string(word)
}

func indentOf(line []byte) int {
	n := 0
	for n < len(line) && line[n] == ' ' {
		n++
	}
	return n
}

// pacedReader breathes between reads: a download that has already arrived never makes its reader wait.
type pacedReader struct{ io.Reader }

func (r pacedReader) Read(p []byte) (int, error) {
	pace.Breathe()
	return r.Reader.Read(p)
}
