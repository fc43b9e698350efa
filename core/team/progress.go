package team

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// The task states that the team itself gives to its steps and runs.
const (
	stateCompleted     = timeline.State(protocol.Completed)
	stateFailed        = timeline.State(protocol.Failed)
	stateCanceled      = timeline.State(protocol.Canceled)
	stateRejected      = timeline.State(protocol.Rejected)
	stateWorking       = timeline.State(protocol.Working)
	stateInputRequired = timeline.State(protocol.InputRequired)
)

// Progress is the state of one step at one moment.
type Progress struct {
	Step
	// Title is the member's name, or "You".
	Title     string
	SkillName string
	State     timeline.State
	// Note says why the step did not complete, or what it is doing.
	Note  string
	Begun bool
	// Start and End count from the start of the team's run. Until the step is over, End is the current time.
	Start time.Duration
	End   time.Duration
	// Waited is how long the step has waited for the user: for an answer, a sign-in or a retry.
	Waited time.Duration
	// Run is nil before the step has begun, and for a question to the user.
	Run         *run.Run
	FollowUpRun *run.Run
	// Question and Answer are set for a question to the user.
	Question string
	Answer   string
	// DependsOn holds the indexes of the steps that this one needs, which all come before it.
	DependsOn []int
	// Version changes whenever the step's run does.
	Version int

	Role Role
	// Words are those of the follow-up that chose the step, if any did.
	Words []string
	// KeptFrom is the turn whose result the step keeps, or 0. Run is then that turn's.
	KeptFrom int
	// Declined is set if it keeps its result because its member rejected the follow-up. Note says why.
	Declined bool
	// ChangedFields are the fields of its input for whose new values it ran again.
	ChangedFields []string
	// Unchanged is set if it ran, and gave the same result as before.
	Unchanged bool
	// IsFinal is set if its member is listed under finally.
	IsFinal bool

	hasJustLeft bool
	unheard     string
	// sources counts the results that a final step has to work with.
	sources        int
	unmaskedAnswer string
	answerIsTrue   bool
	// earlier is the time that the attempts before this one took, with the waits for their retries.
	earlier time.Duration
}

// Worked returns the time that the step has taken in all its attempts, without its waits for the user.
func (p *Progress) Worked() time.Duration {
	if !p.Begun {
		return max(p.earlier-p.Waited, 0)
	}

	return max(p.earlier+p.End-p.Start-p.Waited, 0)
}

// IsOver reports whether the step has ended. Only a retry can start it again.
func (p *Progress) IsOver() bool {
	return !p.State.Active() && !p.NeedsInput() && p.State != timeline.Queued
}

// NeedsInput reports whether the step is waiting for the user.
func (p *Progress) NeedsInput() bool { return p.State.Task().IsWaiting() }

// IsMissing reports whether the step has ended without doing what was planned.
func (p *Progress) IsMissing() bool {
	return p.IsOver() && p.State != stateCompleted && p.State != timeline.Skipped
}

// CanRetry reports whether the step itself went wrong, rather than one that it needs.
func (p *Progress) CanRetry() bool { return p.IsMissing() && p.State != timeline.Blocked }

// isReady reports whether the step has not begun, and has nothing more to wait for.
func (p *Progress) isReady() bool { return !p.Begun && p.State == timeline.Sending }

// isBlockedBy reports whether the step cannot begin because of how one that it needs has ended.
func (p *Progress) isBlockedBy(earlier *Progress) bool {
	if !earlier.IsMissing() || slices.Contains(p.Optional, earlier.ID) {
		return false
	}

	when, _ := parseCondition(p.When)
	return !when.testsStateOf(earlier.ID)
}

// Results returns a masked copy of what the step has produced.
func (p *Progress) Results() []answer.Result { return p.maskedOutput().Results }

func (p *Progress) maskedOutput() answer.Answer {
	if p.Run != nil {
		return p.Run.Answer()
	}

	return p.usersAnswer(p.Answer)
}

// unmaskedOutput has the true values, unless only a masked copy is left.
func (p *Progress) unmaskedOutput() answer.Answer {
	if p.Run != nil {
		return p.Run.UnmaskedAnswer()
	}

	return p.usersAnswer(p.unmaskedAnswer)
}

func (p *Progress) usersAnswer(text string) answer.Answer {
	if p.State != stateCompleted {
		return answer.Answer{}
	}

	return answer.Answer{Results: []answer.Result{{Title: "Answer", Parts: []protocol.Part{{Content: text}}}}}
}

// hasOnlyMaskedCopy reports whether a mask in the step's unmasked results may stand for a secret.
func (p *Progress) hasOnlyMaskedCopy() bool {
	if p.Run != nil {
		return p.Run.HasOnlyMaskedCopy()
	}

	return !p.answerIsTrue
}

// setStateFromRun takes the step's state from its run.
func (p *Progress) setStateFromRun(teamStarted time.Time) {
	snapshot := p.Run.Snapshot()
	p.Note = human.Line(snapshot.Said.Line(), 300)
	p.Version = snapshot.Version

	switch {
	case snapshot.Live && snapshot.State.Task().IsTerminal():
		p.State = stateWorking // An artifact may still arrive after the final status.
	case !snapshot.Live && snapshot.State.Active() && !p.Run.IsReplay():
		p.State = timeline.Interrupted
	default:
		p.State = snapshot.State
	}

	if p.IsOver() {
		p.End = p.Run.Started.Sub(teamStarted) + snapshot.Elapsed
	}

	p.Waited += snapshot.Waited
	if p.NeedsInput() { // The run counts a wait only once it is over.
		p.Waited += max(p.End-p.Run.Started.Sub(teamStarted)-snapshot.Elapsed, 0)
	}

	if snapshot.Fault != nil && p.State != stateCompleted {
		p.Note = snapshot.Fault.Message
	}
}

// setStateFromDependencies sets the state of a step that has not begun. One that is ready counts as sending,
// unless it is held for a review.
func (p *Progress) setStateFromDependencies(steps []Progress, isHeld bool) {
	var unfinished []string
	for _, i := range p.DependsOn {
		earlier := &steps[i]
		if p.isBlockedBy(earlier) {
			p.State = timeline.Blocked
			p.Note = "It needs " + earlier.Title + ", which did not complete"
			return
		}
		if !earlier.IsOver() {
			unfinished = append(unfinished, earlier.Title)
		}
	}

	if unfinished != nil {
		p.State = timeline.Queued
		p.Note = "Waiting for " + strings.Join(unfinished, ", ")
		return
	}

	p.State = timeline.Sending
	if isHeld {
		p.State = timeline.Queued
		p.Note = "Waiting to see what the others change"
	}
}
