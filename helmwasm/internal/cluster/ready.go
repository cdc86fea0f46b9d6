package cluster

import (
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// unready says what an object still lacks by helm 3's rules, or "" if it is ready.
func (c *Client) unready(ctx context.Context, o *Object, jobs bool) (string, error) {
	var judge func(gjson.Result) (string, error)
	if rule, ok := readiness[o.GroupKind()]; ok {
		judge = func(live gjson.Result) (string, error) { return rule(live), nil }
	} else if o.Is(Deployment) {
		judge = func(live gjson.Result) (string, error) { return c.deploymentUnready(ctx, live) }
	} else if o.Is(Job) && jobs {
		judge = func(live gjson.Result) (string, error) {
			done, err := finished(o, live)
			return unless(done, "it has not finished"), err
		}
	} else {
		return "", nil
	}
	live, err := c.Get(ctx, o)
	if err != nil || !live.Exists() {
		return "it does not exist", err
	}
	return judge(live)
}

const unobserved = "its controller has not seen the change yet"

var readiness = map[string]func(live gjson.Result) string{
	Pod: func(live gjson.Result) string {
		return unless(condition(live, "Ready").Get("status").Str == "True", "it is not ready")
	},
	Claim: func(live gjson.Result) string {
		return unless(live.Get("status.phase").Str == "Bound", "it is not bound")
	},
	CRD: func(live gjson.Result) string {
		// A clash of names will not resolve by waiting.
		return unless(condition(live, "Established").Get("status").Str == "True" ||
			condition(live, "NamesAccepted").Get("status").Str == "False", "it is not established")
	},
	Service:               serviceUnready,
	StatefulSet:           statefulSetUnready,
	DaemonSet:             daemonSetUnready,
	ReplicaSet:            replicasUnready,
	ReplicationController: replicasUnready,
}

func serviceUnready(live gjson.Result) string {
	spec := live.Get("spec")
	switch spec.Get("type").Str {
	case "ExternalName":
		return ""
	case "LoadBalancer":
		return unless(spec.Get("externalIPs.#").Int() > 0 || live.Get("status.loadBalancer.ingress.#").Int() > 0, "it has no external address")
	}
	return unless(spec.Get("clusterIP").Str != "", "it has no cluster IP")
}

func statefulSetUnready(live gjson.Result) string {
	strategy, status, replicas := live.Get("spec.updateStrategy"), live.Get("status"), live.Get("spec.replicas").Int()
	partition := strategy.Get("rollingUpdate.partition").Int()
	switch ready := status.Get("readyReplicas").Int(); {
	case !observed(live):
		return unobserved
	case strategy.Get("type").Str != "RollingUpdate":
		return ""
	case ready != replicas:
		return podsReady(ready, replicas)
	}
	return unless(status.Get("updatedReplicas").Int() >= replicas-partition &&
		(partition > 0 || status.Get("currentRevision").Str == status.Get("updateRevision").Str), "its pods are being replaced")
}

func daemonSetUnready(live gjson.Result) string {
	strategy, status := live.Get("spec.updateStrategy"), live.Get("status")
	desired, ready := status.Get("desiredNumberScheduled").Int(), status.Get("numberReady").Int()
	switch {
	case !observed(live):
		return unobserved
	case strategy.Get("type").Str != "RollingUpdate":
		return ""
	case status.Get("updatedNumberScheduled").Int() != desired:
		return "its pods are being replaced"
	}
	return unless(ready >= desired-scaled(strategy.Get("rollingUpdate.maxUnavailable"), desired, true), podsReady(ready, desired))
}

func replicasUnready(live gjson.Result) string {
	if !observed(live) {
		return unobserved
	}
	ready, replicas := live.Get("status.readyReplicas").Int(), live.Get("spec.replicas").Int()
	return unless(ready >= replicas, podsReady(ready, replicas))
}

// deploymentUnready judges the newest ReplicaSet, since the Deployment's own counts include old pods.
func (c *Client) deploymentUnready(ctx context.Context, live gjson.Result) (string, error) {
	if live.Get("spec.paused").Bool() {
		return "", nil
	}
	if !observed(live) {
		return unobserved, nil
	}
	var selector []string
	for key, value := range live.Get("spec.selector.matchLabels").Map() {
		selector = append(selector, key+"="+value.Str)
	}
	sets, err := c.List(ctx, replicaSets, live.Get("metadata.namespace").Str, Query{Labels: strings.Join(selector, ",")})
	const revision = `metadata.annotations.deployment\.kubernetes\.io/revision`
	for _, set := range sets {
		owner := set.Get("metadata.ownerReferences.#(controller==true).uid").Str
		if owner != live.Get("metadata.uid").Str || set.Get(revision).Str != live.Get(revision).Str || !observed(set) {
			continue
		}
		ready, replicas := set.Get("status.readyReplicas").Int(), live.Get("spec.replicas").Int()
		lacks := podsReady(ready, replicas)
		if refusal := condition(set, "ReplicaFailure").Get("message").Str; refusal != "" {
			lacks += ", and " + refusal
		}
		return unless(ready >= replicas-MaxUnavailable(live), lacks), nil
	}
	return unobserved, err
}

// MaxUnavailable is how many of a stored Deployment's pods may be missing during a rolling update.
func MaxUnavailable(deployment gjson.Result) int64 {
	rolling, replicas := deployment.Get("spec.strategy.rollingUpdate"), deployment.Get("spec.replicas").Int()
	if !rolling.Exists() {
		return 0
	}
	unavailable := scaled(rolling.Get("maxUnavailable"), replicas, false)
	if unavailable == 0 && scaled(rolling.Get("maxSurge"), replicas, true) == 0 {
		unavailable = 1 // The controller's way out of a rollout that could never move.
	}
	return min(unavailable, replicas)
}

// scaled resolves a number or a percentage that the API server has validated.
func scaled(value gjson.Result, total int64, roundUp bool) int64 {
	n, _ := intstr.GetScaledValueFromIntOrPercent(new(intstr.Parse(value.String())), int(total), roundUp)
	return int64(n)
}

// finished reports whether a Job or Pod has ended, with an error if it failed.
func finished(o *Object, live gjson.Result) (bool, error) {
	if failed := condition(live, "Failed"); failed.Get("status").Str == "True" {
		return true, fmt.Errorf("%s failed: %s", o, failed.Get("message").Str)
	}
	if live.Get("status.phase").Str == "Failed" {
		if code := live.Get("status.containerStatuses.#(state.terminated.exitCode>0).state.terminated.exitCode"); code.Exists() {
			return true, fmt.Errorf("%s failed with exit code %d", o, code.Int())
		}
		return true, fmt.Errorf("%s failed", o)
	}
	return live.Get("status.phase").Str == "Succeeded" || condition(live, "Complete").Get("status").Str == "True", nil
}

func condition(live gjson.Result, name string) gjson.Result {
	return live.Get(`status.conditions.#(type=="` + name + `")`)
}

func observed(live gjson.Result) bool {
	return live.Get("status.observedGeneration").Int() == live.Get("metadata.generation").Int()
}

func podsReady(ready, wanted int64) string {
	return fmt.Sprintf("%d of %d pods are ready", ready, wanted)
}

func unless(ok bool, lack string) string {
	if ok {
		return ""
	}
	return lack
}
