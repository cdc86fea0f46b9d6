package verify

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// Status is how a check went. Only Failed fails a report.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Warning Status = "warning"
	Skipped Status = "skipped"
)

// The parts of a report.
const (
	Configuration = "configuration"
	Behaviour     = "behaviour"
)

// Check is one line of a report.
type Check struct {
	Part string `json:"part"`
	// ID is a row of the guard table, or a word for a part of the configuration.
	ID     string `json:"id"`
	What   string `json:"what"`
	Status Status `json:"status"`
	// Detail is what was seen, and Fix the setting to change.
	Detail string `json:"detail,omitempty"`
	Fix    string `json:"fix,omitempty"`
}

// Report is the outcome of Run, and in JSON the output of `berth verify --output json`.
type Report struct {
	// OK is true if the run was finished and no check failed.
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// Count returns the number of checks with a status.
func (r Report) Count(status Status) (n int) {
	for _, c := range r.Checks {
		if c.Status == status {
			n++
		}
	}
	return n
}

func (r *Report) finish(complete bool) {
	r.OK = complete && r.Count(Failed) == 0
	order := []string{Configuration, Behaviour}
	slices.SortStableFunc(r.Checks, func(a, b Check) int { return slices.Index(order, a.Part) - slices.Index(order, b.Part) })
}

// WriteTable prints a line for each check, and then the failures again, where they are seen.
func (r Report) WriteTable(w io.Writer) error {
	var out strings.Builder
	width := map[string]int{}
	for _, c := range r.Checks {
		width[c.Part] = max(width[c.Part], len(c.ID))
	}
	line := func(c Check, explain bool) {
		fmt.Fprintf(&out, "  %-7s  %-*s  %s\n", strings.ToUpper(string(c.Status)), width[c.Part], c.ID, c.What)
		for text := range strings.Lines(strings.TrimSpace(c.Detail + "\n" + c.Fix)) {
			if explain {
				fmt.Fprintf(&out, "%11s%s\n", "", strings.TrimSpace(text))
			}
		}
	}
	for i, c := range r.Checks {
		if i == 0 || r.Checks[i-1].Part != c.Part {
			fmt.Fprintf(&out, "\n%s%s\n", strings.ToUpper(c.Part[:1]), c.Part[1:])
		}
		line(c, c.Status != Failed)
	}
	if r.Count(Failed) > 0 {
		out.WriteString("\nFailures\n")
	}
	for _, c := range r.Checks {
		if c.Status == Failed {
			line(c, true)
		}
	}
	fmt.Fprintf(&out, "\n%d passed, %d failed, %d with a warning, %d skipped\n", r.Count(Passed), r.Count(Failed), r.Count(Warning), r.Count(Skipped))
	_, err := io.WriteString(w, out.String())
	return err
}
