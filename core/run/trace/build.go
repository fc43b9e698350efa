package trace

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/tracecontext"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// The names of callers that are not agents.
const (
	ourName     = "A2A Desk"
	unknownName = "Caller"
)

// trace makes the group's trace. Parents come before their children, since they began first.
func (g *group) trace() *Trace {
	t := &Trace{ID: g.id(), Calls: make([]*Call, len(g.nodes))}
	calls := make([]Call, len(g.nodes))

	for i, n := range g.nodes {
		n.call = &calls[i]
		n.describe()
		t.Calls[i] = n.call

		t.addAgent(n.call.Caller)
		t.addAgent(n.call.Agent)
		t.IsOpen = t.IsOpen || n.call.IsOpen
		if n.call.End.After(t.End) {
			t.End = n.call.End
		}
	}

	t.Start = calls[0].Start
	t.Title = calls[0].Title
	if first := g.nodes[0]; first.senderName() != "" && first.parent == nil {
		t.Title = first.senderName()
	}

	t.measure()
	t.judge()

	return t
}

func (t *Trace) addAgent(name string) {
	if !slices.Contains(t.Agents, name) {
		t.Agents = append(t.Agents, name)
	}
}

// describe fills in the node's call.
func (n *node) describe() {
	*n.call = Call{
		Run:         n.id,
		Turn:        n.turn,
		Entry:       n.Entry,
		Tap:         n.tap,
		Caller:      n.callerName(),
		Agent:       n.agent,
		Skill:       n.skill,
		Title:       cmp.Or(n.Title, n.title),
		Interface:   n.binding,
		TaskID:      n.taskID,
		ContextID:   n.contextID,
		MessageID:   n.MessageID,
		Traceparent: n.Traceparent,
		IsAmbiguous: n.isAmbiguous,
		IsGuess:     n.isGuess,
		Start:       time.Unix(0, int64(n.start)),
		End:         time.Unix(0, int64(n.started+n.End)),
		IsOpen:      n.end == never,
		State:       n.callState(),
		Outcome:     cmp.Or(n.Refusal, outcomeOf(n.callState())),
		Events:      n.Events,
		IsRepeat:    n.isRepeat,
		Injected:    n.Relayed.Injected,
		IsMocked:    n.Relayed.IsMocked,
	}

	if next := n.turn + 1; next < len(n.spans) {
		n.call.nextEntry = n.spans[next].Entry
	}
	if n.sentAs != nil {
		n.call.SenderRun = n.sentAs.id
	}
	if sent := cmp.Or(n.sentAs, n); sent.tap == "" && sent.record() == n && sent.spanID() != "" {
		n.call.ownsSpanID = true
		n.call.servedSpanID = strings.TrimPrefix(n.Mark.For, tracecontext.UnknownSpan)
	}

	if n.parent == nil {
		return
	}

	parent := n.parent.call
	parent.Children = append(parent.Children, n.call)
	n.call.Parent = parent
	n.call.Depth = parent.Depth + 1

	n.call.LinkedBy = Inferred
	if n.traceID() != "" && n.traceID() == n.parent.traceID() {
		n.call.LinkedBy = ByTraceparent
	}
}

func (n *node) callerName() string {
	switch {
	case n.parent != nil:
		return n.parent.agent
	case n.isOurs():
		return cmp.Or(n.senderName(), ourName)
	case n.isAmbiguous && !n.mayBeOutsiders:
		return cmp.Or(n.likelyCaller, "Unknown caller")
	default:
		return unknownName
	}
}

func outcomeOf(state timeline.State) string {
	return human.Label(strings.ReplaceAll(string(state), "-", " "))
}

// isFailure reports whether a call in a state has ended without doing what was asked.
func isFailure(state timeline.State) bool {
	task := state.Task()
	return state == timeline.Error || state == timeline.Interrupted || (task.IsTerminal() && task != protocol.Completed)
}
