package workbench

import (
	"cmp"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/check/suite"
	"a2adesk/core/run"
)

func (w *Workbench) suites() kv.Records[string] {
	return kv.Records[string]{Bucket: w.Store.Bucket("suites")}
}

// Suite returns the YAML of an agent's suite, which is empty if it has none.
func (w *Workbench) Suite(agentID string) (string, error) {
	source, _, err := w.suites().Load(agentID)
	return source, err
}

// SaveSuite keeps YAML as it was written, even if it is only half written.
func (w *Workbench) SaveSuite(agentID, source string) error { return w.suites().Save(agentID, source) }

// CaseOf makes a suite with the one case that would repeat a run. LeftOut words what could not be kept, if anything.
func (w *Workbench) CaseOf(id run.ID) (s suite.Suite, leftOut string, err error) {
	r, err := w.Runs.Open(id)
	if err != nil {
		return s, "", err
	}

	agent, _ := w.Agents.Get(r.Setup.AgentID)
	made, leftOut, err := suite.FromRun(r, r.Title())
	s = suite.Suite{Name: cmp.Or(agent.Name(), r.Setup.Agent), Agent: agent.Ref.URL, Cases: []suite.Case{made}}
	if home := r.Setup.Target.Home; s.Agent == "" && strings.HasPrefix(home, "http") {
		s.Agent = home
	}

	return s, leftOut, err
}

// AddToSuite adds a case made from a run to its agent's suite.
func (w *Workbench) AddToSuite(id run.ID) (agentID, leftOut string, err error) {
	made, leftOut, err := w.CaseOf(id)
	if err != nil {
		return "", "", err
	}

	r, _ := w.Runs.Open(id) // It has just been opened.
	if _, listed := w.Agents.Get(r.Setup.AgentID); !listed {
		return "", "", fault.New(fault.Usage, "This run's agent is not in the list").WithHint("Add it first.")
	}

	source, err := w.Suite(r.Setup.AgentID)
	if err == nil {
		source, err = suite.Append(source, suite.Suite{Name: made.Name, Agent: made.Agent}, made.Cases[0])
	}
	if err == nil {
		err = w.SaveSuite(r.Setup.AgentID, source)
	}

	return r.Setup.AgentID, leftOut, err
}
