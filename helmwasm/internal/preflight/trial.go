// Package preflight finds out whether a planned revision would run, without
// changing anything. The API server is the judge: each object is sent as a dry
// run, and so is a pod from each pod template, because a controller's pods are
// refused only later, where nobody is looking.
package preflight

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"berth/helmwasm/internal/cluster"
	"berth/internal/workerapi"
)

// Item is one object of the old revision, the new one, or both.
type Item struct {
	// Before and After are as the two manifests have it. Either may be nil.
	Before, After *cluster.Object
	// Marked is After as it is sent, and Baseline what it is patched from.
	Marked, Baseline *cluster.Object
	Live             gjson.Result
	// Keep is set if the object leaves the release but not the cluster.
	Keep bool
	// Refusal is why the object cannot even be tried.
	Refusal error

	outcome  gjson.Result // the object as it would be stored, or else as it is sent
	findings []workerapi.Finding
}

// Trial is a planned revision.
type Trial struct {
	Kube      *cluster.Client
	Namespace string
	Mode      cluster.Mode
	Items     []*Item
	Hooks     []*cluster.Object
	// NewRecords is how many more Secrets the history will take.
	NewRecords int
	// Refusals are problems known already. Nil ones are skipped.
	Refusals []error

	coming map[cluster.Key]bool // what the revision will create, and a dry run cannot see
	budget *budget              // nil if the quota cannot be read
}

// Run returns the report, but for its revision and its list of hooks.
func (t *Trial) Run(ctx context.Context) *workerapi.Report {
	t.Mode.DryRun = true
	report := &workerapi.Report{Changes: []workerapi.Change{}}
	for _, err := range t.Refusals {
		if err != nil {
			report.Findings = append(report.Findings, refusal(nil, err))
		}
	}
	var err error
	if t.budget, err = readBudget(ctx, t.Kube, t.Namespace); err != nil {
		report.Findings = append(report.Findings, unchecked(nil, "The quota could not be checked.", err))
	}

	hooks := make([]*Item, len(t.Hooks))
	t.coming = map[cluster.Key]bool{}
	for i, o := range t.Hooks {
		hooks[i], t.coming[o.Key()] = &Item{After: o, Marked: o}, true
	}
	for _, item := range t.Items {
		if item.After != nil && !item.Live.Exists() {
			t.coming[item.After.Key()] = true
		}
	}
	var tries errgroup.Group
	tries.SetLimit(4)
	for i, item := range slices.Concat(t.Items, hooks) {
		tries.Go(func() error {
			item.findings = t.try(ctx, item, i >= len(t.Items))
			return nil
		})
	}
	_ = tries.Wait() // Failures are findings.

	for _, item := range t.Items {
		if change, ok := item.change(); ok {
			report.Changes = append(report.Changes, change)
		}
		report.Findings = append(report.Findings, item.findings...)
		report.Findings = append(report.Findings, item.surprises()...)
	}
	for _, hook := range hooks {
		report.Findings = append(report.Findings, hook.findings...)
	}
	if t.budget != nil {
		t.budget.judge(report, t.Items, hooks, t.NewRecords)
	}
	report.Findings = foldClusterWide(report.Findings)
	slices.SortStableFunc(report.Findings, func(a, b workerapi.Finding) int { return rank(a) - rank(b) })
	return report
}

func rank(f workerapi.Finding) int {
	if f.Severity == workerapi.Problem {
		return 0
	}
	return 1
}

func (t *Trial) try(ctx context.Context, item *Item, isHook bool) []workerapi.Finding {
	o := item.Marked
	if o == nil {
		return nil
	}
	item.outcome = o.JSON()
	switch {
	case item.Refusal != nil:
		return []workerapi.Finding{refusal(o, item.Refusal)}
	case o.Resource.Predicted:
		return []workerapi.Finding{unchecked(o, o.String()+" cannot be tried before its definition is installed.", nil)}
	case t.coming[cluster.Key{Kind: "Namespace", Name: o.GetNamespace()}]:
		return []workerapi.Finding{unchecked(o, o.String()+" cannot be tried before its namespace exists.", nil)}
	}
	var stored gjson.Result
	var err error
	if item.Live.Exists() {
		stored, err = t.Kube.Update(ctx, item.Baseline, o, item.Live, t.Mode)
	} else if isHook {
		// Its last run may still be there. Admission has passed by the time the name is found taken.
		if stored, err = t.Kube.Create(ctx, t.standalone(o), cluster.Mode{DryRun: true}); apierrors.IsAlreadyExists(err) {
			err = nil
		}
	} else {
		stored, err = t.Kube.Create(ctx, t.standalone(o), t.Mode)
	}
	if stored.Exists() {
		item.outcome = stored
	}
	if !t.passes(o, err) {
		return []workerapi.Finding{refusal(o, err)}
	}
	var findings []workerapi.Finding
	for _, child := range offspring(o) {
		_, err := t.Kube.Create(ctx, t.standalone(child), cluster.Mode{DryRun: true})
		if workerapi.HasCode(err, workerapi.CodeForbidden) {
			findings = append(findings, unchecked(o, "The "+plural(child)+" of "+o.String()+" could not be tried, since you may not create any yourself.", err))
		} else if !t.passes(child, err) {
			findings = append(findings, offspringRefusal(o, child, err))
		}
	}
	return findings
}

// passes overlooks the failures that only a dry run meets.
func (t *Trial) passes(o *cluster.Object, err error) bool {
	switch {
	case err == nil:
		return true
	case cluster.ExceedsQuota(err):
		// A dry run is charged on top of what it would replace. The budget does the real sum.
		return t.budget != nil && o.GetNamespace() == t.Namespace
	case apierrors.IsNotFound(err) && strings.HasSuffix(o.GroupKind(), "RoleBinding.rbac.authorization.k8s.io"):
		role := o.JSON().Get("roleRef")
		key := cluster.Key{Kind: role.Get("kind").Str + ".rbac.authorization.k8s.io", Name: role.Get("name").Str}
		if role.Get("kind").Str == "Role" {
			key.Namespace = o.GetNamespace()
		}
		return t.coming[key]
	}
	return false
}
