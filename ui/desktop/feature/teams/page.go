// Package teams is a team's page: its request, the plan to review, and the run that carries it out.
package teams

import (
	"cmp"
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/variable"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/remedy"
)

// Host is what the page needs from the window around it.
type Host interface {
	// StepView returns the view of one step's run. A nil run closes that view.
	StepView(*run.Run) kit.View
	// Question returns the bar in which a run's question is answered.
	Question(*run.Run) ReplyBar
	// Changed updates the whole window, including this page.
	Changed()
	// Removed tells the window that the team has been removed.
	Removed()
}

// ReplyBar is a bar in which a question is answered.
type ReplyBar interface {
	kit.View
	CatchUp()
	// Submit sends the answer if the bar has the focus or evenUnfocused is set, and reports whether it did.
	Submit(evenUnfocused bool) bool
}

// Page shows one team. If the team is not among the saved ones, the page only shows runs.
type Page struct {
	*kit.Box
	host  Host
	bench *workbench.Workbench
	jobs  loop.Queue

	title          *kit.Label
	subtitle       *kit.Label
	runEnvironment *kit.Pill
	overlapsButton *kit.Button
	membersButton  *kit.Button
	menuButton     *kit.IconButton

	requestRow   *kit.Box
	request      *kit.Input
	startButton  *kit.Button
	reviewButton *kit.Button
	cancelButton *kit.Button

	// fileNotice says that the team's file has gone, or cannot be read.
	fileNotice *kit.Box
	notice     *kit.Box
	body       *kit.Box
	planPane   *planPane
	// runPane is nil while the plan is shown.
	runPane *runPane
	// sourcePane is nil unless the team's file is being edited.
	sourcePane *sourcePane
	// members is the members panel that was opened last, or nil.
	members *membersPanel

	saved teamfiles.Saved
	// isListed is set if the last CatchUp found the team in the workspace.
	isListed bool
	// environment is the one that the roster is from.
	environment *workspace.Environment
	roster      team.Roster
	overlaps    []string
	// lastRequest is the request of the run that was shown last.
	lastRequest string
	isStarting  bool
}

// New makes a team's page.
func New(host Host, bench *workbench.Workbench, teamID string) *Page {
	p := &Page{
		host:        host,
		bench:       bench,
		environment: bench.Workspaces.Current(),
		fileNotice:  kit.Column(0).PadEach(0, theme.Margin, 10, theme.Margin),
		notice:      kit.Column(0).PadEach(0, theme.Margin, 10, theme.Margin),
	}
	p.saved.ID = teamID
	p.planPane = newPlanPane(p)

	titleRow := p.newTitleRow()
	p.requestRow = p.newRequestRow()
	header := kit.Column(0, titleRow, p.requestRow, p.fileNotice, p.notice).WithHairlines(kit.Bottom)
	p.body = kit.Column(0, p.planPane)
	p.Box = kit.Column(0, header, kit.Grow(p.body))

	return p
}

func (p *Page) newTitleRow() *kit.Box {
	p.title = kit.NewLabel("", theme.Title)
	p.subtitle = kit.NewLabel("", theme.MutedBody)
	p.runEnvironment = kit.NewEnvironmentPill()
	p.overlapsButton = kit.Hidden(kit.NewButton(kit.Link, "", p.showMembers).WithIcon(kit.IconAlert))
	p.membersButton = kit.NewButton(kit.Secondary, "Specialists", p.showMembers)
	p.menuButton = kit.NewIconButton(kit.IconMore, "More for this team", func() {
		kit.ShowMenu(p.menuButton, p.Menu()...)
	})

	row := kit.Row(theme.Spacing,
		p.title, p.runEnvironment, p.subtitle, p.overlapsButton, kit.Spacer(), p.membersButton, p.menuButton,
	)
	return row.PadEach(12, 12, theme.Spacing, theme.Margin)
}

func (p *Page) newRequestRow() *kit.Box {
	p.request = kit.NewInput("What should the team do?")
	kit.WithVariables(p.request, func() *variable.Set { return p.bench.Workspaces.Current().Variables() })
	p.request.OnSubmitted = p.Start
	p.request.OnChanged = p.planPane.onRequestChanged
	p.startButton = kit.NewButton(kit.Primary, "Run", p.Start)
	p.reviewButton = kit.NewButton(kit.Secondary, "Review plan", p.ReviewPlan)
	p.cancelButton = kit.NewButton(kit.Secondary, "Cancel", p.Cancel)

	row := kit.Row(theme.Spacing, kit.Grow(p.request), p.startButton, p.reviewButton, p.cancelButton)
	return row.PadEach(0, theme.Margin, 12, theme.Margin)
}

// newSplit lays out the plan pane or the run pane. They share a name, and so the position of the divider.
func newSplit(left, right kit.View) *kit.Split {
	split := kit.SideBySide("team", left, right, 660, 380, 380)
	return kit.Grow(split.WithEvenShare())
}

// CatchUp shows the current state of the team and its run.
func (p *Page) CatchUp() {
	p.followTeam()

	p.title.SetText(p.saved.Name)
	p.requestRow.SetShown(p.canRun() && p.sourcePane == nil)
	p.membersButton.SetShown(p.canRun())
	if p.sourcePane != nil {
		p.sourcePane.doneButton.SetShown(p.saved.Fault == nil || p.runPane != nil)
	}

	ranIn := ""
	if p.runPane != nil {
		p.runPane.catchUp()
		p.title.SetText(cmp.Or(p.saved.Name, p.runPane.view.Team))
		ranIn = p.runPane.view.Environment
	}
	p.runEnvironment.SetEnvironment(ranIn, p.environment.Workspace.IsProduction(ranIn))

	p.reviewButton.SetShown(p.runPane != nil)
	p.cancelButton.SetShown(p.CanCancel())
	if p.planPane.needsModelDraft() {
		p.startButton.SetLabel("Draft plan")
	} else {
		p.startButton.SetLabel("Run")
	}
}

// followTeam takes up any change to the team's file or to the environment.
func (p *Page) followTeam() {
	environment := p.bench.Workspaces.Current()
	if environment.Workspace.Folder != p.bench.Teams.Folder() {
		return // The list is still the last workspace's.
	}

	saved, isListed := p.bench.Teams.Get(p.saved.ID)
	if !isListed {
		saved = p.saved
	}
	if isListed == p.isListed && saved.IsSame(p.saved) && environment == p.environment {
		return
	}

	before := p.saved
	p.saved = saved
	p.isListed = isListed
	p.environment = environment

	if p.request.Text() == before.Request {
		p.request.SetText(saved.Request)
	}
	p.showFileState()
	p.Reload()
}

// showFileState shows a broken file in the editor, so that it can be mended, unless a run is being looked at.
func (p *Page) showFileState() {
	p.fileNotice.Set()

	switch {
	case p.sourcePane != nil: // It says so itself.
	case !p.isListed && p.saved.Path != "":
		gone := fault.New(fault.Usage, "%s is no longer on disk", p.saved.Path)
		p.fileNotice.Set(kit.Notice(gone, theme.Warning))
	case p.saved.Fault == nil:
	case p.saved.Path == "":
		p.fileNotice.Set(kit.ErrorNotice(p.saved.Fault))
	case p.runPane == nil:
		p.openSource()
	default:
		p.fileNotice.Set(kit.ErrorNotice(p.saved.Fault, kit.NewButton(kit.Link, "Edit the file", p.editSource)))
	}

	p.showBody()
}

// showBody shows the file if it is being edited, or else the run, or else the plan.
func (p *Page) showBody() {
	switch {
	case p.sourcePane != nil:
		p.fileNotice.Set()
		p.body.Set(kit.Grow(p.sourcePane))
	case p.runPane != nil:
		p.body.Set(p.runPane)
	case p.canRun():
		p.body.Set(p.planPane)
	default:
		p.body.Set()
	}
}

// canRun reports whether the last CatchUp found the team in the workspace, and whole.
func (p *Page) canRun() bool { return p.isListed && p.saved.Fault == nil }

// Focus moves the keyboard focus to the request.
func (p *Page) Focus() { kit.Focus(p.request) }

// Current returns the team's name, and the id and state of the run that is shown, which are empty if none is.
func (p *Page) Current() (name, runID string, state timeline.State) {
	pane := p.runPane
	if pane == nil {
		return p.saved.Name, "", ""
	}

	return cmp.Or(p.saved.Name, pane.view.Team), pane.run.ID, pane.view.State
}

// Close stops the page's timers, and keeps any unsaved edits to its file. Its run continues.
func (p *Page) Close() {
	if p.runPane != nil {
		p.runPane.stopTimers()
	}
	if p.sourcePane != nil {
		p.sourcePane.file.Close()
		p.sourcePane = nil
	}
}

// showError shows an error below the request. Nil clears the notice there.
func (p *Page) showError(err error) {
	p.notice.Set(remedy.Notice(err, p.bench.Workspaces.Current(), func() {
		p.notice.Set(kit.NewLabel("The team can now be run again.", theme.MutedBody))
	}))
}

// editTeam changes the team's file in the background, and calls onSaved on the UI thread if that worked.
func (p *Page) editTeam(change func(*team.Team) error, onSaved func()) {
	edit := func(teams *teamfiles.Library, id string) error {
		_, err := teams.Edit(id, change)
		return err
	}
	p.changeTeam(edit, onSaved)
}

// changeTeam is like editTeam for any call of the library. OnSaved may be nil.
func (p *Page) changeTeam(change func(teams *teamfiles.Library, id string) error, onSaved func()) {
	id := p.saved.ID

	p.jobs.Add(func(context.Context) func() {
		err := change(p.bench.Teams, id)

		return func() {
			p.showError(err)
			if err == nil && onSaved != nil {
				onSaved()
			}
			p.host.Changed()
		}
	})
}
