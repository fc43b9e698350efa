package team

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/route"
)

// Specialist is a member with its card.
type Specialist struct {
	Member
	// Card is nil if it could not be fetched, and Fault then says why.
	Card  *card.Card
	Fault *fault.Fault
	// AgentID is set for a saved agent.
	AgentID    string
	Preference client.Preference
	// Environment names the one that gave the member its address, if any.
	Environment string

	// index is shared by all the specialists of a roster.
	index *rosterIndex
}

// Is reports whether the specialist was made from a member of a team's file.
func (s Specialist) Is(member Member) bool {
	return member.Agent == s.Agent && (member.Name == "" || member.Name == s.Name)
}

// Roster is a team's specialists, each with a unique name. NewRoster makes one, and it does not change.
type Roster []Specialist

// rosterIndex answers what a plan asks about its roster at every step.
type rosterIndex struct {
	byName           map[string]*Specialist
	byNormalizedName map[string]*Specialist
	fetchFailures    []string
	// inputKeys is computed on first use, because it loads every schema of every card.
	inputKeys   func() map[string]bool
	sharedNames func() map[string]string
	// byAddress has the specialists by their stored addresses.
	byAddress func() map[string]*Specialist
}

func newRosterIndex(r Roster) *rosterIndex {
	index := &rosterIndex{
		byName:           map[string]*Specialist{},
		byNormalizedName: map[string]*Specialist{},
		inputKeys:        sync.OnceValue(r.inputKeys),
		sharedNames:      sync.OnceValue(r.sharedNames),
		byAddress:        sync.OnceValue(r.byAddress),
	}

	for i := range slices.Backward(r) { // The first of two that are alike wins.
		index.byName[r[i].Name] = &r[i]
		index.byNormalizedName[normalize(r[i].Name)] = &r[i]
	}

	for _, s := range r {
		if s.Fault != nil && s.Card == nil {
			index.fetchFailures = append(index.fetchFailures, s.Name+": "+s.Fault.Message)
		}
	}

	return index
}

func (r Roster) byAddress() map[string]*Specialist {
	byAddress := map[string]*Specialist{}
	for i := range slices.Backward(r) {
		byAddress[r[i].storedAddress()] = &r[i]
	}
	return byAddress
}

func (r Roster) index() *rosterIndex {
	if len(r) == 0 {
		return newRosterIndex(r)
	}
	return r[0].index
}

// Finder fills in a specialist's card, from its member's reference.
type Finder func(context.Context, *Specialist) error

// maxParallelFetches is how many cards are fetched at once.
const maxParallelFetches = 32

// FetchRoster fetches the members' cards. A failure is recorded in that specialist's Fault, and does not affect the others.
func FetchRoster(ctx context.Context, members []Member, find Finder) Roster {
	specialists := make([]Specialist, len(members))
	slots := make(chan struct{}, maxParallelFetches)

	var fetches sync.WaitGroup
	for i, member := range members {
		slots <- struct{}{}
		fetches.Go(func() {
			defer func() { <-slots }()

			s := &specialists[i]
			s.Member = member
			s.Fault = fault.From(find(ctx, s))
		})
	}
	fetches.Wait()

	return NewRoster(specialists)
}

// NewRoster makes a roster, and names the specialists that have no name.
func NewRoster(specialists []Specialist) Roster {
	names := nameSet{}
	for _, s := range specialists {
		if s.Name != "" {
			names.add(s.Name)
		}
	}

	for i := range specialists {
		s := &specialists[i]
		if s.Name == "" {
			s.Name = names.addUnique(s.defaultName(), " ")
		}
	}

	index := newRosterIndex(specialists)
	for i := range specialists {
		specialists[i].index = index
	}

	return specialists
}

// defaultName is the name on the card or, with no card, the member's address. The address loses its
// query, which may hold a key, because names are stored and shown.
func (s *Specialist) defaultName() string {
	if s.Card != nil {
		return cmp.Or(s.Card.Name, "Agent")
	}

	address, err := url.Parse(s.Agent)
	if err == nil && address.Host != "" {
		return address.Host + strings.TrimSuffix(address.Path, "/")
	}

	name, _, _ := strings.Cut(s.Agent, "?")
	return name
}

// Find returns the specialist with a name, however it is spelled, or nil.
func (r Roster) Find(name string) *Specialist {
	index := r.index()
	if s := index.byName[name]; s != nil || name == "" {
		return s
	}

	return index.byNormalizedName[normalize(name)]
}

// Cards returns each specialist's card, or nil where there is none.
func (r Roster) Cards() []*card.Card {
	cards := make([]*card.Card, len(r))
	for i := range r {
		cards[i] = r[i].Card
	}
	return cards
}

// fetchFailures returns a line for each member whose card could not be fetched, with the reason.
func (r Roster) fetchFailures() []string { return r.index().fetchFailures }

// SkillOf returns the skill that a step asks for, or nil.
func (r Roster) SkillOf(step *Step) *card.Skill {
	s := r.Find(step.Agent)
	if s == nil || s.Card == nil || step.Skill == "" {
		return nil
	}
	return s.Card.Skill(step.Skill)
}

// inputOf returns the schema that a step's data must follow, or nil.
func (r Roster) inputOf(step *Step) *card.Contract {
	skill := r.SkillOf(step)
	if skill == nil || !skill.Input.IsEnforced() {
		return nil
	}
	return skill.Input
}

// outputOf returns the schema that a step's result must follow, or nil.
func (r Roster) outputOf(step *Step) *card.Contract {
	skill := r.SkillOf(step)
	if skill == nil || !skill.Output.IsEnforced() {
		return nil
	}
	return skill.Output
}

// DescribeOverlaps describes each pair of members' skills that the same requests would pick. It leaves out those
// that the team's file means to work together: a member under finally, or two under fallback.
func (r Roster) DescribeOverlaps(t Team) []string {
	var lines []string
	for _, overlap := range route.FindOverlaps(r.Cards()) {
		a, b := &r[overlap.First.Member], &r[overlap.Second.Member]
		if t.isFinal(a, r) || t.isFinal(b, r) || (r.isAmong(a, t.Fallback) && r.isAmong(b, t.Fallback)) {
			continue
		}

		first := a.Name + " · " + overlap.First.Skill.Name
		second := b.Name + " · " + overlap.Second.Skill.Name
		words := strings.Join(overlap.Words, ", ")
		lines = append(lines, fmt.Sprintf("%s and %s overlap on: %s", first, second, words))
	}
	return lines
}
