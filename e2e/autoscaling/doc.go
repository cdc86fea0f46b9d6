// Package autoscaling tests the Autoscaling page against the cluster's own
// controllers, as a tenant and on real load.
package autoscaling
