// Package checks is the tab that says what is wrong with an agent, keeps its suite, and shows how its card has changed.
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
	// Target is where the agent's calls go now.
	Target() (client.Target, error)
	// OpenInput puts an input in a skill's form.
	OpenInput(skillID string, input *jsondoc.Value)
}

// Pane is one of the tab's.
type Pane int

// The panes.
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

	panes               *kit.Switch
	status              *kit.Label
	again, live, export *kit.Button
	cancel              *kit.Button
	notice, body        *kit.Box
	results             *resultsPane
	suite               *suitePane
	changes             *changesPane

	session *check.Session
	stop    context.CancelFunc
	shown   check.Progress
}

// New makes the tab. It checks nothing until it is shown.
func New(host Host, bench *workbench.Workbench) *View {
	v := &View{host: host, bench: bench, status: kit.NewLabel("", theme.Quiet), stop: func() {}, body: kit.Column(0)}
	v.notice = kit.Column(0).PadEach(0, theme.Margin, theme.Gap, theme.Margin)
	v.results, v.suite, v.changes = newResultsPane(v), newSuitePane(v), newChangesPane(v)
	v.panes = kit.NewSwitch(kit.Segment, []string{"Results", "Suite", "Changes"}, func(i int) { v.Turn(Pane(i)) })
	v.again, v.live = kit.NewButton(kit.Secondary, "Check again", v.CheckAgain), kit.NewButton(kit.Secondary, "Live checks…", v.confirmLive)
	v.cancel, v.export = kit.Hidden(kit.NewButton(kit.Secondary, "Cancel", v.Cancel)), kit.NewButton(kit.Link, "Export…", v.offerFormats)
	v.Box = kit.Column(0,
		kit.Column(0, kit.Row(12, v.panes, kit.Grow(v.status), v.export, kit.Row(theme.Gap, v.again, v.live, v.cancel)).Pad(theme.Margin, theme.Gap).AtLeast(46), v.notice).Ruled(kit.Bottom),
		kit.Grow(v.body))
	return v
}

// SetCard gives the tab the agent's present card.
func (v *View) SetCard(agent agents.Agent, found client.Found) {
	v.agent = agent
	v.found = found
}

// Turn shows a pane.
func (v *View) Turn(pane Pane) {
	v.panes.Select(int(pane))
	v.body.Set(kit.Grow([]kit.View{v.results, v.suite, v.changes}[pane]))
	switch pane {
	case Results:
		if v.session == nil {
			v.CheckAgain()
		}
	case Suite:
		v.suite.load()
	case Changes:
		v.changes.load()
	}

	v.showControls()
}

// Enter shows the pane that was last on show.
func (v *View) Enter() { v.Turn(Pane(v.panes.Selected())) }

func (v *View) plan(groups ...check.Group) check.Plan {
	agent, _ := workbench.SavedAgent(v.agent, v.found) // The card's own findings say why there is no target.
	return agent.CheckPlan(check.Plan{Groups: groups, Seed: 1, Webhook: v.bench.Runs.Webhooks.Settings()})
}

// CheckAgain runs the checks that send no message, on the card as it is now.
func (v *View) CheckAgain() {
	v.start(v.plan(check.Card, check.Schemas, check.Protocol, check.Contract), v.session != nil)
}

// start first fetches the card again if asked, since the user has most likely just corrected it.
func (v *View) start(plan check.Plan, refetch bool) {
	v.stop()
	wanted, stop := context.WithCancel(context.Background())
	mine := check.NewSession(v.bench.Client, plan) // It stands for the check until the card is at hand.
	v.stop = stop
	v.session = mine
	v.shown = check.Progress{}
	v.notice.Set()
	v.results.reset(plan.Found)
	v.Turn(Results)

	loop.Wait(func(ctx context.Context) func() {
		defer context.AfterFunc(ctx, stop)()

		var problem error
		if refetch {
			plan, problem = v.bench.RefreshPlan(wanted, plan)
		}

		session := check.NewSession(v.bench.Client, plan)
		loop.Post(func() {
			if v.session == mine {
				v.session = session
				v.notice.Set(kit.Problem(problem))
				v.results.reset(plan.Found)
			}
		})

		session.Run(wanted)
		return v.CatchUp
	})
}

// Running reports whether there is a check to cancel.
func (v *View) Running() bool { return v.session != nil && !v.shown.Over }

// Cancel stops the check. The tasks that it began are cancelled.
func (v *View) Cancel() { v.stop() }

// Close stops the check, and saves the suite.
func (v *View) Close() {
	v.stop()
	v.suite.pause.Flush()
}

// Problems counts the errors and warnings of the last check.
func (v *View) Problems() int {
	tally := check.Count(v.shown.Report)
	return tally.Errors + tally.Warnings
}

// CatchUp shows the results so far.
func (v *View) CatchUp() {
	if v.session == nil {
		return
	}

	if now := v.session.Progress(); len(now.Results) != len(v.shown.Results) || now.Over != v.shown.Over || now.Expected != v.shown.Expected {
		v.shown = now
		v.results.show(now)
	}

	v.showControls()
}

func (v *View) showControls() {
	onResults := Pane(v.panes.Selected()) == Results
	v.cancel.SetShown(v.Running())
	v.again.SetShown(onResults && !v.Running())
	v.live.SetShown(onResults && !v.Running())
	v.export.SetShown(onResults && !v.Running())

	switch {
	case v.Running():
		v.status.SetText(fmt.Sprintf("Checking… %s of %s", human.Number(len(v.shown.Results)), human.Number(v.shown.Expected)))
	case !onResults:
		v.status.SetText("")
	case !bytes.Equal(v.found.Source.Data, v.results.found.Source.Data):
		v.status.SetText("The card has changed since these checks")
	default:
		v.status.SetText(check.Count(v.shown.Report).String() + " · " + map[bool]string{true: "stopped after "}[v.shown.Stopped] + human.Duration(v.shown.Took))
	}
}

func (v *View) offerFormats() {
	var items []kit.MenuItem
	for _, format := range report.Formats {
		items = append(items, kit.MenuItem{Label: format.Title, Note: format.Extension, Action: func() {
			kit.SaveFile(v.agent.Name()+" checks"+format.Extension, format.Write([]check.Report{v.shown.Report}, finding.Error), v.saved)
		}})
	}

	kit.ShowMenu(v.export, items...)
}

// Say shows a piece of good news.
func (v *View) Say(text string) { v.notice.Set(kit.NewText(text, theme.Caption.In(theme.OK))) }

func (v *View) saved(path string) { v.Say("Saved to " + path) }
