package protocol

import (
	"cmp"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// ErrorDetails is what an error says besides its code and message.
type ErrorDetails struct {
	// Reason is the error's name, if an ErrorInfo gives it.
	Reason string
	// Lines has a line for each field that was refused, and the JSON of each other detail.
	Lines []string
}

// ReadErrorDetails reads an error's details, which may be nil. In 1.0 they are a list, and before that any value.
func ReadErrorDetails(details *jsondoc.Value) ErrorDetails {
	var read ErrorDetails
	if !isPresent(details) {
		return read
	}

	items := details.Items()
	if details.Kind() != jsondoc.Array {
		items = []*jsondoc.Value{details}
	}

	for _, detail := range items {
		read.Reason = cmp.Or(detail.Get("reason").Str(), read.Reason)

		violations := protoField(detail, "fieldViolations").Items()
		if len(violations) == 0 {
			read.Lines = append(read.Lines, detail.Text())
		}
		for _, violation := range violations {
			read.Lines = append(read.Lines, describeViolation(violation))
		}
	}

	return read
}

// describeViolation describes one field of a google.rpc.BadRequest.
func describeViolation(violation *jsondoc.Value) string {
	description := cmp.Or(violation.Get("description").Str(), violation.String())
	return strings.TrimPrefix(violation.Get("field").Str()+": "+description, ": ")
}
