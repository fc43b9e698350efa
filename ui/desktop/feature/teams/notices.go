package teams

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// maxListed is how many steps or members a notice names.
const maxListed = 12

// noticesView says what an answer lacks, with the ways to get it.
type noticesView struct {
	*kit.Box
	turn *turnView
	// shown has all that the notices depend on. They are kept while it is the same, so that a button keeps the focus.
	shown string
}

// notice is one of them, before it has a view.
type notice struct {
	message string
	hint    string
	color   theme.Color
	actions []kit.MenuItem
}

func newNoticesView(turn *turnView) *noticesView {
	return &noticesView{Box: kit.Column(theme.Spacing), turn: turn}
}

func (n *noticesView) show() {
	notices := slices.Concat(n.saveFault(), n.missing(), n.nobody(), n.unclaimed())

	var key strings.Builder
	for _, notice := range notices {
		key.WriteString(notice.message + notice.hint)
		for _, action := range notice.actions {
			key.WriteString(action.Label)
		}
	}
	if key.String() == n.shown {
		return
	}
	n.shown = key.String()

	var views []kit.View
	for _, notice := range notices {
		views = append(views, notice.view())
	}
	n.Set(views...)
}

func (n notice) view() kit.View {
	var buttons []kit.View
	for _, action := range n.actions {
		buttons = append(buttons, kit.NewButton(kit.Link, human.Line(action.Label, 60), action.Action))
	}

	return kit.Notice(&fault.Fault{Message: n.message, Hint: human.Visible(n.hint)}, n.color, buttons...)
}

func (n *noticesView) saveFault() []notice {
	failure := n.turn.run.SaveFault()
	if failure == nil {
		return nil
	}

	return []notice{{message: failure.Message, hint: failure.Hint, color: theme.Error}}
}

// missing is the banner of a partial answer.
func (n *noticesView) missing() []notice {
	view := &n.turn.view
	page := n.turn.thread.page
	if view.FitsNobody {
		return nil
	}

	var lines, retryIDs []string
	var stopped []member

	for i := range view.Steps {
		step := &view.Steps[i]
		if !step.IsMissing() {
			continue
		}

		note := noteOf(step, page.isPresenting)
		if step.CanRetry() && n.turn.mayAct() {
			retryIDs = append(retryIDs, step.ID)

			if m := page.memberOf(step); m.condition == workbench.DemoStopped {
				note = "It is stopped"
				stopped = append(stopped, m)
			}
		}
		lines = append(lines, step.Title+": "+note)
	}

	if lines == nil {
		return nil
	}

	banner := notice{
		message: fmt.Sprintf("Missing from this answer: %d of %s", len(lines), human.Count(view.Counts().Total, "step")),
		hint:    strings.Join(lines[:min(len(lines), maxListed)], "\n"),
		color:   theme.Warning,
	}
	if more := len(lines) - maxListed; more > 0 {
		banner.hint += "\nAnd " + human.Number(more) + " more"
	}
	banner.actions = n.retryActions(retryIDs, stopped)

	return []notice{banner}
}

func (n *noticesView) retryActions(stepIDs []string, stopped []member) []kit.MenuItem {
	if stepIDs == nil {
		return nil
	}

	retry := func() { n.turn.retry(stepIDs...) }
	if stopped == nil {
		return []kit.MenuItem{{Label: "Retry", Action: retry}}
	}

	who := "them"
	if len(stopped) == 1 {
		who = stopped[0].Name
	}
	startAndRetry := func() {
		for _, m := range stopped {
			m.setCondition(workbench.DemoNormal)
		}
		retry()
	}

	return []kit.MenuItem{{Label: "Start " + who + " and retry", Action: startAndRetry}, {Label: "Retry", Action: retry}}
}

// request returns the turn's request as it was typed.
func (n *noticesView) request() string {
	return cmp.Or(n.turn.summary.WrittenRequest, n.turn.summary.Request)
}

// nobody offers the members for a request that none of them took.
func (n *noticesView) nobody() []notice {
	view := &n.turn.view
	page := n.turn.thread.page
	if !view.FitsNobody {
		return nil
	}

	lines := describeRejections(view, page.isPresenting)

	offer := notice{message: "This fits nobody in the team", color: theme.Accent}
	if view.Count((*team.Progress).IsKept) > 0 {
		offer.message += ", so the last answer stands"
	}

	if n.turn.mayAct() && page.canRun() && len(view.Members) > 0 {
		lines = append(lines, "Put it in other words, or choose who should take it:")
		for _, name := range view.Members[:min(len(view.Members), maxCandidates)] {
			ask := func() { page.outbox.add(message{text: n.request(), chosen: []string{name}}) }
			offer.actions = append(offer.actions, kit.MenuItem{Label: "Ask " + name, Action: ask})
		}
	}
	offer.hint = strings.Join(lines, "\n")

	return []notice{offer}
}

// describeRejections has a line for each reason that was given, with all who gave it.
func describeRejections(view *team.View, isPresenting bool) (lines []string) {
	var reasons []string
	titles := map[string][]string{}

	for i := range view.Steps {
		step := &view.Steps[i]
		if step.Declined || (step.Begun && step.IsMissing()) {
			reason := noteOf(step, isPresenting)
			if titles[reason] == nil {
				reasons = append(reasons, reason)
			}
			titles[reason] = append(titles[reason], step.Title)
		}
	}

	for _, reason := range reasons[:min(len(reasons), maxListed)] {
		lines = append(lines, human.Line(strings.Join(titles[reason], ", "), 120)+": "+reason)
	}

	return lines
}

// unclaimed names each part of the request that nobody took, and offers the saved agents that would.
func (n *noticesView) unclaimed() (notices []notice) {
	view := &n.turn.view
	page := n.turn.thread.page

	for _, part := range view.Unclaimed[:min(len(view.Unclaimed), maxListed)] {
		if view.FitsNobody && part.Fitting == nil {
			continue
		}

		offer := notice{message: part.String(), color: theme.Accent}
		mayOffer := n.turn.mayAct() && page.canRun()

		switch {
		case mayOffer && part.IsInAnswer:
			say := func() { page.outbox.add(message{text: part.Text}) }
			offer.actions = []kit.MenuItem{{Label: "Say it again", Action: say}}
		case mayOffer:
			for _, outsider := range part.Fitting {
				add := func() { n.addAndAsk(outsider, part) }
				offer.actions = append(offer.actions, kit.MenuItem{Label: "Add " + outsider.Name + " and ask it", Action: add})
			}
		}
		notices = append(notices, offer)
	}

	return notices
}

func (n *noticesView) addAndAsk(outsider team.Outsider, part team.Unclaimed) {
	page := n.turn.thread.page
	add := func(teams *teamfiles.Library, id string) error {
		return teams.AddMember(id, team.Member{Agent: outsider.Agent})
	}

	text := part.Text
	if part.IsWhole {
		text = n.request()
	}

	page.changeTeam(add, func() {
		page.CatchUp()
		page.outbox.add(message{text: text})
	})
}
