package requests

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"berth/internal/quota"
	"berth/wasm/account/session"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
)

func TestADraftAsksOnlyForWhatIsRaised(t *testing.T) {
	limits := quota.List{"requests.memory": 4 * quota.One << 30, "pods": 20 * quota.One}
	spec, err := Draft{
		Totals:  map[string]string{"requests.memory": " 8Gi ", "pods": "20"},
		Domains: "HTTPS://Lab.example.org/, lab.example.org", Reason: "thesis ",
	}.Spec(limits)
	want := `{"domains":["lab.example.org"],"quota":{"requests.memory":"8Gi"},"reason":"thesis"}`
	if got := string(kube.Encode(spec)); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
	for want, draft := range map[string]Draft{
		"Memory requests: Enter the size with a unit, such as 512Mi or 8Gi.":          {Totals: map[string]string{"requests.memory": "8"}},
		"You have 20 for active pods already. Enter the new total, not the increase.": {Totals: map[string]string{"pods": "5"}},
		"Active pods: Enter a whole number.":                                          {Totals: map[string]string{"pods": "20.5"}},
		"“lab” is not a domain, such as lab.example.org.":                             {Domains: "lab"},
		"Nothing is asked for yet.":                                                   {Reason: "more"},
		"Enter a reason.":                                                             {Domains: "*.example.org", Reason: " "},
	} {
		_, err := draft.Spec(limits)
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
		for resource := range draft.Totals {
			if session.FaultOf(resource, err) == "" || session.FaultOf("services", err) != "" {
				t.Errorf("%v is not laid to %s", err, resource)
			}
		}
	}
}

func TestARefusalNamesItsField(t *testing.T) {
	longest := strings.Repeat("a.", 125) + "org"
	for _, c := range []struct{ domains, reason, field, want string }{
		{"lab", "A thesis", DomainsField, "“lab” is not a domain, such as lab.example.org."},
		{"*." + longest, "A thesis", DomainsField, "A domain has at most 253 characters."},
		{longest, " ", session.ReasonField, "Enter a reason."},
	} {
		_, err := Draft{Domains: c.domains, Reason: c.reason}.Spec(nil)
		if got := session.FaultOf(c.field, err); got != c.want {
			t.Errorf("the field %s says %q, want %q: %v", c.field, got, c.want, err)
		}
	}
}

func TestAnswer(t *testing.T) {
	now := time.Date(2030, 1, 2, 3, 4, 0, 0, time.Local)
	for want, decision := range map[string]map[string]any{
		"Waiting for an answer":           nil,
		"Declined":                        {"approved": false},
		"Approved":                        {"approved": true},
		"Approved until 2030-01-02 04:04": {"approved": true, "until": now.Add(time.Hour)},
		"Ended on 2030-01-02 03:04":       {"approved": true, "until": now},
	} {
		request := view.QuotaRequest(kube.Encode(map[string]any{"spec": map[string]any{"decision": decision}}))
		if got := Answer(request, now).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARequestAsksForWhatItNeedsToBeUsed(t *testing.T) {
	limits := quota.List{"requests.cpu": 2 * quota.One, "limits.cpu": 10 * quota.One, "requests.memory": quota.One << 32,
		"limits.memory": quota.One << 33, "pods": 20 * quota.One, "count/pods": 50 * quota.One}
	totals := map[string]string{"requests.cpu": "4", "requests.memory": "16Gi", "requests.storage": "1Ti", "pods": "99"}
	spec, err := Draft{Totals: totals, Reason: "A thesis"}.Spec(limits)
	const want = `{"count/pods":"99","limits.memory":"16Gi","pods":"99","requests.cpu":"4","requests.memory":"16Gi","requests.storage":"1Ti"}`
	if got := kube.Encode(spec).Get("quota").Raw; err != nil || got != want {
		t.Errorf("got %s: %v", got, err)
	}
}

func FuzzDomains(f *testing.F) {
	for _, seed := range []string{"lab.example.org", "https://A.test/, *.b.test.", "a.test，a.test", "a..test", "*.test", "a.test:80"} {
		f.Add(seed)
	}
	host := regexp.MustCompile(`^(\*\.)?[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)+$`)
	f.Fuzz(func(t *testing.T, typed string) {
		domains, _ := ParseDomains(typed)
		for _, domain := range domains {
			if !host.MatchString(domain) {
				t.Errorf("%q gives %q", typed, domain)
			}
		}
		if again, err := ParseDomains(strings.Join(domains, ", ")); !slices.Equal(again, domains) {
			t.Errorf("%q come back as %q, %v", domains, again, err)
		}
	})
}

func TestAnAmountThatCannotBeMeantIsRefused(t *testing.T) {
	for _, c := range []struct{ resource, text, want string }{
		{"requests.cpu", "4Gi", "Enter a number of cores, such as 2 or 500m."},
		{"limits.cpu", "500M", "Enter a number of cores, such as 2 or 500m."},
		{"limits.cpu", "4000", ""},
		{"services", "2Gi", "Enter a whole number."},
		{"pods", "thirty", "Enter a whole number."},
		{"pods", "2GB", "Enter a whole number."},
		{"pods", "99999999999999999999", "That amount is too large."},
		{"requests.storage", "99999999999999999999Gi", "That amount is too large."},
		{"requests.storage", "2Pi", ""},
	} {
		_, _, err := ParseTotals(map[string]string{c.resource: c.text})
		if got := session.FaultOf(c.resource, err); got != c.want {
			t.Errorf("%s of %s gives %q, want %q", c.text, c.resource, got, c.want)
		}
	}
}

func TestAFullWidthAmountIsSentAsKubernetesTakesIt(t *testing.T) {
	_, texts, err := ParseTotals(map[string]string{"requests.memory": "１．５Ｇｉ\u3000"})
	if err != nil || texts["requests.memory"] != "1.5Gi" {
		t.Errorf("got %v, %v", texts, err)
	}
}

func TestStepsHaveTheFormsOrderAndWhatIsKnownOfThePresent(t *testing.T) {
	request := view.QuotaRequest(`{"spec": {"domains": ["a.example", "b.example"],
		"quota": {"limits.memory": "16Gi", "requests.memory": "8Gi", "requests.nvidia.com/gpu": "1"}}}`)
	var got []string
	for _, step := range Steps(request, quota.ParseList(map[string]string{"limits.memory": "10Gi", "requests.memory": "4Gi", "pods": "20"})) {
		got = append(got, step.Change.String())
	}
	if want := []string{"8Gi (now 4Gi)", "16Gi (now 10Gi)", "1", "a.example, b.example"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
