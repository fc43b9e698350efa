package shell

import (
	"slices"

	"fyne.io/fyne/v2"

	"a2adesk/core/serve/local"
	"a2adesk/ui/desktop/feature/checks"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// command is something that the user can do from a menu, from the palette, or by its shortcut.
type command struct {
	title string
	// key is pressed with Ctrl, or Cmd on macOS, unless it is a function key. It is empty for a command with no shortcut.
	key fyne.KeyName
	// action is nil while the command does not apply.
	action func()
}

func (c command) item() kit.MenuItem {
	if c.key == "" {
		return kit.MenuItem{Label: c.title, Action: c.action}
	}
	return kit.MenuItem{Label: c.title, Note: kit.Chord(c.key), Action: c.action}
}

// groups is a menu's commands, between its rules.
type groups [][]command

var menuTitles = []string{"File", "Agent", "Run", "View", "Help"}

// menus is the one table of commands, as they stand for what is on screen. It always has the same rows.
func (s *Shell) menus() []groups {
	help := groups{{{"Keyboard shortcuts", fyne.KeyF1, s.showShortcuts}, {"About A2A Desk", "", s.showAbout}}}
	return []groups{s.fileCommands(), s.agentCommands(), s.runCommands(), s.viewCommands(), help}
}

func (s *Shell) commands() []command { return slices.Concat(slices.Concat(s.menus()...)...) }

func (s *Shell) menu(index int) (items []kit.MenuItem) {
	for _, group := range s.menus()[index] {
		for i, c := range group {
			item := c.item()
			item.Ruled = i == 0
			item.Checked = c.title == themeTitles[s.looks.mode]
			items = append(items, item)
		}
	}
	return items
}

func (s *Shell) fileCommands() groups {
	return groups{{
		{"Add an agent", fyne.KeyN, s.showAdd},
		{"New team", fyne.KeyT, s.newTeam},
		{"Start the demo agents", "", func() {
			s.show(s.add)
			s.add.pane.StartDemo()
		}},
		{"Plan a trip with the demo team", "", s.planTrip},
	}, {
		{"Write a card", "", func() { s.showEditor() }},
		{"Mock a card…", "", func() { s.setUpLocal(local.Spec{Kind: local.Mock}) }},
		{"Bridge an MCP server…", "", func() { s.setUpLocal(local.Spec{Kind: local.MCP}) }},
		{"Run a WASM module…", "", func() { s.setUpLocal(local.Spec{Kind: local.WASM}) }},
	}, {
		{"Browse or import a catalog", "", s.showCatalog},
		{"Import a team…", "", func() { kit.PickFile(s.importTeam) }},
		{"Import runs…", "", func() { kit.PickFile(s.history.importFile) }},
		{"Export the agents as a catalog…", "", func() {
			s.showCatalog()
			s.catalog.pane.Export()
		}},
	}, {
		{"Storage and retention…", "", func() { history.ShowStorage(s.bench) }},
		{"Quit", fyne.KeyQ, fyne.CurrentApp().Quit},
	}}
}

// onAgent is an action on the agent on screen, or nil if there is none.
func (s *Shell) onAgent(action func(*agentPage)) func() {
	if shown, isAgent := s.page.(*agentPage); isAgent {
		return func() { shown.whenReady(func() { action(shown) }) }
	}
	return nil
}

func (s *Shell) agentCommands() groups {
	tab := func(tab int) func() { return s.onAgent(func(p *agentPage) { p.goTo(tab) }) }
	return groups{{
		{"Show the card", fyne.Key1, tab(cardTab)},
		{"Compose", fyne.Key2, tab(composeTab)},
		{"Show this agent's runs", fyne.Key3, tab(runsTab)},
		{"Check the agent", fyne.Key4, tab(checksTab)},
		{"Show the agent's tasks", fyne.Key5, tab(tasksTab)},
		{"Show the traffic", fyne.Key6, tab(trafficTab)},
		{"Show the agent's suite", "", s.onAgent(func(p *agentPage) { p.showChecks(checks.Suite) })},
		{"Show how the card has changed", "", s.onAgent((*agentPage).ShowChanges)},
		{"Open a WebSocket console", "", s.onAgent(func(p *agentPage) { p.openConsole("") })},
	}, {
		{"Refresh the card", fyne.KeyR, s.onAgent((*agentPage).RefreshCard)},
		{"Sign in to the agent…", fyne.KeyL, s.onAgent(func(p *agentPage) { p.SignIn(nil, func() {}) })},
		{"Change the endpoint…", "", s.onAgent((*agentPage).editEndpoint)},
		{"Mock this agent", "", s.onAgent(func(p *agentPage) { s.mock(p.agent.ID, 0) })},
	}, {
		{"Rename the agent…", fyne.KeyF2, s.onAgent(func(p *agentPage) { s.rename(p.agent) })},
		{"Remove the agent…", "", s.onAgent(func(p *agentPage) { s.confirmRemove(p.agent) })},
	}}
}

func (s *Shell) runCommands() groups {
	shown, _ := s.page.(*agentPage)
	inComposer := func(action func(*agentPage)) func() {
		if shown == nil || shown.tabs.Selected() != composeTab {
			return nil
		}
		return s.onAgent(action)
	}

	var send, cancel, review, more func()
	if slot := s.page.runs(); slot != nil {
		send = s.submit
		if slot.view != nil {
			more = slot.view.ShowMenu
		}
		if slot.view != nil && slot.view.CanCancel() {
			cancel = slot.view.Run.Cancel
		}
	}

	if shown != nil && shown.tabs.Selected() == checksTab && shown.checks.Running() {
		cancel = shown.checks.Cancel
	}

	if team, isTeam := s.page.(*teamPage); isTeam {
		send = s.submit
		review = team.Review
		cancel = nil
		if team.CanCancel() {
			cancel = team.Cancel
		}
	}

	return groups{{
		{"Send", fyne.KeyReturn, send},
		{"Cancel the task", fyne.KeyPeriod, cancel},
		{"Review the plan", "", review},
	}, {
		{"Fill in a sample", fyne.KeyE, inComposer(func(p *agentPage) { p.composer.FillSample() })},
		{"Attach a file…", fyne.KeyO, inComposer(func(p *agentPage) { p.composer.PickFile() })},
		{"Save or open a request…", fyne.KeyS, inComposer(func(p *agentPage) { p.composer.ShowSaved() })},
	}, {
		{"Compare, pin, export or replay the run…", "", more},
	}}
}

var themeTitles = map[theme.Mode]string{theme.System: "The system's theme", theme.Light: "Light theme", theme.Dark: "Dark theme"}

func (s *Shell) viewCommands() groups {
	remembering := func(change func()) func() {
		return func() {
			change()
			s.rememberSoon()
		}
	}

	var themes []command
	for _, mode := range []theme.Mode{theme.System, theme.Light, theme.Dark} {
		themes = append(themes, command{themeTitles[mode], "", remembering(func() { s.looks.setMode(mode) })})
	}

	return groups{{
		{"Search or run a command…", fyne.KeyK, s.showPalette},
		{"Find in the run or the history", fyne.KeyF, s.search},
		{"Show the history", fyne.KeyJ, func() { s.show(s.history) }},
		{"Go to the sidebar", fyne.KeyF6, s.sidebar.focus},
		{"Hide or show the sidebar", fyne.KeyB, func() { s.sidebar.setShown(!s.sidebar.Visible()) }},
	}, {
		{"Zoom in", fyne.KeyEqual, remembering(func() { s.looks.step(1) })},
		{"Zoom out", fyne.KeyMinus, remembering(func() { s.looks.step(-1) })},
		{"Actual size", fyne.Key0, remembering(func() { s.looks.setZoom(1) })},
		{"Full screen", fyne.KeyF11, func() { s.window.SetFullScreen(!s.window.FullScreen()) }},
	}, themes}
}
