package workerapi

import "berth/internal/release"

// Result is the outcome of an operation that changes a release.
type Result struct {
	Name      string         `json:"name"`
	Namespace string         `json:"namespace"`
	Revision  int            `json:"revision"`
	Status    release.Status `json:"status"`
	Notes     string         `json:"notes,omitempty"`
	// Kept lists what an uninstall left because of its resource policy.
	Kept []ObjectRef `json:"kept,omitempty"`
	// Tests lists the test hooks that ran; a chart may have none.
	Tests []Hook `json:"tests,omitempty"`
}

// ChartDetails is what the install dialog shows of an archive.
type ChartDetails struct {
	release.ChartInfo
	Digest     string `json:"digest"`
	Deprecated bool   `json:"deprecated,omitempty"`
	Readme     string `json:"readme,omitempty"`
	// Values is values.yaml with its comments.
	Values string `json:"values,omitempty"`
	// Schema is values.schema.json, or empty.
	Schema    string   `json:"schema,omitempty"`
	Subcharts []string `json:"subcharts,omitempty"`
	// CRDs lists the files under crds/, which a tenant must skip.
	CRDs []string `json:"crds,omitempty"`
}

// Rendered is a chart's output for the live cluster, Secrets in the clear.
type Rendered struct {
	Manifest string          `json:"manifest"`
	Hooks    []*release.Hook `json:"hooks,omitempty"`
	Notes    string          `json:"notes,omitempty"`
}

// Report is the pre-flight: what an operation would change, and whether it will run here.
type Report struct {
	// Revision is the one that the operation would create.
	Revision int      `json:"revision"`
	Changes  []Change `json:"changes"`
	// Hooks are those that the operation would run, in order.
	Hooks []Hook `json:"hooks,omitempty"`
	// Findings has the problems first. Without any, all checks passed.
	Findings []Finding   `json:"findings,omitempty"`
	Quota    []QuotaLine `json:"quota,omitempty"`
}

// OK reports whether no finding is a problem.
func (r *Report) OK() bool {
	for _, f := range r.Findings {
		if f.Severity == Problem {
			return false
		}
	}
	return true
}

// Action is what happens to one object.
type Action string

// The actions.
const (
	Create    Action = "create"
	Update    Action = "update"
	Delete    Action = "delete"
	Unchanged Action = "unchanged"
	Keep      Action = "keep" // it leaves the release but stays in the cluster
)

// Change is one object before and after, as YAML with sorted keys and masked
// Secret values. A masked value differs between the two if the real one does.
type Change struct {
	Object ObjectRef `json:"object"`
	Action Action    `json:"action"`
	Before string    `json:"before,omitempty"`
	After  string    `json:"after,omitempty"`
}

// Hook describes a hook.
type Hook struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Event  string `json:"event"`
	Weight int    `json:"weight,omitempty"`
	// Phase is the outcome, once it has run.
	Phase string `json:"phase,omitempty"`
}

// Severity says how much a finding matters.
type Severity string

const (
	// Problem means that the operation will fail, or that pods will not start.
	Problem Severity = "problem"
	// Warning means that it will work, with a catch, or could not be checked.
	Warning Severity = "warning"
)

// Finding is one thing that the pre-flight noticed.
type Finding struct {
	Severity Severity `json:"severity"`
	// Code is the cause, and tells which way out to offer.
	Code   Code       `json:"code"`
	Object *ObjectRef `json:"object,omitempty"`
	// Message is a plain sentence, such as "Deployment web runs as root."
	Message string `json:"message"`
	// Detail is the API server's own words.
	Detail string `json:"detail,omitempty"`
}

// QuotaLine compares what an operation adds with what one quota has left of one resource.
type QuotaLine struct {
	Quota    string `json:"quota"`
	Resource string `json:"resource"` // as in the ResourceQuota, such as "requests.memory"
	Needed   string `json:"needed"`   // for people, such as "1.5 GiB"
	Left     string `json:"left"`
	Fits     bool   `json:"fits"`
}

// UninstallPlan says what an uninstall would delete and leave.
type UninstallPlan struct {
	Deleted []ObjectRef `json:"deleted,omitempty"`
	// Kept stay because of their resource policy.
	Kept []ObjectRef `json:"kept,omitempty"`
	// Volumes are all of the release's claims, whether they stay or go.
	Volumes []Volume `json:"volumes,omitempty"`
	Hooks   []Hook   `json:"hooks,omitempty"`
}

// Volume is a PersistentVolumeClaim and its fate.
type Volume struct {
	Name  string `json:"name"`
	Size  string `json:"size,omitempty"`
	Stays bool   `json:"stays"`
}
