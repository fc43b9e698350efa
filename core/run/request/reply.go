package request

import (
	"cmp"

	"a2adesk/core/run"
	"a2adesk/core/spec/question"
)

// Reply answers the question that a run's task has asked. It does nothing if no question is waiting.
// If the request has no Question, the task's is read.
func Reply(waiting *run.Run, r Request) error {
	if r.Question == nil {
		r.Question = new(question.FromMessage(waiting.UnmaskedTotals().Status.Message))
	}

	prepared, err := PrepareAfter(waiting, r)
	if err != nil {
		return err
	}

	waiting.Reply(prepared.Outgoing)
	return nil
}

// PrepareAfter prepares a request that follows an earlier run. It goes to the same agent, context and
// skill, with the same delivery and options.
func PrepareAfter(earlier *run.Run, r Request) (Prepared, error) {
	setup := earlier.Setup
	setup.Target = earlier.Target()

	r.Skill = cmp.Or(setup.SkillID, setup.Skill)
	r.ContextID = earlier.UnmaskedTotals().ContextID
	r.Delivery = setup.Delivery
	r.Options = setup.Options
	r.Options.SiteBody = "" // That was the whole of the earlier message.

	return Prepare(RecipientOf(setup, nil), r)
}
