package run

import (
	"slices"

	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Title names the run by its first message.
func (r *Run) Title() string { return r.title }

// eachRequest visits what was sent, but for the polls, of which there may be any number.
func (r *Run) eachRequest(visit func(timeline.Entry)) error {
	var indexes []int
	r.mu.Lock()
	for i := range r.timeline.Exchanges {
		if e := r.timeline.Exchange(i); e.Request >= 0 && e.Title != protocol.GetTask.String() {
			indexes = append(indexes, e.Request)
		}
	}
	r.mu.Unlock()

	rd := reader{run: r}
	for _, index := range slices.Compact(indexes) {
		entry, err := rd.entry(index)
		if err != nil {
			return err
		}
		if entry.Kind == timeline.Sent {
			visit(entry)
		}
	}

	return nil
}

// Messages returns those that were sent, as they were recorded, and so with their secrets masked.
func (r *Run) Messages() (sent []*protocol.Message, err error) {
	decoder := r.Setup.Target.Decoder()
	err = r.eachRequest(func(entry timeline.Entry) {
		if message := timeline.Decode(decoder, entry).Message; message != nil && entry.Operation.Sends() {
			sent = append(sent, message)
		}
	})
	return sent, err
}
