// Package v1 holds the kind Template of flagger.3rd.io/v1.
//
// +kubebuilder:object:generate=true
// +groupName=flagger.3rd.io
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:generate go tool controller-gen object crd:allowDangerousTypes=true paths=. output:crd:dir=../chart/definitions

// GroupVersion is the API group and version of Template.
var GroupVersion = schema.GroupVersion{Group: "flagger.3rd.io", Version: "v1"}

// AddToScheme registers Template.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Template{}, &TemplateList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// Template gives the interval and threshold of each base metric. Only the one called basic, in the configured namespace, counts.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:metadata:annotations="helm.sh/resource-policy=keep"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Template struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Spec TemplateSpec `json:"spec,omitzero"`
	// +optional
	Status TemplateStatus `json:"status,omitzero"`
}

// TemplateList is a list of Templates.
//
// +kubebuilder:object:root=true
type TemplateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Template `json:"items"`
}

// TemplateSpec lists the base metrics by namespace.
type TemplateSpec struct {
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=5000
	Namespaces []Namespace `json:"namespaces,omitempty"`
}

// Namespace describes the base metrics of one namespace.
type Namespace struct {
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=100
	MetricTemplates []Metric `json:"metricTemplates,omitempty"`
}

// Metric describes one base metric.
type Metric struct {
	// Name is that of a MetricTemplate with the label base: "true".
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`
	// Interval is in minutes and seconds, as in 2m, 30s or 1m30s. Flagger takes no hours.
	// +kubebuilder:default="1m"
	// +kubebuilder:validation:Pattern=`^([0-9]+m([0-9]+s)?|[0-9]+s)$`
	Interval string `json:"interval,omitempty"`
	// ThresholdRange bounds the metric's value. Without bounds, any value passes.
	// +optional
	ThresholdRange Range `json:"thresholdRange"`
}

// Range holds inclusive bounds.
//
// +kubebuilder:validation:XValidation:rule="!has(self.min) || !has(self.max) || self.min <= self.max",message="min must not be above max"
type Range struct {
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// TemplateStatus reports what is not enforced. Each entry is NAMESPACE/NAME.
type TemplateStatus struct {
	// UndescribedMetrics are base metrics that the spec does not describe, and that are therefore skipped.
	UndescribedMetrics []string `json:"undescribedMetrics,omitempty"`
	// CanariesSkippingAnalysis have skipAnalysis set, so no metric counts for them.
	CanariesSkippingAnalysis []string `json:"canariesSkippingAnalysis,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
