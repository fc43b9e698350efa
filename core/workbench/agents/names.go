package agents

import (
	"strings"

	"a2adesk/core/base/fault"
)

// maxListedCandidates is how many agents the error for an ambiguous name lists.
const maxListedCandidates = 20

// FindByName returns the one agent with an id or a name, or else the one that passes the first of some further tests
// that any passes. It is an error if several fit equally well.
func FindByName(among []Agent, text string, further ...func(Agent) bool) (agent Agent, found bool, err error) {
	tests := []func(Agent) bool{
		hasID(text),
		func(a Agent) bool { return a.Name() == text },
		func(a Agent) bool { return strings.EqualFold(a.Name(), text) },
	}

	for _, passes := range append(tests, further...) {
		var candidates []Agent
		for _, agent := range among {
			if passes(agent) {
				candidates = append(candidates, agent)
			}
		}

		if len(candidates) == 1 {
			return candidates[0], true, nil
		}
		if len(candidates) > 1 {
			return Agent{}, false, ambiguousNameError(candidates)
		}
	}

	return Agent{}, false, nil
}

func ambiguousNameError(candidates []Agent) error {
	listed := min(len(candidates), maxListedCandidates)

	var lines []string
	for _, agent := range candidates[:listed] {
		lines = append(lines, agent.ID+"  "+agent.Name()+"  "+agent.Ref.String())
	}

	return fault.New(fault.Usage, "That could be any of %d agents", len(candidates)).
		WithDetails(lines...).
		WithHint("Give its id.")
}
