package run

import (
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/timeline"
)

// Traffic returns the run's exchanges, oldest first. Their ids are negative, unlike those in the log.
func (r *Run) Traffic() []traffic.Record {
	r.mu.Lock()
	defer r.mu.Unlock()

	records := make([]traffic.Record, r.timeline.Exchanges)
	for i := range records {
		e := r.timeline.Exchange(i)
		if e.Started.IsZero() { // Only its bodies were recorded.
			e.Started = r.Started.Add(e.At)
			e.URL = r.mask().URL(r.target.URL)
		}

		e.Over = e.Over || r.turn == nil
		if e.Kind == traffic.Webhook {
			e.Page = ""
		}

		records[i] = traffic.Record{ID: -1 - i, Exchange: e.Exchange, Bodies: r.bodies(i)}
	}

	return records
}

// bodies reads an exchange's bodies out of its run, which it does not keep in memory.
type bodies struct {
	manager  *Manager
	run      ID
	position int
}

func (r *Run) bodies(position int) bodies { return bodies{r.manager, r.ID, position} }

func (b bodies) open(from, count int) (rd reader, e timeline.Exchange, frames []int, err error) {
	rd.run, err = b.manager.Open(b.run)
	if err != nil {
		return rd, e, nil, err
	}

	rd.run.mu.Lock()
	defer rd.run.mu.Unlock()

	if b.position >= rd.run.timeline.Exchanges { // Its first entry is on its way.
		return rd, timeline.Exchange{Request: -1}, nil, nil
	}

	return rd, rd.run.timeline.Exchange(b.position), rd.run.timeline.EntriesOfFrames(b.position, from, count), nil
}

func (b bodies) Request() (string, error) {
	rd, e, _, err := b.open(0, 0)
	switch {
	case err != nil:
		return "", err
	case e.Request >= 0:
		entry, err := rd.entry(e.Request)
		return entry.Raw, err
	case e.Kind == traffic.Webhook: // It was not accepted.
		return e.Page, nil
	}

	return "", nil
}

func (b bodies) Frames(from, count int) ([]traffic.Frame, error) {
	rd, e, indexes, err := b.open(from, count)
	frames := make([]traffic.Frame, len(indexes))
	for i := 0; i < len(indexes) && err == nil; i++ {
		var entry timeline.Entry
		entry, err = rd.entry(indexes[i])
		frames[i] = traffic.Frame{At: entry.At - e.At, Sent: entry.Kind == timeline.Sent, Data: entry.Raw}
	}
	return frames, err
}
