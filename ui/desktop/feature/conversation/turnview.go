package conversation

import (
	"context"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/run/timeline"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
	"a2adesk/ui/desktop/view/work"
)

// turnView is one message with all that the agent said to it.
type turnView struct {
	*kit.Box
	owner *runView
	// index is the turn's position in its run.
	index int

	turn   builtTurn
	isLast bool

	pastQuestion *kit.Box
	footer       *footer
}

func newTurnView(owner *runView, index int) *turnView {
	t := &turnView{
		Box:          kit.Column(theme.Spacing).Pad(12, 8).Rounded(theme.Radius),
		owner:        owner,
		index:        index,
		pastQuestion: kit.Column(0),
	}
	t.footer = newFooter(t)

	return t
}

// show leaves the views that are the same as they are.
func (t *turnView) show(turn builtTurn, isLast bool) {
	t.turn = turn
	t.isLast = isLast
	t.pastQuestion.Set(turn.question)
	t.footer.refresh()

	views := append([]kit.View{turn.sent}, turn.items...)
	views = append(views, t.pastQuestion)
	if isLast {
		views = append(views, t.owner.card, t.owner.faults, t.owner.referrals)
	} else {
		t.pastQuestion.Show()
	}

	t.Set(append(views, t.footer)...)
}

func (t *turnView) copyAnswer() {
	said := t.turn.Answer

	loop.Go(func(context.Context) func() {
		text := content.PlainText(said.Parts())

		return func() {
			kit.Copy(text)
			t.owner.thread.host.ReportDone("Copied the answer")
		}
	})
}

// footer is the line under a turn: its state, its figures and what can be done with it.
type footer struct {
	*kit.Adaptive
	turn *turnView

	state *kit.Pill
	stats *kit.Label

	cancel     *kit.Button
	copyAnswer *kit.Button
	sendAgain  *kit.Button
	edit       *kit.Button
}

func newFooter(t *turnView) *footer {
	thread := t.owner.thread

	f := &footer{
		turn:       t,
		state:      kit.NewPill(kit.Badge{}),
		stats:      kit.Grow(kit.NewLabel("", theme.Caption)),
		cancel:     kit.NewButton(kit.SmallLink, "", func() { t.owner.run.Cancel() }),
		copyAnswer: kit.NewButton(kit.SmallLink, "Copy", t.copyAnswer),
		sendAgain:  kit.NewButton(kit.SmallLink, "Send again", func() { thread.host.SendAgain(t.owner.run, t.turn.Turn) }),
		edit:       kit.NewButton(kit.SmallLink, "Edit", func() { thread.host.Edit(t.owner.run, t.turn.Turn) }),
	}

	inspect := kit.NewButton(kit.SmallLink, "Inspect", func() { thread.selector.pick(t, true) })
	actions := kit.Row(10, f.cancel, f.copyAnswer, f.sendAgain, f.edit, inspect)

	oneLine := kit.Row(theme.Spacing, f.state, f.stats, actions)
	twoLines := kit.Column(2, kit.Row(theme.Spacing, f.state, f.stats), kit.Row(0, kit.Spacer(), actions))

	f.Adaptive = kit.NewAdaptive(func(size fyne.Size) kit.View {
		if size.Width >= oneLine.Width() {
			return oneLine
		}

		return twoLines
	})

	return f
}

func (f *footer) refresh() {
	t := f.turn
	turn := &t.turn
	isActive := turn.State.Active()

	f.state.SetBadge(kit.StateBadge(turn.State))
	f.stats.SetText(f.describe(&turn.Turn))

	cancelLabel := ""
	if t.isLast {
		cancelLabel = work.CancelLabel(t.owner.run, t.owner.shown)
	}
	f.cancel.SetLabel(cancelLabel)
	f.cancel.SetShown(cancelLabel != "")

	f.copyAnswer.SetShown(!isActive && len(turn.Answer.Results) > 0)
	f.sendAgain.SetShown(!isActive && turn.isRepeatable)
	f.edit.SetShown(!isActive && turn.isRepeatable)
}

func (f *footer) describe(turn *timeline.Turn) string {
	owner := f.turn.owner

	// A running time has whole seconds, because each text that is drawn stays in memory for a while.
	took := work.Seconds(turn.Took)
	if turn.State.Active() && owner.shown.Live {
		took = wholeSeconds(time.Since(owner.run.Started) - turn.At)
	}

	stats := []string{took}
	if turn.FirstToken > 0 {
		stats = append(stats, "first token "+work.Seconds(turn.FirstToken))
	}
	if tokens := turn.Answer.Usage.Total; tokens > 0 {
		stats = append(stats, human.Count(tokens, "token"))
	}
	if owner.shown.IsElsewhere && f.turn.isLast {
		stats = append(stats, work.Elsewhere)
	}
	if owner.shown.Masked {
		stats = append(stats, "Secrets masked")
	}

	return strings.Join(stats, " · ")
}

func wholeSeconds(d time.Duration) string {
	if d >= time.Minute {
		return human.Duration(d)
	}

	return human.Number(max(int(d.Seconds()), 0)) + " s"
}
