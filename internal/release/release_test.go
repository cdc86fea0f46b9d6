package release

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

const (
	fromHelm3 = `{"name":"web","info":{"first_deployed":"2026-01-02T03:04:05.5Z","last_deployed":"2026-01-02T04:04:05+01:00","deleted":"","status":"deployed"},` +
		`"chart":{"metadata":{"name":"hello","version":"1.2.3","appVersion":"4"},"lock":null,"templates":[]},"config":{"big":12345678901234567890},` +
		`"manifest":"---\n","hooks":[{"name":"h","last_run":{"started_at":"","completed_at":null,"phase":""}}],"version":10,"namespace":"u-ada"}`
	fromHelm4 = `{"name":"web","info":{"status":"deployed"},"chart":{"metadata":{"name":"hello","version":"1.2.3","appVersion":"4"},` +
		`"modtime":"2026-01-02T03:04:05Z"},"version":10,"apply_method":"ssa"}`
	reordered = `{"version":10,"chart":{"files":[{"name":"x"}],"metadata":{"appVersion":"4","name":"hello","version":"1.2.3"}},"info":{"status":"deployed"},"name":"web"}`
)

func wire(stored []byte) string { return base64.StdEncoding.EncodeToString(stored) }

func plain(text string) string { return wire(base64.StdEncoding.AppendEncode(nil, []byte(text))) }

func zipped(t testing.TB, text []byte) string {
	var out bytes.Buffer
	zip := gzip.NewWriter(&out)
	if _, err := zip.Write(text); err != nil || zip.Close() != nil {
		t.Fatal(err)
	}
	return plain(out.String())
}

func TestEveryFormOfRecordIsRead(t *testing.T) {
	want := ChartInfo{Name: "hello", Version: "1.2.3", AppVersion: "4"}
	for _, text := range []string{fromHelm3, fromHelm4, reordered} {
		for _, data := range []string{plain(text), zipped(t, []byte(text))} {
			record, err := Decode(data)
			if err != nil || record.Version != 10 || record.ChartInfo() != want || !record.Info.Deleted.IsZero() {
				t.Errorf("Decode(%s) = %+v, %v", text, record, err)
			}
			summary, err := Summarize(data)
			if err != nil || summary.Chart != want || summary.Info.Status != Deployed {
				t.Errorf("Summarize(%s) = %+v, %v", text, summary, err)
			}
		}
	}
}

func rewritten(t *testing.T, record *Record) *Record {
	t.Helper()
	stored, err := Encode(record)
	if err != nil {
		t.Fatal(err)
	}
	again, err := Decode(wire(stored))
	if err != nil {
		t.Fatal(err)
	}
	return again
}

func TestRewritingKeepsWhatOthersWrote(t *testing.T) {
	v3, _ := Decode(plain(fromHelm3))
	v4, _ := Decode(plain(fromHelm4))
	for _, record := range []*Record{v3, v4} {
		if diff := cmp.Diff(record, rewritten(t, record)); diff != "" {
			t.Error(diff)
		}
	}
	if v4.ApplyMethod != ServerSide || !gjson.GetBytes(v4.Chart, "modtime").Exists() {
		t.Errorf("helm 4's fields are lost: %+v", v4)
	}
}

func TestAnEncoderThatRemembersChartsWritesEachRecordAsItIs(t *testing.T) {
	var encoder Encoder
	nearTheLimit := make([]byte, 720<<10)
	_, _ = rand.Read(nearTheLimit)
	for i, chart := range []string{`{"a":1}`, `{"a":2}`, `{"a":1}`, "", `"` + wire(nearTheLimit) + `"`, `{"a":1}`} {
		want := &Record{Name: "web", Version: i + 1, Info: Info{Status: Failed, Notes: `"chart":0`}, Manifest: `"chart":0`}
		want.Chart = append(want.Chart, chart...)
		stored, err := encoder.Encode(want)
		if err != nil || len(stored) > MaxEncoded {
			t.Fatal(len(stored), err)
		}
		if got, err := Decode(wire(stored)); err != nil || !cmp.Equal(got, want) {
			t.Errorf("record %d came back differently: %v", i+1, err)
		}
	}
	if _, err := encoder.Encode(&Record{Chart: []byte("{")}); err == nil {
		t.Error("a chart that is not JSON was written")
	}
}

func TestASummaryReadsOnlyTheHead(t *testing.T) {
	head, _, _ := strings.Cut(fromHelm3, `"lock"`)
	data := zipped(t, []byte(head+"and then nonsense"))
	if _, err := Summarize(data); err != nil {
		t.Error(err)
	}
	if _, err := Decode(data); err == nil {
		t.Error("Decode missed the damage")
	}
}

func TestWhatIsNoRecordIsAnError(t *testing.T) {
	for name, data := range map[string]string{
		"empty": "", "not base64": "!!!", "one layer": wire([]byte(fromHelm3)), "null": plain("null"), "a list": plain("[]"),
		"no status": plain(`{"name":"web"}`), "cut short": zipped(t, []byte(fromHelm3))[:40],
		"a bad time": plain(`{"name":"web","info":{"status":"failed","deleted":"yesterday"}}`),
	} {
		_, summaryErr := Summarize(data)
		if _, err := Decode(data); err == nil || summaryErr == nil {
			t.Errorf("%s: Decode says %v, and Summarize %v", name, err, summaryErr)
		}
	}
	if _, err := Decode(zipped(t, bytes.Repeat([]byte(" "), MaxDecoded+2))); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("a bomb: %v", err)
	}
}

func TestLabelsFollowTheRecord(t *testing.T) {
	record := &Record{Name: "web", Version: 10, Info: Info{Status: Failed}, Labels: map[string]string{"team": "a", "status": "deployed"}}
	labels := record.SecretLabels()
	if ref, ok := FromLabels(labels); !ok || ref != (Ref{"web", 10, Failed}) {
		t.Errorf("FromLabels(%v) = %v, %v", labels, ref, ok)
	}
	if diff := cmp.Diff(map[string]string{"team": "a"}, CustomLabels(labels)); diff != "" {
		t.Error(diff)
	}
	labels["version"] = "ten"
	if _, ok := FromLabels(labels); ok {
		t.Error("a revision must be a number")
	}
}

func TestNames(t *testing.T) {
	for name, valid := range map[string]bool{
		"a": true, "0.a-b.c": true, strings.Repeat("a", 53): true, strings.Repeat("a", 54): false,
		"": false, "Web": false, "a b": false, "-a": false, "a-.b": false, "a..b": false, "a,b": false, "é": false,
	} {
		if err := ValidateName(name); (err == nil) != valid {
			t.Errorf("ValidateName(%q) = %v", name, err)
		}
	}
}

// Anyone who can write a Secret can write a record. Whatever decodes must survive being rewritten.
func FuzzRecord(f *testing.F) {
	for _, text := range []string{fromHelm3, fromHelm4, reordered, `{"name":"a","info":{"status":"x"},"hooks":[null],"chart":null}`} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, data := range []string{string(text), plain(string(text))} {
			_, _ = Summarize(data)
			record, err := Decode(data)
			if err != nil {
				continue
			}
			stored, err := Encode(record)
			if err != nil {
				continue // Go reads a few times that it will not write.
			}
			again := rewritten(t, record)
			if again.Name != record.Name || again.Manifest != record.Manifest || again.Version != record.Version || len(again.Hooks) != len(record.Hooks) {
				t.Errorf("%+v became %+v", record, again)
			}
			if summary, err := Summarize(wire(stored)); err == nil && !cmp.Equal(summary.Info, again.Info) {
				t.Errorf("the summary has %+v, and the record %+v", summary.Info, again.Info)
			}
		}
	})
}
