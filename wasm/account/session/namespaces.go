package session

import (
	"context"
	"slices"
	"strings"

	"berth/internal/i18n"
	"berth/wasm/cluster/kube"
)

// ValidNamespace reports whether a name is a DNS label, as a namespace's must be.
func ValidNamespace(name string) bool {
	return name != "" && len(name) <= 63 && name[0] != '-' && name[len(name)-1] != '-' &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// MaxDomain is the length of the longest name in DNS.
const MaxDomain = 253

// ValidDomain reports whether a name is one or more DNS labels with dots between them.
func ValidDomain(name string) bool {
	return len(name) <= MaxDomain && !slices.ContainsFunc(strings.Split(name, "."), func(label string) bool { return !ValidNamespace(label) })
}

// CheckNamespace says, in a sentence, why a typed name is of no use to the person.
func (s *Session) CheckNamespace(ctx context.Context, namespace string) error {
	if !ValidNamespace(namespace) {
		return i18n.Error("A namespace's name has at most 63 lower-case letters, digits and hyphens.")
	}
	rules, err := s.Rights.In(ctx, namespace)
	if err != nil || rules.Can("list", kube.Pods).Allowed {
		return err
	}
	kinds, err := s.Discovery.Kinds(ctx)
	if err != nil {
		return err
	}
	// What everyone may list, anywhere, says nothing about this namespace.
	everywhere, err := s.Rights.In(ctx, "")
	if err != nil {
		return err
	}
	for _, k := range kinds.All {
		if k.Namespaced && rules.Can("list", k.Resource).Allowed && !everywhere.Can("list", k.Resource).Allowed {
			return nil
		}
	}
	return i18n.Error("You have no rights in {namespace}, or it does not exist.", "namespace", namespace)
}
