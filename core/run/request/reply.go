package request

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/spec/question"
)

// Reply answers the question that a run's task has asked. It does nothing if no question is waiting.
// If the request has no Question, the task's is read.
func Reply(waiting *run.Run, r Request) error {
	if waiting.Snapshot().IsElsewhere {
		return run.ElsewhereFault(waiting.ID)
	}

	if waiting.Setup.Tap != "" {
		return fault.New(fault.Usage, "Run %s was tapped, so its question is for the program that called", waiting.ID)
	}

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

// PrepareAfter prepares the turn after a run's last, as Inherit makes it, for the same agent and without its card.
// So it always has that run's skill and delivery.
func PrepareAfter(earlier *run.Run, r Request) (Prepared, error) {
	setup := earlier.Setup
	setup.Target = earlier.Target()

	r.Skill = ""
	r.Delivery = ""

	r, err := Inherit(earlier, r)
	if err != nil {
		return Prepared{}, err
	}

	return Prepare(RecipientOf(setup, nil), r)
}
