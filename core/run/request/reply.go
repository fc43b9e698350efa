package request

import (
	"cmp"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/spec/question"
)

// MaskedMetadata is the error for a request that follows a stored run whose request metadata held secrets.
// The request can be sent once it has request metadata of its own.
type MaskedMetadata struct {
	// Metadata is the run's, with its masks.
	Metadata string
}

func (e *MaskedMetadata) Error() string { return e.Unwrap().Error() }

// Unwrap returns the fault to show to the user.
func (e *MaskedMetadata) Unwrap() error {
	return fault.New(fault.Usage, "The run's request metadata held a secret, which was not stored").
		WithHint("Give the request metadata again.")
}

// Reply answers the question that a run's task has asked. It does nothing if no question is waiting.
// If the request has no Question, the task's is read.
func Reply(waiting *run.Run, r Request) error {
	if r.Question == nil {
		r.Question = new(question.FromMessage(waiting.UnmaskedQuestion()))
	}

	prepared, err := PrepareAfter(waiting, r)
	if err != nil {
		return err
	}

	waiting.Reply(prepared.Outgoing)
	return nil
}

// PrepareAfter prepares a request that follows an earlier run. It goes to the same agent, context and
// skill, with the same delivery and options. Unless it has request metadata of its own, it carries the run's.
func PrepareAfter(earlier *run.Run, r Request) (Prepared, error) {
	setup := earlier.Setup
	setup.Target = earlier.Target()

	r.Skill = cmp.Or(setup.SkillID, setup.Skill)
	r.ContextID = earlier.UnmaskedTotals().ContextID
	r.Delivery = setup.Delivery
	r.Options = setup.Options
	r.Options.SiteBody = "" // That was the whole of the earlier message.

	prepared, err := Prepare(RecipientOf(setup, nil), r)
	if err != nil || r.RequestMetadata != "" {
		return prepared, err
	}

	metadata, lacksSecrets := earlier.RequestMetadata()
	if lacksSecrets {
		return Prepared{}, &MaskedMetadata{Metadata: metadata}
	}

	prepared.Outgoing.RequestMetadata = metadata
	return prepared, nil
}
