package tenants

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"berth/internal/i18n"
	"berth/internal/names"
	"berth/internal/plaintext"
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

// These name fields for [session.FaultOf].
const (
	WithdrawField = "withdraw"
	ContactField  = "contact"
	ConfirmField  = "confirm"
)

// SetDomains adds and withdraws domains, and leaves a tenant's others.
func SetDomains(add, withdraw string, tenants int, reason string) (Change, error) {
	added, err := requests.ParseDomains(add)
	if err != nil {
		return Change{}, session.InField(requests.DomainsField, err)
	}
	withdrawn, err := requests.ParseDomains(withdraw)
	switch {
	case err != nil:
		err = session.InField(WithdrawField, err)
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
			return Change{}, session.InField(ConfirmField, i18n.Error("Type {name} to confirm.", "name", row.Name))
		}
	}
	return closing("Purge", names.StatePurged, reason, contact)
}

func closing(action, state, reason, contact string) (Change, error) {
	contact = strings.TrimSpace(contact)
	if contact == "" || utf8.RuneCountInString(contact) > maxContact {
		return Change{}, session.InField(ContactField, i18n.Error("Say whom to contact, in at most {limit} characters.", "limit", maxContact))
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
