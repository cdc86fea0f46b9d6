package i18n

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Language translates messages. The zero value is English.
type Language struct {
	// Translate returns the translation of a message's English, if there is one.
	Translate func(english string) (string, bool)
	// Plural returns a number's CLDR category, such as "one" or "few".
	Plural func(n float64) string
	// Rules returns the English of each wording that a guard's rule has: the keys that start with its id in brackets.
	Rules func(id string) []string
	// Number writes the count of a plural, and Time a moment.
	Number func(n float64) string
	Time   func(t time.Time, p Precision) string
	// Collate returns each text's place in the language's order. Equal texts share one.
	Collate func(texts []string) []int
}

var current Language

// Use sets the person's language. The page calls it once, before it shows anything.
func Use(l Language) { current = l }

func englishPlural(n float64) string {
	if n == 1 {
		return "one"
	}
	return "other"
}

func (l Language) write(out *strings.Builder, m Message) {
	l.writeVerbatim(out, m.Verbatim)
	for _, part := range m.Parts {
		l.write(out, part)
	}
	if m.Format == "" {
		return
	}
	w := writer{Language: l, out: out, args: m.Args}
	if pattern, ok := l.translated(m); ok {
		w.write(pattern, "")
		return
	}
	pattern, err := Parse(m.Format)
	if err != nil {
		out.WriteString(m.Format)
		return
	}
	w.english = true
	w.write(pattern, "")
}

// translated refuses a translation that is malformed, or asks for an argument that the message lacks.
func (l Language) translated(m Message) (Pattern, bool) {
	if l.Translate == nil {
		return nil, false
	}
	format, ok := l.Translate(m.Format)
	if !ok {
		return nil, false
	}
	pattern, err := Parse(format)
	lacking := func(name string) bool {
		return !slices.ContainsFunc(m.Args, func(a Arg) bool { return a.Name == name })
	}
	return pattern, err == nil && !slices.ContainsFunc(pattern.Names(), lacking)
}

// writer fills one message's pattern.
type writer struct {
	Language
	out  *strings.Builder
	args []Arg
	// english says that the pattern is not a translation, so English plurals hold.
	english bool
}

// write puts count in the place of each # of a plural's branch.
func (w writer) write(pattern Pattern, count string) {
	for i, piece := range pattern {
		if piece.Name == "" && !w.english {
			piece.Text = w.fitted(piece.Text, pattern[i+1:])
		}
		value := w.arg(piece.Name)
		switch {
		case piece.Name == "" && count != "":
			w.out.WriteString(strings.ReplaceAll(piece.Text, "#", count))
		case piece.Name == "":
			w.out.WriteString(piece.Text)
		case piece.Choice == Plural:
			w.write(piece.branch("="+value.Verbatim, w.category(value.Verbatim)), w.count(value.Verbatim))
		case piece.Choice == Select:
			w.write(piece.branch(value.Verbatim), count)
		default:
			w.Language.write(w.out, value)
		}
	}
}

// fitted drops from the ends of a translation's text what the arguments beside it make wrong. Chinese has
// a space beside a Latin word and none between its own, and a translator cannot know which will come.
func (w writer) fitted(text string, following Pattern) string {
	written := w.out.String()
	if rest, spaced := strings.CutPrefix(text, " "); spaced && meetInHan(written, rest) {
		text = rest
	}
	if strings.HasSuffix(written, "。") {
		text = strings.TrimPrefix(text, "。")
	}
	rest, spaced := strings.CutSuffix(text, " ")
	if spaced && endsInHan(rest) && len(following) > 0 && following[0].Choice == "" && meetInHan(rest, w.Say(w.arg(following[0].Name))) {
		return rest
	}
	return text
}

func endsInHan(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.Is(unicode.Han, last) || last == '」'
}

func meetInHan(left, right string) bool {
	first, _ := utf8.DecodeRuneInString(right)
	return endsInHan(left) && (unicode.Is(unicode.Han, first) || first == '「')
}

func (w writer) arg(name string) Message {
	for _, a := range w.args {
		if a.Name == name {
			return a.Value
		}
	}
	return Message{}
}

func (w writer) category(number string) string {
	n, err := strconv.ParseFloat(number, 64)
	switch {
	case err != nil:
		return other
	case w.english || w.Plural == nil:
		return englishPlural(n)
	}
	return w.Plural(n)
}
