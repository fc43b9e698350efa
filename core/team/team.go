// Package team is the orchestrator. It plans a request across agents from their cards, carries out each
// step as an ordinary run, and merges the results. It knows nothing about any particular domain.
package team

import (
	"maps"
	"slices"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/run"
)

// Team is a list of agents. It is saved as YAML.
type Team struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	// Request is what the team is asked unless the user types another.
	Request string   `yaml:"request"`
	Members []Member `yaml:"members"`
	// Fallback names the members that take a first request which matches no card.
	Fallback MemberNames `yaml:"fallback"`
	// Finally names the members that put the others' results together.
	Finally MemberNames `yaml:"finally"`
	// Steps, if there are any, are the plan for every request. Otherwise each plan comes from the cards.
	Steps []Step `yaml:"steps"`
}

// Member is one agent of a team.
type Member struct {
	// Name is how steps refer to the member. It defaults to the name on its card.
	Name string `yaml:"name"`
	// Agent is @NAME, a host, a URL, a card file, or demo:NAME. It may use variables.
	Agent string `yaml:"agent"`
	// File is the path of the file that names the member. It is empty if the user typed the member's address.
	File string `yaml:"-"`
}

// Step is one piece of a plan: a message to a member, or a question to the user. Runs store it as JSON.
type Step struct {
	ID    string `json:"id" yaml:"id"`
	Agent string `json:"agent,omitempty" yaml:"agent"`
	Skill string `json:"skill,omitempty" yaml:"skill"`
	// Ask is the question, for a step that has no agent.
	Ask    string `json:"ask,omitempty" yaml:"ask"`
	Reason string `json:"reason,omitempty" yaml:"reason"`
	// Text is sent in place of the request's text.
	Text string `json:"text,omitempty" yaml:"text"`
	// Input adds to the team's input.
	Input yamldoc.Data `json:"-" yaml:"input"`
	After StepIDs      `json:"after,omitempty" yaml:"after"`
	// Optional is like After, but the step goes ahead without those that give no result.
	Optional StepIDs `json:"optional,omitempty" yaml:"optional"`
	// Take fills fields of the input from earlier results.
	Take     map[string]Reference `json:"take,omitempty" yaml:"take"`
	When     string               `json:"when,omitempty" yaml:"when"`
	Delivery run.Delivery         `json:"delivery,omitempty" yaml:"delivery"`
	// Deadline is how long after its start the step is cancelled.
	Deadline yamldoc.Span `json:"deadline,omitempty" yaml:"deadline"`
	// Late is how long after its start the agent is sent the FollowUp message.
	Late     yamldoc.Span `json:"late,omitempty" yaml:"late"`
	FollowUp string       `json:"followUp,omitempty" yaml:"followUp"`
}

// Needs returns the ids of the steps that must end before this one starts.
func (s *Step) Needs() []string {
	needs := slices.Concat(s.After, s.Optional)
	for _, reference := range s.Take {
		needs = append(needs, reference.StepID())
	}

	if when, _ := parseCondition(s.When); when.subject != "" {
		needs = append(needs, when.subject.StepID())
	}

	slices.Sort(needs)
	return slices.Compact(needs)
}

// DoWithout unties the step from another, if that one is optional to it.
func (s *Step) DoWithout(id string) {
	if !slices.Contains(s.Optional, id) {
		return
	}

	s.Optional = slices.DeleteFunc(slices.Clone(s.Optional), func(other string) bool { return other == id })
	s.Take = maps.Clone(s.Take)
	maps.DeleteFunc(s.Take, func(_ string, reference Reference) bool { return reference.StepID() == id })
}

// title is the name that the step is shown under: its member's, or "You" for a question to the user.
func (s *Step) title() string {
	if s.Agent == "" {
		return "You"
	}
	return s.Agent
}
