package session

import "errors"

// fieldError is what is wrong with one field of a form, so that the form can mark it.
type fieldError struct {
	field string
	cause error
}

func (e *fieldError) Error() string { return e.cause.Error() }
func (e *fieldError) Unwrap() error { return e.cause }

// InField lays an error to a field, by a name that the form and its logic agree on, such as [ReasonField] or a key of a quota.
func InField(field string, cause error) error { return &fieldError{field, cause} }

// FaultOf returns what a form's failure says about a field, or "".
func FaultOf(field string, failure error) string {
	if fault, ok := errors.AsType[*fieldError](failure); ok && fault.field == field {
		return fault.Error()
	}
	return ""
}
