// Package team is the orchestrator: it plans a request across agents from their cards, carries out
// each step as an ordinary run, and merges what comes back. It knows no trade.
package team

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/route"
)

// Team is a list of agents. It is saved as YAML.
type Team struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	// Request is what the team is asked unless the user types another.
	Request string   `yaml:"request"`
	Members []Member `yaml:"members"`
	// Steps, if there are any, are the plan for every request. Otherwise each plan comes from the cards.
	Steps []Step `yaml:"steps"`
}

// Member is one agent of a team.
type Member struct {
	// Name is what steps call it. If it is empty, that is the name on its card.
	Name string `yaml:"name"`
	// Agent is a host, a URL, a card file, or demo:NAME.
	Agent string `yaml:"agent"`
}

// Step is one piece of a plan: a message to a member, or a question to the user. Runs store it as JSON.
type Step struct {
	ID    string `json:"id" yaml:"id"`
	Agent string `json:"agent,omitempty" yaml:"agent"`
	Skill string `json:"skill,omitempty" yaml:"skill"`
	// Ask is the question, for a step that has no agent.
	Ask    string `json:"ask,omitempty" yaml:"ask"`
	Reason string `json:"reason,omitempty" yaml:"reason"`
	// Text replaces the request's, and Input adds to the team's.
	Text  string       `json:"text,omitempty" yaml:"text"`
	Input yamldoc.Data `json:"-" yaml:"input"`
	After Names        `json:"after,omitempty" yaml:"after"`
	// Take fills fields of the input from earlier results.
	Take     map[string]Reference `json:"take,omitempty" yaml:"take"`
	When     string               `json:"when,omitempty" yaml:"when"`
	Delivery run.Delivery         `json:"delivery,omitempty" yaml:"delivery"`
	// Deadline cancels the step, and Late asks after it with FollowUp. Both count from its start.
	Deadline yamldoc.Span `json:"deadline,omitempty" yaml:"deadline"`
	Late     yamldoc.Span `json:"late,omitempty" yaml:"late"`
	FollowUp string       `json:"followUp,omitempty" yaml:"followUp"`
}

// Needs returns the ids of the steps that must end before this one starts.
func (s *Step) Needs() []string {
	needs := slices.Clone(s.After)
	for _, reference := range s.Take {
		needs = append(needs, reference.Step())
	}

	if when, _ := parseCondition(s.When); when.subject != "" {
		needs = append(needs, when.subject.Step())
	}

	slices.Sort(needs)
	return slices.Compact(needs)
}

// Specialist is a member with its card.
type Specialist struct {
	Member
	// Card is nil if it could not be had, and Fault then says why.
	Card  *card.Card
	Fault *fault.Fault
	// AgentID is set for a saved agent.
	AgentID    string
	Preference client.Preference

	// inputKeys is worked out on first use, because it loads every schema of the card.
	inputKeys func() map[string]bool
}

// Roster is a team's specialists, each with a name of its own.
type Roster []Specialist

// NewRoster names the specialists that have no name.
func NewRoster(specialists []Specialist) Roster {
	taken := map[string]bool{}
	for _, s := range specialists {
		taken[fold(s.Name)] = s.Name != ""
	}

	for i := range specialists {
		if s := &specialists[i]; s.Name == "" && s.Card != nil {
			s.Name = unique(cmp.Or(s.Card.Name, "Agent"), " ", taken)
		} else if s.Name == "" {
			s.Name = unique(shortAddress(s.Agent), " ", taken)
		}

		s := &specialists[i]
		s.inputKeys = sync.OnceValue(func() map[string]bool { return inputKeysOf(s.Name, s.Card) })
	}

	return specialists
}

// shortAddress names a member whose card could not be had. A name is stored and shown, and a query may hold a key.
func shortAddress(agent string) string {
	if address, err := url.Parse(agent); err == nil && address.Host != "" {
		return address.Host + strings.TrimSuffix(address.Path, "/")
	}
	name, _, _ := strings.Cut(agent, "?")
	return name
}

// Find returns the specialist of a name, or nil.
func (r Roster) Find(name string) *Specialist {
	for i := range r { // Plans spell names exactly, and folding each would be most of their time.
		if r[i].Name == name {
			return &r[i]
		}
	}

	for i, folded := 0, fold(name); i < len(r) && name != ""; i++ {
		if fold(r[i].Name) == folded {
			return &r[i]
		}
	}

	return nil
}

// Cards returns each specialist's card, or nil where there is none.
func (r Roster) Cards() []*card.Card {
	cards := make([]*card.Card, len(r))
	for i := range r {
		cards[i] = r[i].Card
	}
	return cards
}

// absences says, for each member whose card could not be had, why.
func (r Roster) absences() (lines []string) {
	for i := range r {
		if r[i].Card == nil {
			lines = append(lines, r[i].Name+": "+r[i].Fault.Message)
		}
	}
	return lines
}

// SkillOf returns the skill that a step asks for, or nil.
func (r Roster) SkillOf(step *Step) *card.Skill {
	if s := r.Find(step.Agent); s != nil && s.Card != nil && step.Skill != "" {
		return s.Card.Skill(step.Skill)
	}
	return nil
}

// inputOf returns the schema that a step's data must follow, or nil.
func (r Roster) inputOf(step *Step) *card.Contract {
	if skill := r.SkillOf(step); skill != nil && skill.Input.Binding() {
		return skill.Input
	}
	return nil
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// fold makes check_in, checkIn and "Check in" the same name.
func fold(name string) string { return strings.ToLower(separators.Replace(name)) }

// unique numbers a name if it is taken, and takes it.
func unique(name, separator string, taken map[string]bool) string {
	candidate := name
	for n := 2; taken[fold(candidate)]; n++ {
		candidate = fmt.Sprint(name, separator, n)
	}
	taken[fold(candidate)] = true
	return candidate
}

// Overlaps words each pair of members' skills that the same requests would pick.
func (r Roster) Overlaps() (lines []string) {
	for _, o := range route.Overlaps(r.Cards()) {
		lines = append(lines, fmt.Sprintf("%s · %s and %s · %s overlap on: %s",
			r[o.First.Member].Name, o.First.Skill.Name, r[o.Second.Member].Name, o.Second.Skill.Name, strings.Join(o.Words, ", ")))
	}
	return lines
}
