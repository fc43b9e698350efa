package teams

import (
	"cmp"
	"context"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// Submit saves the file if that is shown, or answers the question that has the focus, or else starts a run.
func (p *Page) Submit() {
	if p.sourcePane != nil {
		p.sourcePane.save()
		return
	}
	if p.runPane != nil && p.runPane.questions.submit() {
		return
	}

	p.Start()
}

// Start runs the plan that is shown or, if it is unedited, a new plan for the request.
// A model's plan is only drafted, so that the user can review it first.
func (p *Page) Start() {
	request := p.requestText()
	p.request.SetInvalid(request == "")
	if request == "" || p.isStarting || !p.canRun() {
		return
	}

	if p.planPane.needsModelDraft() {
		p.setRun(nil)
		p.planPane.askModel()
		return
	}

	if err := p.planPane.editor.validate(); err != nil {
		p.showError(err)
		return
	}

	p.isStarting = true
	buildPlan := p.planPane.planBuilder()
	saved := p.saved
	p.switchRun(func(ctx context.Context) (*team.Run, error) {
		return p.bench.StartTeam(ctx, saved, buildPlan)
	})
}

func (p *Page) requestText() string { return strings.TrimSpace(p.request.Text()) }

// CanCancel reports whether the run that is shown has unfinished steps.
func (p *Page) CanCancel() bool {
	pane := p.runPane
	return pane != nil && pane.replay == nil && team.IsUnfinished(pane.view.State)
}

// Cancel cancels every step of the run that is shown.
func (p *Page) Cancel() {
	if p.CanCancel() {
		p.runPane.run.Cancel()
	}
}

// ReviewPlan shows the plan for the request, so that it can be edited before it runs.
func (p *Page) ReviewPlan() {
	p.setRun(nil)
	p.FetchCards()
}

// ShowRun opens one of the team's runs.
func (p *Page) ShowRun(id string) {
	if p.runPane != nil && p.runPane.run.ID == id {
		return
	}

	p.switchRun(func(context.Context) (*team.Run, error) {
		return p.bench.TeamRuns.Open(id)
	})
}

// switchRun calls getRun in the background, and shows the run that it returns, or the plan if that is nil.
func (p *Page) switchRun(getRun func(context.Context) (*team.Run, error)) {
	p.jobs.Add(func(ctx context.Context) func() {
		teamRun, err := getRun(ctx)

		return func() {
			p.isStarting = false

			failure := fault.From(err)
			switch {
			case failure == nil:
				p.notice.Set()
				p.setRun(teamRun)
				p.Reload() // Starting a run fetches any cards that were missing.
			case failure.Code == team.NoMatchingSkill || failure.Message == team.CannotRun: // The plan pane explains these.
				p.setRun(nil)
				p.Reload()
				p.notice.Set(kit.NewText("Nothing was sent.", theme.Body.WithColor(theme.Error)))
			default:
				p.showError(err)
			}
		}
	})
}

// setRun shows a run, or the plan if the run is nil.
func (p *Page) setRun(teamRun *team.Run) {
	p.Close()
	p.host.StepView(nil)
	p.runPane = nil

	if teamRun != nil {
		p.runPane = newRunPane(p, teamRun)
		p.showRunRequest(teamRun.View().Summary)
	}

	p.showFileState()
	p.host.Changed()
}

// showRunRequest puts a run's request in the input, unless the user has typed another one there.
// It keeps its variables, since the next run may be in another environment.
func (p *Page) showRunRequest(summary team.Summary) {
	request := cmp.Or(summary.WrittenRequest, summary.Request)

	current := p.request.Text()
	if current == p.saved.Request || current == p.lastRequest {
		p.request.SetText(request)
	}

	p.lastRequest = request
}
