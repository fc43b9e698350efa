package workbench

import (
	"cmp"
	"strings"

	"a2adesk/core/check/suite"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
)

// SuiteFromRun makes a suite with one case, which repeats a conversation from its start to one of its runs. It also
// describes what the case leaves out, if anything, such as the files that were sent.
func (w *Workbench) SuiteFromRun(id run.ID) (s suite.Suite, leftOut string, err error) {
	return w.SuiteWithFiles(id, nil)
}

// SuiteWithFiles is SuiteFromRun for a caller that can keep the files. KeepFile saves one, and returns its path from
// the suite's folder.
func (w *Workbench) SuiteWithFiles(
	id run.ID,
	keepFile func(protocol.Part) (string, error),
) (s suite.Suite, leftOut string, err error) {
	runs, err := w.runsLeadingTo(id)
	if err != nil {
		return s, "", err
	}

	setup := &runs[len(runs)-1].Setup
	environment := w.Workspaces.Current().Workspace.EnvironmentOrEmpty(setup.Environment)

	to := suite.Destination{Variables: environment.Variables(), KeepFile: keepFile}
	c, leftOut, err := suite.CaseFromRuns(runs, to)
	if err != nil {
		return s, "", err
	}

	if conversation, found := w.History.ConversationOf(id); found && conversation.Title != runs[0].Title() {
		c.Name = conversation.Title
	}

	agent, _ := w.Agents.Get(setup.AgentID)
	s = suite.Suite{Name: cmp.Or(agent.Name(), setup.Agent), Agent: w.mentionOfRun(setup), Cases: []suite.Case{c}}

	return s, leftOut, nil
}

// runsLeadingTo opens the runs of a conversation up to one of them, oldest first.
func (w *Workbench) runsLeadingTo(last run.ID) ([]*run.Run, error) {
	var ids []run.ID
	for _, summary := range w.Runs.ConversationOf(last) {
		if summary.ID == last {
			break
		}
		ids = append(ids, summary.ID)
	}

	var runs []*run.Run
	for _, id := range append(ids, last) {
		r, err := w.Runs.Open(id)
		if err != nil {
			return nil, err
		}
		runs = append(runs, r)
	}

	return runs, nil
}

// mentionOfRun returns the text by which a suite refers to a run's agent, or "" if that has no address.
func (w *Workbench) mentionOfRun(setup *run.Setup) string {
	if agent, isListed := w.Agents.Get(setup.AgentID); isListed {
		return w.MentionOf(agent)
	}

	account := setup.Target.AccountID
	environment := w.Workspaces.Current().Workspace.EnvironmentOrEmpty(setup.Environment)

	for _, agent := range environment.Workspace.Agents {
		if ref, err := environment.AgentRef(agent); err == nil && ref.AccountID() == account {
			return namePrefix + agent.Name
		}
	}

	if strings.HasPrefix(account, "http") {
		return account
	}

	return ""
}
