package yamltext

import (
	"slices"
	"strings"
)

// Cursor says what is being typed at one place.
type Cursor struct {
	// Root is the outline of the document. Its positions are not the text's.
	Root *Node
	// Path leads to the mapping whose key is being typed, or to the value.
	Path Path
	// Key and Value say what may be typed. After a dash or on a new line, both may.
	// In a comment or a block of text, neither may.
	Key, Value bool
	// Word is the key or value around the cursor, without quotes.
	Word Span
	// Siblings are the other keys of the mapping.
	Siblings []string
	// HasColon is set when the key has its colon already.
	HasColon bool
	// Flow is set inside brackets or braces, and Quoted inside quotes.
	Flow, Quoted bool
}

// probe stands in for the cursor, so that a blank place has something to find. YAML forbids the character.
const probe = "\x01"

// CursorAt describes the place at the byte offset in text, which need not be valid YAML.
func CursorAt(text string, offset int) Cursor {
	span := documentAt(text, offset)
	if offset < span.Start || offset > span.End {
		return Cursor{Root: &Node{}}
	}
	at := offset - span.Start
	doc := text[span.Start:offset] + probe + text[offset:span.End]
	c := Cursor{Root: Outline(doc, Span{0, len(doc)})}
	holds := func(s Span) bool { return s.Start <= at && at < s.End }
	word := func(s Span) {
		if c.Quoted = isQuote(doc[s.Start]); c.Quoted {
			if s.Start++; s.End > at+1 && doc[s.End-1] == doc[s.Start-1] {
				s.End--
			}
		}
		c.Word = Span{span.Start + s.Start, span.Start + s.End - len(probe)}
	}

	n, nests := c.Root, true
	for len(n.Entries) > 0 {
		i := slices.IndexFunc(n.Entries, func(e *Entry) bool { return holds(e.Span) || holds(e.Value.Span) })
		if i < 0 {
			return c
		}
		e := n.Entries[i]
		c.Flow = n.Flow
		if n.Kind == Mapping && holds(e.Span) {
			for _, other := range n.Entries {
				if other != e {
					c.Siblings = append(c.Siblings, other.Key)
				}
			}
			c.Key, c.HasColon = true, e.Indicator > 0
			word(e.Span)
			return c
		}
		nests = !n.Flow && (n.Kind == Sequence || strings.Contains(doc[e.End:e.Value.Start], "\n"))
		c.Path, n = append(c.Path, e.Key), e.Value
	}
	if (n.Kind == Plain || n.Kind == Quoted) && holds(n.Span) && !strings.Contains(doc[n.Start:n.End], "\n") {
		c.Key, c.Value = nests && n.Kind == Plain, true
		word(n.Span)
	}
	return c
}

// FieldAt returns the document at the byte offset, and the path and extent of the key or
// short value there. The path is nil anywhere else.
func FieldAt(text string, offset int) (root *Node, path Path, span Span) {
	root = Outline(text, documentAt(text, offset))
	root.Walk(func(p Path, parent *Node, e *Entry) {
		if parent.Kind == Mapping && e.Start <= offset && offset <= e.End {
			path, span = slices.Clone(p), e.Span
		} else if v := e.Value; (v.Kind == Plain || v.Kind == Quoted) && v.Start <= offset && offset <= v.End {
			path, span = slices.Clone(p), v.Span
		}
	})
	return root, path, span
}

func documentAt(text string, offset int) Span {
	spans := Split(text)
	for _, s := range spans {
		// A document ends where its separator begins.
		if offset < s.End {
			return s
		}
	}
	return spans[len(spans)-1]
}
