package workbench

import (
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

// SaveSuite stores an agent's suite as it was written, even if the YAML is invalid.
func (w *Workbench) SaveSuite(agentID, source string) error {
	return w.suites().Save(agentID, source)
}

// AddToSuite adds a case that repeats a run to the suite of that run's agent.
func (w *Workbench) AddToSuite(id run.ID) (agentID, leftOut string, err error) {
	fromRun, leftOut, err := w.SuiteFromRun(id)
	if err != nil {
		return "", "", err
	}

	r, _ := w.Runs.Open(id) // It has just been opened.
	agentID = r.Setup.AgentID
	if _, listed := w.Agents.Get(agentID); !listed {
		return "", "", fault.New(fault.Usage, "This run's agent is not in the list").WithHint("Add it first.")
	}

	source, err := w.Suite(agentID)
	if err != nil {
		return agentID, leftOut, err
	}

	header := suite.Suite{Name: fromRun.Name, Agent: fromRun.Agent}
	source, err = suite.AppendCase(source, header, fromRun.Cases[0])
	if err != nil {
		return agentID, leftOut, err
	}

	return agentID, leftOut, w.SaveSuite(agentID, source)
}
