// Package replay answers calls from a recorded trace, in place of the agents.
package replay

import (
	"maps"
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	"a2adesk/core/serve/tap/relay"
)

// maxRecordBytes limits the frames that mocks hold in memory.
const maxRecordBytes = 256 << 20

var errTooLarge = fault.New(fault.Usage, "The trace is over the limit of %d MiB for mocks", maxRecordBytes>>20)

// Rules lists what a mock says about its own answers.
var Rules finding.Table

var (
	// RuleNoMatch is broken by each call that a mock refuses.
	RuleNoMatch = Rules.Add(finding.Rule{
		ID:       "mock-no-match",
		Severity: finding.Error,
		Demand:   "Each call to a mock is in the recorded trace.",
		Fix:      "If the caller is right to make this call, record the trace again.",
	})
	ruleMasked = Rules.Add(finding.Rule{
		ID:       "mock-masked-value",
		Severity: finding.Warning,
		Demand:   "A mock's answer has no mask in place of a value.",
		Fix:      "If the caller needs that value, let it call the agent itself.",
	})
)

// maskedHeader tells a caller that an answer has a mask in it.
const maskedHeader = "A2adesk-Masked"

// Mocks answer for some agents of a trace. They are safe for concurrent use.
type Mocks struct {
	byName map[string]*mock
}

// Load reads the calls of a trace that went to the named agents, with the other turns of their tasks.
func Load(runs *run.Manager, recorded *trace.Trace, names []string) (*Mocks, error) {
	m := &Mocks{byName: map[string]*mock{}}
	for _, name := range names {
		if !slices.Contains(calledAgents(recorded), name) {
			return nil, errNotCalled(recorded, name)
		}
		m.byName[name] = newMock()
	}

	budget := maxRecordBytes
	isRead := map[run.ID]bool{}

	for _, call := range recorded.Calls {
		agent := m.byName[call.Agent]
		if agent == nil || isRead[call.Run] {
			continue
		}
		isRead[call.Run] = true

		task, err := readTask(runs, call.Run, &budget)
		if err != nil {
			return nil, err
		}
		if task != nil {
			agent.add(task)
		}
	}

	return m, nil
}

// Has reports whether an agent is mocked. Nil mocks have none.
func (m *Mocks) Has(name string) bool { return m != nil && m.byName[name] != nil }

// HasMasks reports whether any answer of an agent's has a mask in place of a secret.
func (m *Mocks) HasMasks(name string) bool { return m.Has(name) && m.byName[name].hasMasks }

// Without returns the mocks of every agent but one.
func (m *Mocks) Without(name string) *Mocks {
	rest := &Mocks{byName: maps.Clone(m.byName)}
	delete(rest.byName, name)

	return rest
}

// Direct returns the zero plan for a call to an agent that is not mocked.
func (m *Mocks) Direct(call *relay.Call) relay.Plan {
	if !m.Has(call.Agent.Name) {
		return relay.Plan{}
	}

	plan := m.byName[call.Agent.Name].answer(call)
	plan.IsMocked = true

	if slices.ContainsFunc(plan.Reply.Frames, func(f relay.Frame) bool { return secret.IsMasked(f.Text) }) {
		const message = "The mock's answer has " + secret.Masked + " in place of a secret, which was not recorded"
		plan.Findings = append(plan.Findings, ruleMasked.At("", message))
		plan.Reply.Header.Set(maskedHeader, "true")
	}

	return plan
}
