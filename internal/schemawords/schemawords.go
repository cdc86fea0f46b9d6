// Package schemawords says in plain words which rule of a JSON Schema a value breaks. The editor,
// Helm and the API server each have a validator of their own, and people get one wording from all.
package schemawords

import (
	"slices"
	"strings"

	"berth/internal/i18n"
	"berth/internal/plaintext"
)

// maxQuoted bounds what is taken from a schema, in bytes.
const maxQuoted = 300

// Rule words a keyword and its value in the schema, such as "minLength" and 1. For an unknown keyword it says that a rule is broken.
func Rule(keyword string, limit any) i18n.Message {
	switch keyword {
	case "minLength":
		return i18n.M("{limit, plural, =1 {This must not be empty.} other {This is too short. Its length must be at least #.}}", "limit", limit)
	case "maxLength":
		return i18n.M("This is too long. Its length must be at most {limit}.", "limit", limit)
	case "minimum":
		return i18n.M("This must be greater than or equal to {limit}.", "limit", limit)
	case "exclusiveMinimum":
		return i18n.M("This must be greater than {limit}.", "limit", limit)
	case "maximum":
		return i18n.M("This must be less than or equal to {limit}.", "limit", limit)
	case "exclusiveMaximum":
		return i18n.M("This must be less than {limit}.", "limit", limit)
	case "multipleOf":
		return i18n.M("This must be a multiple of {limit}.", "limit", limit)
	case "minItems", "minProperties":
		return i18n.M("This needs at least {limit, plural, one {# entry} other {# entries}}.", "limit", limit)
	case "maxItems", "maxProperties":
		return i18n.M("This may have at most {limit, plural, one {# entry} other {# entries}}.", "limit", limit)
	case "uniqueItems":
		return i18n.M("This list has the same entry twice.")
	case "const":
		return i18n.M("This must be {value}.", "value", limit)
	case "propertyNames":
		return i18n.M("This is not allowed as a name here.")
	case "oneOf":
		return i18n.M("This must fit exactly one of the forms that the schema allows.")
	case "anyOf":
		return i18n.M("This fits none of the forms that the schema allows.")
	}
	return i18n.M("The schema does not allow this here.")
}

// Required is for a mapping that lacks a field.
func Required(name string) i18n.Message {
	return i18n.M("This needs the field {name}.", "name", i18n.Quoted(name))
}

// Unknown is for a field that the schema does not have.
func Unknown(name string) i18n.Message {
	return i18n.M("Unknown field {name}.", "name", i18n.Quoted(name))
}

// Enum lists the values that are allowed.
func Enum(allowed []string) i18n.Message {
	return i18n.M("Expected one of: {values}.", "values", i18n.List(allowed))
}

// Type takes the names of JSON Schema, such as "integer".
func Type(expected []string, given string) i18n.Message {
	if given == "number" && slices.Contains(expected, "integer") {
		return i18n.M("This must be a whole number, with no decimals.")
	}
	var names []i18n.Message
	for _, name := range expected {
		if name != "null" || len(expected) == 1 {
			names = append(names, typeName(name))
		}
	}
	message := i18n.M("Expected {expected}, but this is {given}.", "expected", i18n.Or(names), "given", typeName(given))
	if QuotesHelp(expected, given) {
		return i18n.Sentences(message, i18n.M("Put it in quotes."))
	}
	return message
}

// QuotesHelp reports whether a value would have an expected type in quotes.
func QuotesHelp(expected []string, given string) bool {
	return slices.Contains(expected, "string") && slices.Contains([]string{"boolean", "integer", "number"}, given)
}

func typeName(name string) i18n.Message {
	return i18n.M("{type, select, string {text} integer {a whole number} number {a number} boolean {true or false} "+
		"array {a list} object {a mapping} other {empty}}", "type", name)
}

// Messages for the forms that Kubernetes uses everywhere.
var (
	Quantity = i18n.M("Expected a quantity, such as 500m, 2, 128Mi or 1.5Gi.")
	Base64   = i18n.M("Expected base64. In a Secret, plain text goes under stringData.")
)

// Format is for a text that is not in a named format.
func Format(name string) i18n.Message {
	if name == "date-time" {
		return i18n.M("Expected a time such as 2026-01-31T12:00:00Z.")
	}
	return i18n.M("Expected text in the format {format}.", "format", name)
}

// Pattern is for a text that does not match. The start of the field's description and its example
// stand in for the regular expression, which says little to most people.
func Pattern(pattern, description, example string) i18n.Message {
	if strings.Contains(pattern, "[KMGTPE]i") {
		return Quantity
	}
	paragraph, _, _ := strings.Cut(strings.TrimSpace(description), "\n\n")
	paragraph = strings.Join(strings.Fields(paragraph), " ")
	sentences := []i18n.Message{i18n.M("This is not in the form that the field takes."), i18n.Verbatim(plaintext.Clip(paragraph, maxQuoted))}
	switch {
	case example != "":
		sentences = append(sentences, i18n.M("For example: {example}", "example", plaintext.Clip(example, maxQuoted)))
	case paragraph == "":
		sentences = append(sentences, i18n.M("The rule is the field's pattern in the schema."))
	}
	return i18n.Sentences(sentences...)
}
