package traffic

import (
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

const (
	// maxErrorFrameBytes keeps a large result from being parsed again.
	maxErrorFrameBytes = 1 << 20
	maxErrorLength     = 200
)

// ReplyError is an error that came as a frame, as those of JSON-RPC do under the status 200.
type ReplyError struct {
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
}

// ErrorIn returns the error that a frame is, or nil.
func ErrorIn(frame string) *ReplyError {
	if len(frame) > maxErrorFrameBytes || !strings.Contains(frame, `"error"`) {
		return nil
	}

	document, _ := jsondoc.Parse(frame) // What is not JSON has no members.
	failure := document.Get("error")
	if failure.Kind() != jsondoc.Object || (failure.Get("code") == nil && failure.Get("message") == nil) {
		return nil
	}

	return &ReplyError{
		Code:    human.Line(failure.Get("code").Text(), maxErrorLength),
		Message: human.Line(failure.Get("message").Text(), maxErrorLength),
	}
}
