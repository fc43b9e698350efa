package callers

import (
	"fmt"
	"hash/maphash"
	"net/http"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/tracecontext"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/serve/tap/sent"
	"a2adesk/core/spec/protocol"
)

const (
	// noticeDelay is how long it may take to notice that a caller has had the end of a stream, or has given up.
	noticeDelay = 100 * time.Millisecond
	// timerSlack allows for a caller whose timer fires a little early.
	timerSlack = 20 * time.Millisecond
)

// attempt is what is remembered of a call.
type attempt struct {
	started time.Time
	// over is the earliest time at which the caller can have been done with the call. It is zero until that is known.
	over time.Time
	// isAnswered is set if the agent took the call, and the caller had the whole answer.
	isAnswered bool

	// idKey is zero unless the call is a message with an id. subjectKey stands for its content, or for a poll's task.
	idKey      uint64
	subjectKey uint64
	// sameID and sameContent are the last messages that this one repeats, until it ends.
	sameID      *attempt
	sameContent *attempt
}

// refusal is a response with a Retry-After.
type refusal struct {
	at   time.Time
	wait time.Duration
}

// repeats finds the calls that are made again when they should not be.
type repeats struct {
	seed maphash.Seed
	// open is keyed by the call's address, so that a call whose end is never told does not keep its body alive.
	open     recent[*attempt]
	messages recent[*attempt]
	refusals recent[refusal]
	// ownTasks has the tasks that callers have named in 0.1.
	ownTasks recent[bool]
}

func newRepeats() repeats { return repeats{seed: maphash.MakeSeed()} }

func (r *repeats) hash(call *relay.Call, texts ...string) uint64 {
	sum := maphash.String(r.seed, call.Agent.Name)
	for _, text := range texts {
		sum = r.combine(sum, text)
	}

	return sum
}

func (r *repeats) combine(sum uint64, text string) uint64 {
	return maphash.Comparable(r.seed, [2]uint64{sum, maphash.String(r.seed, text)})
}

// continuesTask reports whether a message is for an existing task. In 0.1, only an earlier message shows that.
func (r *repeats) continuesTask(call *relay.Call, request *sent.Request) bool {
	if request.OwnTaskID == "" {
		return request.TaskID != ""
	}

	key := r.hash(call, request.OwnTaskID)
	defer r.ownTasks.put(key, true)

	return r.ownTasks.get(key)
}

func (r *repeats) begin(v *verdict) {
	if v.request == nil && v.TaskID == "" {
		return
	}

	current := &attempt{started: v.Started}
	r.open.put(maphash.Comparable(r.seed, v.Call), current)

	if v.request == nil {
		current.subjectKey = r.hash(v.Call, v.Operation.String(), v.TaskID)
		r.checkRetryAfter(v, current, "asked about this task again")
		return
	}

	if v.request.ID != "" {
		current.idKey = r.hash(v.Call, "id", v.request.ID)
		current.sameID = r.messages.get(current.idKey)
		r.messages.put(current.idKey, current)
	}

	// Equal messages in different traces are for different requests, as are those of different users or contexts.
	current.subjectKey = r.contentKey(v)
	current.sameContent = r.messages.get(current.subjectKey)
	r.messages.put(current.subjectKey, current)

	r.checkRetryAfter(v, current, "sent this message again")
}

func (r *repeats) contentKey(v *verdict) uint64 {
	m := v.request
	credentials := v.Header.Get("Authorization") + v.Header.Get("X-Api-Key") + v.Header.Get("Cookie")

	sum := r.hash(v.Call, credentials, v.traceID(), m.TaskID, m.ContextID, m.Metadata, m.RequestMetadata)
	for _, part := range m.Parts {
		sum = r.combine(sum, part.Content)
	}

	return sum
}

func (v *verdict) traceID() string {
	return tracecontext.ParseParent(strings.Join(v.serviceParam("Traceparent"), ",")).TraceID
}

func (r *repeats) checkRetryAfter(v *verdict, current *attempt, repeated string) {
	for _, key := range []uint64{current.idKey, current.subjectKey} {
		refused := r.refusals.get(key)
		waited := current.started.Sub(refused.at)

		if refused.wait > 0 && waited >= 0 && waited < refused.wait-timerSlack {
			const format = "The caller %s after %s, but Retry-After asked for %s"
			v.report(ruleRetryAfter, "", format, repeated, human.Duration(waited), human.Duration(refused.wait))
			return
		}
	}
}

func (r *repeats) answered(call *relay.Call, response relay.Response) {
	current := r.open.get(maphash.Comparable(r.seed, call))
	if current == nil {
		return
	}

	// The head of a plain reply is seen before the caller has its body.
	if !call.Operation.IsStreaming() && call.Kind != traffic.WebSocket {
		current.over = response.At
	}

	// With a success, it only suggests when to poll. gRPC's errors have the status of one.
	isRefusal := response.Status >= http.StatusBadRequest || response.Header["Grpc-Status"] != nil
	if !isRefusal || response.Header["Retry-After"] == nil {
		return
	}

	refused := refusal{at: response.At, wait: transport.RetryAfter(response.Header)}
	if date, err := http.ParseTime(response.Header.Get("Retry-After")); err == nil {
		refused.wait = date.Sub(response.At)
	}

	r.refusals.put(current.subjectKey, refused)
	if current.idKey != 0 {
		r.refusals.put(current.idKey, refused)
	}
}

// ended judges whether a message was sent twice. That waits until now, because a caller can begin its next call before
// the end of its last one has been noticed.
func (r *repeats) ended(call *relay.Call, ending relay.Ending, lastFrame string) []finding.Finding {
	key := maphash.Comparable(r.seed, call)
	current := r.open.get(key)
	if current == nil {
		return nil
	}

	r.open.remove(key)
	current.end(call, ending, lastFrame)

	problem := current.describeDoubleSend(ending.At)
	current.sameID = nil
	current.sameContent = nil

	if problem == "" {
		return nil
	}
	return []finding.Finding{ruleSentTwice.At("", problem)}
}

func (a *attempt) end(call *relay.Call, ending relay.Ending, lastFrame string) {
	if a.over.IsZero() {
		a.over = ending.At.Add(-noticeDelay)
	}

	switch {
	case lastFrame == "":
	case ending.Fault == nil:
		a.isAnswered = !isError(lastFrame)
	case ending.Fault.Code == fault.Stopped: // Many callers do not wait for a stream to close.
		a.isAnswered = endsTurn(call, lastFrame)
	}
}

func isError(frame string) bool {
	return strings.Contains(frame, `"code"`) && protocol.IsError(frame)
}

func endsTurn(call *relay.Call, frame string) bool {
	event := call.Target.Decoder().Decode(call.Operation, frame)
	return event.Kind == protocol.MessageEvent || event.Status.State.IsSettled()
}

// describeDoubleSend returns "" if the message repeats none, or is a proper retry.
func (a *attempt) describeDoubleSend(now time.Time) string {
	switch {
	case a.sameID.wasOpenAt(a.started, now):
		const format = "The caller sent this message again after %s, while the first was still at work"
		return fmt.Sprintf(format, a.since(a.sameID))

	case a.sameID != nil && a.sameID.isAnswered:
		return fmt.Sprintf("The caller used this message's id %s earlier, and had an answer to it", a.since(a.sameID))

	case a.sameContent.wasOpenAt(a.started, now):
		const format = "The caller sent the same content after %s, with another id, while the first was still at work"
		return fmt.Sprintf(format, a.since(a.sameContent))

	default:
		return ""
	}
}

func (a *attempt) wasOpenAt(moment, now time.Time) bool {
	switch {
	case a == nil:
		return false
	case a.over.IsZero(): // A quick call may have ended unnoticed.
		return now.Sub(a.started) > noticeDelay
	default:
		return a.over.After(moment)
	}
}

func (a *attempt) since(earlier *attempt) string {
	return human.Duration(a.started.Sub(earlier.started).Abs())
}
