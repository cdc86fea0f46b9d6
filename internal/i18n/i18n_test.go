package i18n

import (
	"encoding/json"
	"errors"
	"io"
	"testing"
)

const pods = "{count, plural, =0 {no pod} one {# pod} other {# pods}} of {owner}"

func TestEnglish(t *testing.T) {
	for want, m := range map[string]Message{
		"no pod of web":       M(pods, "count", 0, "owner", "web"),
		"1 pod of web":        M(pods, "count", int64(1), "owner", "web"),
		"1.5 pods of web":     M(pods, "count", 1.5, "owner", "web"),
		"2 pods of {count} #": M(pods, "count", 2, "owner", "{count} #"),
		"Init container a":    M("{init, select, true {Init container} other {Container}} {name}", "init", true, "name", "a"),
		"It's #1":             M("It's #{n}", "n", 1),
		"{not} a format":      Verbatim("{not} a format"),
		"a":                   And([]string{"a"}),
		"a and b":             And([]string{"a", "", "b"}),
		"a, b or c":           Or([]string{"a", "b", "c"}),
		`"a\u00a0{b}"`:        Quoted("a\u00a0{b}"),
		"1, 2":                List([]int{1, 2}),
		"One. Two.":           Sentences(M("One."), Message{}, M("Two.")),
		"":                    Sentences(),
	} {
		if got := m.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func polish(translations map[string]string) Language {
	return Language{
		Translate: func(english string) (string, bool) {
			format, ok := translations[english]
			return format, ok
		},
		Plural: func(n float64) string { return map[float64]string{1: "one", 3: "few", 5: "many"}[n] },
	}
}

func TestAnErrorOfTheWorkerIsTranslatedInThePage(t *testing.T) {
	cause := Error("{pods} cannot run: {cause}", "pods", M(pods, "count", 3, "owner", "web"), "cause", io.EOF)
	err := Error("Stopped, since {cause}", "cause", cause)
	if !errors.Is(err, io.EOF) {
		t.Error("the cause is not wrapped")
	}
	sent, _ := json.Marshal(Of(err))
	var received Message
	if err := json.Unmarshal(sent, &received); err != nil {
		t.Fatal(err)
	}
	got := polish(map[string]string{
		pods:                     "{owner}: {count, plural, one {# pod} few {# pody} other {# podów}}",
		"Stopped, since {cause}": "Zatrzymano, bo {cause}",
	}).Say(received)
	if want := "Zatrzymano, bo web: 3 pody cannot run: EOF"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABrokenTranslationGivesWayToEnglish(t *testing.T) {
	for _, broken := range []string{"{owner", "owner}", "{właściciel}", "{count, plural, one {#}}", "{count, number}", "{count, plural, other {#}"} {
		got := polish(map[string]string{pods: broken}).Say(M(pods, "count", 3, "owner", "web"))
		if got != "3 pods of web" {
			t.Errorf("%s gave %q", broken, got)
		}
	}
}

func FuzzTranslation(f *testing.F) {
	f.Add(pods)
	f.Add("{count, select, other {{owner}}}")
	f.Fuzz(func(t *testing.T, format string) {
		got := polish(map[string]string{pods: format}).Say(M(pods, "count", 3, "owner", "web"))
		if _, err := Parse(format); err != nil && got != "3 pods of web" {
			t.Errorf("%q is malformed, and gave %q", format, got)
		}
	})
}

func TestAKindHasAPluralOnlyIfTheLanguageHas(t *testing.T) {
	t.Cleanup(func() { Use(Language{}) })
	for _, c := range []struct {
		language Language
		want     string
	}{{Language{}, "Ingresses"}, {polish(nil), "Ingresses"}, {Language{Plural: func(float64) string { return other }}, "Ingress"}} {
		Use(c.language)
		if got := KindPlural("Ingress", "Ingresses"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestChineseFitsItsArguments(t *testing.T) {
	translations := map[string]string{"Ask {who} now.": "請找 {who} 協助。", "Contact: {who}.": "聯絡：{who}。", `"{text}"`: "「{text}」"}
	chinese := Language{Translate: func(english string) (string, bool) {
		format, ok := translations[english]
		return format, ok
	}}
	for want, m := range map[string]Message{
		"請找 Ann 協助。":    M("Ask {who} now.", "who", "Ann"),
		"請找助教協助。":       M("Ask {who} now.", "who", "助教"),
		"請找分機 5021 協助。": M("Ask {who} now.", "who", "分機 5021"),
		"請找「Ann」協助。":    M("Ask {who} now.", "who", Quoted("Ann")),
		"聯絡：助教。":        M("Contact: {who}.", "who", "助教。"),
		"聯絡：Ann。":       M("Contact: {who}.", "who", "Ann"),
	} {
		if got := chinese.Say(m); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
