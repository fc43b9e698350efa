package team

import (
	"cmp"

	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// memory is what a job has from before its current attempt.
type memory struct {
	// Context is the member's contextId, if it has given one.
	Context string `json:"context,omitempty"`
	// Earlier is its last result.
	Earlier *earlierResult `json:"earlier,omitempty"`
	// Missed is set if it has gone wrong since then, in an earlier turn.
	Missed *missedAttempt `json:"missed,omitempty"`
	// Said is the last text of the user's that was meant for it, if that is not this turn's.
	Said string `json:"said,omitempty"`
	// HasHeard is set once it has answered this turn's text, which it must not be sent twice.
	HasHeard bool `json:"heard,omitempty"`
	// Reruns counts how often it has run again in this turn, for a changed input.
	Reruns int `json:"reruns,omitempty"`
}

// earlierResult says where a result is. It is never changed.
type earlierResult struct {
	Turn int `json:"turn"`
	// Run is zero for a question to the user.
	Run       run.ID  `json:"run,omitempty"`
	Question  string  `json:"question,omitempty"`
	Answer    string  `json:"answer,omitempty"`
	Basis     digests `json:"basis,omitempty"`
	Unchanged bool    `json:"unchanged,omitempty"`

	unmaskedAnswer string
	answerIsTrue   bool
}

// missedAttempt is how a step went wrong. It is never changed.
type missedAttempt struct {
	State timeline.State `json:"state"`
	Note  string         `json:"note,omitempty"`
	Basis digests        `json:"basis,omitempty"`
	// IsFollowUp is set if what the member failed to do was a follow-up, which no settled value stands in for.
	IsFollowUp bool `json:"followUp,omitempty"`
}

const lostResultNote = "The result that it kept from an earlier turn has been deleted from the history"

// isAddressed reports whether the job has yet to be sent what the user said in this turn.
func (j *job) isAddressed() bool {
	return !j.HasHeard && (j.Role == Planned || j.Role == Asked || j.Role == Joined)
}

// retire ends a job's attempt, and gives it a new one. A result that the attempt has becomes the earlier one.
func (j *job) retire(step *Progress, children *childRuns, turn int) {
	next := attempt{Number: j.Number + 1, Worked: step.Worked(), Waited: step.Waited}

	if step.Begun && step.State == stateCompleted {
		j.HasHeard = j.HasHeard || j.isAddressed()
	}

	if step.State == stateCompleted && !step.IsKept() && step.Begun && !step.Declined {
		j.Missed = nil
		j.Earlier = &earlierResult{
			Turn:           turn,
			Question:       j.Question,
			Answer:         j.Answer,
			Basis:          j.Basis,
			Unchanged:      j.Unchanged,
			unmaskedAnswer: j.unmaskedAnswer,
			answerIsTrue:   j.answerIsTrue,
		}

		children.earlier = children.main
		if main := children.main; main != nil {
			j.Earlier.Run = main.ID
			if context := main.Snapshot().ContextID; !secret.IsMasked(context) {
				j.Context = cmp.Or(context, j.Context)
			}
		}
	}

	j.attempt = next
	*children = childRuns{earlier: children.earlier}
}

// earlierProgress returns the job's earlier result as a step that has completed, or nil if it has none.
func (j *job) earlierProgress(children childRuns) *Progress {
	if j.Earlier == nil {
		return nil
	}

	step := &Progress{}
	step.keep(j.Earlier, children.earlier)
	return step
}

// keep gives the step an earlier result. From is its run.
func (p *Progress) keep(result *earlierResult, from *run.Run) {
	if result.Run != 0 && from == nil {
		p.State = timeline.Interrupted
		p.Note = lostResultNote
		return
	}

	p.State = stateCompleted
	p.KeptFrom = result.Turn
	p.Run = from
	p.Question = result.Question
	p.Answer = result.Answer
	p.unmaskedAnswer = cmp.Or(result.unmaskedAnswer, result.Answer)
	p.answerIsTrue = result.answerIsTrue
}
