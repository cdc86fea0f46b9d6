package api

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Summary is how a tenant's namespace is doing, judged as the console's diagnosis judges it.
type Summary struct {
	// Idle, Healthy, Progressing or Failing.
	Health string `json:"health"`
	// +optional
	Workloads int `json:"workloads,omitempty"`
	// How many of the workloads were put to sleep.
	// +optional
	Asleep int `json:"asleep,omitempty"`
	// One entry for each cause, the most frequent first.
	// +optional
	Problems []Problem `json:"problems,omitempty"`
	// The first three hosts of the namespace's Ingresses and HTTPRoutes.
	// +optional
	Hosts []string `json:"hosts,omitempty"`
	// The quota for the requests and limits of CPU and memory, and for requests.storage and pods.
	// +optional
	Quota corev1.ResourceList `json:"quota,omitempty"`
	// How much of that is reserved.
	// +optional
	Used corev1.ResourceList `json:"used,omitempty"`
	// When a workload, Service, route or claim was last made or changed, to the minute.
	// +optional
	LastActivity *metav1.Time `json:"lastActivity,omitempty"`
	// The latest sign-in of a named member. A Course's staff do not count.
	// +optional
	LastSeen *metav1.Time `json:"lastSeen,omitempty"`
}

// Problem is one cause of trouble in a namespace.
type Problem struct {
	// Such as BadImage or CrashLoop.
	Cause string `json:"cause"`
	// The first object that it troubles.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// How many objects it troubles.
	Count int `json:"count"`
}
