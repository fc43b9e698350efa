package taps

import (
	"fyne.io/fyne/v2"

	"a2adesk/core/run/trace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// widthForBoth is the least that leaves a diagram readable beside a call.
const widthForBoth = 800

// traceAndCall puts the selected call beside its trace or, on a narrow page, in its place when the user asks.
type traceAndCall struct {
	*kit.Adaptive
	callView *kit.Box
	showCall *kit.Button
	// isAtCall is set while a narrow page shows the call.
	isAtCall bool
}

func newTraceAndCall(p *Page) *traceAndCall {
	l := &traceAndCall{callView: kit.Column(0)}

	actions := kit.Flow(theme.Spacing,
		kit.NewButton(kit.Secondary, "Open in the composer", func() { p.host.OpenInComposer(p.trace.selectedCall()) }),
		kit.NewButton(kit.Secondary, "Save as a test", func() { p.host.SaveAsTest(p.trace.selectedCall()) }),
	)
	detail := kit.Column(0, kit.Grow(l.callView), actions.Pad(theme.Margin, 10).WithHairlines(kit.Top))

	showTrace := kit.NewButton(kit.Link, "Back to the trace", func() { l.turnTo(false, p.trace.body) })
	l.showCall = kit.NewButton(kit.Link, "", func() { l.turnTo(true, showTrace) })

	back := kit.Row(0, showTrace.WithIcon(kit.IconLeft)).Pad(12, 6).WithHairlines(kit.Bottom)
	onward := kit.Row(0, l.showCall).Pad(theme.Margin, 6).WithHairlines(kit.Top)

	both := kit.SideBySide("tap", p.trace, detail, 0, 360, 340).WithShare(0.623)
	onlyCall := kit.Column(0, back, kit.Grow(detail))
	onlyTrace := kit.Column(0, kit.Grow(p.trace), onward)

	l.Adaptive = kit.NewAdaptive(func(size fyne.Size) kit.View {
		switch {
		case size.Width >= widthForBoth:
			return both
		case l.isAtCall:
			return onlyCall
		default:
			return onlyTrace
		}
	})

	return l
}

func (l *traceAndCall) turnTo(isAtCall bool, focused kit.View) {
	l.isAtCall = isAtCall
	l.Refresh()
	kit.Focus(focused)
}

func (l *traceAndCall) setCall(call *trace.Call, view kit.View) {
	l.callView.Set(kit.Grow(view))
	l.showCall.SetLabel("Show the call to " + briefName(call.Agent))
}
