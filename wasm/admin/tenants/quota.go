package tenants

import (
	"maps"
	"slices"
	"strings"

	"berth/internal/i18n"
	"berth/internal/plaintext"
	"berth/internal/quota"
	"berth/wasm/account/requests"
	"berth/wasm/account/session"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
)

// Limits is a tenant's quota before any approved request: its profile's, under its course's and, unless reset, its exceptions.
func Limits(s *session.Session, tenant kube.Object, reset bool) quota.List {
	limits := quota.ParseList(s.Profile(view.Tenant(tenant).Profile()).Quota)
	maps.Copy(limits, view.Team(tenant).Course().Quota())
	if !reset {
		maps.Copy(limits, view.Tenant(tenant).Exceptions())
	}
	return limits
}

// SetQuota lays entries over the profile's quota. others has further ones, each on a line as "key: amount".
// With reset, the exceptions that a tenant had go first.
func SetQuota(s *session.Session, totals map[string]string, others string, reset bool, reason string) (Change, error) {
	_, texts, err := requests.ParseTotals(totals)
	if err != nil {
		return Change{}, err
	}
	further, err := parseEntries(others, texts)
	if err != nil {
		return Change{}, session.InField(OtherEntries, err)
	}
	maps.Copy(texts, further)
	err = checkCeilings(texts, further)
	if len(texts) == 0 && !reset {
		err = i18n.Error("Change at least one field first.")
	}
	return Change{"Quota", reason, func(_ kube.Resource, tenant kube.Object) (fields, error) {
		entries, raised := fields{}, maps.Clone(texts)
		if reset {
			for resource := range view.Tenant(tenant).Exceptions() {
				entries[resource] = nil
			}
		}
		requests.RaiseCeilings(raised, Limits(s, tenant, reset))
		for resource, text := range raised {
			entries[resource] = text
		}
		return fields{"quota": entries}, nil
	}}, err
}

// checkCeilings refuses a ceiling that is typed below what it bounds, since one of the two cannot be meant.
func checkCeilings(texts, further map[string]string) error {
	amounts := quota.ParseList(texts)
	for _, resource := range slices.Sorted(maps.Keys(amounts)) {
		ceiling := quota.Ceiling(resource)
		if limit, typed := amounts[ceiling]; typed && limit < amounts[resource] {
			field := ceiling
			if further[ceiling] != "" {
				field = OtherEntries
			}
			return session.InField(field, i18n.Error("Enter at least {amount} for {ceiling}, as for {resource}.",
				"amount", texts[resource], "ceiling", quota.Noun(ceiling), "resource", quota.Noun(resource)))
		}
	}
	return nil
}

// parseEntries reads lines of "key: amount" that add to the given ones, and returns each amount as it is to be sent.
func parseEntries(lines string, given map[string]string) (map[string]string, error) {
	totals := map[string]string{}
	for line := range strings.Lines(plaintext.Narrow(lines)) {
		key, amount, _ := strings.Cut(strings.Replace(line, "=", ":", 1), ":")
		key, amount = strings.TrimSpace(key), strings.Trim(amount, " \t\r\n\"'")
		if key == "" && amount == "" {
			continue
		}
		switch {
		case key == "" || amount == "":
			return nil, i18n.Error("“{line}” is not an entry such as {example}.", "line", strings.TrimSpace(line), "example", OtherEntry)
		case !isKey(key):
			return nil, i18n.Error("Kubernetes has no quota for “{key}”. Its keys look like {examples}.",
				"key", plaintext.Clip(key, 80), "examples", i18n.Or(exampleKeys))
		case given[key] != "" || totals[key] != "":
			return nil, i18n.Error("“{key}” is given twice.", "key", key)
		}
		totals[key] = amount
	}
	_, texts, err := requests.ParseTotals(totals)
	return texts, err
}

// OtherEntries names the field of further entries for [session.FaultOf].
const OtherEntries = "others"

// OtherEntry shows the form of a further entry of a quota.
const OtherEntry = "requests.nvidia.com/gpu: 1" //i18n:ignore A key of a quota.

// plainKeys are those without a slash that Kubernetes knows, besides the sizes of huge pages.
var plainKeys = []string{
	"cpu", "requests.cpu", "limits.cpu", "memory", "requests.memory", "limits.memory", "requests.storage",
	"ephemeral-storage", "requests.ephemeral-storage", "limits.ephemeral-storage", "pods", "services", "services.nodeports",
	"services.loadbalancers", "secrets", "configmaps", "persistentvolumeclaims", "replicationcontrollers", "resourcequotas",
}

var exampleKeys = []string{"secrets", "count/jobs.batch", "requests.nvidia.com/gpu"}

// isKey reports whether a ResourceQuota can hold a key. A User or Team takes any, and then fails to be provisioned.
func isKey(key string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	isName := func(name string) bool {
		return name != "" && len(name) <= 63 && strings.Trim(name, "-_.") == name && strings.Trim(name, alphanumeric+"-_.") == ""
	}
	domain, name, qualified := strings.Cut(key, "/")
	if !qualified {
		return slices.Contains(plainKeys, key) || isName(key) && strings.HasPrefix(strings.TrimPrefix(key, "requests."), "hugepages-")
	}
	return isName(name) && session.ValidDomain(domain)
}

// OtherExceptions lists, as they are typed, the exceptions of a tenant that have no field of their own.
func OtherExceptions(tenant kube.Object) (entries []string) {
	exceptions := view.Tenant(tenant).Exceptions()
	for _, key := range slices.Sorted(maps.Keys(exceptions)) {
		if !slices.Contains(requests.Usual, key) {
			entries = append(entries, key+": "+quota.Format(key, exceptions[key]))
		}
	}
	return entries
}
