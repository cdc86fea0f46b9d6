package tenant

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"berth/provisioner/api"
)

// editBindings calls edit for each of the tenant's own RoleBindings, also after one has failed.
func (r *reconciler) editBindings(ctx context.Context, t *tenant, edit func(context.Context, *tenant, *rbacv1.RoleBinding) error) (errs error) {
	var list rbacv1.RoleBindingList
	if err := r.live.List(ctx, &list, client.InNamespace(t.namespace)); err != nil {
		return err
	}
	for _, binding := range list.Items {
		if binding.Name == custodian {
			continue
		}
		if err := edit(ctx, t, &binding); err != nil {
			errs = errors.Join(errs, fmt.Errorf("RoleBinding %s: %w", binding.Name, err))
		}
	}
	return errs
}

// shelve moves subjects into an annotation of the same object, so that one write
// does both. The platform's accounts stay: only an administrator can have bound
// them, and the provisioner would not be allowed to put them back.
func (r *reconciler) shelve(ctx context.Context, t *tenant, binding *rbacv1.RoleBinding) error {
	stays := func(s rbacv1.Subject) bool { return isPlatform(s, binding.Namespace) }
	kept := slices.DeleteFunc(slices.Clone(binding.Subjects), func(s rbacv1.Subject) bool { return !stays(s) })
	if len(kept) == len(binding.Subjects) {
		return nil
	}
	all, err := allSubjects(binding)
	if err != nil {
		return err
	}
	text, _ := json.Marshal(slices.DeleteFunc(all, stays)) // Plain strings always encode.
	binding.Subjects = kept
	recorded := binding.DeepCopy()
	recorded.Annotations = with(recorded.Annotations, api.SubjectsAnnotation, string(text))
	if err := r.client.Update(ctx, recorded); !isTooLarge(err) {
		return err
	}
	// A tenant can leave no room for the record. The rights must go all the same.
	if err := r.client.Update(ctx, binding); err != nil {
		return err
	}
	r.events.Eventf(t.object, binding, corev1.EventTypeWarning, api.ReasonSubjectsDropped, "Suspend",
		"The RoleBinding %.253s is too large to keep a record of its subjects, so they will not come back. Its owner must apply it again.", binding.Name)
	return nil
}

// restore undoes shelve.
func (r *reconciler) restore(ctx context.Context, _ *tenant, binding *rbacv1.RoleBinding) (err error) {
	if _, ok := binding.Annotations[api.SubjectsAnnotation]; !ok {
		return nil
	}
	if binding.Subjects, err = allSubjects(binding); err != nil {
		return err
	}
	delete(binding.Annotations, api.SubjectsAnnotation)
	return r.client.Update(ctx, binding)
}

// allSubjects returns those that a binding has, and then its shelved ones.
func allSubjects(binding *rbacv1.RoleBinding) ([]rbacv1.Subject, error) {
	var shelved []rbacv1.Subject
	if text, ok := binding.Annotations[api.SubjectsAnnotation]; ok {
		if err := json.Unmarshal([]byte(text), &shelved); err != nil {
			return nil, fmt.Errorf("the annotation %s: %w", api.SubjectsAnnotation, err)
		}
	}
	shelved = slices.DeleteFunc(shelved, func(s rbacv1.Subject) bool { return slices.Contains(binding.Subjects, s) })
	return slices.Concat(binding.Subjects, shelved), nil
}

// isTooLarge recognises the limits on annotations, on a request, and on what etcd stores. Only the text tells the last.
func isTooLarge(err error) bool {
	return err != nil && (apierrors.HasStatusCause(err, "FieldValueTooLong") || apierrors.IsRequestEntityTooLargeError(err) ||
		strings.Contains(err.Error(), "request is too large") || strings.Contains(err.Error(), "message larger than max"))
}

func isPlatform(s rbacv1.Subject, namespace string) bool {
	if s.Kind == rbacv1.ServiceAccountKind {
		return s.Namespace != "" && s.Namespace != namespace
	}
	return strings.HasPrefix(s.Name, "system:")
}
