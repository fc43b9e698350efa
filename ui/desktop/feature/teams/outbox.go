package teams

import (
	"cmp"
	"context"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/transcript"
)

// waitInterval is how often a waiting message looks for its turn. A page that is not shown is not refreshed.
const waitInterval = 100 * time.Millisecond

// message is a request on its way out.
type message struct {
	text string
	// chosen names the members that are to be asked, whatever the text says.
	chosen []string
	// mayAnswer is set if the user saw a question when they sent it. Otherwise it answers none.
	mayAnswer bool
}

// outbox sends messages in order. One that is sent while the team is at work waits for the end of that turn.
type outbox struct {
	page *Page
	// rows shows the waiting messages.
	rows    *kit.Box
	waiting []message
	timer   loop.Timer
	// isSending is set while a turn is being started.
	isSending bool
	// departures counts the conversations that the user has left.
	departures int
}

func (o *outbox) add(m message) {
	if thread := o.page.thread; thread != nil && len(o.waiting) == 0 && !o.isSending {
		m.mayAnswer = len(thread.newest.view.Questions()) > 0
	}

	o.waiting = append(o.waiting, m)
	o.sendWhatMay()
	o.showWaiting()
	o.page.Focus()
}

// sendWhatMay sends the first waiting message, if the conversation is ready for it.
func (o *outbox) sendWhatMay() {
	o.timer.Stop()
	if len(o.waiting) == 0 {
		return
	}

	previous, isKnown := o.page.previousTurn()

	var view team.View
	if previous != nil {
		view = previous.View()
	}

	isAsking := len(view.Questions()) > 0
	switch m := o.waiting[0]; {
	case o.isSending || !isKnown || (!isAsking && team.IsUnfinished(view.State)):
	case isAsking && !m.mayAnswer: // It was not written as the answer, and the conversation cannot go on without one.
		o.giveBackFrom(0)
	default:
		o.waiting = o.waiting[1:]
		o.showWaiting()
		o.dispatch(m, previous, isAsking)
	}

	if len(o.waiting) > 0 {
		o.timer.Start(waitInterval, o.sendWhatMay)
	}
}

// dispatch starts the turn after the previous one, or else a conversation.
func (o *outbox) dispatch(m message, previous *team.Run, isAnswer bool) {
	page := o.page
	form := page.composer.form
	values := form.values
	departures := o.departures

	var input *jsondoc.Value
	switch {
	case previous == nil:
		input = values
	case isAnswer: // A question has a form of its own.
		values = form.sent
	default:
		input = form.unsent()
	}

	start := o.starter(m, previous, input)
	o.isSending = true
	page.notice.Set()

	page.jobs.Add(func(ctx context.Context) func() {
		started, err := start(ctx)

		return func() {
			o.isSending = false

			switch {
			case err != nil:
				o.giveBackFrom(0)
				page.composer.giveBack(m.text)
				o.showFailure(fault.From(err))
			case departures == o.departures:
				page.showSent(started)
				form.sent = values
			}

			page.Reload() // Starting a turn fetches any cards that were missing.
		}
	})
}

// starter copies what the turn needs into a function that starts it in the background.
func (o *outbox) starter(
	m message, previous *team.Run, input *jsondoc.Value,
) func(context.Context) (*team.Run, error) {
	page := o.page
	saved := page.saved
	buildPlan := page.planPane.planBuilder(m.text)
	steps := page.nextSteps()

	if previous == nil && page.planPane.author != byTeam {
		return func(ctx context.Context) (*team.Run, error) { return page.bench.StartTeam(ctx, saved, buildPlan) }
	}

	return func(ctx context.Context) (*team.Run, error) {
		turn := workbench.TeamTurn{Previous: previous, Text: m.text, Chosen: m.chosen}

		if input.Len() > 0 { // The form may have values from other plans.
			roster := page.bench.LoadRoster(ctx, saved.Team)
			if previous == nil {
				steps = buildPlan(roster).Steps
			}
			turn.Input = team.FilterInput(input, steps, roster)
		}

		return page.bench.ContinueTeam(ctx, saved, turn)
	}
}

func (o *outbox) showFailure(failure *fault.Fault) {
	isExplainedByPlan := failure.Code == team.NoMatchingSkill || failure.Message == team.CannotRun
	if isExplainedByPlan && o.page.thread == nil {
		o.page.notice.Set(kit.NewText("Nothing was sent.", theme.Body.WithColor(theme.Error)))
		return
	}

	o.page.showError(failure)
}

// leave is for when the user goes to another conversation. What waited for this one goes back in the box.
func (o *outbox) leave() {
	o.departures++
	o.giveBackFrom(0)
}

func (o *outbox) giveBackFrom(index int) {
	for _, m := range slices.Backward(o.waiting[index:]) {
		o.page.composer.giveBack(m.text)
	}

	o.waiting = o.waiting[:index]
	o.showWaiting()
}

func (o *outbox) showWaiting() {
	var rows []kit.View
	for i, m := range o.waiting {
		takeBack := kit.NewButton(kit.SmallLink, "Take back", func() {
			o.giveBackFrom(i)
			o.page.Focus()
		})
		rows = append(rows, transcript.WaitingRow(cmp.Or(human.Line(m.text, 200), "The form's values"), takeBack))
	}

	o.rows.Set(rows...)
}
