// Package faults makes chosen calls through a tap go wrong, to show how their callers cope.
package faults

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Kind is how a call goes wrong.
type Kind string

// The kinds of fault.
const (
	Delay         Kind = "delay"
	HTTPError     Kind = "http"
	ProtocolError Kind = "error"
	Cut           Kind = "cut"
	Hang          Kind = "hang"
)

// maxDelay is far longer than any caller waits. For more there is a hang.
const maxDelay = 24 * time.Hour

// Rule says which calls go wrong, and how. Taps store it as JSON.
type Rule struct {
	// Agent is a tapped agent's name.
	Agent string `json:"agent"`
	// Skill is a skill's id, or empty for every message.
	Skill string `json:"skill,omitempty"`
	Kind  Kind   `json:"kind"`
	// First limits the rule to that many calls. It is zero for all.
	First int  `json:"first,omitempty"`
	IsOff bool `json:"off,omitempty"`
	// IsForPolls applies the rule to the polls and subscriptions that follow a task, and not to messages.
	IsForPolls bool `json:"polls,omitempty"`

	// Delay is for a delay. For an HTTP error it is the Retry-After, if any.
	Delay time.Duration `json:"delay,omitempty"`
	// Status is for an HTTP error.
	Status int `json:"status,omitempty"`
	// Error is for a protocol error, and is one of Errors.
	Error fault.Code `json:"error,omitempty"`
	// Frames is how many frames pass before a cut.
	Frames int `json:"frames,omitempty"`
}

// Errors lists the protocol errors that can be injected.
var Errors = []fault.Code{
	protocol.InternalError,
	protocol.InvalidParams,
	protocol.InvalidRequest,
	protocol.MethodNotFound,
	protocol.ParseError,
	protocol.TaskNotFound,
	protocol.TaskNotCancelable,
	protocol.PushNotSupported,
	protocol.UnsupportedOperation,
	protocol.ContentTypeNotSupported,
	protocol.InvalidAgentResponse,
	protocol.ExtendedCardNotConfigured,
	protocol.ExtensionRequired,
	protocol.VersionNotSupported,
}

// String describes the fault without its agent, such as "HTTP 503, for the first 2 calls".
func (r Rule) String() string {
	noun := "call"
	if r.IsForPolls {
		noun = "poll"
	}

	switch {
	case r.First == 1:
		return r.describeKind() + ", for the first " + noun
	case r.First > 1:
		return r.describeKind() + ", for the first " + human.Count(r.First, noun)
	case r.IsForPolls:
		return r.describeKind() + ", for every poll"
	default:
		return r.describeKind()
	}
}

func (r Rule) describeKind() string {
	switch {
	case r.Kind == Delay:
		return "A delay of " + yamldoc.Span(r.Delay).String()
	case r.Kind == HTTPError && r.Delay > 0:
		return "HTTP " + strconv.Itoa(r.Status) + " with Retry-After " + r.retryAfter() + "s"
	case r.Kind == HTTPError:
		return "HTTP " + strconv.Itoa(r.Status)
	case r.Kind == ProtocolError:
		return string(r.Error)
	case r.Kind == Cut:
		return "A cut after " + human.Count(r.Frames, "event")
	default:
		return "A hang"
	}
}

// retryAfter returns the header's value, which is in whole seconds.
func (r Rule) retryAfter() string {
	return strconv.Itoa(int((r.Delay + time.Second - 1) / time.Second))
}

// Check says what is wrong with a rule for some agents, or returns nil.
func (r Rule) Check(agents []*relay.Agent) error {
	index := slices.IndexFunc(agents, func(a *relay.Agent) bool { return a.Name == r.Agent })
	if index < 0 {
		return errNoAgent(r.Agent, agents)
	}

	agent := agents[index]
	isSkill := func(skill card.Skill) bool { return skill.ID == r.Skill }
	if r.Skill != "" && !slices.ContainsFunc(agent.Card.Skills, isSkill) {
		return errNoSkill(r.Skill, agent)
	}

	return r.CheckValues()
}

// CheckValues is the part of Check that does not depend on the agents.
func (r Rule) CheckValues() error {
	isErrorStatus := r.Status >= http.StatusBadRequest && r.Status <= 599

	switch {
	case !slices.Contains([]Kind{Delay, HTTPError, ProtocolError, Cut, Hang}, r.Kind):
		return fault.New(fault.Usage, "There is no fault %q", human.Line(string(r.Kind), 40))
	case r.First < 0 || r.Frames < 0 || r.Delay < 0:
		return fault.New(fault.Usage, "A fault's counts and times cannot be negative")
	case r.Delay > maxDelay:
		return fault.New(fault.Usage, "A fault's time can be a day at most")
	case r.IsForPolls && r.Skill != "":
		return fault.New(fault.Usage, "A poll does not say which skill it is for").WithHint("Leave the skill out.")
	case r.Kind == Delay && r.Delay == 0:
		return fault.New(fault.Usage, "A delay needs a length of time, such as 2s")
	case r.Kind == HTTPError && !isErrorStatus:
		return fault.New(fault.Usage, "An HTTP error's status is from 400 to 599, not %d", r.Status)
	case r.Kind == ProtocolError && !slices.Contains(Errors, r.Error):
		return errNoError(string(r.Error))
	default:
		return nil
	}
}

func errNoAgent(name string, agents []*relay.Agent) error {
	var names []string
	for _, agent := range agents {
		names = append(names, agent.Name)
	}

	return withChoices(fault.New(fault.Usage, "The tap has no agent named %q", human.Line(name, 80)), names)
}

func errNoSkill(id string, agent *relay.Agent) error {
	var ids []string
	for _, skill := range agent.Card.Skills {
		ids = append(ids, skill.ID)
	}

	return withChoices(fault.New(fault.Usage, "%s has no skill %q", agent.Name, human.Line(id, 80)), ids)
}

func errNoError(name string) error {
	var names []string
	for _, code := range Errors {
		names = append(names, string(code))
	}

	return withChoices(fault.New(fault.Usage, "There is no protocol error %q", human.Line(name, 60)), names)
}

func withChoices(failure *fault.Fault, choices []string) *fault.Fault {
	if len(choices) == 0 {
		return failure
	}

	return failure.WithHint("Use " + human.Line(human.JoinOr(choices), 500) + ".")
}
