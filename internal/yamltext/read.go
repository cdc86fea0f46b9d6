package yamltext

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"berth/internal/i18n"
)

// MaxSize is the most text that is read, in bytes. It is what the API server takes in one request.
const MaxSize = 3 << 20

// maxDocuments bounds the time spent on a text of many tiny ones.
const maxDocuments = 5000

// ErrTooLarge refuses a text over [MaxSize].
var ErrTooLarge = i18n.Error("the text is larger than the limit of 3 MiB")

// Document is one YAML or JSON document of a text.
type Document struct {
	Root *Node
	JSON []byte
}

// Split returns the stretches between the separators of text, of which there is at least one.
func Split(text string) []Span {
	var spans []Span
	start := 0
	for at := start; at < len(text); {
		end := lineEnd(text, at)
		if rest, ok := strings.CutPrefix(text[at:end], "---"); ok {
			if rest = strings.TrimSpace(rest); rest == "" || rest[0] == '#' {
				spans = append(spans, Span{start, at})
				start = min(end+1, len(text))
			}
		}
		at = end + 1
	}
	return append(spans, Span{start, len(text)})
}

// splitJSON returns the values of a stretch that is nothing but JSON, as jq prints it.
func splitJSON(text string, span Span) []Span {
	body := strings.TrimLeft(text[span.Start:span.End], " \t\r\n")
	if !strings.HasPrefix(body, "{") {
		return nil
	}
	var spans []Span
	for decoder := json.NewDecoder(strings.NewReader(body)); ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return spans
		} else if err != nil {
			return nil
		}
		end := span.End - len(body) + int(decoder.InputOffset())
		spans = append(spans, Span{end - len(raw), end})
	}
}

// Read returns the documents of a text as kubectl would take them, leaving out empty and
// unreadable ones. Markers name each mistake, and anything that is unlikely to mean what it seems to.
func Read(src *Source) ([]Document, []Marker) {
	if len(src.Text) > MaxSize {
		return nil, []Marker{src.Mark(Span{}, Error, i18n.M("The text is larger than the limit of 3 MiB."))}
	}
	var docs []Document
	var markers []Marker
	tooMany := func(at Span) ([]Document, []Marker) {
		return nil, []Marker{src.Mark(at, Error, i18n.M("This is past the limit of {limit} documents.", "limit", maxDocuments))}
	}
	spans := Split(src.Text)
	if len(spans) > maxDocuments {
		return tooMany(spans[maxDocuments])
	}
	for _, span := range spans {
		values := splitJSON(src.Text, span)
		if room := max(0, maxDocuments-len(docs)); len(values) > room {
			return tooMany(values[room])
		}
		for _, value := range values {
			doc := Document{Root: Outline(src.Text, value), JSON: []byte(src.Text[value.Start:value.End])}
			docs, markers = append(docs, doc), append(markers, repeatedKeys(src, doc.Root)...)
		}
		if values != nil {
			continue
		}
		doc, found := readYAML(src, span)
		if FirstError(found) == nil && !bytes.Equal(doc.JSON, []byte("null")) {
			docs = append(docs, doc)
		}
		if markers = append(markers, found...); len(markers) > MaxMarkers && FirstError(markers) != nil {
			break
		}
	}
	return docs, Sorted(markers)
}

func readYAML(src *Source, span Span) (Document, []Marker) {
	root, stop := outline(src.Text, span)
	if line := swollenLine(src.Text[span.Start:span.End]); line > 0 {
		return Document{}, []Marker{src.Mark(src.Line(src.LineOf(span.Start)+line-1), Error, tooManyAliases)}
	}
	data, err := yaml.YAMLToJSON([]byte(src.Text[span.Start:span.End]))
	// A slip can turn a whole document into one long string, which is valid and of no use.
	broken := err != nil || bytes.HasPrefix(data, []byte(`"`))
	markers := slices.Concat(lookalikes(src, span, root, broken), repeatedKeys(src, root), traps(src, span, root), roundedNumbers(src, root))
	switch {
	case FirstError(markers) != nil:
	case err != nil:
		markers = append(markers, explain(src, span, root, err))
	default:
		markers = append(markers, unread(src, span, root, stop)...)
	}
	return Document{Root: root, JSON: data}, markers
}

// unread marks text after the end of a document, which the YAML reader drops without a word.
func unread(src *Source, span Span, root *Node, stop int) []Marker {
	for i, e := range root.Entries {
		if e.Key == "..." && e.Indicator == 0 && i+1 < len(root.Entries) {
			message := i18n.M("These dots end the document, so the lines below would be ignored. Delete them, or write --- instead.")
			return []Marker{src.Mark(e.Span, Error, message)}
		}
	}
	if rest := strings.TrimSpace(src.Text[stop:span.End]); rest != "" && rest != "..." && len(root.Entries) > 0 {
		message := i18n.M("This is outside the document that begins on line {line}, and would be ignored. Check the indentation of both.",
			"line", src.LineOf(root.Start))
		return []Marker{src.Mark(Span{stop, span.End}, Error, message)}
	}
	return nil
}

func repeatedKeys(src *Source, root *Node) []Marker {
	var markers []Marker
	check := func(n *Node) {
		if n.Kind != Mapping {
			return
		}
		seen := make(map[string]*Entry, len(n.Entries))
		for _, e := range n.Entries {
			if first := seen[e.Key]; first != nil && e.Key != "<<" && e.Indicator > 0 && len(markers) < MaxMarkers {
				message := i18n.M("{key} is also set on line {line}. Only the last one counts.", "key", i18n.Quoted(e.Key), "line", src.LineOf(first.Start))
				if n == root && e.Key == "apiVersion" {
					message = i18n.Sentences(message, i18n.M("If a new object begins here, put a line with --- before it."))
				}
				markers = append(markers, src.Mark(e.Span, Warning, message))
			}
			seen[e.Key] = e
		}
	}
	check(root)
	root.Walk(func(_ Path, _ *Node, e *Entry) { check(e.Value) })
	return markers
}

// ReadValues reads Helm values: one mapping, or nothing. The JSON is nil if a marker is an error.
func ReadValues(text string) ([]byte, []Marker) {
	doc, markers := ReadMapping(NewSource(text))
	return doc.JSON, markers
}

// ReadMapping is [ReadValues] for a caller that needs positions too.
func ReadMapping(src *Source) (Document, []Marker) {
	docs, markers := Read(src)
	refuse := func(n *Node, message i18n.Message) (Document, []Marker) {
		return Document{}, Sorted(append(markers, src.Mark(n.Span, Error, message)))
	}
	switch {
	case FirstError(markers) != nil:
		return Document{}, markers
	case len(docs) == 0:
		return Document{Root: &Node{}, JSON: []byte("{}")}, markers
	case len(docs) > 1:
		return refuse(docs[1].Root, i18n.M("A second document begins here, but values are one document. Remove the --- line above."))
	case docs[0].JSON[0] != '{':
		return refuse(docs[0].Root, i18n.M(`Values are lines of the form "key: value", with a space after the colon.`))
	}
	return docs[0], markers
}

// FromJSON writes JSON as the YAML that kubectl would print. Anything else is returned as it is.
func FromJSON(data []byte) string {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return string(data)
	}
	return Marshal(value)
}
