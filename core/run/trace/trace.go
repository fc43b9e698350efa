// Package trace links calls between agents into traces, and writes those as Mermaid and OTLP.
// Only facts about each call are stored. The links are worked out from them.
package trace

import (
	"slices"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/tracecontext"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// ID is a trace's W3C id, in 32 hexadecimal digits. A trace whose calls carry none has one made from its first call.
type ID string

// ShortIDLength is how much of an id is shown in a list.
const ShortIDLength = 8

// Short returns the start of the id, which Find takes too.
func (id ID) Short() string { return string(id[:min(len(id), ShortIDLength)]) }

// Link says how a call's parent was found.
type Link string

// The links. A call with no parent has none.
const (
	ByTraceparent Link = "traceparent"
	// Inferred means that the parent is the call that was open at the time.
	Inferred Link = "inferred"
)

// Call is one message to an agent, with the polls and subscriptions that followed it until the turn was over.
type Call struct {
	Run run.ID
	// Turn counts the run's messages from 0.
	Turn int
	// Entry is the index of the call's first entry in its run.
	Entry int
	// SenderRun is our own record of a call that we made through a tap. Run is then the tap's.
	SenderRun run.ID
	// Tap is empty for a call that only its sender recorded.
	Tap string
	// Caller is the parent's agent, or else the best name for whoever called.
	Caller string
	Agent  string
	Skill  string
	// Title is a line of what was sent.
	Title string
	// Interface is the binding with its version, such as "REST · 0.3".
	Interface string

	TaskID      string
	ContextID   string
	MessageID   string
	Traceparent tracecontext.Parent

	// Parent is nil for a call that heads its trace.
	Parent   *Call
	LinkedBy Link
	// Children is in the order of their starts.
	Children []*Call
	// IsGuess is set if the call had several possible parents, and timing chose among them.
	IsGuess bool
	// IsAmbiguous is set if the call had several possible parents, and nothing told them apart.
	IsAmbiguous bool
	Depth       int

	Start time.Time
	// End is the time of the last news while the call is open.
	End    time.Time
	IsOpen bool
	// OwnTime is the part of the call in which none of its children was open.
	OwnTime time.Duration
	State   timeline.State
	// Outcome is the state in a word or two, or the status of a call that failed, such as "503".
	Outcome string
	Events  int

	// IsRepeat is set if the trace has an earlier call with the same message id to the same agent.
	IsRepeat bool
	// Injected and IsMocked are as in traffic.Relayed.
	Injected string
	IsMocked bool
	// Findings are those that only the trace shows, such as a cycle. The others are the run's.
	Findings []finding.Finding

	// nextEntry is that of the run's next call, or zero if this is its last.
	nextEntry int
	// ownsSpanID is set if we made up the span id in the call's traceparent, and have the record of that.
	ownsSpanID bool
	// servedSpanID is that of the call which one of our served teams made this one for.
	servedSpanID string
}

// HasFailed reports whether the call has ended without doing what was asked.
func (c *Call) HasFailed() bool { return isFailure(c.State) }

// Marks say what a tap did to the call, so that it is not taken for the agent's doing.
func (c *Call) Marks() []string {
	var marks []string
	if c.Injected != "" {
		marks = append(marks, "injected "+c.Injected)
	}
	if c.IsMocked {
		marks = append(marks, "mocked")
	}

	return marks
}

// IsCertain reports whether the call's trace id leaves no doubt about its parent.
func (c *Call) IsCertain() bool { return c.LinkedBy == ByTraceparent && !c.IsGuess }

// DescribeLink says in a few words how the call's parent was found. It is empty for one that heads its trace.
func (c *Call) DescribeLink() string {
	switch {
	case c.IsAmbiguous:
		return "unlinked, as several calls could have made it"
	case c.LinkedBy == ByTraceparent && c.IsGuess:
		return "traceparent, parent inferred"
	default:
		return string(c.LinkedBy)
	}
}

// Trace is the calls that one request led to. It does not change once it is made.
type Trace struct {
	ID    ID
	Title string
	// Calls is in the order of their starts.
	Calls []*Call
	// Agents names the callers and the agents, in the order in which they first appear.
	Agents []string
	Start  time.Time
	End    time.Time
	IsOpen bool
	// SlowestPath leads from a call that heads the trace through the calls that its end waited for.
	SlowestPath []*Call
}

// CalledAgents is Agents without those that only made calls.
func (t *Trace) CalledAgents() []string {
	var agents []string
	for _, call := range t.Calls {
		if !slices.Contains(agents, call.Agent) {
			agents = append(agents, call.Agent)
		}
	}

	return agents
}

// State returns that of a call which is open, or else of a head that failed for good, or else of the last head.
func (t *Trace) State() timeline.State {
	lastHeads := map[string]*Call{}

	var last *Call
	for _, call := range t.Calls {
		if call.IsOpen {
			return call.State
		}
		if call.Parent == nil {
			lastHeads[call.Agent] = call
			last = call
		}
	}

	for _, call := range t.Calls {
		if call.HasFailed() && lastHeads[call.Agent] == call {
			return call.State
		}
	}

	return last.State
}

// Marks has "injected" if a tap injected a fault into any call, and "mocked" if it answered any.
func (t *Trace) Marks() []string {
	var marks []string
	if slices.ContainsFunc(t.Calls, func(call *Call) bool { return call.Injected != "" }) {
		marks = append(marks, "injected")
	}
	if slices.ContainsFunc(t.Calls, func(call *Call) bool { return call.IsMocked }) {
		marks = append(marks, "mocked")
	}

	return marks
}
