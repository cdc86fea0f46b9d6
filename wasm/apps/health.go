package apps

import (
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"berth/wasm/informer"
	"berth/wasm/kube"
	"berth/wasm/workloads"
)

var workloadKinds = []kube.Resource{kube.Deployments, kube.StatefulSets, kube.DaemonSets, kube.CronJobs, kube.Jobs, kube.ReplicaSets, kube.Pods}

// Workloads follows what runs in a namespace. Only one goroutine may use it.
type Workloads struct {
	subs     []*informer.Subscription
	versions uint64
	read     map[*informer.Item]*workloads.Item
	health   map[string]workloads.Health
	complete bool
}

// WatchWorkloads starts the watches. They call changed from other goroutines.
func WatchWorkloads(hub *informer.Hub, namespace string, changed func()) *Workloads {
	w := new(Workloads)
	for _, kind := range workloadKinds {
		w.subs = append(w.subs, hub.Subscribe(informer.Query{Resource: kind, Namespace: namespace}, changed))
	}
	return w
}

// Close ends the watches. It may be called on nil.
func (w *Workloads) Close() {
	if w == nil {
		return
	}
	for _, sub := range w.subs {
		sub.Close()
	}
}

// Health is that of the release's worst workload. It reports false until all lists have loaded, and on nil.
func (w *Workloads) Health(name string) (workloads.Health, bool) {
	if w == nil || !w.refresh() {
		return workloads.Health{}, false
	}
	if health, ok := w.health[name]; ok {
		return health, true
	}
	if !w.complete {
		return workloads.Health{Status: "Unknown", Detail: "Not all kinds of workload can be listed"}, true
	}
	return workloads.Health{Status: "No workloads"}, true
}

func (w *Workloads) refresh() (loaded bool) {
	snapshots, versions := make([]informer.Snapshot, len(w.subs)), uint64(0)
	for i, sub := range w.subs {
		if snapshots[i] = sub.Snapshot(); !snapshots[i].Loaded() {
			return false
		}
		versions += snapshots[i].Version
	}
	if w.health != nil && versions == w.versions {
		return true
	}
	read, byKind := map[*informer.Item]*workloads.Item{}, map[string][]*workloads.Item{}
	w.complete = true
	for i, snapshot := range snapshots {
		kind := workloadKinds[i].Kind
		w.complete = w.complete && (snapshot.State == informer.Live || snapshot.State == informer.Stale)
		for _, item := range snapshot.Items {
			if read[item] = w.read[item]; read[item] == nil {
				read[item] = workloads.Read(kind, gjson.Parse(string(item.Object)))
			}
			byKind[kind] = append(byKind[kind], read[item])
		}
	}
	w.versions, w.read, w.health = versions, read, healthByRelease(workloads.NewSnapshot(time.Now(), byKind, nil))
	return true
}

func healthByRelease(s *workloads.Snapshot) map[string]workloads.Health {
	worst, count := map[string]workloads.Health{}, map[string]int{}
	for _, item := range s.Workloads() {
		name := item.Release()
		if name == "" {
			continue
		}
		var pods []gjson.Result
		for _, pod := range s.Pods(item) {
			pods = append(pods, pod.JSON)
		}
		health := item.Health.WithPods(pods)
		if health.State > workloads.Healthy && health.Detail != "" {
			health.Detail = item.Name + ": " + health.Detail
		}
		if count[name]++; count[name] == 1 || health.State > worst[name].State {
			worst[name] = health
		}
	}
	for name, health := range worst {
		if count[name] > 1 && health.State <= workloads.Healthy {
			health.Detail = fmt.Sprintf("%d workloads", count[name])
			worst[name] = health
		}
	}
	return worst
}
