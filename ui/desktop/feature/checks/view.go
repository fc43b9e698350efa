// Package checks is the tab that checks an agent, and shows how its card has changed.
package checks

import (
	"bytes"
	"context"
	"fmt"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// Host is what the tab needs from the window around it.
type Host interface {
	// Target returns the interface that the agent's calls currently go to.
	Target() (client.Target, error)
	// OpenInput puts an input in a skill's form.
	OpenInput(skillID string, input *jsondoc.Value)
	// AskIfProduction calls proceed, but only with the user's agreement if the agent is in production.
	AskIfProduction(action string, proceed func())
}

// Pane identifies one of the tab's panes.
type Pane int

// The panes, in the order of their buttons.
const (
	Results Pane = iota
	Changes
)

// View is the tab.
type View struct {
	*kit.Box
	host  Host
	bench *workbench.Workbench
	agent agents.Agent
	found client.Found

	paneSwitch     *kit.Switch
	status         *kit.Label
	exportButton   *kit.Button
	againButton    *kit.Button
	readOnlyButton *kit.Button
	liveButton     *kit.Button
	cancelButton   *kit.Button
	notice         *kit.Box
	body           *kit.Box

	results *resultsPane
	changes *changesPane

	// limits are those that the user last gave the live checks.
	limits limits

	// lastPlan is what Check again repeats.
	lastPlan check.Plan
	// session is the latest check, or nil before the first.
	session     *check.Session
	cancelCheck context.CancelFunc
	// progress is the session's, as last shown.
	progress check.Progress
}

// New makes the tab. It checks nothing until it is shown.
func New(host Host, bench *workbench.Workbench) *View {
	v := &View{
		host:        host,
		bench:       bench,
		status:      kit.NewLabel("", theme.MutedBody),
		notice:      kit.Column(0).PadEach(0, theme.Margin, theme.Spacing, theme.Margin),
		body:        kit.Column(0),
		cancelCheck: func() {},
	}
	v.results = newResultsPane(v)
	v.changes = newChangesPane(v)

	paneTitles := []string{"Results", "Changes"}
	v.paneSwitch = kit.NewSwitch(kit.Segment, paneTitles, func(i int) { v.ShowPane(Pane(i)) })
	v.exportButton = kit.NewButton(kit.Link, "Export…", v.showExportMenu)
	v.readOnlyButton = kit.NewButton(kit.Link, "Check without messages", v.checkWithoutMessages)
	v.againButton = kit.NewButton(kit.Secondary, "Check again", v.CheckAgain)
	v.liveButton = kit.NewButton(kit.Secondary, "Live checks…", v.confirmLiveChecks)
	v.cancelButton = kit.Hidden(kit.NewButton(kit.Secondary, "Cancel", v.Cancel))

	actions := kit.Row(theme.Spacing, v.againButton, v.liveButton, v.cancelButton)
	toolbar := kit.Row(12, v.paneSwitch, kit.Grow(v.status), v.readOnlyButton, v.exportButton, actions)
	toolbar.Pad(theme.Margin, theme.Spacing).WithMinHeight(46)
	header := kit.Column(0, toolbar, v.notice).WithHairlines(kit.Bottom)
	v.Box = kit.Column(0, header, kit.Grow(v.body))

	return v
}

// SetCard gives the tab the agent's current card.
func (v *View) SetCard(agent agents.Agent, found client.Found) {
	v.agent = agent
	v.found = found
}

// ShowPane shows a pane.
func (v *View) ShowPane(pane Pane) {
	v.paneSwitch.Select(int(pane))

	switch pane {
	case Results:
		v.body.Set(kit.Grow(v.results))
		if v.session == nil {
			v.checkWithoutMessages()
		}
	case Changes:
		v.body.Set(kit.Grow(v.changes))
		v.changes.load()
	}

	v.updateToolbar()
}

// ShowSelectedPane shows the pane that was selected last.
func (v *View) ShowSelectedPane() { v.ShowPane(v.selectedPane()) }

func (v *View) selectedPane() Pane { return Pane(v.paneSwitch.Selected()) }

// IsRunning reports whether there is a check to cancel.
func (v *View) IsRunning() bool { return v.session != nil && !v.progress.Finished }

// Cancel stops the check, and cancels the tasks that it started.
func (v *View) Cancel() { v.cancelCheck() }

// ProblemCount counts the errors and warnings of the last check.
func (v *View) ProblemCount() int {
	tally := check.Count(v.progress.Report)
	return tally.Errors + tally.Warnings
}

// CatchUp shows the results so far.
func (v *View) CatchUp() {
	if v.session == nil {
		return
	}

	progress := v.session.Progress()
	hasChanged := len(progress.Trials) != len(v.progress.Trials) ||
		progress.Finished != v.progress.Finished ||
		progress.Calls != v.progress.Calls ||
		progress.ExpectedTrials != v.progress.ExpectedTrials
	if hasChanged {
		v.progress = progress
		v.results.show(progress)
	}

	v.updateToolbar()
}

func (v *View) updateToolbar() {
	showsFinalResults := v.selectedPane() == Results && !v.IsRunning()

	v.cancelButton.SetShown(v.IsRunning())
	v.againButton.SetShown(showsFinalResults)
	v.readOnlyButton.SetShown(showsFinalResults && v.lastPlan.AllowSend)
	v.liveButton.SetShown(showsFinalResults)
	v.exportButton.SetShown(showsFinalResults)
	v.status.SetText(v.statusText())
}

func (v *View) statusText() string {
	switch {
	case v.IsRunning():
		done := human.Number(len(v.progress.Trials))
		return fmt.Sprintf("Checking… %s of %s", done, human.Number(v.progress.ExpectedTrials)) + v.callsText()
	case v.selectedPane() != Results:
		return ""
	case !bytes.Equal(v.found.Source.Data, v.results.found.Source.Data):
		return "The card has changed since these checks"
	}

	duration := human.Duration(v.progress.Took)
	if v.progress.Stopped {
		duration = "stopped after " + duration
	}

	return check.Count(v.progress.Report).String() + v.callsText() + " · " + duration
}

// callsText counts the calls of the contract tests, if they have made any.
func (v *View) callsText() string {
	if v.progress.Calls == 0 {
		return ""
	}

	return " · " + human.Count(v.progress.Calls, "call")
}

func (v *View) showExportMenu() {
	showExportMenu(v.exportButton, v.agent.Name(), []check.Report{v.progress.Report}, v.showSaved)
}

func (v *View) showSaved(path string) {
	v.notice.Set(kit.NewText("Saved to "+path, theme.Caption.WithColor(theme.Success)))
}
