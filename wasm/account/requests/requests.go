// Package requests asks the administrators for more quota or for a domain, and words their answers.
package requests

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"berth/internal/i18n"
	"berth/internal/names"
	"berth/internal/plaintext"
	"berth/internal/quota"
	"berth/wasm/account/session"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
)

// Usual are the entries of a quota that people run short of.
var Usual = []string{"requests.cpu", "limits.cpu", "requests.memory", "limits.memory", "requests.storage", "pods"}

// inOrder returns the keys of a quota as the forms have them: the usual ones first.
func inOrder[V any](entries map[string]V) []string {
	rest := slices.DeleteFunc(slices.Sorted(maps.Keys(entries)), func(key string) bool { return slices.Contains(Usual, key) })
	usual := slices.DeleteFunc(slices.Clone(Usual), func(key string) bool {
		_, has := entries[key]
		return !has
	})
	return append(usual, rest...)
}

// Offered reports whether the platform takes requests.
func Offered(s *session.Session) bool { return s.Platform != nil && s.Platform.QuotaRequests }

// Limits returns the quota that the platform has given a namespace.
func Limits(ctx context.Context, client *kube.Client, namespace string) (quota.List, error) {
	quotas, err := client.List(ctx, kube.ResourceQuotas, namespace, kube.Labels(names.TenantLabel))
	limits := quota.List{}
	for _, object := range quotas {
		maps.Copy(limits, view.ResourceQuota(object).Quota().Hard)
	}
	return limits, err
}

// parseAmount reads a limit as a person types it. It refuses what is valid but cannot be meant, such as 4 bytes of memory.
func parseAmount(resource, text string) (quota.Amount, error) {
	amount, err := quota.Parse(text)
	isCPU := strings.HasSuffix(resource, "cpu")
	switch {
	case !isCPU && !quota.IsBytes(resource) && (err != nil || amount != quota.Most && amount%quota.One != 0 || strings.HasSuffix(text, "i")):
		return 0, i18n.Error("Enter a whole number.")
	case err != nil:
		return 0, err
	case amount < 0:
		return 0, i18n.Error("A limit cannot be negative.")
	case isCPU && amount >= 1e6*quota.One: // 500M or 4Gi
		return 0, i18n.Error("Enter a number of cores, such as 2 or 500m.")
	case amount == quota.Most:
		return 0, i18n.Error("That amount is too large.")
	case quota.IsBytes(resource) && amount > 0 && amount < quota.One<<20:
		return 0, i18n.Error("Enter the size with a unit, such as 512Mi or 8Gi.")
	}
	return amount, nil
}

// ParseTotals reads the fields of a quota, and leaves out the empty ones. It returns each also as it is to be sent.
func ParseTotals(fields map[string]string) (amounts quota.List, texts map[string]string, err error) {
	amounts, texts = quota.List{}, map[string]string{}
	for _, resource := range inOrder(fields) {
		text := strings.TrimSpace(plaintext.Narrow(fields[resource]))
		if text == "" {
			continue
		}
		texts[resource] = text
		if amounts[resource], err = parseAmount(resource, text); err != nil {
			return nil, nil, i18n.Error("{resource}: {cause}",
				"resource", quota.Noun(resource).Capitalized(), "cause", session.InField(resource, err))
		}
	}
	return amounts, texts, nil
}

// RaiseCeilings adds to totals from [ParseTotals] each [quota.Ceiling] that would keep one from being used.
func RaiseCeilings(totals map[string]string, limits quota.List) {
	amounts, _, _ := ParseTotals(totals)
	for resource, amount := range amounts {
		ceiling := quota.Ceiling(resource)
		limit, bounded := limits[ceiling]
		if given, isGiven := amounts[ceiling]; isGiven {
			limit = given
		}
		if bounded && limit < amount {
			totals[ceiling] = totals[resource]
		}
	}
}

// DomainsField names, for [session.FaultOf], the field of the domains that are asked for or added.
const DomainsField = "domains"

// ParseDomains reads host names with spaces or commas between them, also as a browser's address bar copies them.
func ParseDomains(text string) (domains []string, err error) {
	for _, word := range plaintext.Items(strings.ToLower(text)) {
		domain := strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(word, "https://"), "http://"), "/.")
		switch name := strings.TrimPrefix(domain, "*."); {
		case len(domain) > session.MaxDomain:
			return nil, i18n.Error("A domain has at most {limit} characters.", "limit", session.MaxDomain)
		case !strings.Contains(name, ".") || !session.ValidDomain(name):
			return nil, i18n.Error("“{text}” is not a domain, such as lab.example.org.", "text", plaintext.Clip(word, 80))
		case !slices.Contains(domains, domain):
			domains = append(domains, domain)
		}
	}
	return domains, nil
}

// Draft is a request as it is typed.
type Draft struct {
	// Totals holds the text of each field that the person has changed.
	Totals          map[string]string
	Domains, Reason string
}

// Spec returns the request, given the limits that the namespace has. It also asks for what is needed to use the rest.
func (d Draft) Spec(limits quota.List) (session.Fields, error) {
	amounts, raised, err := ParseTotals(d.Totals)
	if err != nil {
		return nil, err
	}
	for _, resource := range inOrder(amounts) {
		switch limit := limits[resource]; {
		case amounts[resource] < limit:
			return nil, session.InField(resource, i18n.Error("You have {limit} for {resource} already. Enter the new total, not the increase.",
				"limit", quota.Format(resource, limit), "resource", quota.Noun(resource)))
		case amounts[resource] == limit:
			delete(raised, resource)
		}
	}
	RaiseCeilings(raised, limits)
	domains, err := ParseDomains(d.Domains)
	switch {
	case err != nil:
		return nil, session.InField(DomainsField, err)
	case len(raised)+len(domains) == 0:
		return nil, i18n.Error("Nothing is asked for yet.")
	}
	return session.Fields{"quota": raised, "domains": domains, "reason": strings.TrimSpace(d.Reason)}, session.CheckReason(d.Reason)
}

// File sends a request in the person's name. A second try under the same name files no second one.
func File(ctx context.Context, s *session.Session, namespace, name string, spec session.Fields) error {
	spec["by"] = s.User.Name
	_, err := s.Client.Create(ctx, kube.QuotaRequests, namespace, kube.Encode(session.Fields{
		"apiVersion": kube.QuotaRequests.APIVersion(), "kind": kube.QuotaRequests.Kind, "metadata": session.Fields{"name": name}, "spec": spec,
	}))
	if kube.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// Phase is one of names.PhasePending and its kin.
func Phase(request view.QuotaRequest, now time.Time) string {
	switch decision := request.Decision(); {
	case decision == "":
		return names.PhasePending
	case !decision.Approved():
		return names.PhaseDeclined
	case !decision.Until().IsZero() && !now.Before(decision.Until()):
		return names.PhaseExpired
	}
	return names.PhaseApproved
}

// Answer words the phase.
func Answer(request view.QuotaRequest, now time.Time) i18n.Message {
	until := session.Moment(request.Decision().Until())
	switch phase := Phase(request, now); {
	case phase == names.PhasePending:
		return i18n.M("Waiting for an answer")
	case phase == names.PhaseDeclined:
		return i18n.M("Declined")
	case phase == names.PhaseExpired:
		return i18n.M("Ended on {time}", "time", until)
	case until != "":
		return i18n.M("Approved until {time}", "time", until)
	}
	return i18n.M("Approved")
}

// Wish lists what a request asks for.
func Wish(request view.QuotaRequest) i18n.Message {
	wishes := Amounts(request.Quota())
	for _, domain := range request.Domains() {
		wishes = append(wishes, i18n.Verbatim(domain))
	}
	return i18n.List(wishes)
}

// Step is one entry of a request, for whoever decides.
type Step struct{ What, Change i18n.Message }

// Steps sets what a request asks for beside the limits that the namespace has, as far as those are known.
func Steps(request view.QuotaRequest, limits quota.List) (steps []Step) {
	asked := request.Quota()
	for _, resource := range inOrder(asked) {
		wish := quota.Format(resource, asked[resource])
		change := i18n.Verbatim(wish)
		if limit, known := limits[resource]; known {
			change = i18n.M("{wish} (now {limit})", "wish", wish, "limit", quota.Format(resource, limit))
		}
		steps = append(steps, Step{quota.Noun(resource), change})
	}
	if domains := request.Domains(); len(domains) > 0 {
		steps = append(steps, Step{i18n.M("Domains"), i18n.List(domains)})
	}
	return steps
}

// Amounts words each entry of a quota, as in "memory requests: 8Gi".
func Amounts(list quota.List) (entries []i18n.Message) {
	for _, resource := range inOrder(list) {
		entries = append(entries, i18n.M("{resource}: {amount}",
			"resource", quota.Noun(resource), "amount", quota.Format(resource, list[resource])))
	}
	return entries
}
