package provisioner_test

import (
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"berth/provisioner/api"
)

func TestSuspensionTakesRightsAndPodsButKeepsData(t *testing.T) {
	w := shared(t)
	w.cluster.NeedNode(t)
	person := w.cluster.Tenant(t)
	c, user, ns := w.client(person.Config()), newUser(person.Name), person.Namespace

	// A StatefulSet with a claim has the cluster's controllers do all that the guards must let them.
	labels := map[string]string{"app": "db"}
	set := &appsv1.StatefulSet{ObjectMeta: named(ns, "db"), Spec: appsv1.StatefulSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: sleeper()},
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{ObjectMeta: named("", "data"), Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": resource.MustParse("1Mi")}},
		}}},
	}}
	w.must(c.Create(t.Context(), set))
	w.must(c.Create(t.Context(), robotBinding(ns)))
	pod, claim := &corev1.Pod{ObjectMeta: named(ns, "db-0")}, &corev1.PersistentVolumeClaim{ObjectMeta: named(ns, "data-db-0")}
	awaitRunning := func() {
		w.Helper()
		w.eventually(func() error {
			if err := w.get(pod); err != nil || pod.Status.Phase == corev1.PodRunning {
				return err
			}
			return fmt.Errorf("the pod is %+v", pod.Status)
		})
	}
	awaitRunning()
	w.must(c.Patch(t.Context(), claim, mergePatch(`{"metadata":{"labels":{"bound":"and-editable"}}}`)))
	volume := &corev1.PersistentVolume{ObjectMeta: named("", claim.Spec.VolumeName)}

	// A tenant who has used up their RoleBindings cannot block the suspension with that.
	w.patch(user, `{"spec":{"quota":{"count/rolebindings.rbac.authorization.k8s.io":"1"}}}`)
	w.awaitCondition(user, api.ConditionOverQuota, api.ReasonQuotaLowered)
	w.patch(user, `{"spec":{"state":"Suspended"}}`)
	w.await(user, api.ReasonSuspended)
	w.awaitGone(pod)
	w.must(c.Patch(t.Context(), user, mergePatch(`{"spec":{"signIn":"let me in"}}`)))
	w.await(user, api.ReasonSuspended)
	w.awaitRight(false, person.Username, "get", "secrets", ns)
	w.awaitRight(false, robot(ns), "get", "secrets", ns)

	w.patch(user, `{"spec":{"state":"Active","quota":null}}`)
	w.await(user, api.ReasonProvisioned)
	w.awaitRight(true, person.Username, "get", "secrets", ns)
	w.awaitRight(true, robot(ns), "get", "secrets", ns)
	w.must(w.isGone(&rbacv1.RoleBinding{ObjectMeta: named(ns, "berth-custodian")}))
	// A change spares the test the controller's back-off.
	w.eventually(func() error { return c.Patch(t.Context(), set, mergePatch(`{"spec":{"minReadySeconds":1}}`)) })
	awaitRunning()
	if w.must(w.get(claim)); claim.Spec.VolumeName != volume.Name {
		t.Errorf("the claim has the volume %q, and had %q", claim.Spec.VolumeName, volume.Name)
	}

	w.patch(user, `{"spec":{"state":"Purged"}}`)
	w.awaitGone(&corev1.Namespace{ObjectMeta: named("", ns)})
	w.awaitGone(volume)
}

func TestAnOversizedRoleBindingDoesNotStallASuspension(t *testing.T) {
	w := shared(t)
	person := w.cluster.Tenant(t)
	c, user, ns := w.client(person.Config()), newUser(person.Name), person.Namespace
	crowded, padded, ordinary := robotBinding(ns), robotBinding(ns), robotBinding(ns)
	crowded.Name, padded.Name = "crowded", "padded"
	for i := range 1100 {
		crowded.Subjects = append(crowded.Subjects, rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Name: fmt.Sprint(strings.Repeat("a", 240), i)})
	}
	padded.Annotations = map[string]string{"a": strings.Repeat("a", validation.TotalAnnotationSizeLimitB-1)}
	pod := &corev1.Pod{ObjectMeta: named(ns, "waiting"), Spec: sleeper()}
	pod.Spec.NodeSelector = map[string]string{"no-such": "node"}
	for _, object := range []client.Object{crowded, padded, ordinary, pod} {
		w.must(c.Create(t.Context(), object))
	}

	// Nor does an entry of the quota that the cluster never counts.
	w.patch(user, `{"spec":{"quota":{"count/nothings.apps":"1"}}}`)
	w.await(user, api.ReasonProvisioned)
	w.patch(user, `{"spec":{"state":"Suspended"}}`)
	w.await(user, api.ReasonSuspended)
	w.awaitRight(false, robot(ns), "get", "secrets", ns)
	w.awaitGone(pod)
	w.awaitEvent(user, api.ReasonSubjectsDropped)

	w.patch(user, `{"spec":{"state":"Active","quota":null}}`)
	w.await(user, api.ReasonProvisioned)
	w.awaitRight(true, robot(ns), "get", "secrets", ns)
}

func TestAPurgedUserGetsNothingUntilAnAdministratorRelents(t *testing.T) {
	w := shared(t)
	person := w.cluster.Tenant(t)
	c, user := w.client(person.Config()), newUser(person.Name)
	ns, secret := &corev1.Namespace{ObjectMeta: named("", person.Namespace)}, &corev1.Secret{ObjectMeta: named(person.Namespace, "old")}
	w.must(c.Create(t.Context(), secret))
	w.patch(user, `{"spec":{"state":"Purged"}}`)
	w.awaitGone(ns)

	w.wantRefusal(c.Create(t.Context(), newUser(person.Name)), "already exists")
	w.must(c.Patch(t.Context(), user, mergePatch(`{"spec":{"signIn":"let me in"}}`)))
	w.await(user, api.ReasonPurged)
	w.must(w.isGone(ns))

	w.patch(user, `{"spec":{"state":"Active"}}`)
	w.await(user, api.ReasonProvisioned)
	w.must(w.isGone(secret))
}

func TestAnOrphaningDeleteKeepsTheNamespace(t *testing.T) {
	w := shared(t)
	user := newUser(unique())
	w.create(user)
	w.await(user, api.ReasonProvisioned)
	w.must(w.admin.Delete(t.Context(), user, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	w.awaitGone(user)
	objects := managedObjects(user.Name)
	ns := objects[len(objects)-1]
	if w.must(w.get(ns)); ns.GetDeletionTimestamp() != nil {
		t.Error("the namespace is being deleted")
	}
	for _, object := range objects {
		w.must(client.IgnoreNotFound(w.admin.Delete(t.Context(), object)))
	}
}
