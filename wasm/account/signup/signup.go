// Package signup leads a signed-in person to a namespace: it finds or creates their
// User, and waits until the provisioner has made that ready.
package signup

import (
	"context"
	"errors"
	"slices"
	"strings"

	"berth/internal/config"
	"berth/internal/names"
	"berth/internal/platform"
	"berth/wasm/account/session"
	"berth/wasm/cluster/kube"
	"berth/wasm/cluster/view"
)

// Entry says how a person arrives.
type Entry struct {
	// Fresh is true straight after a sign-in, and false after a reload.
	Fresh bool
	// Wanted is the namespace that the address names, if any.
	Wanted string
	// LastHandle named the person's User at an earlier visit, if that is known.
	// LastUser is that User as it was read a moment ago, which only saves a round trip.
	LastHandle string
	LastUser   kube.Object
	// Registered is told the name of a User that has just been created.
	Registered func(handle string)
	// Progress is told how things stand, but only if the person has to wait.
	Progress func(Progress)
}

// Enter sets Home and User.Handle of an identified session. Home stays empty if there
// is no telling where the person may work. An error that concerns them is a *session.Problem.
func Enter(ctx context.Context, s *session.Session, entry Entry) error {
	if s.Platform == nil {
		s.Home = guessHome(ctx, s, entry.Wanted)
		return nil
	}
	rules, err := s.Rights.In(ctx, "")
	if err != nil {
		return err
	}
	s.User.Administers = administers(ctx, s, rules)
	user, err := ownUser(ctx, s, rules, entry.LastUser)
	if err != nil {
		return err
	}
	a := &arrival{session: s, entry: entry, handle: user.Name(), profile: bestProfile(s.Platform, s.User.Groups)}
	if user == "" && (a.profile == "" || !strings.HasPrefix(s.User.Name, s.Platform.UsernamePrefix)) {
		return enterAsGuest(ctx, s, entry.Wanted, rules)
	}
	err = a.enter(ctx, user)
	if problem, _ := errors.AsType[*session.Problem](err); a.goElsewhere(ctx, problem) {
		return nil
	}
	return err
}

// administers asks only where the rules allow it, as they do for everyone beside another authoriser.
func administers(ctx context.Context, s *session.Session, rules *kube.Rules) bool {
	action := kube.Action{Verb: "administer", Resource: kube.Users}
	if !rules.Check(action).Allowed {
		return false
	}
	verdict, _ := s.Rights.Ask(ctx, "", action) // With no answer, the rail only lacks a link.
	return verdict.Allowed
}

// ownUser returns the person's User, or "". The right to read one by name shows which
// is theirs, even if an administrator chose the name. Of two, it takes the one that counts.
func ownUser(ctx context.Context, s *session.Session, rules *kube.Rules, known kube.Object) (own kube.Object, err error) {
	for _, name := range rules.Names("get", kube.Users) {
		user := known
		if user.Name() != name {
			user, err = s.Client.Get(ctx, kube.Users, "", name)
		}
		if err != nil && !kube.IsNotFound(err) && !kube.IsForbidden(err) {
			return "", err
		}
		if view.User(user).Subject() != s.User.Name {
			continue
		}
		own = user
		if readiness(user).Reason() != names.ReasonDuplicateSubject {
			break
		}
	}
	return own, nil
}

// bestProfile returns the first profile that one of the groups is entitled to, or "".
func bestProfile(info *platform.Info, groups []string) string {
	for _, profile := range info.Profiles {
		if slices.ContainsFunc(profile.Groups, func(group string) bool { return slices.Contains(groups, group) }) {
			return profile.Name
		}
	}
	return ""
}

// enterAsGuest admits those who get no namespace but have somewhere else to be:
// team members, administrators, ServiceAccounts, and anyone with a RoleBinding.
func enterAsGuest(ctx context.Context, s *session.Session, wanted string, rules *kube.Rules) error {
	if teams := rules.Names("get", kube.Teams); len(teams) > 0 {
		s.Home = names.TeamPrefix + teams[0]
		return nil
	}
	s.Home = guessHome(ctx, s, wanted)
	if s.Home == "" && !s.User.Administers && s.Config.Auth.Mode == config.AuthOIDC {
		return noProfile(s)
	}
	return nil
}

// guessHome returns the first likely namespace in which the person can see anything.
func guessHome(ctx context.Context, s *session.Session, wanted string) string {
	own := ""
	if account, ok := strings.CutPrefix(s.User.Name, "system:serviceaccount:"); ok {
		own, _, _ = strings.Cut(account, ":")
	}
	for _, namespace := range []string{wanted, s.Config.Namespace, own, "default"} {
		if s.CheckNamespace(ctx, namespace) == nil {
			return namespace
		}
	}
	return ""
}
