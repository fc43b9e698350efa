package teams

import (
	"a2adesk/core/base/human"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// stepBar names the selected node, and has what can be done with its step and its specialist.
type stepBar struct {
	*kit.Box
	page *Page

	title  *kit.Label
	detail *kit.Label

	retryButton *kit.Button
	stopButton  *kit.Button
	slowButton  *kit.Button
	swapButton  *kit.Button

	// turn is nil for a step of a plan.
	turn   *turnView
	stepID string
	member member
}

func newStepBar(page *Page, onClosed func()) *stepBar {
	b := &stepBar{page: page, title: kit.NewLabel("", theme.Strong), detail: kit.NewLabel("", theme.Caption)}

	b.retryButton = kit.NewButton(kit.Secondary, "Retry", func() { b.turn.retry(b.stepID) })
	b.stopButton = kit.NewButton(kit.Secondary, "", func() { b.member.toggle(workbench.DemoStopped) })
	b.slowButton = kit.NewButton(kit.Secondary, "", func() { b.member.toggle(workbench.DemoSlowed) })
	b.swapButton = kit.NewButton(kit.Secondary, "Swap", func() { b.member.offerSwaps(b.swapButton) }).WithDropdownArrow()

	closeButton := kit.NewIconButton(kit.IconClose, "Back to all the steps", func() {
		onClosed()
		page.Focus()
	})
	heading := kit.Row(theme.Spacing, b.title, kit.Grow(b.detail), closeButton)
	buttons := kit.Flow(6, b.stopButton, b.slowButton, b.swapButton, b.retryButton)
	b.Box = kit.Column(4, heading, buttons).PadEach(6, 12, 10, theme.Margin).WithHairlines(kit.Bottom)

	return b
}

// show hides the bar if the step is nil. The turn is nil for a step of a plan.
func (b *stepBar) show(turn *turnView, step *team.Progress) {
	b.SetShown(step != nil)
	if step == nil {
		return
	}

	b.turn = turn
	b.stepID = step.ID
	b.member = b.page.memberOf(step)

	b.title.SetText(human.Line(step.Title, 80))
	b.detail.SetText(human.Line(b.describe(step), 200))

	b.retryButton.SetShown(turn != nil && turn.mayAct() && step.CanRetry())
	b.swapButton.SetShown(b.member.Specialist != nil && b.page.canRun())
	b.stopButton.SetShown(b.member.isControlled)
	b.stopButton.SetLabel(b.member.labelFor(workbench.DemoStopped))
	b.slowButton.SetShown(b.member.isControlled)
	b.slowButton.SetLabel(b.member.labelFor(workbench.DemoSlowed))
}

func (b *stepBar) describe(step *team.Progress) string {
	switch m := b.member; {
	case m.demo != "" && !m.isControlled:
		return "Another A2A Desk window serves the demo agents, and can stop or slow this one"
	case m.standIn() != "":
		return "is now " + m.standIn() + " · " + step.Reason
	default:
		return step.Reason
	}
}
