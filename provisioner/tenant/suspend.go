package tenant

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"berth/provisioner/api"
)

const (
	// custodian is the ClusterRole that lets the provisioner delete pods and edit a
	// tenant's own RoleBindings. It is bound only in suspended namespaces, and so
	// its binding also says that there may be subjects to restore.
	custodian = "berth-custodian"
	// ServiceAccount is the provisioner's identity.
	ServiceAccount = "berth-provisioner"
)

// suspend takes all rights and pods from a tenant and keeps its data.
func (r *reconciler) suspend(ctx context.Context, t *tenant) error {
	ns, err := r.ownNamespace(ctx, t)
	if err != nil {
		return err
	}
	if ns == nil || ns.DeletionTimestamp != nil {
		return r.withdraw(ctx, t)
	}
	if err := r.lock(ctx, t, ns); err != nil {
		return err
	}
	quota, err := ensure(ctx, r, t, t.namespace, quotaName, func(quota *corev1.ResourceQuota) error {
		if quota.Spec.Hard == nil {
			quota.Spec.Hard = corev1.ResourceList{}
		}
		quota.Spec.Hard[corev1.ResourcePods] = resource.MustParse("0")
		// Or a tenant could keep the custodian out by using up this count.
		delete(quota.Spec.Hard, "count/rolebindings.rbac.authorization.k8s.io")
		return nil
	})
	if err != nil {
		return err
	}
	t.warn(api.ConditionOverQuota, "", "")
	err = r.bind(ctx, t, custodian, []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: r.home, Name: ServiceAccount}})
	if err != nil {
		return err
	}
	// Admission does not see reads, so the tenant's ServiceAccounts must lose their bindings too.
	if err := r.editBindings(ctx, t, shelveSubjects); err != nil {
		return err
	}
	if !isCounted(quota) {
		return nil // Deleted pods would come back. The quota's status brings us here again.
	}
	pods := metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}}
	if err := r.live.List(ctx, &pods, client.InNamespace(t.namespace)); err != nil {
		return err
	}
	if len(pods.Items) > 0 {
		t.lookAgainIn(2 * time.Second)
	}
	if slices.ContainsFunc(pods.Items, func(pod metav1.PartialObjectMetadata) bool { return pod.DeletionTimestamp == nil }) {
		return r.client.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(t.namespace))
	}
	return nil
}

// lock marks the namespace, which stops every write by the tenant, and takes the members' rights.
func (r *reconciler) lock(ctx context.Context, t *tenant, ns *corev1.Namespace) error {
	if err := r.withdraw(ctx, t); err != nil {
		return err
	}
	_, err := ensure(ctx, r, t, "", ns.Name, func(current *corev1.Namespace) error {
		if current.UID != ns.UID {
			return errForeign
		}
		t.secure(current, api.Suspended)
		return nil
	})
	return err
}

// reinstate gives a formerly suspended tenant's own RoleBindings their subjects back.
func (r *reconciler) reinstate(ctx context.Context, t *tenant) error {
	// A suspension may be too recent for the cache.
	from := r.live
	if isReady(t.status) {
		from = r.client
	}
	var binding rbacv1.RoleBinding
	if err := from.Get(ctx, client.ObjectKey{Namespace: t.namespace, Name: custodian}, &binding); err != nil {
		return client.IgnoreNotFound(err)
	}
	if err := r.editBindings(ctx, t, restoreSubjects); err != nil {
		return err
	}
	return r.remove(ctx, &binding)
}

// editBindings updates those of the tenant's own RoleBindings that edit changes.
func (r *reconciler) editBindings(ctx context.Context, t *tenant, edit func(*rbacv1.RoleBinding) (bool, error)) error {
	var list rbacv1.RoleBindingList
	if err := r.live.List(ctx, &list, client.InNamespace(t.namespace)); err != nil {
		return err
	}
	for _, binding := range list.Items {
		if binding.Name == custodian {
			continue
		}
		changed, err := edit(&binding)
		if err == nil && changed {
			err = r.client.Update(ctx, &binding)
		}
		if err != nil {
			return fmt.Errorf("RoleBinding %s: %w", binding.Name, err)
		}
	}
	return nil
}

// shelveSubjects moves subjects into an annotation of the same object, so that one
// write does both. The platform's accounts stay: only an administrator can have
// bound them, and the provisioner would not be allowed to put them back.
func shelveSubjects(binding *rbacv1.RoleBinding) (bool, error) {
	if !slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool { return !isPlatform(s, binding.Namespace) }) {
		return false, nil
	}
	if _, err := restoreSubjects(binding); err != nil {
		return false, err
	}
	var kept, shelved []rbacv1.Subject
	for _, s := range binding.Subjects {
		if isPlatform(s, binding.Namespace) {
			kept = append(kept, s)
		} else {
			shelved = append(shelved, s)
		}
	}
	text, err := json.Marshal(shelved)
	binding.Subjects, binding.Annotations = kept, with(binding.Annotations, api.SubjectsAnnotation, string(text))
	return true, err
}

func restoreSubjects(binding *rbacv1.RoleBinding) (bool, error) {
	text, ok := binding.Annotations[api.SubjectsAnnotation]
	if !ok {
		return false, nil
	}
	var shelved []rbacv1.Subject
	if err := json.Unmarshal([]byte(text), &shelved); err != nil {
		return false, fmt.Errorf("the annotation %s: %w", api.SubjectsAnnotation, err)
	}
	for _, s := range shelved {
		if !slices.Contains(binding.Subjects, s) {
			binding.Subjects = append(binding.Subjects, s)
		}
	}
	delete(binding.Annotations, api.SubjectsAnnotation)
	return true, nil
}

func isPlatform(s rbacv1.Subject, namespace string) bool {
	if s.Kind == rbacv1.ServiceAccountKind {
		return s.Namespace != "" && s.Namespace != namespace
	}
	return strings.HasPrefix(s.Name, "system:")
}
