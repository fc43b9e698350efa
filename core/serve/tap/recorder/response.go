package recorder

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

func (c *call) takeNote(found finding.Finding) {
	if c.plan.Reply == nil { // Otherwise the answer is not the agent's.
		c.addFinding(found)
	}
}

func (c *call) takeResponse() {
	c.status = c.response.Status
	c.exchange.Protocol = c.response.Protocol
	c.exchange.Status = c.response.Status
	c.exchange.ReplyHeaders = c.maskedHeaders(c.response.Header)
	c.exchange.Timing.FirstByte = c.response.At.Sub(c.Started)
	c.exchange.Relayed.Held = max(c.exchange.Relayed.Held, c.response.Held)

	c.isHeadDue = true
}

func (c *call) takeFrames(at time.Time, frames []string) {
	c.frames += len(frames)
	c.exchange.Frames = c.frames
	c.exchange.Timing.FirstByte = cmp.Or(c.exchange.Timing.FirstByte, at.Sub(c.Started))
	c.learnSecretsOfFrames(frames)

	wasHolding := len(c.held) > 0
	entry := c.entry(timeline.Received, at, "")
	entry.Tap.IsStaged = c.plan.Reply != nil

	for _, frame := range frames {
		c.exchange.Bytes += int64(len(frame))
		entry.Raw = frame
		c.held = append(c.held, entry)
	}

	ready := c.stream.Feed(frames)
	c.release(ready)

	if len(c.held) > 0 && (!wasHolding || len(ready) > 0) {
		c.heldAt = c.task.worker.clock.Now()
	}
}

// flush records the frames that are held.
func (c *call) flush() {
	if len(c.held) > 0 {
		c.release(c.stream.Flush())
	}
}

// release records the oldest of the frames that are held, given their masked copies.
func (c *call) release(masked []string) {
	if len(masked) == 0 {
		return
	}

	entries := c.held[:len(masked)]

	isMasked := false
	for i := range entries {
		isMasked = isMasked || entries[i].Raw != masked[i]
		entries[i].Raw = masked[i]
		entries[i].Tap.Role = timeline.Ordinary
	}

	c.task.receive(c, entries, isMasked)
	c.lastFrame = entries[len(entries)-1]
	c.held = slices.Delete(c.held, 0, len(entries))
}

func (c *call) takeHole(reason *fault.Fault) {
	c.flush()
	c.hasHole = true

	hole := fault.New(reason.Code, "A part of the answer is missing here. %s", reason.Message).WithHint(reason.Hint)
	c.task.add(c.entry(timeline.Gap, c.lastAt, timeline.EncodeRaw(c.maskedFault(hole))))
}

func (c *call) takeEnding() {
	c.flush()
	c.shareFoundSecrets()

	for _, found := range c.task.worker.judge.Ended(c.Call, c.ending, c.lastFrame.Raw) {
		c.addFinding(found)
	}

	failure := c.maskedFault(c.ending.Fault)
	if note := c.exchange.Relayed.Note(); failure != nil && c.isStaged() && !strings.Contains(failure.Message, "tap") {
		failure.Message += " (" + note + ")"
	}

	e := &c.exchange
	e.Over = true
	e.Timing.Total = c.ending.At.Sub(c.Started)
	e.Trailers = c.maskedHeaders(c.ending.Trailer)
	e.Error = traffic.ErrorIn(c.lastFrame.Raw)
	if c.ending.Page != "" {
		e.Page = c.keeper.MaskReceived(keeperKey, c.ending.Page)
		e.Bytes = max(e.Bytes, int64(len(c.ending.Page)))
	}
	if failure != nil {
		e.Fault = &fault.Fault{Code: failure.Code, Message: failure.Message, Hint: failure.Hint}
	}

	c.addExchange()
	c.task.end(c, c.unshownFailure(failure))
}

func (c *call) isStaged() bool { return c.plan.Reply != nil || c.plan.Cuts || c.plan.Hangs }

// unshownFailure returns what went wrong with the call, unless the row of its last frame says that already.
func (c *call) unshownFailure(failure *fault.Fault) *fault.Fault {
	if c.lastFrame.Kind == 0 || (failure == nil && c.exchange.Error == nil) {
		return failure
	}

	if c.Operation.BringsEvents() {
		c.agentErr = c.task.worker.decode(c, c.lastFrame.Raw).Fault
	} else {
		_, c.agentErr = protocol.ParseResult(c.lastFrame.Raw)
	}

	isFoldedAsRow := c.lastFrame.Tap.Role == timeline.Ordinary && !c.Operation.IsReadOnly()
	if c.agentErr != nil && (isFoldedAsRow || !c.Operation.BringsEvents()) {
		return nil
	}

	return cmp.Or(c.agentErr, failure)
}

// addFailureAside gives a row to a failure that does not end the turn. It does nothing with nil.
func (c *call) addFailureAside(failure *fault.Fault) {
	if failure == nil {
		return
	}

	entry := c.entry(timeline.Closed, c.lastAt, timeline.EncodeRaw(failure))
	entry.Tap.Role = timeline.Aside
	c.task.add(entry)
}
