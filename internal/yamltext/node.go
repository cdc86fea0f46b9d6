package yamltext

import (
	"strconv"
	"strings"
)

// Kind is the shape of a [Node].
type Kind int

// An Empty node is a value that has not been typed.
const (
	Empty Kind = iota
	Plain
	Quoted
	Block
	Mapping
	Sequence
)

// Node is a value in an outline.
type Node struct {
	Span
	Kind Kind
	// Text is a scalar as typed, without its quotes.
	Text    string
	Entries []*Entry
	// Flow is set for a collection in brackets or braces.
	Flow bool
}

// Entry is a mapping's key or a sequence's dash, with its value.
type Entry struct {
	Span
	// Key is the name, or in a sequence the index.
	Key string
	// Indicator is the offset after the colon or dash. It is 0 for a key that has no colon yet.
	Indicator int
	Value     *Node
}

// Path leads from a document's root to a value: keys, and indexes in decimal.
type Path []string

// String gives the path as Kubernetes writes it, such as spec.ports[0].name.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		if _, err := strconv.Atoi(step); err == nil || strings.Contains(step, ".") {
			b.WriteString("[" + step + "]")
			continue
		}
		if i > 0 {
			b.WriteByte('.')
		}
		b.WriteString(step)
	}
	return b.String()
}

// With returns a longer path that shares no memory with p.
func (p Path) With(step string) Path { return append(p[:len(p):len(p)], step) }

// Entry returns the entry called key, or nil. Of two, the last counts, as it does for kubectl.
func (n *Node) Entry(key string) *Entry {
	if i, err := strconv.Atoi(key); n.Kind == Sequence && err == nil && i >= 0 && i < len(n.Entries) {
		return n.Entries[i]
	}
	for i := len(n.Entries) - 1; i >= 0; i-- {
		if n.Entries[i].Key == key {
			return n.Entries[i]
		}
	}
	return nil
}

// Find follows path as far as the text has it. It returns the last entry reached, which is nil
// if there was none, and the number of steps taken.
func (n *Node) Find(path Path) (last *Entry, steps int) {
	for _, key := range path {
		e := n.Entry(key)
		if e == nil {
			break
		}
		last, n, steps = e, e.Value, steps+1
	}
	return last, steps
}

// Scalar returns the text of the scalar at path, or "".
func (n *Node) Scalar(path ...string) string {
	if e, steps := n.Find(path); e != nil && steps == len(path) {
		return e.Value.Text
	}
	return ""
}

// KeySpan is where to mark the field at path, or else the nearest field above it.
func (n *Node) KeySpan(path Path) Span {
	e, _ := n.Find(path)
	switch {
	case e == nil && len(n.Entries) > 0:
		return n.Entries[0].Span
	case e == nil:
		return n.Span
	case e.Start == e.End:
		return e.Value.Span
	}
	return e.Span
}

// ValueSpan is like KeySpan, but prefers the value when that is a short scalar.
func (n *Node) ValueSpan(path Path) Span {
	if e, steps := n.Find(path); e != nil && steps == len(path) && (e.Value.Kind == Plain || e.Value.Kind == Quoted) {
		return e.Value.Span
	}
	return n.KeySpan(path)
}

// Walk calls visit for each entry below n, in the text's order, with the collection that holds it.
// The path ends with the entry's key, and is only valid during the call.
func (n *Node) Walk(visit func(path Path, parent *Node, e *Entry)) { n.walk(make(Path, 0, 16), visit) }

func (n *Node) walk(path Path, visit func(Path, *Node, *Entry)) {
	for _, e := range n.Entries {
		here := append(path, e.Key)
		visit(here, n, e)
		e.Value.walk(here, visit)
	}
}
