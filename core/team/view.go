package team

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// The task states that the team itself gives its steps.
const (
	completed = timeline.State(protocol.Completed)
	failed    = timeline.State(protocol.Failed)
	canceled  = timeline.State(protocol.Canceled)
	working   = timeline.State(protocol.Working)
	asking    = timeline.State(protocol.InputRequired)
)

// Progress is how one step stands.
type Progress struct {
	Step
	// Title is the member's name, or "You".
	Title, SkillName string
	State            timeline.State
	// Note says why it did not complete, or what it is doing.
	Note string
	// Start and End count from the start of the team's run. End is now for a step that is not over.
	Begun      bool
	Start, End time.Duration
	// Run is nil before the step has begun, and for a question to the user.
	Run, FollowUpRun *run.Run
	Question, Answer string
	// Earlier holds the places of the steps that it needs, which all come before it.
	Earlier []int
	// Version changes with its run.
	Version int
}

// Over reports whether nothing more will come of the step, unless it is retried.
func (p *Progress) Over() bool {
	return !p.State.Active() && !p.State.Task().Waiting() && p.State != timeline.Queued
}

// Missing reports whether the step is over without having done what was planned.
func (p *Progress) Missing() bool {
	return p.Over() && p.State != completed && p.State != timeline.Skipped
}

// CanRetry reports whether the step itself went wrong, rather than one that it needs.
func (p *Progress) CanRetry() bool { return p.Missing() && p.State != timeline.Blocked }

// Results returns what the step has produced.
func (p *Progress) Results() []timeline.Result {
	if p.Run != nil {
		return p.Run.Results(math.MaxInt)
	}
	if p.State == completed {
		return []timeline.Result{{Title: "Answer", Parts: []protocol.Part{{Content: p.Answer}}}}
	}
	return nil
}

// View is how a team's run stands at one moment.
type View struct {
	Summary
	Planned, Elapsed time.Duration
	Steps            []Progress
}

// children are a job's runs.
type children struct{ main, followUp *run.Run }

// view is as of a time, which for a replay lies in the past.
func (r *record) view(runs []children, at time.Duration) View {
	v := View{Summary: r.Summary, Planned: r.Planned, Elapsed: r.Planned, Steps: make([]Progress, len(r.Jobs))}
	for i := range r.Jobs {
		j := &r.Jobs[i]
		p := &v.Steps[i]
		*p = Progress{Step: j.Step, Title: cmp.Or(j.Agent, "You"), SkillName: j.Setup.Skill, Begun: j.Begun && j.Start <= at, Start: j.Start, End: at}
		p.Earlier = r.needs[i]
		if p.Begun {
			p.Run = runs[i].main
			p.FollowUpRun = runs[i].followUp
			p.Question = j.Question
		}

		switch {
		case j.Outcome != "" && j.End <= at:
			p.State = j.Outcome
			p.Note = j.Note
			p.Answer = j.Answer
			p.End = j.End
		case p.Run != nil:
			p.follow(r.Started)
		case p.Begun:
			p.State = map[bool]timeline.State{true: timeline.Sending, false: asking}[j.Ask == ""]
		default:
			p.await(v.Steps)
		}

		if p.Begun {
			v.Elapsed = max(v.Elapsed, p.End)
		}
	}

	v.State = v.state(r.Canceled)
	return v
}

// follow takes the step's state from its run. A last artifact may still follow the last status.
func (p *Progress) follow(started time.Time) {
	now := p.Run.Snapshot()
	p.State = now.State
	p.Note = human.Line(now.Status.Message.Text(), 300)
	p.Version = now.Version
	if now.Live && now.State.Task().Terminal() || !now.Live && now.State.Active() && !p.Run.IsReplay() {
		p.State = map[bool]timeline.State{true: working, false: timeline.Interrupted}[now.Live]
	}
	if p.Over() {
		p.End = p.Run.Started.Sub(started) + now.Elapsed
	}
	if now.Fault != nil && p.State != completed {
		p.Note = now.Fault.Message
	}
}

// await gives the state of a step that has not begun. One that could is as good as sending.
func (p *Progress) await(steps []Progress) {
	when, _ := parseCondition(p.When)
	var unfinished []string
	for _, i := range p.Earlier {
		if earlier := &steps[i]; earlier.Missing() && !when.outlives(earlier.ID) {
			p.State = timeline.Blocked
			p.Note = "It needs " + earlier.Title + ", which did not complete"
			return
		} else if !earlier.Over() {
			unfinished = append(unfinished, earlier.Title)
		}
	}

	p.State = timeline.Sending
	if unfinished != nil {
		p.State = timeline.Queued
		p.Note = "Waiting for " + strings.Join(unfinished, ", ")
	}
}

func (v *View) some(test func(*Progress) bool) bool { return v.Count(test) > 0 }

// Count counts the steps that pass a test.
func (v *View) Count(test func(*Progress) bool) (count int) {
	for i := range v.Steps {
		if test(&v.Steps[i]) {
			count++
		}
	}
	return count
}

// Asks reports whether the step waits for the user.
func (p *Progress) Asks() bool { return p.State.Task().Waiting() }

func (v *View) state(wasCanceled bool) timeline.State {
	switch {
	case v.some(func(p *Progress) bool { return p.State.Active() }):
		return working
	case v.some((*Progress).Asks):
		return asking
	case !v.some((*Progress).Missing):
		return completed
	case wasCanceled:
		return canceled
	case v.some(func(p *Progress) bool { return p.State == completed }):
		return timeline.Partial
	}

	return failed
}

// SlowestPath returns the chain of steps that set the run's length, and the time that was spent outside them.
func (v *View) SlowestPath() (path []*Progress, orchestration time.Duration) {
	candidates := make([]int, len(v.Steps))
	for i := range candidates {
		candidates[i] = i
	}

	orchestration = v.Elapsed
	for {
		last := v.lastOf(candidates, map[int]bool{})
		if last == nil {
			return path, max(orchestration, 0)
		}

		path = slices.Insert(path, 0, last)
		orchestration = orchestration - (last.End - last.Start)
		candidates = last.Earlier
	}
}

// lastOf returns the one of some steps that ended last. It looks past a skipped step to those that it waited for.
func (v *View) lastOf(places []int, seen map[int]bool) (last *Progress) {
	for _, i := range places {
		p := &v.Steps[i]
		if !p.Begun && !seen[i] {
			seen[i], p = true, v.lastOf(p.Earlier, seen)
		}
		if p != nil && p.Begun && (last == nil || p.End > last.End) {
			last = p
		}
	}

	return last
}
