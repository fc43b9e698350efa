// Package teams is a team's page: its request, the plan to review, and the run that carries it out.
package teams

import (
	"cmp"
	"context"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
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
	overlapsButton *kit.Button
	membersButton  *kit.Button
	menuButton     *kit.IconButton

	requestRow   *kit.Box
	request      *kit.Input
	startButton  *kit.Button
	reviewButton *kit.Button
	cancelButton *kit.Button

	notice   *kit.Box
	body     *kit.Box
	planPane *planPane
	// runPane is nil while the plan is shown.
	runPane *runPane
	// members is the members panel that was opened last, or nil.
	members *membersPanel

	saved    team.Saved
	roster   team.Roster
	overlaps []string
	// lastRequest is the request of the run that was shown last.
	lastRequest string
	isStarting  bool
}

// New makes a team's page.
func New(host Host, bench *workbench.Workbench, teamID string) *Page {
	p := &Page{
		host:   host,
		bench:  bench,
		notice: kit.Column(0).PadEach(0, theme.Margin, 10, theme.Margin),
	}
	p.saved.ID = teamID
	p.planPane = newPlanPane(p)

	titleRow := p.newTitleRow()
	p.requestRow = p.newRequestRow()
	header := kit.Column(0, titleRow, p.requestRow, p.notice).WithHairlines(kit.Bottom)
	p.body = kit.Column(0, p.planPane)
	p.Box = kit.Column(0, header, kit.Grow(p.body))

	return p
}

func (p *Page) newTitleRow() *kit.Box {
	p.title = kit.NewLabel("", theme.Title)
	p.subtitle = kit.NewLabel("", theme.MutedBody)
	p.overlapsButton = kit.Hidden(kit.NewButton(kit.Link, "", p.showMembers).WithIcon(kit.IconAlert))
	p.membersButton = kit.NewButton(kit.Secondary, "Specialists", p.showMembers)
	p.menuButton = kit.NewIconButton(kit.IconMore, "More for this team", func() {
		kit.ShowMenu(p.menuButton, p.Menu()...)
	})

	row := kit.Row(theme.Spacing, p.title, p.subtitle, p.overlapsButton, kit.Spacer(), p.membersButton, p.menuButton)
	return row.PadEach(12, 12, theme.Spacing, theme.Margin)
}

func (p *Page) newRequestRow() *kit.Box {
	p.request = kit.NewInput("What should the team do?")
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
	saved, isSaved := p.bench.Teams.Get(p.saved.ID)
	if isSaved && saved.Source != p.saved.Source {
		if p.request.Text() == p.saved.Request {
			p.request.SetText(saved.Request)
		}
		p.saved = saved
		p.Reload()
	}

	p.title.SetText(saved.Name)
	p.requestRow.SetShown(isSaved)
	p.membersButton.SetShown(isSaved)
	if p.runPane != nil {
		p.runPane.catchUp()
		p.title.SetText(cmp.Or(saved.Name, p.runPane.view.Team))
	}

	p.reviewButton.SetShown(p.runPane != nil)
	p.cancelButton.SetShown(p.CanCancel())
	if p.planPane.needsModelDraft() {
		p.startButton.SetLabel("Draft plan")
	} else {
		p.startButton.SetLabel("Run")
	}
}

// hasSavedTeam reports whether the last CatchUp found the team among the saved ones.
func (p *Page) hasSavedTeam() bool { return p.requestRow.Visible() }

// Reload looks the members up again, and drafts a new plan unless the user has edited the current one.
func (p *Page) Reload() {
	saved := p.saved
	plansFromCards := len(saved.Steps) == 0

	p.jobs.Add(func(ctx context.Context) func() {
		roster := p.bench.LoadRoster(ctx, saved.Team)

		var overlaps []string
		if plansFromCards { // A saved plan does no routing, so overlaps do not matter to it.
			overlaps = roster.DescribeOverlaps()
		}

		return func() {
			p.roster = roster
			p.overlaps = overlaps

			subtitle := human.Count(len(roster), "specialist")
			if plansFromCards && overlaps == nil && len(roster) > 1 {
				subtitle += " · no overlapping skills"
			}
			p.subtitle.SetText(subtitle)
			p.overlapsButton.SetShown(overlaps != nil)
			p.overlapsButton.SetLabel(human.Count(len(overlaps), "overlap") + " of skills")

			p.planPane.redraft()
			if p.members != nil {
				p.members.update()
			}
		}
	})
}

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

// Close stops the page's timers. Its run continues.
func (p *Page) Close() {
	if p.runPane != nil {
		p.runPane.stopTimers()
	}
}

// showError shows an error below the request. Nil clears the notice there.
func (p *Page) showError(err error) {
	p.notice.Set(kit.ErrorNotice(err))
}

// editTeam changes the saved team in the background, and regenerates its YAML.
func (p *Page) editTeam(change func(*team.Team) error) {
	p.editTeamThen(change, func() {})
}

// editTeamThen is like editTeam, and calls onSaved on the UI thread if the change was saved.
func (p *Page) editTeamThen(change func(*team.Team) error, onSaved func()) {
	id := p.saved.ID

	p.jobs.Add(func(context.Context) func() {
		err := saveChange(p.bench, id, change)

		return func() {
			p.showError(err)
			if err != nil {
				return
			}

			onSaved()
			p.host.Changed()
		}
	})
}

func saveChange(bench *workbench.Workbench, teamID string, change func(*team.Team) error) error {
	saved, _ := bench.Teams.Get(teamID)
	saved.Members = slices.Clone(saved.Members)
	if err := change(&saved.Team); err != nil {
		return err
	}

	saved.Source = saved.YAML()
	_, err := bench.Teams.Save(saved)

	return err
}
