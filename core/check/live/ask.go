package live

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// An answer is given up beyond these.
const (
	maxFrames = 20_000
	maxBytes  = 16 << 20
)

// lastWord is how long a message outlives a cancelled check, for the agent to name the task that must be cancelled.
const lastWord = time.Second

var (
	errOverdue  = fault.New(fault.Timeout, "The check stopped waiting for the answer")
	errFlooded  = fault.New(fault.Stopped, "The answer is longer than a check reads")
	errLingered = fault.New(fault.Stopped, "The stream stayed open after its last event")
)

// question is a call, with how it departs from the usual and what should come of it.
type question struct {
	protocol.Call
	edit func(*client.Request)
	// wants is the error that it should give, if it should give one.
	wants fault.Code
	// malformed is set if the agent may be unable to read it.
	malformed bool
	// aside keeps its answer from the rules that review them all.
	aside bool
	// watch is shown each event of a stream, and returns false to hang up.
	watch func(protocol.Event) bool
}

// about asks an operation of a task.
func about(taskID string, operation protocol.Operation) question {
	return question{Call: protocol.Call{Operation: operation, TaskID: taskID}}
}

// aboutNoTask asks an operation of a task that cannot exist.
func aboutNoTask(operation protocol.Operation) question {
	return about(uuid.NewString(), operation).wanting(protocol.TaskNotFound)
}

func (q question) wanting(code fault.Code) question {
	q.wants = code
	return q
}

func (q question) edited(edit func(*client.Request)) question {
	q.edit = edit
	return q
}

func (q question) withBody(change func(body *jsondoc.Value) *jsondoc.Value) question {
	return q.edited(func(r *client.Request) { r.Body = change(jsondoc.MustParse(r.Body)).String() })
}

// asker asks questions whose exchanges go under one topic.
type asker struct {
	*session
	topic string
}

// tapped has the exchanges of a context recorded under the topic, and tells of the latest.
func (k asker) tapped(ctx context.Context) (_ context.Context, latest func() traffic.Exchange) {
	var mu sync.Mutex
	var kept traffic.Exchange
	keep := func(e traffic.Exchange) {
		mu.Lock()
		defer mu.Unlock()
		kept = e
	}

	return traffic.With(ctx, traffic.Tap{Agent: k.Agent, Topic: k.topic, Keep: keep}), func() traffic.Exchange {
		mu.Lock()
		defer mu.Unlock()
		return kept
	}
}

func (k asker) ask(q question) *answer { return k.askWithin(k.ctx, q) }

func (k asker) askWithin(ctx context.Context, q question) *answer {
	if !q.Operation.Sends() && q.watch == nil { // Those last as long as a task, and would hold up the rest.
		k.slots <- struct{}{}
		defer func() { <-k.slots }()
	}

	request, err := k.target.Encode(q.Call)
	switch {
	case ctx.Err() != nil:
		return unasked(stopped)
	case q.Operation.Sends() && !k.Send:
		return unasked(sendOff)
	case err != nil:
		return unasked(err.Error() + ".")
	case q.edit != nil:
		q.edit(&request)
	}

	a := &answer{question: q, session: k.session, topic: k.topic, request: request}
	k.exchange(ctx, a)
	k.keep(a)
	return a
}

func (k asker) patienceFor(q question) time.Duration {
	switch {
	case q.watch != nil: // Its task is cancelled first, and the stream has time to tell of that.
		return k.Patience + 2*k.grace()
	case q.Operation.Sends():
		return k.Patience
	}
	return k.replyPatience()
}

func (k asker) exchange(outer context.Context, a *answer) {
	ctx, hangUp := context.WithCancelCause(context.WithoutCancel(outer))
	defer hangUp(nil)

	after := func(wait time.Duration, why error) *time.Timer { return time.AfterFunc(wait, func() { hangUp(why) }) }
	patience := k.patienceFor(a.question)
	delay := time.Duration(0)
	if a.Operation.Sends() {
		delay = lastWord
	}
	defer after(patience, errOverdue).Stop()
	defer context.AfterFunc(outer, func() { after(delay, context.Canceled) })()

	ctx, latest := k.tapped(ctx)
	decoder := k.target.Decoder()
	bytes := 0
	ended := false
	err := k.client.Probe(ctx, a.request, func(frames []string) {
		for i := 0; i < len(frames) && ctx.Err() == nil; i++ {
			bytes += len(frames[i])
			if bytes > maxBytes || len(a.frames) == maxFrames {
				hangUp(errFlooded)
				return
			}

			event := a.take(k.client.Traffic.Mask(ctx).Apply(frames[i]), decoder)
			k.tasks.note(a.Operation, event)
			switch {
			case !a.Operation.Streams():
			case a.watch == nil, !a.watch(event), event.Kind == protocol.ErrorEvent, event.Status.State.Waiting(), outer.Err() != nil:
				hangUp(traffic.ErrHungUp)
			case !ended && (event.Status.State.Terminal() || a.frames[0].event.Kind == protocol.MessageEvent):
				ended = true
				after(k.grace(), errLingered)
			}
		}
	})

	if cause := context.Cause(ctx); cause != nil && (err != nil || !errors.Is(cause, errLingered)) {
		err = cause // Frames may have been dropped, even if the exchange came to its end.
	}

	a.conclude(latest(), err)
	if errors.Is(err, errOverdue) {
		a.obstacle = "The agent did not finish answering within " + human.Duration(patience) + "."
	}
}
