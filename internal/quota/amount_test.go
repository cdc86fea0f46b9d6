package quota

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"
)

func TestParseAgreesWithKubernetes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`\+?([0-9]{1,3}(\.[0-9]{0,5})?|\.[0-9]{1,5})(n|u|m|k|M|G|T|Ki|Mi|Gi|Ti|[eE][-+]?[0-9])?`).Draw(t, "text")
		want := resource.MustParse(text)
		if got, err := Parse(text); err != nil || int64(got) != want.MilliValue() {
			t.Fatalf("got %d, %v; want %d", got, err, want.MilliValue())
		}
	})
}

func TestParseRefusesWhatIsNoQuantity(t *testing.T) {
	for _, text := range []string{"", ".", "Mi", "1MB", "1 Gi", "1.2.3", "1e", "1K", "--1", "1,5", "1_000", "NaN"} {
		if got, err := Parse(text); err == nil {
			t.Errorf("%q was read as %d", text, got)
		}
	}
}

func TestASizeAsItIsWrittenElsewhereGetsItsCorrection(t *testing.T) {
	const general = "such as 250m, 2 or 512Mi"
	for text, want := range map[string]string{
		"8GB": "write 8Gi", " 512 MiB": "write 512Mi", "1.5gi": "write 1.5Gi", "1 Gi": "write 1Gi", "64kb": "write 64Ki",
		"8g": "write 8Gi", "30 G": "write 30Gi", "250 m": general, "GB": general, "1.2.3GB": general, "8 cores": general,
	} {
		if _, err := Parse(text); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%q: got %v, want it to end in %q", text, err, want)
		}
	}
}

func TestHugeAmountsSaturate(t *testing.T) {
	for _, text := range []string{"8Ei", "1e999999999"} {
		if got, err := Parse(text); err != nil || got != Most {
			t.Errorf("%s: got %d, %v", text, got, err)
		}
	}
	if Most.Plus(One) != Most || (Most/2).Times(3) != Most {
		t.Error("arithmetic wrapped around")
	}
}

func TestPlainWritesCPUInCores(t *testing.T) {
	if cpu, memory := Plain("requests.cpu", 70), Plain("memory", 1<<20*One); cpu != "0.07" || memory != "1Mi" {
		t.Errorf("got %s and %s", cpu, memory)
	}
}

func TestFormat(t *testing.T) {
	for _, c := range [][3]string{
		{"requests.cpu", "0.25", "250m"},
		{"limits.cpu", "1500m", "1.5"},
		{"limits.memory", "1280Mi", "1.25Gi"},
		{"fast.storageclass.storage.k8s.io/requests.storage", "1G", "953.67Mi"},
		{"count/secrets", "2k", "2000"},
		{"requests.memory", "-1Mi", "-1Mi"},
	} {
		amount, _ := Parse(c[1])
		if got := Format(c[0], amount); got != c[2] {
			t.Errorf("%s of %s: got %s, want %s", c[1], c[0], got, c[2])
		}
	}
}
