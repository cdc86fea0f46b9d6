package session

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"berth/internal/i18n"
	"berth/wasm/cluster/kube"
)

// Fields are entries of a spec. In a patch, nil removes one.
type Fields = map[string]any

// MaxReason is the longest reason or notice, in characters.
const MaxReason = 1000

// amendAttempts outlasts a burst of the provisioner's writes to the status, each of which is a conflict.
const amendAttempts = 8

// Act records that the person does something now, and why. Admission refuses any other name than theirs.
func (s *Session) Act(action, reason string) Fields {
	return Fields{"action": action, "by": s.User.Name, "at": Stamp(time.Now()), "reason": strings.TrimSpace(reason)}
}

// Amend changes the spec of a User, a Team or a Course, and records the act with it. change is given the object
// as it is, and again if somebody else was quicker, so that no entry of a list is lost. Its error ends the attempt.
func (s *Session) Amend(ctx context.Context, r kube.Resource, name string, act Fields, change func(kube.Object) (Fields, error)) error {
	for attempt := 1; ; attempt++ {
		object, err := s.Client.Get(ctx, r, "", name)
		if err != nil {
			return err
		}
		spec, err := change(object)
		if err != nil {
			return err
		}
		spec["act"] = act
		patch := kube.Encode(Fields{"metadata": Fields{"resourceVersion": object.ResourceVersion()}, "spec": spec})
		_, err = s.Client.Patch(ctx, r, "", name, kube.MergePatch, patch)
		if !kube.IsConflict(err) || attempt == amendAttempts {
			return err
		}
	}
}

// AwaitRight waits for the provisioner to give the person a right, for as long as that takes on a busy platform.
func (s *Session) AwaitRight(ctx context.Context, namespace string, action kube.Action) error {
	defer s.Rights.Forget()
	for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(250 * time.Millisecond) {
		if verdict, err := s.Rights.Ask(ctx, namespace, action); verdict.Allowed || err != nil {
			return err
		}
	}
	return i18n.Error("The provisioner has not given you the right yet. Check that it is running.")
}

// ReasonField names, for [FaultOf], the field that [CheckReason] is about.
const ReasonField = "reason"

// CheckReason refuses one that is missing or too long.
func CheckReason(reason string) error {
	switch {
	case strings.TrimSpace(reason) == "":
		return InField(ReasonField, i18n.Error("Enter a reason."))
	case utf8.RuneCountInString(reason) > MaxReason:
		return InField(ReasonField, i18n.Error("A reason has at most {limit} characters.", "limit", MaxReason))
	}
	return nil
}

// Stamp is a time as the API takes it. For the zero time it is nil.
func Stamp(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format(time.RFC3339)
}

// After is the end of a span that begins now. A span of 0 has none.
func After(span time.Duration) time.Time {
	if span == 0 {
		return time.Time{}
	}
	return time.Now().Add(span)
}

// Moment writes a time for people, in their own zone. For the zero time it is empty.
func Moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return i18n.Time(t)
}
