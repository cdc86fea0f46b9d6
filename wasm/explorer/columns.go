package explorer

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"berth/wasm/human"
	"berth/wasm/informer"
	"berth/wasm/tabulate"
)

// durations are the built-in columns that hold a span, though their type is "string".
var durations = []string{"Last Seen", "First Seen", "Duration", "Last Schedule"}

// Sheet reads the cells of a server's Table. It keeps the last row parsed, since
// a row's cells are asked for one after another.
type Sheet struct {
	Columns []informer.Column

	item  *informer.Item
	cells []gjson.Result
}

func (s *Sheet) cell(item *informer.Item, column int) gjson.Result {
	if s.item != item {
		s.item, s.cells = item, item.Cells()
	}
	if column >= len(s.cells) {
		return gjson.Result{}
	}
	return s.cells[column]
}

// IsAge reports whether a column is the object's age, which the page computes so that it stays current.
func IsAge(c informer.Column) bool { return c.Name == "Age" }

// Text returns a cell as kubectl prints it.
func (s *Sheet) Text(item *informer.Item, column int) string {
	if IsAge(s.Columns[column]) {
		return human.Age(item.Object.Created())
	}
	return s.cell(item, column).String()
}

// Key returns what a cell means: a number, a span, a quantity or a word.
func (s *Sheet) Key(item *informer.Item, column int) tabulate.Key {
	c := s.Columns[column]
	switch {
	case IsAge(c):
		return tabulate.Age(item.Object.Created())
	case c.Format == "name":
		return tabulate.Text(item.Name)
	case c.Type == "date" || slices.Contains(durations, c.Name):
		return tabulate.Duration(s.Text(item, column))
	}
	text, _, _ := strings.Cut(s.Text(item, column), " (") // Restarts read "3 (5m ago)".
	return tabulate.Quantity(text)
}

// Length returns the longest text of a column among the first rows, or its title's.
func (s *Sheet) Length(items []*informer.Item, column int) int {
	longest := len(s.Columns[column].Name)
	for _, item := range items[:min(len(items), 30)] {
		longest = max(longest, len(s.Text(item, column)))
	}
	return longest
}
