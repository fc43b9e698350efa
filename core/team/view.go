package team

import (
	"time"

	"a2adesk/core/base/critical"
	"a2adesk/core/run/timeline"
)

// View is the state of a team's run at one moment.
type View struct {
	Summary
	// PlanningTime is how long the planning took.
	PlanningTime time.Duration
	Elapsed      time.Duration
	Steps        []Progress
	// FitsNobody is set if no card matched the request, or all who were asked rejected it. The steps then have the
	// last answer, if there is one, and Members names those to choose from.
	FitsNobody bool
	Members    []string
	// Unclaimed has the parts of the request that nobody took. It is empty until the run has finished.
	Unclaimed []Unclaimed

	indexByID map[string]int
}

// view returns the run's state at a time since its start. For a replay, that time is in the past.
func (r *record) view(children []childRuns, at time.Duration) View {
	v := View{
		Summary:      r.Summary,
		PlanningTime: r.Planned,
		Elapsed:      r.Planned,
		Steps:        make([]Progress, len(r.Jobs)),
		indexByID:    r.indexByID,
	}

	var counts tally
	for i := range r.Jobs {
		v.Steps[i] = r.progress(i, children[i], v.Steps, at)

		step := &v.Steps[i]
		counts.count(step, 1)
		if step.Begun {
			v.Elapsed = max(v.Elapsed, step.End)
		}
	}

	v.State = r.stateOf(counts)
	if !IsUnfinished(v.State) {
		v.Unclaimed = r.Unclaimed
	}
	if v.State == stateRejected {
		v.FitsNobody = true
		v.Members = r.Members
	}

	return v
}

// progress returns one step's state at a time since the run's start. Steps has the states of those before it.
func (r *record) progress(index int, children childRuns, steps []Progress, at time.Duration) Progress {
	j := &r.Jobs[index]
	step := Progress{
		Step:      j.Step,
		Title:     j.title(),
		SkillName: j.Setup.Skill,
		Begun:     j.Begun && j.Start <= at,
		Start:     j.Start,
		End:       at,
		Waited:    j.Waited,
		DependsOn: r.dependencies[index],
		earlier:   j.Worked + j.Waited,

		Role:        j.Role,
		Words:       j.Words,
		IsFinal:     j.IsFinal,
		hasJustLeft: j.HasJustLeft,
	}

	if step.Begun {
		step.Run = children.main
		step.FollowUpRun = children.followUp
		step.Question = j.Question
		step.ChangedFields = j.ChangedFields
		step.unheard = j.Unheard
	}

	switch {
	case j.IsCarried && j.Outcome == stateCompleted && j.End <= at:
		step.keep(j.Earlier, children.earlier)
		step.End = j.End
	case j.Outcome != "" && j.End <= at:
		step.State = j.Outcome
		step.Note = j.Note
		step.Answer = j.Answer
		step.unmaskedAnswer = j.unmaskedAnswer
		step.answerIsTrue = j.answerIsTrue
		step.End = j.End
		if step.Run != nil {
			step.Waited += step.Run.Snapshot().Waited
		}
	case step.Run != nil:
		step.setStateFromRun(r.Started)
		step.Unchanged = j.Unchanged && step.State == stateCompleted

		if step.State == stateRejected && j.mayDecline() {
			step.keep(j.Earlier, children.earlier)
			step.Declined = step.IsKept()
		}
	case !step.Begun:
		step.setStateFromDependencies(steps, j.awaitsReview())
	case j.Ask != "":
		step.State = stateInputRequired
	default:
		step.State = timeline.Sending
	}

	if j.Ask != "" && step.Begun {
		step.Waited += step.End - step.Start
	}

	if j.IsNewcomer && j.Role == StoodBy {
		step.Role = Joined
	}

	if j.IsFinal {
		for _, i := range step.DependsOn {
			if steps[i].State == stateCompleted {
				step.sources++
			}
		}
	}

	return step
}

// mayDecline reports whether the job's last result still holds if it rejects this turn. It does not for new values.
func (j *job) mayDecline() bool {
	return j.Role == Asked && !j.HasHeard && j.Earlier != nil && j.Missed == nil
}

// awaitsReview reports whether a job that has not begun is held until a review decides on it.
func (j *job) awaitsReview() bool {
	isDecidedLater := j.Begun || j.Outcome != "" // As in a replay.
	return j.Held || (isDecidedLater && (j.Role == StoodBy || j.IsFinal))
}

// step returns the step with an id, which must exist.
func (v *View) step(id string) *Progress { return &v.Steps[v.indexByID[id]] }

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

// SlowestPath returns the chain of steps that determined the run's length, and the time that was spent outside them.
// That leaves out the user's time, which is each step's Waited.
func (v *View) SlowestPath() (path []*Progress, orchestration time.Duration) {
	all := make([]int, len(v.Steps))
	for i := range all {
		all[i] = i
	}

	end := func(step *Progress) time.Duration { return step.End }
	waitedFor := func(step *Progress) []*Progress { return v.begunAmong(v.waitedFor(step), map[int]bool{}) }
	path = critical.Path(v.begunAmong(all, map[int]bool{}), end, waitedFor)

	orchestration = v.Elapsed
	for _, step := range path {
		orchestration -= step.Worked() + step.Waited
	}

	return path, max(orchestration, 0)
}

// begunAmong returns the steps at some indexes. In place of one that never began, it gives those that it waited for.
func (v *View) begunAmong(indexes []int, visited map[int]bool) []*Progress {
	var begun []*Progress
	for _, i := range indexes {
		step := &v.Steps[i]

		switch {
		case step.Begun:
			begun = append(begun, step)
		case !visited[i]:
			visited[i] = true
			begun = append(begun, v.begunAmong(step.DependsOn, visited)...)
		}
	}

	return begun
}
