package team

import (
	"slices"
	"time"

	"a2adesk/core/run/timeline"
)

// View is the state of a team's run at one moment.
type View struct {
	Summary
	// PlanningTime is how long the planning took.
	PlanningTime time.Duration
	Elapsed      time.Duration
	Steps        []Progress
}

// view returns the run's state at a time since its start. For a replay, that time is in the past.
func (r *record) view(children []childRuns, at time.Duration) View {
	v := View{
		Summary:      r.Summary,
		PlanningTime: r.Planned,
		Elapsed:      r.Planned,
		Steps:        make([]Progress, len(r.Jobs)),
	}

	for i := range r.Jobs {
		j := &r.Jobs[i]
		v.Steps[i] = Progress{
			Step:      j.Step,
			Title:     j.title(),
			SkillName: j.Setup.Skill,
			Begun:     j.Begun && j.Start <= at,
			Start:     j.Start,
			End:       at,
			DependsOn: r.dependencies[i],
		}

		step := &v.Steps[i]
		if step.Begun {
			step.Run = children[i].main
			step.FollowUpRun = children[i].followUp
			step.Question = j.Question
		}

		switch {
		case j.Outcome != "" && j.End <= at:
			step.State = j.Outcome
			step.Note = j.Note
			step.Answer = j.Answer
			step.End = j.End
		case step.Run != nil:
			step.setStateFromRun(r.Started)
		case !step.Begun:
			step.setStateFromDependencies(v.Steps)
		case j.Ask != "":
			step.State = stateInputRequired
		default:
			step.State = timeline.Sending
		}

		if step.Begun {
			v.Elapsed = max(v.Elapsed, step.End)
		}
	}

	v.State = v.overallState(r.Canceled)
	return v
}

// step returns the step with an id, which must exist.
func (v *View) step(id string) *Progress {
	i := slices.IndexFunc(v.Steps, func(p Progress) bool { return p.ID == id })
	return &v.Steps[i]
}

// Count counts the steps that pass a test.
func (v *View) Count(test func(*Progress) bool) int {
	count := 0
	for i := range v.Steps {
		if test(&v.Steps[i]) {
			count++
		}
	}
	return count
}

func (v *View) anyStep(test func(*Progress) bool) bool { return v.Count(test) > 0 }

// overallState derives the run's state from the states of its steps.
func (v *View) overallState(wasCanceled bool) timeline.State {
	switch {
	case v.anyStep((*Progress).isActive):
		return stateWorking
	case v.anyStep((*Progress).NeedsInput):
		return stateInputRequired
	case !v.anyStep((*Progress).IsMissing):
		return stateCompleted
	case wasCanceled:
		return stateCanceled
	case v.anyStep((*Progress).isCompleted):
		return timeline.Partial
	default:
		return stateFailed
	}
}

// SlowestPath returns the chain of steps that determined the run's length, and the time that was spent outside them.
func (v *View) SlowestPath() (path []*Progress, orchestration time.Duration) {
	candidates := make([]int, len(v.Steps))
	for i := range candidates {
		candidates[i] = i
	}

	orchestration = v.Elapsed
	for {
		last := v.lastToEnd(candidates, map[int]bool{})
		if last == nil {
			return path, max(orchestration, 0)
		}

		path = slices.Insert(path, 0, last)
		orchestration -= last.End - last.Start
		candidates = last.DependsOn
	}
}

// lastToEnd returns the step that ended last among those at some indexes, or nil if none began.
// In place of a step that never began, it considers the steps that that one waited for.
func (v *View) lastToEnd(indexes []int, visited map[int]bool) *Progress {
	var last *Progress
	for _, i := range indexes {
		step := &v.Steps[i]
		if !step.Begun && !visited[i] {
			visited[i] = true
			step = v.lastToEnd(step.DependsOn, visited)
		}

		if step == nil || !step.Begun {
			continue
		}
		if last == nil || step.End > last.End {
			last = step
		}
	}

	return last
}
