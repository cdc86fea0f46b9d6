package tenants

import (
	"cmp"
	"slices"
	"time"

	"berth/internal/i18n"
	"berth/internal/names"
	"berth/internal/quota"
	"berth/wasm/account/requests"
	"berth/wasm/admin/sheet"
	"berth/wasm/admin/standing"
	"berth/wasm/base/pace"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
)

// Total sums the tenants of one profile.
type Total struct {
	Profile               string
	Tenants, Active       int
	Quota, Reserved, Used quota.List
}

// Totals has a line for each profile, by name. It leaves out Courses, whose Teams are counted.
func Totals(rows []*Row) (totals []Total) {
	for _, row := range rows {
		if row.IsCourse() {
			continue
		}
		f := row.Facts()
		at, found := slices.BinarySearchFunc(totals, f.Profile, func(t Total, profile string) int { return cmp.Compare(t.Profile, profile) })
		if !found {
			totals = slices.Insert(totals, at, Total{Profile: f.Profile, Quota: quota.List{}, Reserved: quota.List{}, Used: quota.List{}})
		}
		t := &totals[at]
		t.Tenants++
		if f.State.ID == names.ReasonProvisioned {
			t.Active++
		}
		t.Quota.Add(f.Quota, 1)
		t.Reserved.Add(f.Reserved, 1)
		t.Used.Add(row.Used, 1)
		pace.Breathe()
	}
	return totals
}

// History returns what was done to the rows, together with other acts, newest first.
func History(rows []*Row, others []standing.Act) []standing.Act {
	acts := slices.Clone(others)
	for _, row := range rows {
		acts = append(acts, standing.ActsOf(row.ID(), view.Tenant(row.Object).History())...)
		pace.Breathe()
	}
	slices.SortStableFunc(acts, func(a, b standing.Act) int { return b.When.Compare(a.When) })
	return acts
}

// OtherActs are the answers to requests, and the posting of notices.
func OtherActs(asked, notices []kube.Object) (acts []standing.Act) {
	for _, object := range asked {
		request := view.QuotaRequest(object)
		for _, answer := range standing.ActsOf(object.Namespace(), request.History()) {
			answer.Asked = requests.Wish(request)
			acts = append(acts, answer)
		}
	}
	for _, object := range notices {
		notice := view.Notice(object)
		acts = append(acts, standing.Act{When: cmp.Or(notice.At(), object.Created()), Action: "Notice", By: notice.By(), Reason: notice.Text()})
	}
	return acts
}

func figureTitles() []i18n.Message {
	return []i18n.Message{
		i18n.M("CPU quota (cores)"), i18n.M("CPU reserved (cores)"), i18n.M("CPU used (cores)"),
		i18n.M("Memory quota (GiB)"), i18n.M("Memory reserved (GiB)"), i18n.M("Memory used (GiB)"),
		i18n.M("Storage quota (GiB)"), i18n.M("Storage reserved (GiB)"),
	}
}

func figures(limits, reserved, used quota.List) (cells []sheet.Cell) {
	for _, resource := range []string{standing.CPU, standing.Memory} {
		cells = append(cells, standing.Figure(limits, resource), standing.Figure(reserved, resource), standing.Figure(used, resource))
	}
	return append(cells, standing.Figure(limits, standing.Storage), standing.Figure(reserved, standing.Storage))
}

// CSV returns rows as a file.
func CSV(rows []*Row) []byte {
	lines := make([][]sheet.Cell, len(rows))
	for i, row := range rows {
		f := row.Facts()
		lines[i] = append([]sheet.Cell{
			sheet.Text(row.Resource.Kind), sheet.Text(row.Name), sheet.Text(f.Title), sheet.Text(f.Profile), sheet.Text(f.State.Words.String()),
			sheet.Text(f.Worst.Detail().String()), sheet.Time(f.LastSeen),
		}, figures(f.Quota, f.Reserved, row.Used)...)
	}
	return sheet.Write(append([]i18n.Message{
		i18n.M("Kind"), i18n.M("Name"), i18n.M("Known as"), i18n.M("Profile"), i18n.M("State"), i18n.M("Health"), i18n.M("Last seen"),
	}, figureTitles()...), lines)
}

// TotalsCSV returns totals as a file.
func TotalsCSV(totals []Total) []byte {
	lines := make([][]sheet.Cell, len(totals))
	for i, t := range totals {
		lines[i] = append([]sheet.Cell{sheet.Text(t.Profile), sheet.Number(float64(t.Tenants)), sheet.Number(float64(t.Active))},
			figures(t.Quota, t.Reserved, t.Used)...)
	}
	return sheet.Write(append([]i18n.Message{i18n.M("Profile"), i18n.M("Tenants"), i18n.M("Active")}, figureTitles()...), lines)
}

// RequestsCSV returns requests as a file.
func RequestsCSV(all []kube.Object) []byte {
	lines := make([][]sheet.Cell, len(all))
	for i, object := range all {
		r := view.QuotaRequest(object)
		lines[i] = []sheet.Cell{
			sheet.Time(object.Created()), sheet.Text(object.Namespace()), sheet.Text(r.By()), sheet.Text(requests.Wish(r).String()),
			sheet.Text(r.Reason()), sheet.Text(requests.Answer(r, time.Now()).String()), sheet.Text(r.Decision().By()),
			sheet.Text(r.Decision().Reason()),
		}
	}
	return sheet.Write([]i18n.Message{
		i18n.M("When"), i18n.M("Namespace"), i18n.M("Asked by"), i18n.M("Asks for"), i18n.M("Reason"), i18n.M("Answer"), i18n.M("Answered by"),
		i18n.M("Why"),
	}, lines)
}
