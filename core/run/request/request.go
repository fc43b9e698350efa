// Package request is the one way to send. The window, the command line, suites, contract tests and
// teams each describe what they want as a Request, and Prepare turns that into a message and a run's setup.
package request

import (
	"time"

	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

// Request is a message to send, and how to send it.
type Request struct {
	// Skill is a skill's id or name. If it is empty and the card has only one skill, data goes to that
	// skill, as does any task for a site agent.
	Skill string
	// NoSkill sends a plain message even to a card that has only one skill.
	NoSkill bool

	// Parts are the input. Each data part is validated, and labelled as its schema's convention expects.
	// The label is added to the part's own metadata.
	Parts []protocol.Part
	// Attachments follow the parts unchanged. They are not validated, but their passwords are still secrets.
	Attachments []protocol.Part
	// SkipValidation sends data even if it breaks its schema.
	SkipValidation bool
	// AllowMasks sends text that looks like a mask. It is for a caller that knows it to be the true text.
	AllowMasks bool
	// Secrets are values in the request that are known to be secrets, though nothing in it marks them.
	Secrets []string

	// Metadata is the message's, and RequestMetadata goes beside the message. Each is a JSON object, or empty.
	Metadata        string
	RequestMetadata string

	Extensions []string
	// References are the ids of related tasks.
	References []string
	ContextID  string
	// Conversation is the key of the conversation that this is the next turn of, if it is one.
	Conversation string

	// TaskID is set if the message continues a task.
	TaskID string
	// Question is what the task has asked, if that is known. Data follows its schema instead of the skill's.
	Question *question.Question
	// ByPerson is set if a person filled in the data for that question.
	ByPerson bool
	// Decision answers a question that asks whether tools may run. Any parts follow it.
	Decision Decision

	// Delivery is a stream if it is empty.
	Delivery run.Delivery
	Options  protocol.Options
	// PollInterval replaces the back-off between polls, if it is not zero.
	PollInterval time.Duration

	expansion expansion
}

// Text returns a request that has one text part.
func Text(text string) Request {
	return Request{Parts: []protocol.Part{TextPart(text)}}
}

// HasData reports whether any of the request's input is a data part.
func (r *Request) HasData() bool {
	for _, part := range r.Parts {
		if part.Kind == protocol.DataPart {
			return true
		}
	}

	return false
}
