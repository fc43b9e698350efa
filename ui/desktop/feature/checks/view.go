// Package checks is the tab that checks an agent, edits its suite, and shows how its card has changed.
package checks

import (
	"bytes"
	"context"
	"fmt"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check"
	"a2adesk/core/check/report"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Host is what the tab needs from the window around it.
type Host interface {
	// Target returns the interface that the agent's calls currently go to.
	Target() (client.Target, error)
	// OpenInput puts an input in a skill's form.
	OpenInput(skillID string, input *jsondoc.Value)
}

// Pane identifies one of the tab's panes.
type Pane int

// The panes, in the order of their buttons.
const (
	Results Pane = iota
	Suite
	Changes
)

// View is the tab.
type View struct {
	*kit.Box
	host  Host
	bench *workbench.Workbench
	agent agents.Agent
	found client.Found

	paneSwitch   *kit.Switch
	status       *kit.Label
	exportButton *kit.Button
	againButton  *kit.Button
	liveButton   *kit.Button
	cancelButton *kit.Button
	notice       *kit.Box
	body         *kit.Box

	results *resultsPane
	suite   *suitePane
	changes *changesPane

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
	v.suite = newSuitePane(v)
	v.changes = newChangesPane(v)

	paneTitles := []string{"Results", "Suite", "Changes"}
	v.paneSwitch = kit.NewSwitch(kit.Segment, paneTitles, func(i int) { v.ShowPane(Pane(i)) })
	v.exportButton = kit.NewButton(kit.Link, "Export…", v.showExportMenu)
	v.againButton = kit.NewButton(kit.Secondary, "Check again", v.CheckAgain)
	v.liveButton = kit.NewButton(kit.Secondary, "Live checks…", v.confirmLiveChecks)
	v.cancelButton = kit.Hidden(kit.NewButton(kit.Secondary, "Cancel", v.Cancel))

	actions := kit.Row(theme.Spacing, v.againButton, v.liveButton, v.cancelButton)
	toolbar := kit.Row(12, v.paneSwitch, kit.Grow(v.status), v.exportButton, actions)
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
			v.CheckAgain()
		}
	case Suite:
		v.body.Set(kit.Grow(v.suite))
		v.suite.load()
	case Changes:
		v.body.Set(kit.Grow(v.changes))
		v.changes.load()
	}

	v.updateToolbar()
}

// ShowSelectedPane shows the pane that was selected last.
func (v *View) ShowSelectedPane() { v.ShowPane(v.selectedPane()) }

func (v *View) selectedPane() Pane { return Pane(v.paneSwitch.Selected()) }

func (v *View) newPlan(groups ...check.Group) check.Plan {
	agent, _ := v.bench.ResolveSaved(v.agent, v.found) // If there is no target, the card's findings say why.

	return agent.CheckPlan(check.Plan{
		Groups:  groups,
		Seed:    1,
		Webhook: v.bench.Runs.Webhooks.Settings(),
	})
}

// CheckAgain runs the checks that send no message, on the current card.
func (v *View) CheckAgain() {
	plan := v.newPlan(check.Card, check.Schemas, check.Protocol, check.Contract)
	refetch := v.session != nil
	v.start(plan, refetch)
}

// start runs a plan in place of any running check. With refetch, it first fetches the card again, since
// the user has most likely just corrected it.
func (v *View) start(plan check.Plan, refetch bool) {
	v.cancelCheck()
	checkCtx, cancel := context.WithCancel(context.Background())
	v.cancelCheck = cancel

	// This session never runs. It represents the check until the card has been fetched.
	placeholder := check.NewSession(v.bench.Client, plan)
	v.session = placeholder
	v.progress = check.Progress{}
	v.notice.Set()
	v.results.reset(plan.Found)
	v.ShowPane(Results)

	loop.GoInteractive(func(ctx context.Context) func() {
		unlink := context.AfterFunc(ctx, cancel)
		defer unlink()

		var fetchErr error
		if refetch {
			plan, fetchErr = v.bench.RefreshPlan(checkCtx, plan)
		}

		session := check.NewSession(v.bench.Client, plan)
		loop.Post(func() {
			if v.session != placeholder { // Another check has started since.
				return
			}

			v.session = session
			v.notice.Set(kit.ErrorNotice(fetchErr))
			v.results.reset(plan.Found)
		})

		session.Run(checkCtx)
		return v.CatchUp
	})
}

// IsRunning reports whether there is a check to cancel.
func (v *View) IsRunning() bool { return v.session != nil && !v.progress.Finished }

// Cancel stops the check, and cancels the tasks that it started.
func (v *View) Cancel() { v.cancelCheck() }

// Close stops the check, and saves the suite.
func (v *View) Close() {
	v.cancelCheck()
	v.suite.saveTimer.Flush()
}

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
	v.liveButton.SetShown(showsFinalResults)
	v.exportButton.SetShown(showsFinalResults)
	v.status.SetText(v.statusText())
}

func (v *View) statusText() string {
	switch {
	case v.IsRunning():
		done := human.Number(len(v.progress.Trials))
		return fmt.Sprintf("Checking… %s of %s", done, human.Number(v.progress.ExpectedTrials))
	case v.selectedPane() != Results:
		return ""
	case !bytes.Equal(v.found.Source.Data, v.results.found.Source.Data):
		return "The card has changed since these checks"
	}

	duration := human.Duration(v.progress.Took)
	if v.progress.Stopped {
		duration = "stopped after " + duration
	}

	return check.Count(v.progress.Report).String() + " · " + duration
}

func (v *View) showExportMenu() {
	var items []kit.MenuItem
	for _, format := range report.Formats {
		export := func() {
			text := format.Render(report.Batch{Reports: []check.Report{v.progress.Report}, FailOn: finding.Error})
			kit.SaveFile(v.agent.Name()+" checks"+format.Extension, text, v.showSaved)
		}
		items = append(items, kit.MenuItem{Label: format.Title, Note: format.Extension, Action: export})
	}

	kit.ShowMenu(v.exportButton, items...)
}

// ShowSuccess shows a message of success below the toolbar.
func (v *View) ShowSuccess(text string) {
	v.notice.Set(kit.NewText(text, theme.Caption.WithColor(theme.Success)))
}

func (v *View) showSaved(path string) { v.ShowSuccess("Saved to " + path) }
