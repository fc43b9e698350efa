package taps

import (
	"cmp"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// StrayTitle is the title of the page that shows the traces whose tap has gone.
const StrayTitle = "Trace"

// header is the top of the page: the tap's name and state, the figures of its trace, and its buttons.
type header struct {
	*kit.Box
	page *Page

	name    *kit.Label
	state   *kit.Pill
	figures *kit.Label

	demo      *kit.Button
	addresses *kit.Button
	faults    *kit.Button
	mocks     *kit.Button
	more      *kit.IconButton
}

func newHeader(p *Page) *header {
	const widthForOneRow = 860

	h := &header{
		page:      p,
		name:      kit.NewLabel("", theme.Title),
		state:     kit.NewPill(kit.Badge{}),
		figures:   kit.NewLabel("", theme.MutedBody),
		demo:      kit.NewButton(kit.Secondary, "Send a request…", p.askForDemoRequest),
		addresses: kit.NewButton(kit.Secondary, "Addresses", p.ShowAddresses),
		faults:    kit.NewButton(kit.Secondary, "Faults", p.showFaults),
		mocks:     kit.NewButton(kit.Secondary, "Serve as mocks", p.askForMocks),
	}
	h.more = kit.NewIconButton(kit.IconMore, "More for this tap", func() { kit.ShowMenu(h.more, p.Menu()...) })

	wide := kit.Row(theme.Spacing, h.name, h.state, kit.Grow(h.figures), h.demo, h.addresses, h.faults, h.mocks, h.more)
	narrow := kit.Column(6,
		kit.Row(theme.Spacing, h.name, h.state, kit.Grow(h.figures), h.more),
		kit.Flow(theme.Spacing, h.demo, h.addresses, h.faults, h.mocks),
	)

	h.Box = kit.Column(0, kit.WideOrNarrow(widthForOneRow, wide, narrow))
	h.PadEach(10, 12, 11, theme.Margin).WithHairlines(kit.Bottom)

	return h
}

// StateBadge says whether a tap is recording.
func StateBadge(state workbench.TapState) kit.Badge {
	switch {
	case state.IsElsewhere:
		return kit.Badge{Icon: kit.IconRecording, Label: "Recording elsewhere", Color: theme.Error}
	case state.IsRecording:
		return kit.Badge{Icon: kit.IconRecording, Label: "Recording", Color: theme.Error}
	default:
		return kit.Badge{Icon: kit.IconStopped, Label: "Stopped", Color: theme.Muted}
	}
}

func (h *header) refresh() {
	p := h.page
	state := p.state

	h.name.SetText(cmp.Or(state.Name, StrayTitle))
	h.state.SetBadge(StateBadge(state))

	if p.HasTrace() {
		h.figures.SetText(p.trace.diagram.describe())
	} else {
		h.figures.SetText(human.Count(len(state.Agents), "agent"))
	}

	activeFaults := 0
	for _, rule := range state.Faults {
		if !rule.IsOff {
			activeFaults++
		}
	}

	h.faults.SetLabel(human.LabelWithCount("Faults", activeFaults))
	h.mocks.SetEnabled(p.mayMock())
	h.demo.SetShown(p.maySendDemo())

	for _, view := range []kit.View{h.state, h.addresses, h.faults, h.mocks} {
		view.SetShown(state.ID != "")
	}
}
