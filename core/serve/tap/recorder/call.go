package recorder

import (
	"cmp"
	"sync/atomic"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/timeline"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/protocol"
)

// call is one call on its way into the record.
type call struct {
	*relay.Call
	plan  relay.Plan
	queue *queue

	// The relay sets each of these before it queues the item that says so.
	response relay.Response
	ending   relay.Ending
	hasEnded atomic.Bool
	// The queue's lock guards these.
	isInHole bool
	isMissed bool

	// All the rest is the worker's.
	agent *agent
	task  *task
	lane  uint16
	// isFolded is set if the call's frames count for the task, rather than for the traffic alone.
	isFolded bool
	// repeats has the hashes of the events that it has yet to bring, of those that came on the stream it took over from.
	repeats []uint64
	// request is masked.
	request string

	// credentials are the secrets in its headers and its query.
	credentials []string
	keeper      *secret.Keeper
	stream      *secret.Stream
	// held has the true frames that the stream has yet to release, since they may end with the start of a secret.
	held   []timeline.Entry
	heldAt time.Time

	// exchange is masked, and is recorded when the call ends, or outlasts a write.
	exchange  traffic.Exchange
	isHeadDue bool
	status    int
	frames    int
	// lastFrame is masked.
	lastFrame timeline.Entry
	lastAt    time.Time
	hasHole   bool
	// agentErr is the error that the call's last frame is, if any.
	agentErr *fault.Fault
}

// entry returns one of the call's entries, in the role that the call has now.
func (c *call) entry(kind timeline.Kind, at time.Time, raw string) timeline.Entry {
	entry := timeline.Entry{At: max(at.Sub(c.task.run.Started()), 0), Kind: kind, Operation: c.Operation, Raw: raw}
	entry.Tap.Lane = c.lane

	if framing := c.Target.Framing(); framing != c.task.run.Setup().Target.Framing() {
		entry.Tap.Framing = uint8(framing) + 1
	}
	if !c.isFolded {
		entry.Tap.Role = timeline.Aside
	}

	return entry
}

func (c *call) addRequest() {
	c.request = c.keeper.MaskSent(keeperKey, c.Body)
	c.shareFoundSecrets()
	c.task.add(c.entry(timeline.Sent, c.Started, c.request))

	c.exchange = traffic.Exchange{
		Title:   cmp.Or(c.Operation.String(), c.Method),
		Kind:    c.Kind,
		Started: c.Started,
		Method:  c.Method,
		URL:     c.maskedURL(),
		Headers: c.maskedHeaders(c.Header),
		Relayed: &traffic.Relayed{
			CallerProcess: c.CallerProcess,
			AgentProcess:  c.AgentProcess,
			Held:          c.plan.Delay,
			IsWithheld:    c.plan.Reply != nil || c.plan.Hangs,
			Injected:      c.plan.Injected,
			IsMocked:      c.plan.IsMocked,
		},
	}
	c.isHeadDue = true
}

// beginFolding lets a call that was set aside count for the task from now on.
func (c *call) beginFolding() {
	if c.isFolded {
		return
	}

	c.isFolded = true

	request := c.entry(timeline.Sent, c.lastAt, c.request)
	request.Tap.Role = timeline.Copy
	if c.Operation == protocol.Stream { // Its message must not start another turn.
		request.Operation = protocol.Subscribe
	}
	if c.Operation != protocol.Send {
		c.task.add(request)
	}
}

// addHeadIfDue records the exchange as far as it has come, unless its end is about to be recorded.
func (c *call) addHeadIfDue() {
	if c.isHeadDue && !c.hasEnded.Load() {
		c.addExchange()
	}
}

func (c *call) addExchange() {
	c.isHeadDue = false

	entry := c.entry(timeline.Exchanged, c.lastAt, "")
	c.task.run.AddExchange(entry, &c.exchange)
	c.task.noteChange(entry.At, callOverhead+len(c.exchange.Page))
}

// noteTapsDoing gives a row to a fault that was injected, or to an answer that was mocked.
func (c *call) noteTapsDoing() {
	note := c.exchange.Relayed.Note()
	if note == "" {
		return
	}

	rule := timeline.RuleMocked
	if c.plan.Injected != "" {
		rule = timeline.RuleInjected
	}

	entry := c.entry(timeline.Noted, c.Started, timeline.EncodeRaw(new(rule.At("", note))))
	entry.Tap.IsStaged = c.plan.Cuts || (c.plan.Reply != nil && len(c.plan.Reply.Frames) > 0)

	c.addExchange()
	c.task.add(entry)
}

func (c *call) addFinding(found finding.Finding) {
	mask := c.mask()
	found.Message = mask.Excerpt(found.Message)
	found.Evidence = mask.Excerpt(found.Evidence)
	found.Pointer = mask.Text(found.Pointer)

	c.task.add(c.entry(timeline.Noted, c.lastAt, timeline.EncodeRaw(&found)))
}
