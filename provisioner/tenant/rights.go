package tenant

import (
	"context"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"berth/provisioner/api"
)

// grantReading lets a tenant's people read its User or Team. RBAC has no notion
// of "one's own", so each gets a ClusterRole that names it. The console finds a
// person's tenants by those names, through SelfSubjectRulesReview.
func (r *reconciler) grantReading(ctx context.Context, t *tenant) error {
	kind := strings.ToLower(t.kind)
	name := "berth-" + kind + "-" + t.object.GetName()
	verbs := []string{"get", "list", "watch"}
	if t.kind == "User" {
		verbs = append(verbs, "patch")
	}
	_, err := ensure(ctx, r, t, "", name, func(role *rbacv1.ClusterRole) error {
		// Other labels could aggregate this role into others.
		role.Labels, role.AggregationRule = nil, nil
		role.Rules = []rbacv1.PolicyRule{{
			APIGroups: []string{api.GroupVersion.Group}, Resources: []string{kind + "s"},
			ResourceNames: []string{t.object.GetName()}, Verbs: verbs,
		}}
		return nil
	})
	if err != nil {
		return err
	}
	_, err = ensure(ctx, r, t, "", name, func(binding *rbacv1.ClusterRoleBinding) error {
		binding.Subjects = subjects(t.readers)
		return refer(&binding.RoleRef, name)
	})
	return err
}

// grant gives the members their roles, with one RoleBinding for each role in use.
func (r *reconciler) grant(ctx context.Context, t *tenant) error {
	existing, err := r.managedBindings(ctx, r.client, t)
	if err != nil {
		return err
	}
	for _, role := range []api.Role{api.Admin, api.Editor, api.Viewer} {
		members := slices.DeleteFunc(slices.Clone(t.members), func(m api.Member) bool { return m.Role != role })
		if len(members) > 0 {
			err = r.bind(ctx, t, role.ClusterRole(), subjects(members))
		} else if i := slices.IndexFunc(existing, func(b rbacv1.RoleBinding) bool { return b.Name == role.ClusterRole() }); i >= 0 {
			err = r.remove(ctx, &existing[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reconciler) bind(ctx context.Context, t *tenant, clusterRole string, subjects []rbacv1.Subject) error {
	_, err := ensure(ctx, r, t, t.namespace, clusterRole, func(binding *rbacv1.RoleBinding) error {
		binding.Subjects = subjects
		return refer(&binding.RoleRef, clusterRole)
	})
	return err
}

// withdraw takes the members' rights in the namespace.
func (r *reconciler) withdraw(ctx context.Context, t *tenant) error {
	bindings, err := r.managedBindings(ctx, r.live, t)
	if err != nil {
		return err
	}
	for _, binding := range bindings {
		if err := r.remove(ctx, &binding); err != nil {
			return err
		}
	}
	return nil
}

// managedBindings returns the RoleBindings that grant made.
func (r *reconciler) managedBindings(ctx context.Context, from client.Reader, t *tenant) ([]rbacv1.RoleBinding, error) {
	var list rbacv1.RoleBindingList
	if err := from.List(ctx, &list, client.InNamespace(t.namespace), client.HasLabels{api.TenantLabel}); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(list.Items, func(b rbacv1.RoleBinding) bool { return b.Name == custodian || !t.owns(&b) }), nil
}

func refer(ref *rbacv1.RoleRef, clusterRole string) error {
	want := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: clusterRole}
	if ref.Name != "" && *ref != want {
		return errReplace
	}
	*ref = want
	return nil
}

func subjects(members []api.Member) []rbacv1.Subject {
	var list []rbacv1.Subject
	for _, m := range members {
		list = append(list, rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: m.Kind, Name: m.Name})
	}
	return list
}
