package team

import (
	"slices"
	"sync"
	"time"

	"a2adesk/core/run"
)

// Replay plays a team's run again, from what was stored.
type Replay struct {
	record   record
	children []childRuns

	mu sync.Mutex
	// position is the time that the replay has reached.
	position time.Duration
}

// Replay returns a replay that is at the start of the run. For a step that was retried, it has the last attempt.
func (r *Run) Replay() *Replay {
	r.mu.Lock()
	defer r.mu.Unlock()

	replay := &Replay{record: r.record, children: make([]childRuns, len(r.children))}
	replay.record.Jobs = slices.Clone(r.record.Jobs)

	for i, child := range r.children {
		replay.children[i] = childRuns{main: replayOf(child.main), followUp: replayOf(child.followUp)}
		replay.children[i].earlier = child.earlier
	}

	return replay
}

func replayOf(r *run.Run) *run.Run {
	if r == nil {
		return nil
	}
	return r.Replay()
}

// PlayTo moves the replay forward to a time, and returns the time of the next event, or -1 if there is none.
func (p *Replay) PlayTo(at time.Duration) (next time.Duration, err error) {
	var eventTimes []time.Duration
	for i, j := range p.record.Jobs {
		eventTimes = append(eventTimes, j.Start, j.End)

		for _, child := range p.children[i].all() {
			offset := child.Started.Sub(p.record.Started)

			childNext, err := child.PlayTo(at - offset)
			if err != nil {
				return -1, err
			}
			if childNext >= 0 {
				eventTimes = append(eventTimes, childNext+offset)
			}
		}
	}

	p.mu.Lock()
	p.position = at
	p.mu.Unlock()

	upcoming := slices.DeleteFunc(eventTimes, func(t time.Duration) bool { return t <= at })
	if len(upcoming) == 0 {
		return -1, nil
	}

	return slices.Min(upcoming), nil
}

// View returns the state of the run at the replay's position.
func (p *Replay) View() View {
	p.mu.Lock()
	defer p.mu.Unlock()

	view := p.record.view(p.children, p.position)

	// Hide the follow-ups that had not been sent by then.
	for i := range view.Steps {
		step := &view.Steps[i]
		if step.FollowUpRun != nil && step.FollowUpRun.Snapshot().Entries == 0 {
			step.FollowUpRun = nil
		}
	}

	return view
}
