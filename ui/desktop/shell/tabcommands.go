package shell

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/shell/tabset"
)

var (
	nextTabKey     = fyne.KeyTab
	previousTabKey = kit.WithShift(fyne.KeyTab)
)

// onlyIf returns a command's action, or nil if the command does not apply.
func onlyIf(applies bool, action func()) func() {
	if !applies {
		return nil
	}

	return action
}

// closingCommands returns the commands that keep or close a tab, which may be nil.
func (m *tabManager) closingCommands(t *openTab) []command {
	others := m.othersBeside(t)

	return []command{
		{"Keep the tab open", noKey, onlyIf(m.set.IsPreview(t), func() { m.keep(t) })},
		{"Close the tab", fyne.KeyW, onlyIf(t != nil, func() { m.close(t) })},
		{"Close the other tabs", noKey, onlyIf(len(others) > 0, func() { m.close(others...) })},
		{"Reopen the last closed tab", kit.WithShift(fyne.KeyT), onlyIf(len(m.closed) > 0, m.reopen)},
	}
}

// movingCommands returns the commands that move a tab, which may be nil.
func (m *tabManager) movingCommands(t *openTab) []command {
	side, index := m.set.Locate(t)
	count := len(m.set.On(side))

	moveLeft := onlyIf(index > 0, func() { m.move(t, side, index-1) })
	moveRight := onlyIf(index < count-1, func() { m.move(t, side, index+1) })
	moveAcross := onlyIf(len(m.set.All()) > 1, func() { m.move(t, side.Other(), len(m.set.On(side.Other()))) })

	return []command{
		{"Move the tab left", kit.WithShift(fyne.KeyPageUp), moveLeft},
		{"Move the tab right", kit.WithShift(fyne.KeyPageDown), moveRight},
		{"Move the tab to the other side", kit.WithShift(fyne.KeyBackslash), moveAcross},
	}
}

// switchingCommands returns the commands that change which tabs are shown.
func (m *tabManager) switchingCommands() []command {
	step := func(steps int) func() {
		return onlyIf(len(m.set.All()) > 1, func() { m.goTo(m.set.Beside(steps)) })
	}
	goAcross := func() { m.goTo(m.set.Shown(m.set.Focus().Other())) }

	return []command{
		{"Next tab", nextTabKey, step(1)},
		{"Previous tab", previousTabKey, step(-1)},
		{"Split or join the window", fyne.KeyBackslash, onlyIf(m.canToggleSplit(), m.toggleSplit)},
		{"Go to the other side", fyne.KeyF7, onlyIf(m.set.IsSplit(), goAcross)},
	}
}

// menu returns what a right click on a tab offers.
func (m *tabManager) menu(t *openTab) []kit.MenuItem {
	return menu{m.closingCommands(t), m.movingCommands(t)}.items()
}

// canToggleSplit is false if there is nothing to put on a second side.
func (m *tabManager) canToggleSplit() bool {
	return len(m.set.All()) > 1 || m.set.Current().agentPage() != nil
}

// toggleSplit joins the sides, or moves the current tab to the right. If that is the only tab, its agent opens there
// again, as a preview that a click in the sidebar replaces.
func (m *tabManager) toggleSplit() {
	current := m.set.Current()

	switch {
	case m.set.IsSplit():
		m.set.Join()
		m.goTo(current)
	case len(m.set.All()) > 1:
		m.move(current, tabset.Right, 0)
	default:
		second := &openTab{origin: location{Agent: current.origin.Agent, Tab: composeTab}}
		m.show(m.openPreview(second, tabset.Right))
	}
}
