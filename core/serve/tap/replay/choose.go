package replay

import (
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run/trace"
)

// Specialists returns the agents of a trace that are mocked by default: all but those that head it. If they all head
// it, their orchestrator was not tapped, and it returns them all.
func Specialists(recorded *trace.Trace) []string {
	heads := map[string]bool{}
	for _, call := range recorded.Calls {
		heads[call.Agent] = heads[call.Agent] || (call.Parent == nil && !call.IsAmbiguous)
	}

	called := calledAgents(recorded)
	specialists := slices.DeleteFunc(slices.Clone(called), func(name string) bool { return heads[name] })
	if len(specialists) == 0 {
		return called
	}

	return specialists
}

func calledAgents(recorded *trace.Trace) (names []string) {
	for _, call := range recorded.Calls {
		if !slices.Contains(names, call.Agent) {
			names = append(names, call.Agent)
		}
	}

	return names
}

// Choose returns the agents of a trace that the user has named, in any case, or else its Specialists.
func Choose(recorded *trace.Trace, typed []string) ([]string, error) {
	if len(typed) == 0 {
		return Specialists(recorded), nil
	}

	called := calledAgents(recorded)

	var names []string
	for _, text := range typed {
		text = strings.TrimSpace(text)

		index := slices.Index(called, text)
		if index < 0 {
			index = slices.IndexFunc(called, func(name string) bool { return strings.EqualFold(name, text) })
		}
		if index < 0 {
			return nil, errNotCalled(recorded, text)
		}

		names = append(names, called[index])
	}

	return names, nil
}

func errNotCalled(recorded *trace.Trace, name string) error {
	return fault.New(fault.Usage, "The trace has no call to %q", human.Line(name, 80)).
		WithHint("Choose " + human.Line(human.JoinOr(calledAgents(recorded)), 500) + ".")
}
