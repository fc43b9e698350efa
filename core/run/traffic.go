package run

import (
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/timeline"
)

// Traffic returns the run's exchanges, oldest first. Their ids are negative, unlike those in the traffic log.
func (r *Run) Traffic() []traffic.Record {
	r.mu.Lock()
	defer r.mu.Unlock()

	records := make([]traffic.Record, r.timeline.Exchanges)
	for i := range records {
		exchange := r.timeline.Exchange(i)
		if exchange.Started.IsZero() { // Only its bodies were recorded.
			exchange.Started = r.Started.Add(exchange.At)
			exchange.URL = r.Mask().URL(r.target.URL)
		}
		if !r.isLiveLocked() {
			exchange.Over = true
		}
		if exchange.Kind == traffic.Webhook { // Its page holds a rejected call's request body.
			exchange.Page = ""
		}

		records[i] = traffic.Record{ID: -1 - i, Exchange: exchange.Exchange, Bodies: r.bodiesOf(i)}
	}

	return records
}

// exchangeBodies reads an exchange's bodies from its run. It refers to the run by id, so that the traffic
// log does not keep the run in memory.
type exchangeBodies struct {
	manager *Manager
	runID   ID
	index   int
}

func (r *Run) bodiesOf(index int) exchangeBodies {
	return exchangeBodies{manager: r.manager, runID: r.ID, index: index}
}

// Request implements traffic.Bodies.
func (b exchangeBodies) Request() (string, error) {
	r, err := b.manager.Open(b.runID)
	if err != nil {
		return "", err
	}

	exchange, _ := r.exchangeAt(b.index, 0, 0)
	switch {
	case exchange.Request >= 0:
		entry, err := r.readEntry(exchange.Request)
		return entry.Raw, err
	case exchange.Kind == traffic.Webhook: // The call was rejected, so its body has no entry.
		return exchange.Page, nil
	default:
		return "", nil
	}
}

// Frames implements traffic.Bodies.
func (b exchangeBodies) Frames(from, count int) ([]traffic.Frame, error) {
	r, err := b.manager.Open(b.runID)
	if err != nil {
		return []traffic.Frame{}, err
	}

	if r.predatesMasking() {
		return r.framesMaskedAgain(b.index, from, count)
	}

	return r.framesAsStored(b.index, from, count)
}

func (r *Run) framesAsStored(exchangeIndex, from, count int) ([]traffic.Frame, error) {
	exchange, entryIndexes := r.exchangeAt(exchangeIndex, from, count)
	reader := entryReader{run: r}

	frames := make([]traffic.Frame, len(entryIndexes))
	for i, index := range entryIndexes {
		entry, err := reader.readAsStored(index)
		frames[i] = traffic.Frame{At: entry.At - exchange.At, Sent: entry.Kind == timeline.Sent, Data: entry.Raw}
		if err != nil {
			return frames, err
		}
	}

	return frames, nil
}

// exchangeAt returns one of the run's exchanges, with the entries that hold a range of its frames.
func (r *Run) exchangeAt(index, firstFrame, frameCount int) (exchange timeline.Exchange, entryIndexes []int) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if index >= r.timeline.Exchanges { // Its first entry has not been recorded yet.
		return timeline.Exchange{Request: -1}, nil
	}

	return r.timeline.Exchange(index), r.timeline.EntriesOfFrames(index, firstFrame, frameCount)
}
