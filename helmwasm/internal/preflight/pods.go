package preflight

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"berth/helmwasm/internal/cluster"
)

// templatePaths says where each controller keeps its pod template.
var templatePaths = map[string]string{
	cluster.Deployment: "spec.template", cluster.StatefulSet: "spec.template", cluster.DaemonSet: "spec.template",
	cluster.ReplicaSet: "spec.template", cluster.ReplicationController: "spec.template",
	cluster.Job: "spec.template", cluster.CronJob: "spec.jobTemplate.spec.template",
}

// offspring returns a pod and the claims such as an object's controller would make.
func offspring(o *cluster.Object) []*cluster.Object {
	path, ok := templatePaths[o.GroupKind()]
	if !ok {
		return nil
	}
	template, _, _ := unstructured.NestedMap(o.Object, strings.Split(path, ".")...)
	pod := fromTemplate(cluster.Pods, o, template)
	children := []*cluster.Object{pod}
	claims, _, _ := unstructured.NestedSlice(o.Object, "spec", "volumeClaimTemplates")
	for _, claim := range claims {
		template, _ := claim.(map[string]any)
		name, _, _ := unstructured.NestedString(template, "metadata", "name")
		children = append(children, fromTemplate(cluster.Claims, o, template))
		mountClaim(pod, name, name+"-"+o.GetName()+"-0")
	}
	return children
}

func fromTemplate(r cluster.Resource, owner *cluster.Object, template map[string]any) *cluster.Object {
	child := cluster.NewObject(r, owner.GetNamespace(), "")
	child.SetGenerateName(strings.TrimRight(owner.Ref().Name, "-") + "-")
	source := unstructured.Unstructured{Object: template}
	child.SetLabels(source.GetLabels())
	child.SetAnnotations(source.GetAnnotations())
	child.Object["spec"] = template["spec"]
	return child
}

// mountClaim adds the volume that a StatefulSet adds for a claim template, in place of any of that name.
func mountClaim(pod *cluster.Object, volume, claim string) {
	spec, ok := pod.Object["spec"].(map[string]any)
	if !ok {
		return
	}
	volumes := []any{map[string]any{"name": volume, "persistentVolumeClaim": map[string]any{"claimName": claim}}}
	others, _ := spec["volumes"].([]any)
	for _, other := range others {
		if fields, _ := other.(map[string]any); fields["name"] != volume {
			volumes = append(volumes, other)
		}
	}
	spec["volumes"] = volumes
}

// standalone frees a pod of its references to what the release has yet to create, which admission would look for.
func (t *Trial) standalone(o *cluster.Object) *cluster.Object {
	if !o.Is(cluster.Pod) {
		return o
	}
	o = o.Copy()
	spec, _ := o.Object["spec"].(map[string]any)
	for field, key := range map[string]cluster.Key{
		"serviceAccountName": {Kind: "ServiceAccount", Namespace: o.GetNamespace()},
		"serviceAccount":     {Kind: "ServiceAccount", Namespace: o.GetNamespace()},
		"priorityClassName":  {Kind: "PriorityClass.scheduling.k8s.io"},
		"runtimeClassName":   {Kind: "RuntimeClass.node.k8s.io"},
	} {
		if key.Name, _ = spec[field].(string); key.Name != "" && t.coming[key] {
			delete(spec, field)
		}
	}
	return o
}
