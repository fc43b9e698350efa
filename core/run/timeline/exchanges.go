package timeline

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// Exchange is one exchange of a run, with the entries that hold its bodies.
type Exchange struct {
	traffic.Exchange
	// Request is the entry of the request's body, or -1 if there is none.
	Request int
	// At is when it began, measured from the start of the run.
	At     time.Duration
	frames rowIndex
	bytes  int64

	operation protocol.Operation
	lane      uint16
}

// exchanges groups entries by exchange. Exchanges that overlap in time have different operations or lanes.
type exchanges struct {
	all []*Exchange
	// latest has only those of lane zero.
	latest [protocol.NumOperations]*Exchange
}

// of returns the latest exchange with an entry's operation and lane, or nil.
func (x *exchanges) of(entry Entry) *Exchange {
	if entry.Tap.Lane == 0 && entry.Operation < protocol.NumOperations {
		return x.latest[entry.Operation]
	}

	for _, exchange := range slices.Backward(x.all) {
		if exchange.operation == entry.Operation && exchange.lane == entry.Tap.Lane {
			return exchange
		}
	}

	return nil
}

// add assigns an entry to its exchange, and returns the number of exchanges. Decoded is as for AddExchange, or nil.
func (x *exchanges) add(entry Entry, index int, decoded *traffic.Exchange) int {
	if entry.Operation >= protocol.NumOperations || entry.Tap.Role == Copy {
		return len(x.all)
	}

	current := x.of(entry)
	noneInProgress := current == nil || current.Over
	isRequest := entry.Kind == Sent && entry.Operation != protocol.Console
	if isRequest || (entry.Kind == Exchanged && noneInProgress) {
		current = x.start(entry)
	}
	if current == nil {
		return len(x.all)
	}

	isWebhookRequest := entry.Kind == Received && entry.Operation == protocol.Webhook
	switch {
	case entry.Kind == Exchanged:
		known := current.Error
		if decoded != nil {
			current.Exchange = *decoded
		} else {
			current.Exchange = entry.Exchange()
		}
		current.Error = cmp.Or(known, current.Error)
	case isRequest, isWebhookRequest:
		current.Request = index
	case entry.IsFrame():
		current.frames.add(index)
		current.bytes += int64(len(entry.Raw))
	}

	return len(x.all)
}

// noteError marks the exchange that an error came in. One that was recorded by an earlier version does not say.
func (x *exchanges) noteError(entry Entry) {
	if exchange := x.of(entry); exchange != nil && entry.Tap.Role != Copy {
		exchange.Error = traffic.ErrorIn(entry.Raw)
	}
}

func (x *exchanges) start(entry Entry) *Exchange {
	exchange := &Exchange{
		Exchange: traffic.Exchange{Title: entry.Operation.String()},
		Request:  -1,
		At:       entry.At,

		operation: entry.Operation,
		lane:      entry.Tap.Lane,
	}

	x.all = append(x.all, exchange)
	if exchange.lane == 0 {
		x.latest[entry.Operation] = exchange
	}

	return exchange
}

// createdTaskID returns the id of a site agent's task, if the response to the message gave its URL.
func (x *exchanges) createdTaskID() string {
	send := x.latest[protocol.Send]
	succeeded := send != nil && send.Over && send.Status/100 == 2
	if !succeeded {
		return ""
	}

	location, err := url.Parse(traffic.HeaderValue(send.ReplyHeaders, "Location"))
	if err != nil {
		return ""
	}

	_, id, _ := strings.Cut(location.Path, protocol.SiteTasksPath+"/")
	return id
}

// Exchange returns one of the run's exchanges.
func (t *Timeline) Exchange(position int) Exchange {
	exchange := *t.exchanges.all[position]
	exchange.Frames = exchange.frames.Count
	exchange.Bytes = max(exchange.Bytes, exchange.bytes)
	return exchange
}

// EntriesOfFrames returns the entries of up to count frames of an exchange, starting at frame from.
func (t *Timeline) EntriesOfFrames(exchange, from, count int) []int {
	frames := &t.exchanges.all[exchange].frames
	end := min(from+count, frames.Count)

	var entries []int
	for i := from; i < end; i++ {
		entries = append(entries, frames.at(i))
	}
	return entries
}
