// Package i18n holds texts for people as data, so that only the view puts them into a language.
//
// A text is one whole message, written in English where it is used, with named arguments:
//
//	i18n.M("Delete {count, plural, one {# pod} other {# pods}} of {owner}?", "count", n, "owner", name)
//
// The English is also the key under which a language file has its translation, so it must be a literal.
// The syntax is that of ICU MessageFormat with {name}, plural and select, and without quoting:
// a brace that is meant literally goes into an argument.
//
// Logic and the worker return a [Message] or an [Error]. Only web/ calls [T].
package i18n

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Message is a text that is not in a language yet. It survives JSON. The zero value says nothing.
type Message struct {
	// Format is the English, with Args to fill it.
	Format string `json:"format,omitempty"`
	Args   []Arg  `json:"args,omitempty"`
	// Parts, if there are any, follow each other in place of a Format.
	Parts []Message `json:"parts,omitempty"`
	// Verbatim is shown as it is, in place of both.
	Verbatim string `json:"verbatim,omitempty"`
}

// Arg is a named argument of a message.
type Arg struct {
	Name  string  `json:"name"`
	Value Message `json:"value"`
}

// M makes a message from its English and pairs of a name and a value. A value that is
// a Message or an [Error] is translated with it, and any other is shown as fmt prints it.
func M(format string, args ...any) Message {
	m := Message{Format: format}
	for i := 0; i+1 < len(args); i += 2 {
		name, _ := args[i].(string)
		m.Args = append(m.Args, Arg{name, Of(args[i+1])})
	}
	return m
}

// T is [M] in the person's language. The language is not known yet when a package's variables are set.
func T(format string, args ...any) string { return M(format, args...).String() }

// Verbatim is a text that is not ours to translate, such as a name or what the cluster said.
func Verbatim(text string) Message { return Message{Verbatim: text} }

// Quoted is [Verbatim] between the language's quotation marks, with escapes for what cannot be seen.
func Quoted(text string) Message {
	escaped := strconv.Quote(text)
	return M(`"{text}"`, "text", escaped[1:len(escaped)-1])
}

// Worded is an error, or any other value, that can say itself as a message.
type Worded interface{ Words() Message }

// Of returns a value's own message, or else the value verbatim. For nil it says nothing.
func Of(value any) Message {
	switch v := value.(type) {
	case nil:
		return Message{}
	case string:
		return Verbatim(v)
	case Message:
		return v
	case Worded:
		return v.Words()
	}
	return Verbatim(fmt.Sprint(value))
}

// IsZero reports whether the message says nothing.
func (m Message) IsZero() bool { return m.Format == "" && m.Verbatim == "" && len(m.Parts) == 0 }

// String says the message in the person's language, which is English everywhere but in the page.
func (m Message) String() string { return current.Say(m) }

// Capitalized is [Message.String] for the start of a label.
func (m Message) Capitalized() string {
	text := m.String()
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// Say says a message in this language, and in English where it has no usable translation.
func (l Language) Say(m Message) string {
	if m.Format == "" && len(m.Parts) == 0 && !l.mayRefuse(m.Verbatim) {
		return m.Verbatim
	}
	var out strings.Builder
	l.write(&out, m)
	return out.String()
}

// List joins items with commas.
func List[Item any](items []Item) Message { return join(items, M(", "), M(", ")) }

// And joins items as in "a, b and c".
func And[Item any](items []Item) Message { return join(items, M(", "), M(" and ")) }

// Or joins items as in "a, b or c".
func Or[Item any](items []Item) Message { return join(items, M(", "), M(" or ")) }

// Sentences joins whole sentences, and leaves out those that say nothing.
func Sentences(sentences ...Message) Message { return join(sentences, M(" "), M(" ")) }

func join[Item any](items []Item, between, beforeLast Message) Message {
	var parts []Message
	for _, item := range items {
		if m := Of(item); !m.IsZero() {
			parts = append(parts, between, m)
		}
	}
	if len(parts) == 0 {
		return Message{}
	}
	parts[len(parts)-2] = beforeLast
	return Message{Parts: parts[1:]}
}
