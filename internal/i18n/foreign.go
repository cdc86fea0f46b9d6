package i18n

// A text that is written elsewhere has its translation under its English with one of these before it,
// which keeps it apart from a message with the same English. It is plain text, with no arguments.
const (
	ChartPrefix  = "[chart] "
	ColumnPrefix = "[column] "
	StatusPrefix = "[status] "
	SchemaPrefix = "[" + schemaID + "] "
)

// ChartText translates a label or description from a chart, if it is one that our own charts have.
func ChartText(english string) string { return current.foreign(ChartPrefix, english) }

// ColumnTitle translates the name of a column in the API server's tables, if it is a common one.
func ColumnTitle(name string) string { return current.foreign(ColumnPrefix, name) }

// PodStatus explains a status that kubectl prints, such as CrashLoopBackOff. Any other text stays as it is.
func PodStatus(status string) string { return current.foreign(StatusPrefix, status) }

// KindPlural names several objects of a kind. Kinds stay in English, but a language with no plural takes no English one.
func KindPlural(kind, plural string) string {
	if current.Plural != nil && current.Plural(1) == current.Plural(2) {
		return kind
	}
	return plural
}

func (l Language) foreign(prefix, english string) string {
	if l.Translate == nil {
		return english
	}
	if translation, ok := l.Translate(prefix + english); ok {
		return translation
	}
	return english
}
