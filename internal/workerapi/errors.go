package workerapi

import (
	"context"
	"errors"
)

// Code sorts failures by what the user can do about them.
type Code string

// The codes. Where a switch of the request is the way out, the comment names it.
const (
	CodeInvalid        Code = "invalid"         // a bad name, label or option
	CodeBadArchive     Code = "bad-archive"     // broken, oversized, path-escaping, or not the digest's
	CodeArchiveMissing Code = "archive-missing" // ask the user for the .tgz
	CodeBadValues      Code = "bad-values"      // Line is set where known
	CodeSchema         Code = "schema"          // the values break the chart's schema
	CodeRemoteSchema   Code = "remote-schema"   // URL is set; SkipSchemaValidation
	CodeTemplate       Code = "template"        // File and Line are set where known
	CodeRenderLimit    Code = "render-limit"    // a template did not end
	CodeUnsupported    Code = "unsupported"     // the cluster lacks a kind, or has the wrong version
	CodeNameInUse      Code = "name-in-use"
	CodeNameInHistory  Code = "name-in-history" // Replace
	CodeNotFound       Code = "not-found"
	CodePending        Code = "pending" // Recover
	CodeStale          Code = "stale"   // someone else changed the release
	CodeTooLarge       Code = "too-large"
	CodeOwnership      Code = "ownership"      // TakeOwnership
	CodeFieldConflict  Code = "field-conflict" // Conflicts is set; ForceConflicts
	CodeCRDs           Code = "crds"           // SkipCRDs
	CodeUnauthorized   Code = "unauthorized"
	CodeForbidden      Code = "forbidden"
	CodeQuota          Code = "quota"
	CodePodSecurity    Code = "pod-security"
	CodeRejected       Code = "rejected" // the API server refused an object for another reason
	CodeHook           Code = "hook"
	CodeTimeout        Code = "timeout"
	CodeCancelled      Code = "cancelled"
	CodeFailed         Code = "failed" // anything else

	// These two only warn, in a pre-flight.
	CodeDrift    Code = "drift"     // a change made outside Helm will be undone
	CodeDataLoss Code = "data-loss" // a volume will be deleted
)

// Error is a failure that survives the trip from the worker to the page.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// File is a path in the chart, such as "web/templates/service.yaml". Line counts from 1.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Excerpt is the text of that line.
	Excerpt   string          `json:"excerpt,omitempty"`
	URL       string          `json:"url,omitempty"`
	Object    *ObjectRef      `json:"object,omitempty"`
	Conflicts []FieldConflict `json:"conflicts,omitempty"`
	// Revision is the newest one that the failed operation stored, or 0 if it stored none.
	Revision int `json:"revision,omitempty"`
}

// FieldConflict is a field that server-side apply would take from another manager.
type FieldConflict struct {
	Object  ObjectRef `json:"object"`
	Field   string    `json:"field"`
	Manager string    `json:"manager"`
}

func (e *Error) Error() string { return e.Message }

// AsError gives any error a code, keeping its whole text. It returns nil for nil.
func AsError(err error) *Error {
	if err == nil {
		return nil
	}
	out := Error{Code: CodeFailed}
	if typed, ok := errors.AsType[*Error](err); ok {
		out = *typed
	} else if errors.Is(err, context.Canceled) {
		out.Code = CodeCancelled
	} else if errors.Is(err, context.DeadlineExceeded) {
		out.Code = CodeTimeout
	}
	out.Message = err.Error()
	return &out
}

// HasCode reports whether err is a failure with that code.
func HasCode(err error, code Code) bool { return err != nil && AsError(err).Code == code }
