package checks

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"a2adesk/core/base/event"
	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/standings"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// OverviewHost is what the overview needs from the window around it.
type OverviewHost interface {
	// ShowChecksOf opens an agent's Checks tab.
	ShowChecksOf(agentID string)
	// ConfirmProduction asks whether an action may go to production, for a reason.
	ConfirmProduction(action, reason string, proceed func())
}

// Overview is the page with all the workspace's agents in one table. It contacts no one until it is asked to.
type Overview struct {
	*kit.Box
	host  OverviewHost
	bench *workbench.Workbench
	// limits are those that the user last gave the live checks.
	limits limits

	environmentPill *kit.Box
	status          *kit.Label
	exportButton    *kit.Button
	liveButton      *kit.Button
	checkButton     *kit.Button
	cancelButton    *kit.Button
	notice          *kit.Box
	body            *kit.Box

	split  *kit.Split
	list   *kit.List
	detail *kit.Box

	// environment is the one whose rows are shown. It is nil until they have been read.
	environment *workspace.Environment
	rows        []overviewRow
	isStale     atomic.Bool
	loadJobs    loop.Queue
	// picked is the mention of the agent that the user selected, or "".
	picked string
	// detailed is the row that the detail shows.
	detailed detailKey

	// round is the check of several agents that is under way, or nil.
	round *round
	// reports are those of the last round.
	reports []check.Report
}

// overviewRow is an agent's standing, with what the table needs of it.
type overviewRow struct {
	workbench.AgentStanding
	problems []standings.Problem
	// newCount is how many of the problems are new. They come first.
	newCount int
}

// NewOverview makes the page, which follows the workbench for as long as that is open.
func NewOverview(host OverviewHost, bench *workbench.Workbench) *Overview {
	o := &Overview{
		host:            host,
		bench:           bench,
		environmentPill: kit.Row(0),
		status:          kit.NewLabel("", theme.MutedBody),
		notice:          kit.Column(0).PadEach(0, theme.Margin, theme.Spacing, theme.Margin),
		body:            kit.Column(0, kit.EmptyState("Reading the results…", "")),
		detail:          kit.Column(0),
	}

	o.exportButton = kit.NewButton(kit.Link, "Export…", o.showExportMenu)
	o.liveButton = kit.NewButton(kit.Secondary, "Live checks…", func() { o.startRound(o.members(), true) })
	o.checkButton = kit.NewButton(kit.Primary, "Check all", o.CheckAll)
	o.cancelButton = kit.NewButton(kit.Secondary, "Cancel", o.Cancel)

	o.list = kit.NewList(o.drawRow)
	o.list.RowHeight = rowHeight
	o.list.Inset = theme.Spacing
	o.list.OnPicked = func(i int) {
		o.picked = o.rows[i].Mention
		o.showDetail()
	}

	headings := kit.Column(0, kit.NewDrawing(0, theme.RowHeight, drawHeadings)).WithHairlines(kit.Bottom)
	table := kit.Column(4, headings, kit.Grow(o.list))
	o.split = kit.Stacked("checks-overview", table, o.detail, 390, 140).WithShare(0.55)

	title := kit.NewLabel("Checks", theme.Title)
	actions := kit.Row(theme.Spacing, o.liveButton, o.checkButton, o.cancelButton)
	toolbar := kit.Row(12, title, o.environmentPill, kit.Grow(o.status), o.exportButton, actions).Pad(theme.Margin, 10)
	o.Box = kit.Column(0, kit.Column(0, toolbar, o.notice).WithHairlines(kit.Bottom), kit.Grow(o.body))

	o.follow(bench.Client.Events)
	return o
}

func (o *Overview) follow(events *event.Bus) {
	o.isStale.Store(true)

	event.Subscribe(events, func(standings.Changed) { o.isStale.Store(true) })
	event.Subscribe(events, func(workspace.Changed) { o.isStale.Store(true) })
	event.Subscribe(events, func(agents.Changed) { o.isStale.Store(true) })
	event.Subscribe(events, func(changed workbench.BucketChanged) {
		if changed.Name == standings.Bucket {
			o.isStale.Store(true)
		}
	})
}

// CatchUp reads the table again if it has changed.
func (o *Overview) CatchUp() {
	o.updateToolbar()

	if o.isStale.Swap(false) {
		o.loadJobs.Replace(o.load)
	}
}

func (o *Overview) load(context.Context) func() {
	environment := o.bench.Workspaces.Current()
	listed, err := o.bench.ListStandings(environment)

	rows := make([]overviewRow, len(listed))
	for i, standing := range listed {
		rows[i] = newOverviewRow(standing, time.Now())
	}

	return func() {
		o.show(environment, rows)
		if err != nil {
			o.notice.Set(kit.ErrorNotice(err))
		}
	}
}

func newOverviewRow(standing workbench.AgentStanding, now time.Time) overviewRow {
	var recent, older []standings.Problem
	for _, problem := range standing.Distinct() {
		if problem.IsNew(now) {
			recent = append(recent, problem)
		} else {
			older = append(older, problem)
		}
	}

	return overviewRow{AgentStanding: standing, problems: slices.Concat(recent, older), newCount: len(recent)}
}

func (o *Overview) show(environment *workspace.Environment, rows []overviewRow) {
	// Until the user picks a row, the first that has failed is shown.
	selected := slices.IndexFunc(rows, func(row overviewRow) bool { return row.Mention == o.picked })
	if selected < 0 {
		selected = max(slices.IndexFunc(rows, func(row overviewRow) bool { return row.Counts().Errors > 0 }), 0)
	}

	if !isSamePlace(o.environment, environment) {
		o.Cancel()
		o.reports = nil
		o.notice.Set()
	}

	o.environment = environment
	o.rows = rows
	o.list.SetCount(len(rows))
	o.list.Select(selected)

	o.environmentPill.Set()
	if environment.Name != "" {
		o.environmentPill.Set(kit.NewPill(kit.EnvironmentBadge(environment.Name, environment.IsProduction)))
	}

	if len(rows) == 0 {
		o.body.Set(kit.EmptyState("No agents to check", "Add an agent, or name some in "+workspace.FileName+"."))
	} else {
		o.body.Set(kit.Grow(o.split))
	}

	o.showDetail()
	o.updateToolbar()
}

// isSamePlace reports whether two environments are one, though its file may have changed between them.
func isSamePlace(a, b *workspace.Environment) bool {
	return a != nil && a.Name == b.Name && a.Workspace.Folder == b.Workspace.Folder
}

func (o *Overview) selectedRow() (overviewRow, bool) {
	if i := o.list.Selected(); i >= 0 && i < len(o.rows) {
		return o.rows[i], true
	}

	return overviewRow{}, false
}

func (o *Overview) members() []standings.Agent {
	var members []standings.Agent
	for _, row := range o.rows {
		if row.IsMember {
			members = append(members, row.Agent)
		}
	}

	return members
}

func (o *Overview) updateToolbar() {
	isIdle := o.round == nil
	canCheck := isIdle && len(o.rows) > 0 && o.rows[0].IsMember

	o.checkButton.SetShown(canCheck)
	o.cancelButton.SetShown(!isIdle)
	o.exportButton.SetShown(isIdle && len(o.reports) > 0)

	// The saved list may hold strangers' agents, which should not get messages all at once.
	o.liveButton.SetShown(canCheck && len(o.environment.Workspace.Agents) > 0)

	if isIdle {
		o.status.SetText(o.summary())
	} else {
		o.status.SetText(o.round.describe())
	}
}

func (o *Overview) summary() string {
	counts := map[kit.Badge]int{}
	for _, row := range o.rows {
		counts[verdictBadge(row.Standing)]++
	}

	var parts []string
	for _, badge := range []kit.Badge{failedBadge, passedBadge, uncheckedBadge} {
		if counts[badge] > 0 {
			parts = append(parts, human.Number(counts[badge])+" "+strings.ToLower(badge.Label))
		}
	}

	return strings.Join(parts, ", ")
}

func (o *Overview) showExportMenu() {
	showSaved := func(path string) { o.notice.Set(successText("Saved to " + path)) }
	showExportMenu(o.exportButton, o.environment.Workspace.Title(), o.reports, showSaved)
}
