// Package places lists the namespaces that the picker offers, and searches them.
package places

import (
	"context"
	"slices"
	"strings"
	"sync"

	"berth/internal/i18n"
	"berth/internal/names"
	"berth/wasm/account/session"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
)

// Kind is what a namespace is to the person.
type Kind int

// The kinds of Place.
const (
	Other Kind = iota
	Own
	Team
	// Guest is another person's, who has let this one in.
	Guest
	// Typed is a name that nothing lists, so it must be checked before it is opened.
	Typed
)

// Place is a namespace to choose.
type Place struct {
	Namespace string
	Kind      Kind
	// Title is a team's display name, if it has one and that is known.
	Title string
	// Course names the one that a team belongs to, if any.
	Course string
}

// Label says what the place is to the person, if that is known.
func (p Place) Label() i18n.Message {
	switch {
	case p.Title != "" && p.Course != "":
		return i18n.M("{group}, in {course}", "group", p.Title, "course", p.Course)
	case p.Title != "":
		return i18n.Verbatim(p.Title)
	case p.Kind == Own:
		return i18n.M("Your namespace")
	case p.Kind == Team:
		return i18n.M("Team")
	case p.Kind == Guest:
		return i18n.M("Shared with you")
	case p.Kind == Typed:
		return i18n.M("Open by name")
	}
	return i18n.Message{}
}

// maxTeamReads bounds the requests for Teams that a person is in only through a group.
// Their User does not list those, and RBAC lets them read one Team at a time.
const maxTeamReads = 5

// titles remembers the display names that were read that way.
var titles = session.NewService(func(*session.Session) *sync.Map { return &sync.Map{} })

// Of returns the person's own namespace, those that they were let into, and those of their teams. It needs no right
// to list anything: a team's members have a role that names it.
func Of(ctx context.Context, s *session.Session) ([]Place, error) {
	var own []Place
	if s.User.Handle != "" {
		own = []Place{{Namespace: s.Home, Kind: Own}}
	}
	if s.Platform == nil {
		return own, nil
	}
	rules, err := s.Rights.In(ctx, "")
	if err != nil {
		return own, err
	}
	var user kube.Object
	if s.User.Handle != "" {
		user, _ = s.Client.Get(ctx, kube.Users, "", s.User.Handle) // Without it the list only lacks titles and hosts.
	}
	teams, memberships := rules.Names("get", kube.Teams), view.User(user).Teams()
	known, courses := titlesOf(ctx, s, teams, memberships), map[string]string{}
	for _, membership := range memberships {
		courses[membership.Name()] = membership.Course()
	}
	var shared []Place
	for _, host := range view.User(user).GuestOf() {
		shared = append(shared, Place{Namespace: host.Namespace(), Kind: Guest})
	}
	for _, team := range teams {
		shared = append(shared, Place{Namespace: names.TeamPrefix + team, Kind: Team, Title: known[team], Course: courses[team]})
	}
	// A teacher's many groups must not push the rest out of sight.
	slices.SortStableFunc(shared, func(a, b Place) int { return strings.Compare(a.Course, b.Course) })
	return append(own, shared...), nil
}

// titlesOf leaves out what it cannot read: a team does without its title.
func titlesOf(ctx context.Context, s *session.Session, teams []string, memberships []view.Membership) map[string]string {
	known := map[string]string{}
	for _, membership := range memberships {
		known[membership.Name()] = membership.DisplayName()
	}
	unlisted := slices.DeleteFunc(slices.Clone(teams), func(team string) bool {
		_, listed := known[team]
		return listed
	})
	unlisted = unlisted[:min(len(unlisted), maxTeamReads)]

	remembered := titles.Of(s)
	var reads sync.WaitGroup
	for _, name := range unlisted {
		if _, ok := remembered.Load(name); ok {
			continue
		}
		reads.Go(func() {
			if team, err := s.Client.Get(ctx, kube.Teams, "", name); err == nil {
				remembered.Store(name, view.Team(team).DisplayName())
			}
		})
	}
	reads.Wait()
	for _, name := range unlisted {
		if title, ok := remembered.Load(name); ok {
			known[name] = title.(string)
		}
	}
	return known
}

// MaxShown keeps the list quick on a cluster with thousands of namespaces.
const MaxShown = 50

// Search returns the places whose namespace or title holds the text, each namespace once, and how
// many more there are. An exact match comes first, and the rest keep their order. Unless the places
// are all that exist, the text itself is the last choice.
func Search(text string, places []Place, complete bool) (shown []Place, more int) {
	text = strings.ToLower(strings.TrimSpace(text))
	var found []Place
	seen := map[string]bool{}
	for _, p := range places {
		if seen[p.Namespace] || !strings.Contains(p.Namespace, text) && !strings.Contains(strings.ToLower(p.Title), text) {
			continue
		}
		seen[p.Namespace] = true
		if p.Namespace == text {
			found = slices.Insert(found, 0, p)
		} else {
			found = append(found, p)
		}
	}
	shown = found[:min(len(found), MaxShown)]
	more = len(found) - len(shown)
	if !complete && !seen[text] && session.ValidNamespace(text) {
		shown = append(shown, Place{Namespace: text, Kind: Typed})
	}
	return shown, more
}
