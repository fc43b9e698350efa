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
	children []children

	mu sync.Mutex
	at time.Duration
}

// Replay returns a picture of the run at its start. Of a step that was retried, it has the last try.
func (r *Run) Replay() *Replay {
	r.mu.Lock()
	defer r.mu.Unlock()

	p := &Replay{record: r.record, children: slices.Clone(r.children)}
	p.record.Jobs = slices.Clone(p.record.Jobs)

	for i := range p.children {
		for _, child := range []**run.Run{&p.children[i].main, &p.children[i].followUp} {
			if *child != nil {
				*child = (*child).Replay()
			}
		}
	}

	return p
}

// PlayTo moves the replay on to a time, and returns the time of the next event, or -1 if there is none.
func (p *Replay) PlayTo(at time.Duration) (next time.Duration, err error) {
	times := []time.Duration{-1}
	for i, j := range p.record.Jobs {
		times = append(times, j.Start, j.End)
		for _, child := range []*run.Run{p.children[i].main, p.children[i].followUp} {
			if child == nil {
				continue
			}

			offset := child.Started.Sub(p.record.Started)
			next, err = child.PlayTo(at - offset)
			if err != nil {
				return -1, err
			}
			if next >= 0 {
				times = append(times, next+offset)
			}
		}
	}

	p.mu.Lock()
	defer p.mu.Unlock()

	p.at = at
	times = slices.DeleteFunc(times, func(t time.Duration) bool { return t <= at })
	if len(times) == 0 {
		return -1, nil
	}

	return slices.Min(times), nil
}

// View returns how the run stood at the replay's time.
func (p *Replay) View() View {
	p.mu.Lock()
	defer p.mu.Unlock()

	v := p.record.view(p.children, p.at)
	for i := range v.Steps {
		if later := v.Steps[i].FollowUpRun; later != nil && later.Snapshot().Entries == 0 {
			v.Steps[i].FollowUpRun = nil
		}
	}
	return v
}
