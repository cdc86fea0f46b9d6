package summary

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"berth/internal/names"
	"berth/provisioner/api"
	"berth/wasm/running/diagnose"
	"berth/wasm/running/workloads"
)

// maxHosts keeps a Course's status small.
const maxHosts = 3

var healthNames = map[workloads.State]string{
	workloads.Idle: names.HealthIdle, workloads.Healthy: names.HealthHealthy,
	workloads.Progressing: names.HealthProgressing, workloads.Failing: names.HealthFailing,
}

var shownQuota = []corev1.ResourceName{
	corev1.ResourceRequestsCPU, corev1.ResourceLimitsCPU, corev1.ResourceRequestsMemory, corev1.ResourceLimitsMemory,
	corev1.ResourceRequestsStorage, corev1.ResourcePods,
}

// summarize holds nothing that changes while the namespace does not, such as an age or a count of restarts.
func summarize(c contents, diagnosis diagnose.Summary, quota corev1.ResourceQuotaStatus, before *api.Summary) *api.Summary {
	sum := &api.Summary{
		Health: healthNames[diagnosis.Health.State], Workloads: len(diagnosis.Workloads), Problems: problems(diagnosis.Troubles),
		Hosts: c.hosts[:min(len(c.hosts), maxHosts)], Quota: corev1.ResourceList{}, Used: corev1.ResourceList{},
	}
	for _, report := range diagnosis.Workloads {
		if isMarkedAsleep(report.Item) && report.Item.Counts().Wanted == 0 {
			sum.Asleep++
		}
	}
	for _, name := range shownQuota {
		if hard, bounded := quota.Hard[name]; bounded {
			sum.Quota[name], sum.Used[name] = hard, quota.Used[name]
		}
	}
	// What was edited last may since have been deleted.
	edited := c.edited.Truncate(time.Minute)
	if before != nil && before.LastActivity != nil {
		edited = later(edited, before.LastActivity.Time)
	}
	sum.LastActivity = timeOrNil(edited)
	return sum
}

func problems(troubles []diagnose.Report) (found []api.Problem) {
	for _, report := range troubles {
		cause := string(report.Findings[0].Cause)
		if i := slices.IndexFunc(found, func(p api.Problem) bool { return p.Cause == cause }); i >= 0 {
			found[i].Count++
		} else {
			found = append(found, api.Problem{Cause: cause, Kind: report.Item.Kind, Name: report.Item.Name, Count: 1})
		}
	}
	slices.SortStableFunc(found, func(a, b api.Problem) int { return cmp.Compare(b.Count, a.Count) })
	return found
}

func timeOrNil(t time.Time) *metav1.Time {
	if t.IsZero() {
		return nil
	}
	return &metav1.Time{Time: t}
}
