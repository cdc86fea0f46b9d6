package tenants

import (
	"context"
	"strings"
	"time"

	"berth/wasm/account/session"
	"berth/wasm/cluster/kube"
)

// CheckAnswer is [session.CheckReason], except that an approval needs no reason.
func CheckAnswer(approved bool, reason string) error {
	if approved && strings.TrimSpace(reason) == "" {
		return nil
	}
	return session.CheckReason(reason)
}

// Decide answers a request, or replaces its answer. A zero until approves for good.
func Decide(ctx context.Context, s *session.Session, request kube.Object, approved bool, until time.Time, reason string) error {
	action := "Approve"
	if !approved {
		action, until = "Decline", time.Time{}
	}
	if err := CheckAnswer(approved, reason); err != nil {
		return err
	}
	decision := s.Act(action, reason)
	decision["approved"], decision["until"] = approved, session.Stamp(until)
	// With the UID, the answer cannot reach another request that has taken the name meanwhile.
	patch := kube.Encode(fields{"metadata": fields{"uid": request.UID()}, "spec": fields{"decision": decision}})
	_, err := s.Client.Patch(ctx, kube.QuotaRequests, request.Namespace(), request.Name(), kube.MergePatch, patch)
	return err
}
