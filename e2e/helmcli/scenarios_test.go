package helmcli

import (
	"net/http"
	"strings"
	"time"

	api "berth/internal/workerapi"
)

type fields = map[string]string

func patch(object, body string) func(*site) {
	return func(s *site) { s.call(http.MethodPatch, object, body) }
}

func create(resource, body string) func(*site) {
	return func(s *site) { s.call(http.MethodPost, resource, body) }
}

// slowDownTheWaitForCRDs spares helm a race of its own: discovery learns of a kind a moment after it is established.
func slowDownTheWaitForCRDs(s *site) {
	s.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		for strings.Contains(r.URL.Path, "/customresourcedefinitions/") && r.Context().Err() == nil && !s.discovers(s.namespace+".example.test") {
			time.Sleep(100 * time.Millisecond)
		}
		return false
	})
}

func options(o api.Options) api.Deploy { return api.Deploy{Options: o} }

const (
	container  = "deployments/app spec.template.spec.containers.0."
	managedBy  = ` metadata.labels.app\.kubernetes\.io/managed-by`
	newDefault = "{message: new default, settings: {colour: new default}, env: {A: one}, ports: [80], replicas: 0, broken: false}"
)

var scenarios = []scenario{
	{name: "a release lives its whole life", chart: "basic", inWorker: true, steps: []step{
		{do: "install", history: "1:deployed", fields: fields{
			"configmaps/app data.release": "1 install=true upgrade=false Helm", "configmaps/app" + managedBy: "Helm", "configmaps/app-hook" + managedBy: "",
		}},
		{do: "upgrade", values: "{extra: true, env: {A: null, C: three}, ports: [81]}", history: "1:superseded 2:deployed", fields: fields{
			"configmaps/app data.release": "2 install=false upgrade=true Helm", container + "env.#.name": `["B","C"]`, "services/app spec.ports.#.port": "[81]",
		}},
		{do: "rollback", history: "1:superseded 2:superseded 3:deployed", fields: fields{"configmaps/app-extra kind": ""}},
		{do: "uninstall", history: "1:superseded 2:superseded 3:uninstalled", fields: fields{"configmaps/app kind": "", "configmaps/app-hook kind": "ConfigMap"}},
		{do: "rollback", revision: 2, history: "1:superseded 2:superseded 3:uninstalled 4:deployed", fields: fields{"configmaps/app-extra kind": "ConfigMap"}},
		{do: "uninstall", purge: true, fields: fields{"secrets items.#": "0"}},
	}},
	{name: "a name is taken until it is replaced or purged", chart: "engine", steps: []step{
		{do: "upgrade", fails: api.CodeNotFound},
		{do: "install"},
		{do: "install", Deploy: api.Deploy{Replace: true}, fails: api.CodeNameInUse},
		{do: "rollback", revision: 7, fails: api.CodeNotFound},
		{do: "uninstall"},
		{do: "install", fails: api.CodeNameInHistory},
		{do: "upgrade", fails: api.CodeNotFound},
		{do: "install", Deploy: api.Deploy{Replace: true}, history: "1:superseded 2:deployed"},
		{do: "uninstall"},
		{do: "uninstall", purge: true, fields: fields{"secrets items.#": "0"}},
	}},
	{name: "failures leave the deployed revision deployed", chart: "basic", steps: []step{
		{do: "install", values: "broken: true", fails: api.CodeRejected, history: "1:failed", fields: fields{"deployments/app kind": "Deployment"}},
		{do: "upgrade", history: "1:superseded 2:deployed"},
		{do: "upgrade", values: "{broken: true, extra: true}", Deploy: options(api.Options{CleanupOnFail: true}), fails: api.CodeRejected,
			fields: fields{"configmaps/app-extra kind": ""}},
		{do: "upgrade", values: "{broken: true, extra: true, env: {A: tried}}", fails: api.CodeRejected,
			history: "1:superseded 2:deployed 3:failed 4:failed", fields: fields{container + "env.0.value": "tried"}},
		{do: "upgrade", values: "{extra: true, message: adopted}", fields: fields{"configmaps/app-extra data.message": "adopted"}},
	}},
	{name: "a failure is taken back on request", chart: "basic", steps: []step{
		{do: "install", values: "broken: true", Deploy: api.Deploy{RollbackOnFailure: true}, fails: api.CodeRejected,
			fields: fields{"secrets items.#": "0", "configmaps/app kind": ""}},
		{do: "install"},
		{do: "upgrade", values: "{broken: true, message: tried}", Deploy: api.Deploy{RollbackOnFailure: true}, fails: api.CodeRejected,
			history: "1:superseded 2:failed 3:deployed", fields: fields{"configmaps/app data.message": "hello"}},
	}},
	{name: "history is pruned but spares the deployed revision, and labels are inherited", chart: "basic", steps: []step{
		{do: "install", Deploy: api.Deploy{Labels: fields{"owner": "me"}}, fails: api.CodeInvalid},
		{do: "install", Deploy: api.Deploy{Labels: fields{"team": "a", "cost": "b"}}},
		{do: "upgrade", values: "broken: true", Deploy: api.Deploy{Labels: fields{"cost": "null"}}, fails: api.CodeRejected},
		{do: "upgrade", values: "broken: true", Deploy: options(api.Options{MaxHistory: 2}), fails: api.CodeRejected, history: "1:deployed 3:failed",
			fields: fields{"secrets/sh.helm.release.v1.app.v3 metadata.labels.[team,cost]": `["a"]`}},
		{do: "rollback", revision: 1, Deploy: options(api.Options{MaxHistory: 2}), history: "1:superseded 4:deployed",
			fields: fields{"secrets/sh.helm.release.v1.app.v4 metadata.labels.cost": "b"}},
	}},
	{name: "each values mode keeps what it should", chart: "basic", steps: []step{
		{do: "install", values: "{message: mine, settings: {size: 1000000, shape: round}}"},
		{do: "upgrade", Deploy: api.Deploy{ValuesMode: api.ValuesKeepIfEmpty}, fields: fields{"configmaps/app data.[message,size]": `["mine","1e+06"]`}},
		{do: "upgrade", values: "settings: {shape: square}", files: fields{"values.yaml": newDefault}, Deploy: api.Deploy{ValuesMode: api.ValuesReuse},
			fields: fields{"configmaps/app data.[message,colour]": `["mine","blue"]`}},
		{do: "upgrade", values: "extra: true", files: fields{"values.yaml": newDefault}, Deploy: api.Deploy{ValuesMode: api.ValuesResetThenReuse},
			fields: fields{"configmaps/app data.[message,colour]": `["mine","new default"]`}},
		{do: "upgrade", values: "settings: {colour: null}", Deploy: api.Deploy{ValuesMode: api.ValuesKeepIfEmpty},
			fields: fields{"configmaps/app data.[message,colour]": `["hello"]`}},
		{do: "upgrade", values: "# emptied\n", fields: fields{"configmaps/app data.colour": "blue"}},
	}},
	{name: "a three-way merge undoes drift and keeps other fields", chart: "basic", inWorker: true, steps: []step{
		{do: "install"},
		{do: "upgrade", values: "env: {B: null}", before: patch("deployments/app", `{"metadata": {"labels": {"by": "hand"}}, "spec": {"template": {"spec": {"containers": [
			{"name": "main", "env": [{"name": "A", "value": "drift"}, {"name": "HAND", "value": "kept"}]}, {"name": "sidecar", "image": "busybox"}]}}}}`),
			fields: fields{container + "env.#.value": `["one","kept"]`, "deployments/app spec.template.spec.containers.#": "2", "deployments/app metadata.labels.by": "hand"}},
		{do: "upgrade", values: "strategy: {type: Recreate}", before: func(s *site) { s.call(http.MethodDelete, "configmaps/app", "") },
			fields: fields{"deployments/app spec.strategy": `{"type":"Recreate"}`, "configmaps/app kind": "ConfigMap"}},
	}},
	{name: "kinds go in order, in the release's namespace, as YAML 1.1", chart: "order", inWorker: true, steps: []step{
		{do: "install", writes: []string{"POST serviceaccounts reader", "POST secrets key", "POST roles reader", "POST services web", "POST leases unranked", "POST configmaps listed-2"},
			fields: fields{"deployments/web spec.template.spec.volumes.0.configMap.[defaultMode,optional]": "[493,true]", "deployments/web" + managedBy: "Helm"}},
		{do: "upgrade"},
		{do: "uninstall", writes: []string{"DELETE services web", "DELETE deployments web", "DELETE roles reader", "DELETE serviceaccounts reader", "DELETE leases unranked"}},
	}},
	{name: "hooks run at each event, by weight and name", chart: "hooks", inWorker: true, steps: []step{
		{do: "install", fields: fields{"configmaps/discarded kind": "", "configmaps/old-style-test kind": ""}, writes: []string{
			"POST secrets z-first", "POST secrets a-zero", "POST serviceaccounts pre-install", "POST configmaps pre-install", "POST secrets c-two", "POST secrets b-ten",
			"DELETE secrets b-ten", "DELETE secrets z-first", "POST configmaps main", "POST configmaps post-install",
		}},
		{do: "upgrade", writes: []string{"POST configmaps pre-upgrade", "PATCH configmaps main", "POST configmaps post-upgrade"}},
		{do: "test", fields: fields{"configmaps/old-style-test kind": "ConfigMap"}},
		{do: "rollback", writes: []string{"POST configmaps pre-rollback", "PATCH configmaps main", "POST configmaps post-rollback"}},
		{do: "uninstall", writes: []string{"POST configmaps pre-delete", "DELETE configmaps main", "POST configmaps post-delete"}},
	}},
	{name: "hooks can be skipped, and a refused one cleans up nothing", chart: "hooks", steps: []step{
		{do: "install", Deploy: options(api.Options{NoHooks: true}), fields: fields{"configmaps/pre-install kind": ""}},
		{do: "upgrade", values: "broken: true", fails: api.CodeRejected, history: "1:deployed 2:failed",
			fields: fields{"secrets/z-first kind": "Secret", "secrets/b-ten kind": "", "configmaps/main data.revision": "1"}},
	}},
	{name: "Jobs and test Pods are awaited", chart: "jobs", needsNode: true, inWorker: true, steps: []step{
		{do: "install", fields: fields{"jobs/migrate status.succeeded": "1"}},
		{do: "test", fields: fields{"pods/check status.phase": "Succeeded"}},
	}},
	{name: "a failed test or Job fails the operation", chart: "jobs", needsNode: true, steps: []step{
		{do: "install", values: "testExit: 3", Deploy: options(api.Options{NoHooks: true})},
		{do: "test", fails: api.CodeHook, history: "1:deployed"},
		{do: "upgrade", values: "hookExit: 1", fails: api.CodeHook, history: "1:deployed 2:failed",
			writes: []string{"POST jobs migrate", "DELETE jobs migrate", "DELETE configmaps before-the-job"}},
	}},
	{name: "nested subcharts get their values, aliases and conditions", chart: "nested", inWorker: true, steps: []step{
		{do: "install", fields: fields{
			"configmaps/left-leaf data.values|@fromstr|global.region": "north", "configmaps/left data.values|@fromstr|own": `{"other":"kept","word":"from the parent"}`,
			"configmaps/root data.values|@fromstr|[exported,imported.other]": `[true,"kept"]`, "configmaps/undeclared data.greeting": "the parent wins",
		}},
		{do: "upgrade", values: "{tags: {sides: false}, left: {enabled: true, leaf: {enabled: false}}}",
			fields: fields{"configmaps/root data.subcharts": "left,lib,undeclared", "configmaps/right kind": "", "configmaps/left-leaf kind": ""}},
		{do: "upgrade", values: "left: {veto: true}", fails: api.CodeTemplate},
		{do: "upgrade", values: "left: not a map", fails: api.CodeBadValues},
	}},
	{name: "the engine reads values and files as Helm does", chart: "engine", steps: []step{
		{do: "install", values: "needed: null", fails: api.CodeTemplate},
		{do: "install", files: fields{"Chart.yaml": "{apiVersion: v2, name: engine, version: 1.0.0, kubeVersion: <1.20.0}"}, fails: api.CodeUnsupported},
		{do: "install", files: fields{"Chart.yaml": "{apiVersion: v2, name: engine, version: 1.0.0, type: library}"}, fails: api.CodeBadArchive},
		{do: "install", files: fields{"Chart.yaml": "{apiVersion: v2, name: engine, version: 1.0.0, dependencies: [{name: absent}]}"}, fails: api.CodeBadArchive},
		{do: "install", files: fields{"templates/odd.yaml": "{apiVersion: example.test/v1, kind: Odd, metadata: {name: odd}}"}, fails: api.CodeUnsupported},
		{do: "install", values: "\ufeffneeded: from Windows\r\nmode: 010\r\n", history: "1:deployed",
			fields: fields{"configmaps/engine data.[million,mode,answer,missing,tpl,host]": `["1e+06","8","false","[]","APP","[]"]`}},
	}},
	{name: "lookup and Capabilities see the live cluster", chart: "lookup", inWorker: true, steps: []step{
		{do: "install", values: "{password: first, probe: {apiVersion: v1, kind: Namespace, namespace: ignored, name: default}}",
			before: create("services", `{"metadata": {"name": "found"}, "spec": {"ports": [{"port": 80}]}}`),
			fields: fields{"configmaps/seen data.[absent,services,probe]": `["{}","1","default"]`}},
		{do: "upgrade", values: "{password: second, probe: {apiVersion: v1, kind: Nothing, namespace: default, name: x}}",
			fields: fields{"secrets/password data.password": "Zmlyc3Q="}},
		{do: "upgrade", values: "probe: {apiVersion: example.test/v1, kind: Odd, namespace: default, name: x}", fails: api.CodeTemplate},
	}},
	{name: "crds go first and stay, and custom resources merge two ways", chart: "crds", steps: []step{
		{do: "install", Deploy: api.Deploy{SkipCRDs: true}, fails: api.CodeTemplate},
		{do: "install", before: slowDownTheWaitForCRDs, fields: fields{"widgets/first metadata.annotations.served": "true", widgetDefinition + managedBy: ""}},
		{do: "upgrade", values: "spec: {colour: null, shape: round}", before: patch("widgets/first", `{"spec": {"size": 9}}`),
			fields: fields{"widgets/first spec": `{"shape":"round","size":9}`}},
		{do: "uninstall", purge: true, fields: fields{widgetDefinition + " spec.scope": "Namespaced"}},
		{do: "install", Deploy: api.Deploy{TakeOwnership: true},
			before: create("widgets", `{"apiVersion": "NAMESPACE.example.test/v1", "kind": "Widget", "metadata": {"name": "first"}, "spec": {"size": 7, "own": true}}`),
			fields: fields{"widgets/first spec": `{"colour":"blue","own":true,"size":1}`}},
	}},
	{name: "only an object with the release's marks is adopted", chart: "basic", steps: []step{
		{do: "install", before: create("configmaps", `{"metadata": {"name": "app"}, "data": {"own": "kept"}}`), fails: api.CodeOwnership, fields: fields{"secrets items.#": "0"}},
		{do: "install", before: patch("configmaps/app", `{"metadata": {"labels": {"app.kubernetes.io/managed-by": "Helm"},
			"annotations": {"meta.helm.sh/release-name": "app", "meta.helm.sh/release-namespace": "NAMESPACE"}}}`),
			fields: fields{"configmaps/app data.[own,message]": `["kept","hello"]`}},
		{do: "upgrade", values: "extra: true", before: create("configmaps", `{"metadata": {"name": "app-extra"}}`), fails: api.CodeOwnership, history: "1:deployed"},
		{do: "upgrade", values: "extra: true", Deploy: api.Deploy{TakeOwnership: true}, fields: fields{"configmaps/app-extra" + managedBy: "Helm"}},
	}},
	{name: "the keep policy is read from the live object on upgrade, and from the manifest on uninstall", chart: "keep", steps: []step{
		{do: "install"},
		{do: "upgrade", values: "present: false", before: patch("configmaps/by-hand", `{"metadata": {"annotations": {"helm.sh/resource-policy": "keep"}}}`),
			fields: fields{`configmaps items.#(metadata.labels)#.metadata.name`: `["by-hand","exact"]`}},
		{do: "rollback"},
		{do: "uninstall", fields: fields{`configmaps items.#(metadata.labels)#.metadata.name`: `["exact","loose","other"]`}},
	}},
	{name: "a new apiVersion is the same object", chart: "versions", steps: []step{
		{do: "install"},
		{do: "upgrade", values: "version: v2", before: patch("horizontalpodautoscalers/web", `{"metadata": {"labels": {"same": "object"}}}`),
			fields: fields{"horizontalpodautoscalers/web [metadata.labels.same,spec.maxReplicas]": `["object",3]`}},
		{do: "rollback", fields: fields{"horizontalpodautoscalers/web [metadata.labels.same,spec.maxReplicas]": `["object",2]`}},
	}},
	{name: "schemas judge the merged values of each chart", chart: "schema", steps: []step{
		{do: "install", values: "port: eighty", fails: api.CodeSchema},
		{do: "install", values: "global: {zone: c}", fails: api.CodeSchema},
		{do: "install", values: "port: 70000", Deploy: api.Deploy{SkipSchemaValidation: true}, fields: fields{"configmaps/main data.port": "70000"}},
	}},
	{name: "waiting ends when the new pods are ready, or fails", chart: "wait", needsNode: true, steps: []step{
		{do: "install", values: "others: true", Deploy: options(api.Options{Wait: true, WaitForJobs: true}),
			fields: fields{"statefulsets/db status.readyReplicas": "1", "jobs/once status.succeeded": "1"}},
		{do: "upgrade", values: "schedulable: false", Deploy: options(api.Options{Wait: true, TimeoutSeconds: 2}), fails: api.CodeTimeout, history: "1:deployed 2:failed"},
		{do: "uninstall", Deploy: options(api.Options{Wait: true}), fields: fields{"deployments/web kind": ""}},
	}},
}
