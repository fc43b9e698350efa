package run

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// judge says what to read next and after how long. If that is nothing, it says why the turn failed, or nil.
func (f *follower) judge(ctx context.Context, got reply) (next protocol.Operation, wait time.Duration, why *fault.Fault) {
	now := f.standing()
	if got.advanced {
		f.gap = nil
		f.doubt = nil
	}

	if got.operation.Sends() && got.why != nil && got.why.Code == fault.Interrupted {
		now.TaskID = cmp.Or(now.TaskID, now.continues) // The answer may well have arrived.
	}

	switch {
	case now.settled:
		f.fillGaps(ctx, got, now)
		return 0, 0, nil
	case now.TaskID != "" && got.erredInMidStream():
		f.doubt = got.why
		f.doubted = f.clock().Now()
		f.subscriptions = 0 // It may be a gateway's, with the task going on behind it.
		f.markGap(got.operation, got.why)
		return protocol.GetTask, 0, nil
	case got.shown, errors.Is(context.Cause(ctx), errSettled):
		return 0, 0, nil
	case ctx.Err() != nil:
		return 0, 0, fault.From(context.Cause(ctx))
	case got.operation.Sends() && got.why != nil && got.why.Code != fault.Interrupted:
		return 0, 0, got.why
	case now.stillAsks && got.why == nil && got.operation == protocol.Stream:
		return 0, 0, nil
	case now.TaskID == "":
		return 0, 0, cmp.Or(got.why, f.noTask(got))
	case got.why == nil && f.Setup.Delivery == Async && got.operation.Sends():
		return 0, 0, nil
	}

	return f.pursue(got, now)
}

func (got reply) erredInMidStream() bool {
	return got.operation == protocol.Stream && got.heard && got.why != nil && got.why.Code != fault.Interrupted && got.why.WireCode != 0
}

// pursue judges a task that has an id and is not settled.
func (f *follower) pursue(got reply, now standing) (next protocol.Operation, wait time.Duration, why *fault.Fault) {
	switch {
	case now.stillAsks && !now.surelyStale && f.clock().Since(f.began) > doubtPatience:
		return 0, 0, nil
	case now.stillAsks && f.clock().Since(f.began) > answerPatience:
		return 0, 0, errUnheeded
	case f.doubt != nil && f.clock().Since(f.doubted) > doubtPatience:
		return 0, 0, fault.New(fault.Interrupted, "%s, and the task has not moved since", f.doubt.Message).WithHint(f.doubt.Hint)
	case got.operation.Streams():
		return f.afterStream(got)
	case got.why != nil || got.operation.Reads() && !got.heard:
		return f.afterFailure(got.operation, cmp.Or(got.why, fault.New(fault.BadReply, "The agent's answer to %s held no task", got.operation)))
	}

	f.failures = 0
	return f.afterAnswer(got, now)
}

func (f *follower) noTask(got reply) *fault.Fault {
	switch {
	case got.heard && got.operation.Streams():
		return errStreamEnded
	case f.Target().Binding == card.Site:
		return fault.New(fault.BadReply, "The agent's answer gave no task id").WithHint("It is read from id, task_id or taskId.")
	}
	return fault.New(fault.BadReply, "The agent's answer held no task and no message").WithHint("The traffic shows what it sent.")
}

// fillGaps gets a finished task once more if its artifacts may have been left out, lost, repeated or reordered.
func (f *follower) fillGaps(ctx context.Context, got reply, now standing) {
	if now.Status.State.Terminal() && (f.patchy && got.operation == protocol.Subscribe || f.pushedChunks() || f.pushes && got.operation == 0 && !now.hasArtifacts) {
		ctx, stop := context.WithTimeout(ctx, slowestPoll)
		defer stop()
		f.exchange(ctx, f.callOf(protocol.GetTask)) // If it fails, what we have stands.
	}
}

func (f *follower) markGap(operation protocol.Operation, why *fault.Fault) {
	if f.gap == nil {
		shown := *why
		if why.RetryAfter > 0 {
			shown.Message += "; waiting " + human.Duration(why.RetryAfter) + " as it asks"
		}

		f.gap = why
		f.patchy = true
		f.record(timeline.Gap, operation, timeline.Note(&shown))
	}
}

// afterStream subscribes again to a stream that was bringing news, and otherwise asks after the task.
func (f *follower) afterStream(got reply) (protocol.Operation, time.Duration, *fault.Fault) {
	why := cmp.Or(got.why, errStreamEnded)
	if got.operation == protocol.Subscribe && !why.Transient() {
		f.subscriptions = 0
		return protocol.GetTask, 0, nil
	}

	f.markGap(got.operation, why)
	if got.advanced || got.operation == protocol.Stream {
		f.subscriptions = fruitlessStreams
		f.failures = 0
		return protocol.Subscribe, firstPause / 4, nil
	}

	if why.Code != fault.Unreachable {
		f.subscriptions--
	}

	return protocol.GetTask, why.RetryAfter, nil
}

// afterFailure tries again for longer the longer the task has been followed, since it may last for days.
func (f *follower) afterFailure(failed protocol.Operation, why *fault.Fault) (protocol.Operation, time.Duration, *fault.Fault) {
	if failed != protocol.GetResult {
		failed = protocol.GetTask
	}

	f.failures++
	if f.failures == 1 {
		f.failing = f.clock().Now()
	}

	patience := min(f.failing.Sub(f.began)/10, time.Hour)
	notReady := failed == protocol.GetResult && slices.Contains([]int{http.StatusConflict, http.StatusTooEarly}, why.WireCode)
	if (why.Transient() || notReady) && (f.failures <= leastRetries || f.clock().Since(f.failing) < patience) {
		f.markGap(failed, why)
		return failed, max(firstPause<<min(f.failures-1, 8), why.RetryAfter), nil
	}

	if f.gap == nil {
		return 0, 0, why
	}

	lost := *why
	lost.Message = f.gap.Message + ", and the task could not be found again: " + why.Message
	if why.Message == f.gap.Message {
		lost.Message = why.Message
	}
	if why.Transient() {
		lost.Code = fault.Interrupted
	}

	return 0, 0, &lost
}

// afterAnswer follows a task that is still at work. The older it is, the less often it is polled.
func (f *follower) afterAnswer(got reply, now standing) (protocol.Operation, time.Duration, *fault.Fault) {
	if got.heard && f.subscriptions == 0 {
		f.gap = nil
	}

	leisure := min(f.clock().Since(f.Started)/50, 5*time.Minute)
	switch {
	case now.ResultDue:
		return protocol.GetResult, 0, nil
	case f.subscriptions > 0:
		return protocol.Subscribe, firstPause * time.Duration(fruitlessStreams-f.subscriptions), nil
	case f.pushes && !now.stillAsks:
		return protocol.GetTask, cmp.Or(f.Setup.PollEvery, max(safetyPoll, 5*leisure)), nil
	}

	pause := f.pause
	if f.Setup.Team != (Link{}) { // Other steps wait on this one, so its end is noticed within a twelfth of its time.
		pause = min(max(f.clock().Since(f.began)/12, firstPause/4), max(slowestPoll, leisure))
	}

	f.pause = min(f.pause*3/2, max(slowestPoll, leisure))
	return protocol.GetTask, cmp.Or(f.Setup.PollEvery, pause), nil
}
