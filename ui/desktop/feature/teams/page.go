// Package teams is a team's page: its request, the plan to review, and the run that carries it out.
package teams

import (
	"cmp"
	"context"
	"strings"

	"a2adesk/core/base/fault"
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
	// StepView returns the view of one step's run. Nil takes it down.
	StepView(*run.Run) kit.View
	// Question returns the bar in which a run's question is answered.
	Question(*run.Run) Reply
	// Changed has the window brought up to date, this page included.
	Changed()
	// Removed says that the team is gone.
	Removed()
}

// Reply is a bar in which a question is answered.
type Reply interface {
	kit.View
	CatchUp()
	// Submit sends the answer if the keyboard is there, and reports whether it was.
	Submit(evenUnfocused bool) bool
}

const splitAt = 660

// Page is one team. If that is not in the list, it only shows runs.
type Page struct {
	*kit.Box
	host  Host
	bench *workbench.Workbench

	name, size            *kit.Label
	overlap, add          *kit.Button
	more                  *kit.IconButton
	request               *kit.Input
	start, review, cancel *kit.Button
	controls, notice      *kit.Box
	body                  *kit.Box
	planner               *planner
	// members is the last panel of them that was opened, if any.
	members *membersPanel
	// stage is nil while the plan is on show.
	stage *stage
	jobs  loop.Queue

	saved    team.Saved
	roster   team.Roster
	overlaps []string
	// lastRequest is that of the last run on show.
	lastRequest string
	starting    bool
}

// New makes a team's page.
func New(host Host, bench *workbench.Workbench, teamID string) *Page {
	p := &Page{host: host, bench: bench, name: kit.NewLabel("", theme.Title), size: kit.NewLabel("", theme.Quiet), request: kit.NewInput("What should the team do?")}
	p.saved.ID, p.notice, p.planner = teamID, kit.Column(0).PadEach(0, theme.Margin, 10, theme.Margin), newPlanner(p)
	p.overlap = kit.Hidden(kit.NewButton(kit.Link, "", p.showMembers).WithIcon(kit.IconAlert))
	p.add = kit.NewButton(kit.Secondary, "Specialists", p.showMembers)
	p.more = kit.NewIconButton(kit.IconMore, "More for this team", func() { kit.ShowMenu(p.more, p.Menu()...) })
	p.start, p.review = kit.NewButton(kit.Primary, "Run", p.Start), kit.NewButton(kit.Secondary, "Review plan", p.Review)
	p.cancel = kit.NewButton(kit.Secondary, "Cancel", p.Cancel)
	p.request.OnSubmitted = p.Start
	p.request.OnChanged = p.planner.retyped
	p.controls = kit.Row(theme.Gap, kit.Grow(p.request), p.start, p.review, p.cancel).PadEach(0, theme.Margin, 12, theme.Margin)
	p.body = kit.Column(0, p.planner)
	p.Box = kit.Column(0,
		kit.Column(0, kit.Row(theme.Gap, p.name, p.size, p.overlap, kit.Spacer(), p.add, p.more).PadEach(12, 12, theme.Gap, theme.Margin), p.controls, p.notice).Ruled(kit.Bottom),
		kit.Grow(p.body))
	return p
}

// CatchUp shows the team and its run as they are now.
func (p *Page) CatchUp() {
	saved, listed := p.bench.Teams.Get(p.saved.ID)
	if saved.Source != p.saved.Source && listed {
		if p.request.Text() == p.saved.Request {
			p.request.SetText(saved.Request)
		}
		p.saved = saved
		p.Reload()
	}

	p.name.SetText(saved.Name)
	p.controls.SetShown(listed)
	p.add.SetShown(listed)
	if p.stage != nil {
		p.stage.catchUp()
		p.name.SetText(cmp.Or(saved.Name, p.stage.view.Team))
	}

	p.review.SetShown(p.stage != nil)
	p.cancel.SetShown(p.CanCancel())
	p.start.SetLabel(map[bool]string{true: "Draft plan", false: "Run"}[p.planner.needsModel()])
}

// Reload looks the members up again, and plans afresh unless the user has edited the plan.
func (p *Page) Reload() {
	saved := p.saved
	p.jobs.Add(func(ctx context.Context) func() {
		roster := p.bench.Roster(ctx, saved.Team)
		var overlaps []string
		if len(saved.Steps) == 0 { // A saved plan does no routing.
			overlaps = roster.Overlaps()
		}

		return func() {
			p.roster = roster
			p.overlaps = overlaps
			size := human.Count(len(roster), "specialist")
			p.overlap.SetShown(overlaps != nil)
			if overlaps == nil && len(roster) > 1 && len(saved.Steps) == 0 {
				size += " · no overlapping skills"
			}

			p.size.SetText(size)
			p.overlap.SetLabel(human.Count(len(overlaps), "overlap") + " of skills")
			p.planner.redraft()
			if p.members != nil {
				p.members.show()
			}
		}
	})
}

// Focus puts the keyboard in the request.
func (p *Page) Focus() { kit.Focus(p.request) }

// Showing returns the name of the team, and the id and state of the run on show, which are empty if there is none.
func (p *Page) Showing() (name, runID string, state timeline.State) {
	if p.stage == nil {
		return p.saved.Name, "", ""
	}
	return cmp.Or(p.saved.Name, p.stage.view.Team), p.stage.run.ID, p.stage.view.State
}

func (p *Page) setStage(r *team.Run) {
	p.Close()
	p.host.StepView(nil)
	p.stage = nil
	if r == nil {
		p.body.Set(p.planner)
	} else {
		p.stage = newStage(p, r)
		if typed := p.request.Text(); typed == p.saved.Request || typed == p.lastRequest { // What the user has typed stays.
			p.request.SetText(r.View().Request)
		}
		p.lastRequest = r.View().Request
		p.body.Set(p.stage)
	}

	p.host.Changed()
}

// Close stops the page's clocks. Its run goes on.
func (p *Page) Close() {
	if p.stage != nil {
		p.stage.stop()
	}
}

// Review shows the plan for the request, to be edited before it runs.
func (p *Page) Review() {
	p.setStage(nil)
	p.Reload()
}

// ShowRun opens one of the team's runs.
func (p *Page) ShowRun(id string) {
	if p.stage != nil && p.stage.run.ID == id {
		return
	}
	p.attempt(func(context.Context) (*team.Run, error) { return p.bench.TeamRuns.Open(id) })
}

// attempt puts the run that some work gives on the stage.
func (p *Page) attempt(work func(context.Context) (*team.Run, error)) {
	p.jobs.Add(func(ctx context.Context) func() {
		r, err := work(ctx)
		return func() {
			p.starting = false
			if why := fault.From(err); why == nil {
				p.notice.Set()
				p.setStage(r)
			} else if why.Code == team.NobodyFits || len(why.Details) > 0 { // The plan's own pane says why.
				p.Review()
				p.notice.Set(kit.NewText("Nothing was sent.", theme.Body.In(theme.Bad)))
			} else {
				p.notice.Set(kit.Problem(err))
			}
		}
	})
}

// Submit answers the question that has the keyboard, or else starts a run.
func (p *Page) Submit() {
	if p.stage == nil || !p.stage.questions.submit() {
		p.Start()
	}
}

// Start carries out the plan on show or, if nobody has touched that, a fresh one for the request.
// A model's plan is only drafted, to be looked at first.
func (p *Page) Start() {
	request := strings.TrimSpace(p.request.Text())
	p.request.SetInvalid(request == "")
	if request == "" || p.starting || !p.controls.Visible() {
		return
	}

	if p.planner.needsModel() {
		p.setStage(nil)
		p.planner.askModel()
		return
	}

	if err := p.planner.editor.problem(); err != nil {
		p.notice.Set(kit.Problem(err))
		return
	}

	p.starting = true
	draft := p.planner.drafter()
	saved := p.saved
	p.attempt(func(ctx context.Context) (*team.Run, error) {
		return p.bench.StartTeam(ctx, saved, draft)
	})
}

// CanCancel reports whether the run on show has steps that are not over.
func (p *Page) CanCancel() bool {
	return p.stage != nil && p.stage.replay == nil && team.Unfinished(p.stage.view.State)
}

// Cancel cancels every step of the run on show.
func (p *Page) Cancel() {
	if p.CanCancel() {
		p.stage.run.Cancel()
	}
}
