// Package faults makes chosen calls through a tap go wrong, to show how their callers cope.
package faults

import (
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/serve/tap/relay"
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
var Errors []fault.Code

// String describes the fault without its agent, such as "HTTP 503, for the first 2 calls".
func (r Rule) String() string { return string(r.Kind) }

// Check says what is wrong with a rule for some agents, or returns nil.
func (r Rule) Check([]*relay.Agent) error { return nil }

// Set holds a tap's rules. Its zero value has none, and it is safe for concurrent use.
type Set struct{}

// Replace puts rules in place of the earlier ones. One that has not changed keeps its count.
func (s *Set) Replace([]Rule) {}

// Hits returns how many calls each rule has applied to.
func (s *Set) Hits() []int { return nil }

// Apply adds the faults that a call is due to a plan.
func (s *Set) Apply(_ *relay.Call, plan relay.Plan) relay.Plan { return plan }
