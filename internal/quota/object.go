package quota

import "github.com/tidwall/gjson"

// Count is what any object is charged for existing. The group is empty for the
// core API, and resource is the plural name.
func Count(group, resource string) List {
	if group != "" {
		return List{"count/" + resource + "." + group: One}
	}
	charge := List{"count/" + resource: One}
	switch resource {
	case "configmaps", "persistentvolumeclaims", "pods", "replicationcontrollers", "resourcequotas", "secrets", "services":
		charge[resource] = One
	}
	return charge
}

// Claim is what a PersistentVolumeClaim, or a template for one, is charged.
func Claim(claim gjson.Result) List {
	size := max(ReadList(claim.Get("spec.resources.requests"))["storage"], ReadList(claim.Get("status.allocatedResources"))["storage"])
	size = size.Plus(One-1) / One * One
	charge := Count("", "persistentvolumeclaims")
	charge["requests.storage"] = size

	class := claim.Get(`metadata.annotations.volume\.beta\.kubernetes\.io/storage-class`)
	if !class.Exists() {
		class = claim.Get("spec.storageClassName")
	}
	if class.Str != "" {
		charge[class.Str+classInfix+"persistentvolumeclaims"] = One
		charge[class.Str+classInfix+"requests.storage"] = size
	}
	return charge
}

// classInfix joins a StorageClass and a resource in a quota's key.
const classInfix = ".storageclass.storage.k8s.io/"

// Service is what a Service is charged.
func Service(service gjson.Result) List {
	charge, spec := Count("", "services"), service.Get("spec")
	ports := spec.Get("ports.#").Int()
	switch spec.Get("type").Str {
	case "NodePort":
		charge["services.nodeports"] = One.Times(ports)
	case "LoadBalancer":
		if spec.Get("allocateLoadBalancerNodePorts").Type == gjson.False {
			ports = int64(len(spec.Get("ports.#(nodePort>0)#").Array()))
		}
		charge["services.nodeports"], charge["services.loadbalancers"] = One.Times(ports), One
	}
	return charge
}
