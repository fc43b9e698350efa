package team

import (
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
)

// Question is what one or more steps ask the user.
type Question struct {
	// Text is the question in a few words.
	Text string
	// Steps all ask it, with the same words and form. The first one's Run has it whole, unless that is nil.
	Steps []*Progress
}

// Questions returns the open questions. Those that are the same are one.
func (v *View) Questions() []Question {
	var questions []Question
	indexByWording := map[string]int{}

	for i := range v.Steps {
		step := &v.Steps[i]
		if !step.NeedsInput() {
			continue
		}

		text, wording := step.question()
		index, isKnown := indexByWording[wording]
		if !isKnown {
			index = len(questions)
			indexByWording[wording] = index
			questions = append(questions, Question{Text: text})
		}
		questions[index].Steps = append(questions[index].Steps, step)
	}

	return questions
}

// Reply sends an answer to every step that asks a question. It may validate against a schema.
func (r *Run) Reply(q Question, answer request.Request) error {
	var errs []error
	for _, step := range q.Steps {
		if step.Run != nil {
			errs = append(errs, request.Reply(step.Run, answer))
			continue
		}

		text := textOf(answer.Parts)
		if text == "" {
			return fault.New(fault.Usage, "The team's question needs an answer in words")
		}
		r.command(func() { r.answerLocked(step.ID, text) })
	}

	return errors.Join(errs...)
}

// question returns what a waiting step asks, and a text that is the same for steps that one answer will do for.
func (p *Progress) question() (text, wording string) {
	if p.Run == nil {
		return p.Question, "step " + p.ID
	}

	snapshot := p.Run.Snapshot()
	asked := question.FromMessage(snapshot.Said.Question)

	// An approval or a sign-in is given to one member at a time.
	if p.State != stateInputRequired || len(asked.Pauses) > 0 || asked.Summary() == "" {
		return asked.Summary(), "step " + p.ID
	}

	wording = "words " + asked.Text + asked.Initial.SortedString()
	if asked.Contract != nil {
		wording += asked.Contract.Doc.SortedString()
	}

	return asked.Summary(), wording
}

func textOf(parts []protocol.Part) string {
	message := protocol.Message{Parts: parts}
	return message.Text()
}
