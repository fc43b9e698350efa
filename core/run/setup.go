package run

import (
	"cmp"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/tracecontext"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Delivery is how a run asks for its answer.
type Delivery string

// The deliveries.
const (
	// Stream receives the task's events as they happen.
	Stream Delivery = "stream"
	// Instant waits for one reply, and polls if the task is not done by then.
	Instant Delivery = "instant"
	// Async gets the task's id and does not follow the task.
	Async Delivery = "async"
	// Poll gets the task's id, then polls.
	Poll Delivery = "poll"
	// Push gets the task's id, then waits for the agent to call a webhook.
	Push Delivery = "push"
	// Console sends the user's own frames on a WebSocket.
	Console Delivery = "console"
)

// returnsImmediately reports whether the agent is asked to answer before the task is done.
func (d Delivery) returnsImmediately() bool {
	return d == Async || d == Poll || d == Push
}

// Offers reports whether a card's agent supports a delivery on a target.
func Offers(c *card.Card, target client.Target, delivery Delivery) bool {
	if target.Binding == card.Site { // The convention has no other way.
		return delivery == Poll || delivery == Async
	}

	switch delivery {
	case Stream:
		return c.Streaming
	case Push:
		return c.Push
	default:
		return true
	}
}

// Setup is what is fixed when a run starts.
type Setup struct {
	// AgentID is empty if the agent is not a saved one.
	AgentID  string        `json:"agentId,omitempty"`
	Agent    string        `json:"agent"`
	Target   client.Target `json:"target"`
	Delivery Delivery      `json:"delivery"`
	SkillID  string        `json:"skillId,omitempty"`
	Skill    string        `json:"skill,omitempty"`
	// Environment names the workspace's environment that the run was made in, if there was one.
	Environment string `json:"environment,omitempty"`
	// Outputs are the schemas that results are checked against, as they were at the start. The main one is first.
	Outputs []Output         `json:"outputs,omitempty"`
	Options protocol.Options `json:"options,omitzero"`
	// RequestMetadata is that of the first message. Its stored copy is masked.
	RequestMetadata string `json:"requestMetadata,omitempty"`
	// Written is set only in the stored copy. A run has it in AsWritten.
	Written []Written `json:"written,omitempty"`
	// PollInterval replaces the back-off between polls, if it is not zero.
	PollInterval time.Duration `json:"pollEvery,omitempty"`
	// TaskID is set if the run follows a task that was started elsewhere.
	TaskID string `json:"taskId,omitempty"`
	// Conversation is the key of the stored conversation that the run continues, if it was sent as its next turn.
	Conversation string `json:"conversation,omitempty"`
	// AnsweredQuestion is the fingerprint of the question that the first message answers, if that is known.
	AnsweredQuestion string   `json:"asked,omitempty"`
	Team             TeamLink `json:"team,omitzero"`
	// Tap is the id of the tap that recorded the run, if another program made its calls.
	Tap string `json:"tap,omitempty"`
	// Trace is where the run's calls stand in a trace. A step has its team's, and any other run a new one.
	Trace tracecontext.Sender `json:"trace,omitzero"`
	// Imported is when the run was imported, if it was recorded elsewhere.
	Imported time.Time `json:"imported,omitzero"`
	// Masking is the version of the masking rules that the run was stored under.
	Masking int `json:"masking,omitempty"`
	// Topic is for a run that is not stored. The traffic log keeps the run's exchanges under it.
	Topic string `json:"-"`

	// isAwaited is set if a program, rather than a person, waits for each turn to end.
	isAwaited bool
}

// currentMasking is the version of the masking rules. A run with a lower one is masked again as it is read.
const currentMasking = 1

// Output is an output schema, with its media type if it has one.
type Output struct {
	MediaType string         `json:"mediaType,omitempty"`
	Schema    *jsondoc.Value `json:"schema"`
}

// TeamLink ties a run to a step of a team's run. It is zero for a run that is not part of one.
type TeamLink struct {
	Run     string `json:"run"`
	Step    string `json:"step"`
	Attempt int    `json:"attempt"`
	// FollowUp is set for a follow-up message about the step.
	FollowUp bool `json:"followUp,omitempty"`
}

// NewSetup describes a run of a skill, which may be nil. If the delivery is not offered, it falls back to
// Instant, and then to Poll.
func NewSetup(c *card.Card, target client.Target, skill *card.Skill, delivery Delivery) Setup {
	if !Offers(c, target, delivery) {
		delivery = Instant
	}
	if !Offers(c, target, delivery) {
		delivery = Poll
	}

	setup := Setup{Agent: c.Name, Target: target, Delivery: delivery}
	if skill != nil {
		setup.SkillID = skill.ID
		setup.Skill = skill.Name
		setup.Outputs = outputsOf(skill)
	}

	return setup
}

// outputsOf returns the output schemas that a skill's results must follow.
func outputsOf(skill *card.Skill) []Output {
	contracts := append([]*card.Contract{skill.Output}, skill.OtherOutputs...)

	var outputs []Output
	for _, contract := range contracts {
		if contract.IsEnforced() {
			outputs = append(outputs, Output{MediaType: contract.MediaType, Schema: contract.Doc})
		}
	}

	return outputs
}

// AgentKey returns the key that the agent's traffic and secrets are kept under.
func (s *Setup) AgentKey() string { return cmp.Or(s.AgentID, s.Agent) }

// IsImported reports whether the run was recorded elsewhere.
func (s *Setup) IsImported() bool { return !s.Imported.IsZero() }

// IsReadOnly reports whether nothing may be sent on the run, because it was imported, or its task is another program's.
func (s *Setup) IsReadOnly() bool { return s.IsImported() || s.Tap != "" }

func (s *Setup) newTimeline() timeline.Timeline {
	return timeline.Timeline{
		Totals:            timeline.Totals{TaskID: s.TaskID},
		AnsweredQuestion:  s.AnsweredQuestion,
		ReturnImmediately: s.Delivery.returnsImmediately(),
	}
}

// withSettingsOf returns the setup with what a run's first message fixes for all its calls.
func (s Setup) withSettingsOf(out Outgoing) Setup {
	s.Target.Extensions = out.ExtensionsFor(s.Target)
	s.RequestMetadata = out.RequestMetadata

	return s
}
