package shell

import (
	"slices"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/shell/tabset"
	"a2adesk/ui/desktop/theme"
)

const minSideWidth = 320

// tabArea is all of the window beside the sidebar: one side or two, each a strip of tabs above a page.
type tabArea struct {
	*kit.Split
	tabs  *tabManager
	sides [2]*sideView
	// emptyPage is shown while no tab is open.
	emptyPage page

	// showSidebar lets the mouse bring back a hidden sidebar, and with it the menus.
	showSidebar *kit.IconButton
	sendToBoth  *kit.Button
	split       *kit.Button
}

// sideView is one side of the tab area.
type sideView struct {
	*kit.Box
	strip *kit.TabStrip
	// buttons are at the right end of the strip.
	buttons *kit.Box
	notice  *kit.Box
	body    *kit.Box
}

func newTabArea(m *tabManager) *tabArea {
	s := m.shell
	a := &tabArea{
		tabs:        m,
		showSidebar: kit.NewIconButton(kit.IconSidebar, "Show the sidebar", func() { s.sidebar.setOpen(true) }),
		sendToBoth:  kit.NewButton(kit.Chip, "Send to both", m.mirror.toggle).WithoutTabStop(),
		split:       kit.NewButton(kit.Plain, "Split", m.toggleSplit).WithoutTabStop(),
	}

	sidebarButton := kit.FixedWidth(kit.TabStripHeight, kit.Hidden(a.showSidebar.WithoutTabStop()))
	a.sides[tabset.Left] = a.newSide(tabset.Left, sidebarButton)
	a.sides[tabset.Right] = a.newSide(tabset.Right, nil)
	a.Split = kit.Halves("tabs", a.sides[tabset.Left], a.sides[tabset.Right], minSideWidth)

	a.emptyPage = newSimplePage(kit.EmptyState("No tab is open", "Pick something in the sidebar.",
		kit.NewButton(kit.Secondary, "Search or run a command", func() { showPalette(s) }),
		kit.NewButton(kit.Secondary, "Add an agent", s.showAdd),
	))

	return a
}

// newSide makes a side, with a view before its strip unless that is nil.
func (a *tabArea) newSide(side tabset.Side, leading kit.View) *sideView {
	m := a.tabs
	tabAt := func(index int) *openTab { return m.set.On(side)[index] }

	strip := kit.NewTabStrip()
	strip.OnPicked = func(index int) { m.goTo(tabAt(index)) }
	strip.OnKept = func(index int) { m.keep(tabAt(index)) }
	strip.OnClosed = func(index int) { m.close(tabAt(index)) }
	strip.Menu = func(index int) []kit.MenuItem { return m.menu(tabAt(index)) }
	strip.OnMoved = func(index int, to *kit.TabStrip, toIndex int) {
		toSide := side
		if to != strip {
			toSide = side.Other()
		}

		m.move(tabAt(index), toSide, toIndex)
	}

	v := &sideView{
		strip:   strip,
		buttons: kit.Row(12).PadEach(0, 14, 0, theme.Spacing),
		notice:  kit.Column(0),
		body:    kit.Column(0),
	}
	top := kit.Row(0, leading, kit.Grow(strip), v.buttons).WithBackground(theme.Sidebar).WithHairlines(kit.Bottom)
	v.Box = kit.Column(0, top, v.notice, kit.Grow(v.body))

	return v
}

// showPages puts each side's page in place.
func (a *tabArea) showPages() {
	set := &a.tabs.set
	left := a.sides[tabset.Left]
	right := a.sides[tabset.Right]

	for _, side := range bothSides {
		var body kit.View
		if t := set.Shown(side); t != nil {
			body = kit.Grow(t.pane)
		} else if side == tabset.Left {
			body = kit.Grow(a.emptyPage)
		}

		v := a.sides[side]
		if v.body.Len() == 0 || v.body.Last() != body {
			v.notice.Set() // It was about the page that is leaving.
		}
		v.body.Set(body)
	}

	right.SetShown(set.IsSplit())
	left.buttons.SetShown(!set.IsSplit())
	right.strip.Neighbour = left.strip

	if set.IsSplit() {
		left.strip.Neighbour = right.strip
		right.buttons.Set(a.sendToBoth, a.split)
		a.split.SetLabel("Join")
	} else {
		left.strip.Neighbour = nil
		left.buttons.Set(a.split)
		a.split.SetLabel("Split")
	}
}

// refresh brings the strips and their buttons up to date.
func (a *tabArea) refresh() {
	m := a.tabs
	captions := m.captions()

	for _, side := range bothSides {
		tabs := m.set.On(side)

		stripTabs := make([]kit.StripTab, len(tabs))
		for i, t := range tabs {
			stripTabs[i] = captions[t]
		}

		a.sides[side].strip.SetTabs(stripTabs, slices.Index(tabs, m.set.Shown(side)), a.emphasis(side))
	}

	a.split.SetEnabled(m.canToggleSplit())
	a.sendToBoth.SetShown(m.mirror.isPossible())
	a.sendToBoth.SetOn(m.mirror.isOn())
}

func (a *tabArea) emphasis(side tabset.Side) kit.TabEmphasis {
	switch set := &a.tabs.set; {
	case !set.IsSplit():
		return kit.OnlyStrip
	case set.Focus() == side:
		return kit.FocusedStrip
	default:
		return kit.UnfocusedStrip
	}
}
