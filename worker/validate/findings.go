package validate

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/xeipuuv/gojsonschema"

	"berth/internal/i18n"
	"berth/internal/schemawords"
	"berth/internal/yamltext"
)

// finding is a marker that has a path, and no position yet.
type finding struct {
	path     yamltext.Path
	onKey    bool
	severity yamltext.Severity
	message  i18n.Message
	// missing names the field that the mapping at path lacks, if that is the finding.
	missing string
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
			m.Message = i18n.M("{field}: {problem}", "field", f.path.String(), "problem", m.Message)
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
		if last := len(findings) - 1; last >= 0 && explainsName(e, findings[last]) {
			findings[last].message = i18n.Sentences(findings[last].message, c.nameRule(e))
			continue
		}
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
		inside := func(f finding) bool { return len(f.path) >= len(s.path) && slices.Equal(f.path[:len(s.path)], s.path) }
		if !slices.ContainsFunc(findings, inside) {
			findings = append(findings, s)
		}
	}
	// A misspelt field is not also a missing one.
	return slices.DeleteFunc(findings, func(f finding) bool { return f.missing != "" && mistyped[f.path.With(f.missing).String()] })
}

// explainsName reports an error that says why the name before it was refused. The validator gives it the mapping's path.
func explainsName(e gojsonschema.ResultError, refusal finding) bool {
	name, isText := e.Value().(string)
	return isText && refusal.onKey && e.Type() != "invalid_property_name" && slices.Equal(pathOf(e).With(name), refusal.path)
}

func (c *compiled) nameRule(e gojsonschema.ResultError) i18n.Message {
	if e.Type() != "pattern" {
		return c.describe(e).message
	}
	var names []any
	for _, schema := range c.schemasAt(pathOf(e)) {
		names = append(names, schema["propertyNames"])
	}
	return mismatch(objects(names), detail(e, "pattern"))
}

// rules gives the keyword behind each of the validator's simple errors, and the detail that holds its value.
var rules = map[string]struct{ keyword, detail string }{
	"string_gte":           {"minLength", "min"},
	"string_lte":           {"maxLength", "max"},
	"number_gte":           {"minimum", "min"},
	"number_gt":            {"exclusiveMinimum", "min"},
	"number_lte":           {"maximum", "max"},
	"number_lt":            {"exclusiveMaximum", "max"},
	"multiple_of":          {"multipleOf", "multiple"},
	"array_min_items":      {"minItems", "min"},
	"array_max_items":      {"maxItems", "max"},
	"array_min_properties": {"minProperties", "min"},
	"array_max_properties": {"maxProperties", "max"},
	"const":                {"const", "allowed"},
	"unique":               {"uniqueItems", ""},
	"number_one_of":        {"oneOf", ""},
	"number_any_of":        {"anyOf", ""},
}

func detail(e gojsonschema.ResultError, name string) string {
	if number, ok := e.Details()[name].(*big.Float); ok {
		rounded, _ := number.Float64()
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return fmt.Sprint(e.Details()[name])
}

func (c *compiled) describe(e gojsonschema.ResultError) finding {
	f := finding{path: pathOf(e), severity: yamltext.Error}
	if e.Value() == "" && (e.Type() == "pattern" || e.Type() == "string_gte") {
		// A blank often breaks both rules. In the same words, they become one marker.
		f.message = schemawords.Rule("minLength", 1)
		return f
	}
	switch e.Type() {
	case "additional_property_not_allowed":
		return c.unknownField(f.path, detail(e, "property"))
	case "invalid_property_name":
		f.path, f.onKey, f.message = f.path.With(detail(e, "property")), true, schemawords.Rule("propertyNames", nil)
	case "required":
		// Only a warning: a subchart's defaults or the server's admission may yet supply it.
		f.severity, f.missing = yamltext.Warning, detail(e, "property")
		f.message = schemawords.Required(f.missing)
	case "missing_dependency":
		f.message = schemawords.Required(detail(e, "dependency"))
	case "invalid_type":
		expected, given := strings.Split(strings.Trim(detail(e, "expected"), "[]"), ","), detail(e, "given")
		f.message, f.quote = schemawords.Type(expected, given), schemawords.QuotesHelp(expected, given)
	case "enum":
		allowed := allowedValues(detail(e, "allowed"))
		f.message = schemawords.Enum(allowed)
		if text, ok := e.Value().(string); ok {
			f.fix = yamltext.Closest(text, allowed)
		}
	case "pattern":
		f.message = mismatch(c.schemasAt(f.path), detail(e, "pattern"))
	case "format":
		f.message = schemawords.Format(detail(e, "format"))
	default:
		rule := rules[e.Type()]
		f.message = schemawords.Rule(rule.keyword, detail(e, rule.detail))
	}
	return f
}

func (c *compiled) unknownField(parent yamltext.Path, name string) finding {
	f := finding{path: parent.With(name), onKey: true, severity: yamltext.Error, fix: yamltext.Closest(name, c.fieldsAt(parent))}
	var hint i18n.Message
	switch {
	case f.fix != "":
		hint = i18n.M("Did you mean {name}?", "name", i18n.Quoted(f.fix))
	case c.knownAbove(parent, name):
		hint = i18n.M("It belongs further out: check its indentation.")
	}
	f.message = i18n.Sentences(schemawords.Unknown(name), hint)
	return f
}

func mismatch(schemas []map[string]any, pattern string) i18n.Message {
	switch pattern {
	case quantityPattern:
		return schemawords.Quantity
	case base64Pattern:
		return schemawords.Base64
	}
	var description, example string
	for _, schema := range schemas {
		if text, ok := schema["description"].(string); ok {
			description = text
		}
		if examples, _ := schema["examples"].([]any); len(examples) > 0 {
			example = fmt.Sprint(examples[0])
		}
	}
	return schemawords.Pattern(pattern, description, example)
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

// allowedValues reads the validator's list of JSON values, without those that only mean "not set".
func allowedValues(items string) (allowed []string) {
	list, _ := decode([]byte("[" + items + "]")).([]any)
	for _, value := range list {
		if value != nil && value != "" {
			allowed = append(allowed, fmt.Sprint(value))
		}
	}
	return allowed
}
