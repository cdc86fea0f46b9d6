// Package explorer is the logic of the resource explorer and the palette: finding
// kinds and objects, reading the server's columns, and deleting several at once.
package explorer

import (
	"cmp"
	"slices"
	"strings"

	"berth/internal/i18n"
	"berth/internal/plaintext"
	"berth/wasm/cluster/kube"
)

// common kinds lead a list, in this order.
var common = []string{
	"pods", "deployments.apps", "statefulsets.apps", "jobs.batch", "cronjobs.batch", "services",
	"ingresses.networking.k8s.io", "configmaps", "secrets", "persistentvolumeclaims", "events",
}

func prominence(k kube.Kind) int {
	if i := slices.Index(common, k.String()); i >= 0 {
		return i
	}
	return len(common)
}

// Listable returns the kinds that have a list, common ones first and the rest by name.
func Listable(kinds *kube.Kinds) []kube.Kind {
	if kinds == nil {
		return nil
	}
	list := slices.DeleteFunc(slices.Clone(kinds.Preferred()), func(k kube.Kind) bool { return !k.Supports("list") })
	slices.SortStableFunc(list, func(a, b kube.Kind) int {
		return cmp.Or(prominence(a)-prominence(b), strings.Compare(a.Kind, b.Kind))
	})
	return list
}

// Permitted returns those of the kinds that the rules let a person list.
func Permitted(kinds []kube.Kind, rules *kube.Rules) []kube.Kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k kube.Kind) bool { return !rules.Can("list", k.Resource).Allowed })
}

// Match grades how well a query names something. Higher is better, and 0 is no match.
type Match int

// The grades.
const (
	Within Match = iota + 1
	Prefix
	Exact
)

// Grade returns the best Match of a query among names, in any case.
func Grade(query string, names ...string) (best Match) {
	query = strings.ToLower(strings.TrimSpace(plaintext.Narrow(query)))
	for _, name := range names {
		switch name = strings.ToLower(name); {
		case name == query && name != "":
			return Exact
		case strings.HasPrefix(name, query):
			best = Prefix
		case strings.Contains(name, query):
			best = max(best, Within)
		}
	}
	return best
}

// GradeKind grades a kind by its names and short names, and lower by its categories and group.
func GradeKind(query string, k kube.Kind) Match {
	query = strings.ReplaceAll(query, " ", "") // As in "config map".
	byName := Grade(query, append([]string{k.Kind, k.Name}, k.ShortNames...)...)
	if slices.Contains(k.Categories, strings.ToLower(query)) {
		return max(byName, Prefix)
	}
	return max(byName, min(Within, Grade(query, k.String())))
}

// Rank returns the items that match, the best first and otherwise in their order.
func Rank[T any](items []T, grade func(T) Match) []T {
	var byGrade [Exact + 1][]T
	for _, item := range items {
		if g := grade(item); g > 0 {
			byGrade[g] = append(byGrade[g], item)
		}
	}
	return slices.Concat(byGrade[Exact], byGrade[Prefix], byGrade[Within])
}

// Plural spells a kind's plural with its capitals: "NetworkPolicies".
func Plural(r kube.Resource) string {
	shared := 0
	for shared < min(len(r.Kind), len(r.Name)) && r.Kind[shared]|0x20 == r.Name[shared]|0x20 {
		shared++
	}
	if shared < len(r.Kind)-1 {
		return r.Kind // Its plural is another word, as with PodMetrics and "pods".
	}
	return i18n.KindPlural(r.Kind, r.Kind[:shared]+r.Name[shared:])
}

// Allows says whether a kind has a verb and the person may use it.
func Allows(rules *kube.Rules, verb string, k kube.Kind, name string) kube.Verdict {
	if !k.Supports(verb) {
		return kube.Refused(i18n.M("The cluster lets nobody {verb} {resource}.", "verb", verb, "resource", k.String()))
	}
	return rules.Check(kube.Action{Verb: verb, Resource: k.Resource, Name: name})
}
