package yamltext

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	bom = "\ufeff"
	// Slides, chats and web pages put these in place of a space, or between characters.
	oddSpaces  = "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"
	invisibles = "\u200b\u200c\u200d\u200e\u200f\u2060" + bom
	curlies    = "“”„‘’"

	tabMessage = "This line is indented with a tab. YAML is indented with spaces."
)

// Decode returns a file's text with plain line ends. Like kubectl it reads UTF-8, and UTF-16
// with a byte order mark, which is what PowerShell writes.
func Decode(data []byte) (string, error) {
	if len(data) > MaxSize {
		return "", ErrTooLarge
	}
	text := string(data)
	for mark, order := range map[string]binary.ByteOrder{"\xff\xfe": binary.LittleEndian, "\xfe\xff": binary.BigEndian} {
		if strings.HasPrefix(text, mark) {
			units := make([]uint16, len(data)/2)
			for i := range units {
				units[i] = order.Uint16(data[2*i:])
			}
			text = string(utf16.Decode(units))
		}
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, bom))
	if strings.Contains(text, "\x00") {
		return "", errors.New("it is not a text file in UTF-8")
	}
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			return "", fmt.Errorf("line %d is not in UTF-8: save the file with that encoding", 1+strings.Count(text[:i], "\n"))
		}
	}
	return text, nil
}

// lookalikes finds characters that look like YAML's punctuation and are not. Text in quotes
// and blocks is the writer's own business. Tabs are legal in places, so only a broken document is searched for them.
func lookalikes(src *Source, span Span, root *Node, broken bool) []Marker {
	var literal []Span
	var markers []Marker
	root.Walk(func(_ Path, _ *Node, e *Entry) {
		switch v := e.Value; {
		case v.Kind == Quoted, v.Kind == Block:
			literal = append(literal, v.Span)
		case v.Kind == Plain && len(markers) < MaxMarkers:
			markers = append(markers, oddValue(src, v)...)
			// A later line of a long value may begin with anything.
			if end := strings.IndexByte(v.Text, '\n'); end >= 0 && !broken && lineStart(src.Text, v.Start) <= e.Start {
				literal = append(literal, Span{v.Start + end, v.End})
			}
		}
	})
	for at := span.Start; at < span.End && len(markers) < 2*MaxMarkers; {
		end := lineEnd(src.Text, at)
		for len(literal) > 0 && literal[0].End <= at {
			literal = literal[1:]
		}
		if len(literal) == 0 || literal[0].Start >= at {
			if m, ok := oddLine(src, Span{at, end}, broken, root.Flow); ok {
				markers = append(markers, m)
			}
		}
		at = end + 1
	}
	return markers
}

func oddLine(src *Source, span Span, broken, inBraces bool) (Marker, bool) {
	line := src.Text[span.Start:span.End]
	mark := func(from, to int, message, fix string) (Marker, bool) {
		return src.Mark(Span{span.Start + from, span.Start + to}, Error, message).WithFix(fix), true
	}
	words := strings.TrimLeft(line, " \t"+oddSpaces+invisibles)
	at := len(line) - len(words)
	first, size := utf8.DecodeRuneInString(words)
	switch indent := line[:at]; {
	case strings.ContainsAny(indent, oddSpaces):
		return mark(0, at, "This line is indented with non-breaking spaces, as text from a slide or a chat often is. YAML needs plain spaces.", plainSpaces(indent))
	case strings.ContainsAny(indent, invisibles):
		return mark(0, at, "An invisible character (a zero-width space or a byte order mark) begins this line.", plainSpaces(indent))
	case broken && strings.Contains(indent, "\t") && !inBraces:
		return mark(0, at, tabMessage, plainSpaces(indent))
	case strings.HasPrefix(words, "```"):
		return mark(0, len(line), "This is a Markdown code fence, not YAML. Delete the line.", "")
	case broken && strings.HasPrefix(words, "//"):
		return mark(at, at+2, "A comment begins with #, not with //.", "#")
	case strings.HasPrefix(line, "--- "):
		return src.Mark(span, Error, "Nothing but a comment may follow --- on its line."), true
	case first == '#':
		return Marker{}, false
	case strings.ContainsRune("–—−•", first) && (strings.HasPrefix(words[size:], " ") || strings.Trim(words, "–—-\r") == ""):
		fix := "-"
		if !strings.HasPrefix(words[size:], " ") {
			fix, size = "---", len(words)
		}
		return mark(at, at+size, "This is a typographic dash or bullet. YAML needs a plain hyphen.", fix)
	}
	if strings.HasPrefix(words, "-") {
		rest := strings.TrimLeft(words[1:], " "+oddSpaces)
		if gap := words[1 : len(words)-len(rest)]; strings.ContainsAny(gap, oddSpaces) && (gap[0] != ' ' || strings.Contains(rest, ": ")) {
			return mark(at+1, at+1+len(gap), "A non-breaking space follows this dash. YAML needs a plain space.", plainSpaces(gap))
		}
		at, words = len(line)-len(rest), rest
	}
	colon := strings.IndexAny(words, ":：")
	if colon < 0 || isQuote(words[0]) || strings.Contains(words[:colon], " ") {
		return Marker{}, false
	}
	key := words[:colon]
	rest, plainColon := strings.CutPrefix(words[colon:], ":")
	gap := rest[:len(rest)-len(strings.TrimLeft(rest, " "+oddSpaces))]
	switch {
	case !plainColon && !strings.Contains(rest, ": ") && (broken || !strings.HasPrefix(strings.TrimSpace(line), "-")):
		return mark(at+colon, at+colon+len("："), "This is a full-width colon. YAML needs a plain colon and a space.", ": ")
	case !plainColon:
	case strings.ContainsAny(key, curlies) && strings.TrimLeft(key, curlies+"{") != key:
		return mark(at, len(line), "This key is in curly quotes, which YAML does not take for quotes.", straightQuotes(words))
	case strings.ContainsAny(key, invisibles) || strings.TrimRight(key, oddSpaces) != key:
		return mark(at, at+colon, "This key holds an invisible character (a zero-width or non-breaking space).", strings.TrimSpace(plainSpaces(key)))
	case gap != "" && gap[0] != ' ' && (broken || !strings.HasPrefix(strings.TrimSpace(line), "-") || len(gap) < len(rest)):
		return mark(at+colon+1, at+colon+1+len(gap), "A non-breaking space follows this colon. YAML needs a plain space.", plainSpaces(gap))
	}
	return Marker{}, false
}

// oddValue warns of what kubectl would take as part of the value.
func oddValue(src *Source, v *Node) []Marker {
	switch {
	case strings.TrimLeft(v.Text, curlies) != v.Text:
		return []Marker{src.Mark(v.Span, Warning, "These curly quotes become part of the value. To quote it, use straight ones.").WithFix(straightQuotes(firstLine(v.Text)))}
	case strings.Trim(v.Text, oddSpaces+invisibles) != v.Text && !strings.Contains(v.Text, "\n"):
		return []Marker{src.Mark(v.Span, Warning, "A non-breaking or zero-width space is part of this value.").WithFix(strings.Trim(v.Text, " "+oddSpaces+invisibles))}
	}
	return nil
}

func firstLine(text string) string { return text[:lineEnd(text, 0)] }

func plainSpaces(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune(invisibles, r):
			return -1
		case strings.ContainsRune(oddSpaces, r):
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, "\t", "  "))
}

var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'").Replace

// Join puts more after text, as a document of its own.
func Join(text, more string) string {
	switch {
	case strings.TrimSpace(text) == "":
		return more
	case !strings.HasSuffix(text, "\n"):
		text += "\n"
	}
	return text + "---\n" + more
}
