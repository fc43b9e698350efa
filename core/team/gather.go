package team

import (
	"context"
	"strings"
	"sync"

	"a2adesk/assets"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
)

// DemoPrefix starts the name of a built-in agent or team, as in demo:weather.
const DemoPrefix = "demo:"

// BuiltIn names the built-in teams.
var BuiltIn = []string{"trip", "ticket", "onboarding"}

// BuiltInYAML returns the file of a built-in team.
func BuiltInYAML(name string) ([]byte, error) {
	data, err := assets.Teams.ReadFile("teams/" + name + ".yaml")
	if err != nil {
		return nil, fault.New(fault.Usage, "There is no built-in team %q", name).WithHint("There is " + human.Or(BuiltIn) + ".")
	}
	return data, nil
}

// Load reads a team from a file, or the built-in one that demo:NAME names.
func Load(ref string) (Team, error) {
	name, isBuiltIn := strings.CutPrefix(ref, DemoPrefix)
	if !isBuiltIn {
		return ReadFile(ref)
	}

	data, err := BuiltInYAML(name)
	if err != nil {
		return Team{}, err
	}
	return Parse(data)
}

// Finder fills in a specialist's card, from its member's reference.
type Finder func(context.Context, *Specialist) error

// gatherers is how many cards are fetched at once.
const gatherers = 32

// Gather gets the members' cards. One that cannot be had is that specialist's fault, not the team's.
func Gather(ctx context.Context, members []Member, find Finder) Roster {
	specialists := make([]Specialist, len(members))
	turns := make(chan struct{}, gatherers)
	var all sync.WaitGroup

	for i, member := range members {
		turns <- struct{}{}
		all.Go(func() {
			defer func() { <-turns }()

			s := &specialists[i]
			s.Member = member
			s.Fault = fault.From(find(ctx, s))
		})
	}

	all.Wait()
	return NewRoster(specialists)
}
