package timeline

import (
	"net/url"
	"strings"
	"time"

	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// Exchange is one exchange of a run, with where its bodies are among the entries.
type Exchange struct {
	traffic.Exchange
	// Request is the entry of the request's body, or -1 if there is none.
	Request int
	// At is when it began, from the start of the run.
	At     time.Duration
	frames rowIndex
	bytes  int64
}

// exchanges sorts entries by exchange. Those that overlap are of different operations.
type exchanges struct {
	all    []*Exchange
	latest [protocol.Operations]*Exchange
}

// add returns how many exchanges there then are.
func (x *exchanges) add(entry Entry, index int) int {
	if entry.Operation >= protocol.Operations {
		return len(x.all)
	}

	current := x.latest[entry.Operation]
	isRequest := entry.Kind == Sent && entry.Operation != protocol.Console
	if isRequest || entry.Kind == Exchanged && (current == nil || current.Over) {
		current = &Exchange{Exchange: traffic.Exchange{Title: entry.Operation.String()}, Request: -1, At: entry.At}
		x.all = append(x.all, current)
		x.latest[entry.Operation] = current
	}

	switch {
	case current == nil:
	case entry.Kind == Exchanged:
		current.Exchange = entry.Exchange()
	case isRequest, entry.Kind == Received && entry.Operation == protocol.Webhook:
		current.Request = index
	case entry.IsFrame():
		current.frames.add(index)
		current.bytes += int64(len(entry.Raw))
	}

	return len(x.all)
}

// createdTask returns the id of a site agent's task, where the answer to the message gave its address.
func (x *exchanges) createdTask() string {
	if sent := x.latest[protocol.Send]; sent != nil && sent.Over && sent.Status/100 == 2 {
		address, err := url.Parse(traffic.Value(sent.ReplyHeaders, "Location"))
		if err == nil {
			_, id, _ := strings.Cut(address.Path, protocol.SiteTasks+"/")
			return id
		}
	}
	return ""
}

// Exchange returns one of the exchanges.
func (t *Timeline) Exchange(position int) Exchange {
	e := *t.exchanges.all[position]
	e.Frames = e.frames.Count
	e.Bytes = max(e.Bytes, e.bytes)
	return e
}

// EntriesOfFrames returns the entries of up to count of an exchange's frames, from a position on.
func (t *Timeline) EntriesOfFrames(exchange, from, count int) (entries []int) {
	frames := &t.exchanges.all[exchange].frames
	for i := from; i < min(from+count, frames.Count); i++ {
		entries = append(entries, frames.at(i))
	}
	return entries
}
