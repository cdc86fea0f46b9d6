package quota

import (
	"maps"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Share is the part of a pod's charge that one container causes.
type Share struct {
	// Container is empty for what the pod as a whole is charged: its count, its
	// runtime's overhead, and resources that it sets at the level of the pod.
	Container string
	// Charge is keyed as a quota is: "requests.cpu", "limits.memory", "pods".
	Charge List
}

// Defaults are what LimitRanges give a container that states no resources.
type Defaults struct{ Requests, Limits List }

// ReadDefaults collects the defaults of a namespace's LimitRanges, as the API server returns them.
func ReadDefaults(limitRanges ...gjson.Result) Defaults {
	d := Defaults{Requests: List{}, Limits: List{}}
	for _, limitRange := range limitRanges {
		for _, item := range limitRange.Get(`spec.limits.#(type=="Container")#`).Array() {
			d.Requests.fill(ReadList(item.Get("defaultRequest")))
			d.Limits.fill(ReadList(item.Get("default")))
		}
	}
	return d
}

// Pod is what a stored pod is charged at the given time.
func Pod(pod gjson.Result, now time.Time) List { return total(PodShares(pod, now)) }

// PodShares splits the charge of a stored pod. Containers and sidecars carry
// their own resources. An init container carries only what it needs beyond
// them, since it has ended before they start.
func PodShares(pod gjson.Result, now time.Time) []Share {
	if Finished(pod, now) {
		return []Share{{Charge: List{"count/pods": One}}}
	}
	status := pod.Get("status")
	return shares(pod.Get("spec"), func(container gjson.Result) (List, List) { return resized(container, status) })
}

// PodSpec is what one pod made from a template's spec will be charged once
// admission has filled in its defaults.
func PodSpec(spec gjson.Result, d Defaults) List {
	return total(shares(spec, func(container gjson.Result) (List, List) {
		requests, limits := stated(container)
		requests.fill(limits)
		requests.fill(d.Requests)
		limits.fill(d.Limits)
		return requests, limits
	}))
}

// Finished reports whether a quota has stopped charging for a pod's resources:
// it has ended, or it has outlasted the grace period of its deletion.
func Finished(pod gjson.Result, now time.Time) bool {
	if phase := pod.Get("status.phase").Str; phase == "Succeeded" || phase == "Failed" {
		return true
	}
	metadata := pod.Get("metadata")
	deleted, grace := metadata.Get("deletionTimestamp"), metadata.Get("deletionGracePeriodSeconds")
	return deleted.Exists() && grace.Exists() && now.After(deleted.Time().Add(time.Duration(grace.Int())*time.Second))
}

func total(shares []Share) List {
	sum := List{}
	for _, share := range shares {
		sum.Add(share.Charge, 1)
	}
	return sum
}

func stated(owner gjson.Result) (requests, limits List) {
	resources := owner.Get("resources")
	return ReadList(resources.Get("requests")), ReadList(resources.Get("limits"))
}

// resized gives a container's resources during a resize in place: the larger of
// what it asks for and what it holds, or only the latter if the node has refused.
func resized(container, status gjson.Result) (requests, limits List) {
	requests, limits = stated(container)
	name := container.Get("name").Str
	for _, field := range []string{"containerStatuses", "initContainerStatuses"} {
		for _, held := range status.Get(field).Array() {
			if held.Get("name").Str != name || !held.Get("resources").Exists() {
				continue
			}
			if status.Get(`conditions.#(type=="PodResizePending").reason`).Str == "Infeasible" {
				requests, limits = List{}, List{}
			}
			heldRequests, heldLimits := stated(held)
			requests.raise(heldRequests)
			requests.raise(ReadList(held.Get("allocatedResources")))
			limits.raise(heldLimits)
		}
	}
	return requests, limits
}

func shares(spec gjson.Result, resources func(container gjson.Result) (requests, limits List)) []Share {
	var all []Share
	running, peak, peakOwner := List{}, List{}, map[string]int{}
	for _, container := range spec.Get("initContainers").Array() {
		share := Share{container.Get("name").Str, keyed(resources(container))}
		if container.Get("restartPolicy").Str == "Always" {
			running.Add(share.Charge, 1)
		} else {
			for name, amount := range share.Charge {
				// It runs beside the sidecars that are listed before it.
				if need := amount.Plus(running[name]); need > peak[name] {
					peak[name], peakOwner[name] = need, len(all)
				}
			}
			share.Charge = List{}
		}
		all = append(all, share)
	}
	for _, container := range spec.Get("containers").Array() {
		share := Share{container.Get("name").Str, keyed(resources(container))}
		running.Add(share.Charge, 1)
		all = append(all, share)
	}
	for name, need := range peak {
		if need > running[name] {
			all[peakOwner[name]].Charge[name] = need - running[name]
			running[name] = need
		}
	}

	whole := keyed(stated(spec))
	for _, share := range all {
		maps.DeleteFunc(share.Charge, func(name string, _ Amount) bool { _, replaced := whole[name]; return replaced })
	}
	overhead := ReadList(spec.Get("overhead"))
	for name, amount := range keyed(overhead, overhead) {
		// Overhead makes no limit where the pod has none.
		if !strings.HasPrefix(name, "limits.") || running[name] > 0 || whole[name] > 0 {
			whole[name] = whole[name].Plus(amount)
		}
	}
	whole["pods"], whole["count/pods"] = One, One
	return append(all, Share{Charge: whole})
}

// keyed names requests and limits as quotas do.
func keyed(requests, limits List) List {
	charge := List{}
	for name, amount := range requests {
		charge["requests."+name] = amount
		if isBasic(name) || strings.HasPrefix(name, "hugepages-") {
			charge[name] = amount
		}
	}
	for name, amount := range limits {
		if isBasic(name) {
			charge["limits."+name] = amount
		}
	}
	return charge
}

func isBasic(name string) bool {
	return name == "cpu" || name == "memory" || name == "ephemeral-storage"
}
