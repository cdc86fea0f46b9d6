package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xeipuuv/gojsonschema"

	"berth/internal/yamltext"
)

// finding is a marker that has a path, and no position yet.
type finding struct {
	path     yamltext.Path
	onKey    bool
	severity yamltext.Severity
	message  string
	// fix replaces the key or the value. With quote set, the value is put in quotes instead.
	fix   string
	quote bool
}

// site is one object in a text.
type site struct {
	src  *yamltext.Source
	root *yamltext.Node
}

func (s site) mark(findings []finding) []yamltext.Marker {
	markers := make([]yamltext.Marker, 0, len(findings))
	for _, f := range findings {
		span := s.root.ValueSpan(f.path)
		if f.onKey {
			span = s.root.KeySpan(f.path)
		}
		m := s.src.Mark(span, f.severity, f.message)
		switch e, steps := s.root.Find(f.path); {
		case steps < len(f.path):
			// The value comes from a default or an alias, so the place alone does not say which is meant.
			m.Message = f.path.String() + ": " + m.Message
		case e == nil:
		case f.quote && e.Value.Kind == yamltext.Plain:
			m = m.WithFix(strconv.Quote(e.Value.Text))
		case f.fix != "" && (f.onKey || span == e.Value.Span):
			m = m.WithFix(f.fix)
		}
		markers = append(markers, m)
	}
	return markers
}

func pathOf(e gojsonschema.ResultError) yamltext.Path {
	const separator = "\x00" // Keys hold dots.
	return strings.Split(e.Context().String(separator), separator)[1:]
}

func (c *compiled) explain(errs []gojsonschema.ResultError) []finding {
	var findings, summaries []finding
	mistyped := map[string]bool{}
	for _, e := range errs[:min(len(errs), 5*yamltext.MaxMarkers)] {
		f := c.describe(e)
		switch e.Type() {
		case "number_all_of", "number_any_of", "number_one_of", "condition_then", "condition_else":
			summaries = append(summaries, f)
		default:
			findings = append(findings, f)
		}
		if f.onKey && f.fix != "" {
			mistyped[f.path[:len(f.path)-1].With(f.fix).String()] = true
		}
	}
	// A failed combination is reported along with the failures inside it, which say more.
	for _, s := range summaries {
		if !slices.ContainsFunc(findings, func(f finding) bool { return len(f.path) >= len(s.path) && slices.Equal(f.path[:len(s.path)], s.path) }) {
			findings = append(findings, s)
		}
	}
	// A misspelt field is not also a missing one.
	return slices.DeleteFunc(findings, func(f finding) bool {
		name, missing := strings.CutPrefix(f.message, missingField)
		name, _ = strconv.Unquote(strings.TrimSuffix(name, "."))
		return missing && mistyped[f.path.With(name).String()]
	})
}

const missingField = "This needs the field "

func (c *compiled) describe(e gojsonschema.ResultError) finding {
	f := finding{path: pathOf(e), severity: yamltext.Error, message: e.Description() + "."}
	detail := func(name string) string { return fmt.Sprint(e.Details()[name]) }
	switch e.Type() {
	case "additional_property_not_allowed":
		name := detail("property")
		f.fix = yamltext.Closest(name, c.fieldsAt(f.path))
		f.message = fmt.Sprintf("Unknown field %q.", name)
		if f.fix != "" {
			f.message += fmt.Sprintf(" Did you mean %q?", f.fix)
		} else if c.knownAbove(f.path, name) {
			f.message += " It belongs further out: check its indentation."
		}
		f.path, f.onKey = f.path.With(name), true
	case "required":
		// Only a warning: a subchart's defaults or the server's admission may yet supply it.
		f.severity, f.message = yamltext.Warning, missingField+strconv.Quote(detail("property"))+"."
	case "invalid_type":
		expected, given := strings.Split(strings.Trim(detail("expected"), "[]"), ","), detail("given")
		f.message = "Expected " + typeNames(expected) + ", but this is " + typeNames([]string{given}) + "."
		if f.quote = slices.Contains(expected, "string") && slices.Contains([]string{"boolean", "integer", "number"}, given); f.quote {
			f.message += " Put it in quotes."
		}
	case "enum":
		var allowed []string
		for _, value := range decodeList(detail("allowed")) {
			if value != nil && value != "" {
				allowed = append(allowed, fmt.Sprint(value))
			}
		}
		f.message = "Expected one of: " + strings.Join(allowed, ", ") + "."
		if text, ok := e.Value().(string); ok {
			f.fix = yamltext.Closest(text, allowed)
		}
	case "pattern":
		switch pattern := detail("pattern"); {
		case pattern == quantityPattern, strings.Contains(pattern, "[KMGTPE]i"):
			f.message = "Expected a quantity, such as 500m, 2, 128Mi or 1.5Gi."
		case pattern == base64Pattern:
			f.message = "Expected base64. In a Secret, plain text goes under stringData."
		}
	case "format":
		f.message = "Expected a time such as 2026-01-31T12:00:00Z."
	case "number_one_of":
		f.message = "This must fit exactly one of the forms that the schema allows."
	}
	return f
}

// knownAbove reports whether a field fits the next mapping further out, which a list may stand before.
func (c *compiled) knownAbove(path yamltext.Path, name string) bool {
	for depth := len(path) - 1; depth >= 0; depth-- {
		if fields := c.fieldsAt(path[:depth]); fields != nil {
			return slices.Contains(fields, name)
		}
	}
	return false
}

func decodeList(items string) []any {
	list, _ := decode([]byte("[" + items + "]")).([]any)
	return list
}

func typeNames(types []string) string {
	words := map[string]string{
		"string": "text", "integer": "a whole number", "number": "a number", "boolean": "true or false",
		"array": "a list", "object": "a mapping", "null": "empty",
	}
	var names []string
	for _, name := range types {
		if name != "null" || len(types) == 1 {
			names = append(names, words[name])
		}
	}
	return strings.Join(names, " or ")
}
