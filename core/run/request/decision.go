package request

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/spec/protocol"
)

// Decision is the user's word on the tool calls that wait for approval.
type Decision uint8

// The decisions.
const (
	NoDecision Decision = iota
	Approve
	Reject
)

// DecisionOf returns Approve or Reject.
func DecisionOf(approved bool) Decision {
	if approved {
		return Approve
	}

	return Reject
}

// inToolsForm returns the parts of an answer in the form that the task's waiting tool calls take, if it has any.
func (r *Request) inToolsForm(parts []protocol.Part) ([]protocol.Part, error) {
	switch {
	case r.Decision == NoDecision && r.Question == nil:
		return parts, nil
	case r.Decision == NoDecision:
		return r.Question.AsToolResults(parts), nil
	case r.Question == nil || !r.Question.IsApproval():
		return nil, r.noApprovalFault()
	default:
		return append(r.Question.Decide(r.Decision == Approve), parts...), nil
	}
}

func (r *Request) noApprovalFault() error {
	refusal := fault.New(fault.Usage, "The task is not waiting for an approval").WithHint("Nothing was sent.")
	if r.Question != nil && r.Question.Summary() != "" {
		return refusal.WithHint("Nothing was sent. It has another question: answer that with text or data.")
	}

	return refusal
}
