package workbench

import (
	"cmp"
	"slices"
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

// SaveSuite stores an agent's suite as it was written, even if the YAML is invalid.
func (w *Workbench) SaveSuite(agentID, source string) error {
	return w.suites().Save(agentID, source)
}

// SuiteFromRun makes a suite with one case, which repeats a run. It also describes what the case leaves out, if anything.
func (w *Workbench) SuiteFromRun(id run.ID) (s suite.Suite, leftOut string, err error) {
	r, err := w.Runs.Open(id)
	if err != nil {
		return suite.Suite{}, "", err
	}

	agent, _ := w.Agents.Get(r.Setup.AgentID)

	// With no saved address, the run's account will do if it is a URL.
	address := agent.Ref.URL
	if address == "" && strings.HasPrefix(r.Setup.Target.AccountID, "http") {
		address = r.Setup.Target.AccountID
	}

	runs, err := w.runsLeadingTo(r)
	if err != nil {
		return suite.Suite{}, "", err
	}

	newCase, leftOut, err := suite.CaseFromRuns(runs)
	s = suite.Suite{
		Name:  cmp.Or(agent.Name(), r.Setup.Agent),
		Agent: address,
		Cases: []suite.Case{newCase},
	}

	return s, leftOut, err
}

// runsLeadingTo returns a run after those that asked the questions which it answers. The command line records each
// message of a task as a run of its own.
func (w *Workbench) runsLeadingTo(last *run.Run) ([]*run.Run, error) {
	own, _ := w.Runs.Get(last.ID)
	earlier := w.Runs.IDs(func(other *run.Summary) bool {
		isSameTask := other.TaskID == own.TaskID && other.Agent == own.Agent && other.ContextID == own.ContextID
		return isSameTask && other.CompareStart(&own) < 0
	})

	runs := []*run.Run{last}
	for _, id := range earlier {
		sent, err := runs[0].Messages()
		if err != nil {
			return nil, err
		}
		if len(sent) > 0 && sent[0].TaskID == "" {
			break
		}

		r, err := w.Runs.Open(id)
		if err != nil {
			return nil, err
		}
		runs = slices.Insert(runs, 0, r)
	}

	return runs, nil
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
