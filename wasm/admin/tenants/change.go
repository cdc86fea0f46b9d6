package tenants

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"berth/internal/i18n"
	"berth/internal/names"
	"berth/internal/plaintext"
	"berth/internal/quota"
	"berth/internal/workerapi"
	"berth/wasm/account/requests"
	"berth/wasm/account/session"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
)

type fields = session.Fields

const (
	// atOnce keeps a change of a thousand tenants within the API server's share for one person.
	atOnce = 6
	// maxNamed bounds the failures that are spelt out.
	maxNamed   = 10
	maxContact = 200
	maxName    = 40
)

// Change is one act, which can be done to several tenants.
type Change struct {
	Action, Reason string
	// Spec returns the fields to write, given a tenant as it is.
	Spec func(kind kube.Resource, tenant kube.Object) (fields, error)
}

// Apply tries every row, and names those that failed. Doing it again harms none.
func (c Change) Apply(ctx context.Context, s *session.Session, rows []*Row) error {
	if err := session.CheckReason(c.Reason); err != nil {
		return err
	}
	failures := make([]error, len(rows))
	var work errgroup.Group
	work.SetLimit(atOnce)
	for i, row := range rows {
		work.Go(func() error {
			err := s.Amend(ctx, row.Resource, row.Name, s.Act(c.Action, c.Reason), func(tenant kube.Object) (fields, error) {
				if tenant.UID() != row.UID {
					return nil, i18n.Error("It was deleted and created again since you chose it.")
				}
				return c.Spec(row.Resource, tenant)
			})
			if err != nil {
				failures[i] = i18n.Error("{name}: {cause}", "name", row.ID(), "cause", err)
			}
			return nil
		})
	}
	_ = work.Wait() // Failures are in their slice.
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	if len(failures) == 0 || len(rows) == 1 {
		return workerapi.Join(failures...)
	}
	count := i18n.Error("{count} of {total} failed, and any others are done.", "count", len(failures), "total", len(rows))
	return workerapi.Join(append([]error{count}, failures[:min(len(failures), maxNamed)]...)...)
}

// SetProfile gives a profile. With "" a User has that of their groups again, and a Team its default.
func SetProfile(profile, reason string) Change {
	return Change{"Profile", reason, func(kind kube.Resource, _ kube.Object) (fields, error) {
		var value any
		if profile != "" {
			value = profile
		}
		if kind == kube.Users {
			return fields{"profileOverride": value}, nil
		}
		return fields{"profile": value}, nil
	}}
}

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
	further, err := parseEntries(others)
	if err != nil {
		return Change{}, &requests.AmountError{Resource: OtherEntries, Cause: err}
	}
	maps.Copy(texts, further)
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

// parseEntries reads lines of "key: amount", and returns each amount as it is to be sent.
func parseEntries(lines string) (map[string]string, error) {
	totals := map[string]string{}
	for line := range strings.Lines(lines) {
		key, amount, _ := strings.Cut(strings.Replace(line, "=", ":", 1), ":")
		key, amount = strings.TrimSpace(key), strings.Trim(amount, " \t\r\n\"'")
		if key == "" && amount == "" {
			continue
		}
		if key == "" || amount == "" {
			return nil, i18n.Error("“{line}” is not an entry such as {example}.", "line", strings.TrimSpace(line), "example", OtherEntry)
		}
		totals[key] = amount
	}
	_, texts, err := requests.ParseTotals(totals)
	return texts, err
}

// OtherEntries names the field of further entries in a [requests.AmountError].
const OtherEntries = "others"

// OtherEntry shows the form of a further entry of a quota.
const OtherEntry = "requests.nvidia.com/gpu: 1" //i18n:ignore A key of a quota.

// SetDomains adds and withdraws domains, and leaves a tenant's others.
func SetDomains(add, withdraw string, tenants int, reason string) (Change, error) {
	added, err := requests.ParseDomains(add)
	if err != nil {
		return Change{}, err
	}
	withdrawn, err := requests.ParseDomains(withdraw)
	switch {
	case err != nil:
	case len(added)+len(withdrawn) == 0:
		err = i18n.Error("Change at least one field first.")
	case len(added) > 0 && tenants > 1:
		err = i18n.Error("A domain has one holder. To add one, choose a single tenant.")
	}
	return Change{"Domains", reason, func(_ kube.Resource, tenant kube.Object) (fields, error) {
		had := view.Tenant(tenant).ExtraDomains()
		for _, domain := range withdrawn {
			if !slices.Contains(had, domain) && (tenants == 1 || slices.Contains(view.Tenant(tenant).Domains(), domain)) {
				return nil, i18n.Error("{domain} is not among the domains that were added here. One that a request gave ends with its approval.",
					"domain", domain)
			}
		}
		kept := slices.DeleteFunc(had, func(d string) bool { return slices.Contains(withdrawn, d) || slices.Contains(added, d) })
		return fields{"domains": append(append([]string{}, kept...), added...)}, nil
	}}, err
}

// Suspend takes all rights and pods, and keeps the data. The people concerned read the reason and the contact.
func Suspend(reason, contact string) (Change, error) {
	return closing("Suspend", names.StateSuspended, reason, contact)
}

// Purge deletes the namespaces. typed must hold the name of each row.
func Purge(rows []*Row, typed, reason, contact string) (Change, error) {
	words := plaintext.Items(typed)
	for _, row := range rows {
		if !slices.Contains(words, row.Name) {
			return Change{}, i18n.Error("Type {name} to confirm.", "name", row.Name)
		}
	}
	return closing("Purge", names.StatePurged, reason, contact)
}

func closing(action, state, reason, contact string) (Change, error) {
	contact = strings.TrimSpace(contact)
	if contact == "" || utf8.RuneCountInString(contact) > maxContact {
		return Change{}, i18n.Error("Say whom to contact, in at most {limit} characters.", "limit", maxContact)
	}
	return Change{action, reason, func(_ kube.Resource, tenant kube.Object) (fields, error) {
		if state == names.StateSuspended && view.Tenant(tenant).State() == names.StatePurged {
			return nil, i18n.Error("It is purged, and has nothing left to suspend.")
		}
		return fields{"state": state, "suspension": fields{"reason": strings.TrimSpace(reason), "contact": contact}}, nil
	}}, nil
}

// Reactivate undoes a suspension. After a purge it gives a new, empty namespace.
func Reactivate(reason string) Change {
	return Change{"Reactivate", reason, func(kube.Resource, kube.Object) (fields, error) {
		return fields{"state": names.StateActive, "suspension": nil}, nil
	}}
}

// Visit makes the person a viewer of a tenant until a time, and waits for that right.
func Visit(ctx context.Context, s *session.Session, row *Row, until time.Time, reason string) error {
	change := Change{"Visit", reason, func(_ kube.Resource, tenant kube.Object) (fields, error) {
		visits := []any{fields{"name": s.User.Name, "until": session.Stamp(until)}}
		for _, other := range view.Tenant(tenant).Visits() {
			if other.Name() != s.User.Name && time.Now().Before(other.Until()) {
				visits = append(visits, kube.Object(other))
			}
		}
		return fields{"visits": visits}, nil
	}}
	if err := change.Apply(ctx, s, []*Row{row}); err != nil {
		return err
	}
	return s.AwaitRight(ctx, row.TenantNamespace(), kube.Action{Verb: "list", Resource: kube.Pods})
}
