package shell

import (
	"fyne.io/fyne/v2"

	"a2adesk/core/serve/local"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/feature/compose"
	"a2adesk/ui/desktop/feature/environments"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/snippetview"
)

// command is something that the user can do from a menu, from the palette, or by its shortcut.
type command struct {
	title string
	// key is pressed with Ctrl, or Cmd on macOS, unless it is a function key. See also kit.WithShift.
	key fyne.KeyName
	// action is nil while the command does not apply.
	action func()
}

// noKey is the key of a command with no shortcut.
const noKey fyne.KeyName = ""

func (c command) menuItem() kit.MenuItem {
	item := kit.MenuItem{Label: c.title, Action: c.action}
	if c.key != noKey {
		item.Note = kit.ShortcutLabel(c.key)
	}

	return item
}

// menu is the commands of one menu, in groups that are separated by lines.
type menu [][]command

func (m menu) items() []kit.MenuItem {
	var items []kit.MenuItem
	for _, group := range m {
		for i, c := range group {
			item := c.menuItem()
			item.StartsGroup = i == 0
			items = append(items, item)
		}
	}

	return items
}

var menuTitles = []string{"File", "Agent", "Run", "View", "Help"}

var themeTitles = map[theme.Mode]string{
	theme.System: "The system's theme",
	theme.Light:  "Light theme",
	theme.Dark:   "Dark theme",
}

// commandTable is the one table of commands behind the menus, the shortcuts and the palette. It always
// lists the same commands in the same order. Their actions depend on what is on screen at the time.
type commandTable struct {
	shell *Shell
}

// menus returns the menus in the order of menuTitles.
func (t *commandTable) menus() []menu {
	return []menu{t.fileMenu(), t.agentMenu(), t.runMenu(), t.viewMenu(), t.helpMenu()}
}

func (t *commandTable) all() []command {
	var commands []command
	for _, groups := range t.menus() {
		for _, group := range groups {
			commands = append(commands, group...)
		}
	}

	return commands
}

func (t *commandTable) menuItems(menuIndex int) []kit.MenuItem {
	isChecked := map[string]bool{
		themeTitles[t.shell.looks.mode]: true,
		mirrorTitle:                     t.shell.tabs.mirror.isOn(),
		presentTitle:                    t.shell.presenter.isOn(),
	}

	items := t.menus()[menuIndex].items()
	for i := range items {
		items[i].Checked = isChecked[items[i].Label]
	}

	return items
}

func (t *commandTable) fileMenu() menu {
	s := t.shell

	startDemo := func() {
		s.showAddPage()
		s.addPage.pane.StartDemo()
	}
	exportCatalog := func() {
		s.showCatalog()
		s.catalogPage.pane.Export()
	}

	return menu{
		{
			{"Add an agent", fyne.KeyN, s.showAdd},
			{"New team", fyne.KeyT, s.teamActions.create},
			{"Start the demo agents", noKey, startDemo},
			{"Plan a trip with the demo team", noKey, s.teamActions.planTrip},
			{tapDemoTitle, noKey, s.tapActions.startDemo},
		},
		t.requestCommands(),
		s.sidebar.pickers.commands(),
		{
			{"Write a card", noKey, func() { s.showEditor() }},
			{"Mock a card…", noKey, s.agentActions.setUpCommand(local.Mock)},
			{"Bridge an MCP server…", noKey, s.agentActions.setUpCommand(local.MCP)},
			{"Run a WASM module…", noKey, s.agentActions.setUpCommand(local.WASM)},
		},
		{
			{"Browse or import a catalog", noKey, s.showCatalog},
			{"Import a team…", noKey, s.teamActions.pickAndImport},
			{"Import runs…", noKey, s.historyPage.pickAndImport},
			{"Export the agents as a catalog…", noKey, exportCatalog},
		},
		s.tabs.closingCommands(s.tabs.set.Current()),
		{
			{"Storage and retention…", noKey, func() { history.ShowStorage(s.bench) }},
			{"Quit", quitKey, fyne.CurrentApp().Quit},
		},
	}
}

func (t *commandTable) agentMenu() menu {
	actions := t.shell.agentActions

	focusTab := func(tab int) func() {
		return t.onAgent(func(p *agentPage) { p.focusTab(tab) })
	}
	openInNewTab := func(p *agentPage) { actions.openInNewTab(p.agent.ID) }

	return menu{
		{
			{"Show the card", fyne.Key1, focusTab(cardTab)},
			{"Compose", fyne.Key2, focusTab(composeTab)},
			{"Show this agent's runs", fyne.Key3, focusTab(runsTab)},
			{"Check the agent", fyne.Key4, focusTab(checksTab)},
			{"Show the agent's tasks", fyne.Key5, focusTab(tasksTab)},
			{"Show the traffic", fyne.Key6, focusTab(trafficTab)},
			{"Put a load on the agent", noKey, focusTab(loadTab)},
			{"Show how the card has changed", noKey, t.onAgent((*agentPage).ShowChanges)},
			{"Open a WebSocket console", noKey, t.onAgent(func(p *agentPage) { p.openConsole("") })},
		},
		{
			{"Open the agent in a new tab", kit.WithShift(fyne.KeyD), t.onAgent(openInNewTab)},
			{"Refresh the card", fyne.KeyR, t.onAgent((*agentPage).RefreshCard)},
			{"Sign in to the agent…", fyne.KeyL, t.onAgent((*agentPage).openSignIn)},
			{"Change the endpoint…", noKey, t.onAgent(func(p *agentPage) { p.target.editEndpoint() })},
			{"Mock this agent", noKey, t.onAgent(func(p *agentPage) { actions.mock(p.agent.ID, 0) })},
			{tapAgentTitle, noKey, t.onAgent(func(p *agentPage) { t.shell.tapActions.tap(p.agent.ID) })},
		},
		{
			{"Rename the agent…", fyne.KeyF2, t.onAgent(func(p *agentPage) { actions.rename(p.agent) })},
			{"Remove the agent…", noKey, t.onAgent(func(p *agentPage) { actions.confirmRemove(p.agent) })},
		},
	}
}

func (t *commandTable) runMenu() menu {
	s := t.shell
	shownTeam := s.shownTeam()

	newConversation := t.onAgent((*agentPage).composeAnew)

	var send, reviewPlan, showRunMenu func()
	if shownTeam != nil || s.page.visibleSlot() != nil || s.shownAgentAt(loadTab) != nil {
		send = t.send
	}
	if p, isSuite := s.page.(*suitePage); isSuite {
		send = func() {
			s.tabs.keepCurrent()
			p.Run()
		}
	}
	if p := s.tapActions.shown(); p != nil && p.DemoAction() != nil {
		send = p.DemoAction()
	}
	if shownTeam != nil {
		reviewPlan = shownTeam.ReviewPlan
		newConversation = shownTeam.NewConversation
	}
	if view := s.shownRun(); view != nil {
		showRunMenu = view.ShowMenu
	}

	return menu{
		{
			{"Send", fyne.KeyReturn, send},
			{mirrorTitle, noKey, onlyIf(s.tabs.mirror.isPossible(), s.tabs.mirror.toggle)},
			{"Cancel the task", fyne.KeyPeriod, t.cancelAction()},
			{"New conversation", fyne.KeyD, newConversation},
			{"Review the plan", noKey, reviewPlan},
		},
		{
			{"Fill in a sample", fyne.KeyE, t.onComposer(func(c *compose.Composer) { c.Fill.Sample() })},
			{"Attach a file…", fyne.KeyO, t.onComposer(func(c *compose.Composer) { c.Attachments.PickFile() })},
			t.saveCommand(),
			{"Save the conversation as a test…", noKey, t.saveAsTestAction()},
			{snippetview.Title, noKey, t.showCodeAction()},
		},
		{
			{"Compare, pin, export or play back the run…", noKey, showRunMenu},
		},
	}
}

func (t *commandTable) viewMenu() menu {
	s := t.shell

	andSave := func(change func()) func() {
		return func() {
			change()
			s.preferences.saveSoon()
		}
	}
	useTheme := func(mode theme.Mode) command {
		return command{title: themeTitles[mode], action: andSave(func() { s.looks.setMode(mode) })}
	}

	return menu{
		{
			{"Search or run a command…", paletteKey, func() { showPalette(s) }},
			{"Find in the run or the history", fyne.KeyF, t.find},
			{"Show the history", fyne.KeyJ, s.searchHistory},
			{"Show the checks of all agents", noKey, s.showAllChecks},
			{"Check all agents", noKey, s.checkAllAgents},
			{"Go to the sidebar", fyne.KeyF6, s.sidebar.focus},
			{"Hide or show the sidebar", fyne.KeyB, func() { s.sidebar.toggle() }},
		},
		s.tabs.switchingCommands(),
		s.tabs.movingCommands(s.tabs.set.Current()),
		{
			{"Zoom in", fyne.KeyEqual, andSave(func() { s.looks.stepZoom(1) })},
			{"Zoom out", fyne.KeyMinus, andSave(func() { s.looks.stepZoom(-1) })},
			{"Actual size", fyne.Key0, andSave(func() { s.looks.setZoom(1) })},
			{"Full screen", fyne.KeyF11, func() { s.window.SetFullScreen(!s.window.FullScreen()) }},
			{presentTitle, fyne.KeyF5, s.presenter.toggleAction()},
		},
		{
			useTheme(theme.System),
			useTheme(theme.Light),
			useTheme(theme.Dark),
		},
	}
}

func (t *commandTable) helpMenu() menu {
	return menu{
		{
			{"Keyboard shortcuts", fyne.KeyF1, func() { showShortcuts(t.all()) }},
			{"About A2A Desk", noKey, func() { showAbout(t.shell.start) }},
		},
	}
}

// onAgent returns an action on the agent on screen, or nil if there is none.
func (t *commandTable) onAgent(action func(*agentPage)) func() {
	p := t.shell.shownAgent()
	if p == nil {
		return nil
	}

	return func() {
		t.shell.tabs.keepCurrent()
		p.whenLoaded(func() { action(p) })
	}
}

// onComposer returns an action on the composer on screen, or nil if there is none.
func (t *commandTable) onComposer(action func(*compose.Composer)) func() {
	if t.shell.shownAgentAt(composeTab) == nil {
		return nil
	}

	return t.onAgent(func(p *agentPage) { action(p.composer) })
}

// showCodeAction returns what shows the composer's request as code, or else the run's. It is nil if neither is shown.
func (t *commandTable) showCodeAction() func() {
	s := t.shell

	if view := s.shownRun(); view != nil && s.shownAgentAt(composeTab) == nil && !view.Run.IsReplay() {
		return func() { snippetview.ShowRun(s.bench, view.Run.ID, s.status.report) }
	}

	return t.onComposer(func(c *compose.Composer) { c.Sender.ShowCode() })
}

// saveCommand saves the file or the request on screen.
func (t *commandTable) saveCommand() command {
	if p, isWorkspace := t.shell.page.(*simplePage[*environments.Page]); isWorkspace {
		return command{"Save " + workspace.FileName, fyne.KeyS, p.pane.Save}
	}

	return command{"Save the request or the file", fyne.KeyS, t.saveAction()}
}

// cancelAction returns what cancels the team's run, the check or the task on screen, or nil if nothing can be.
func (t *commandTable) cancelAction() func() {
	s := t.shell

	if s.requests.IsRunning() && s.shownRequest().File != "" {
		return s.requests.Stop
	}

	if p := s.shownTeam(); p != nil {
		if !p.CanCancel() {
			return nil
		}

		return p.Cancel
	}

	if p := s.shownAgentAt(checksTab); p != nil && p.checks.IsRunning() {
		return p.checks.Cancel
	}
	if p := s.shownAgentAt(loadTab); p != nil && p.loads.IsRunning() {
		return p.loads.Stop
	}
	if view := s.shownRun(); view != nil && view.CanCancel() {
		return view.Run.Cancel
	}

	return nil
}

// send sends from where the user is working: the console, the reply to a run, a team's page or the composer.
func (t *commandTable) send() {
	s := t.shell
	s.tabs.keepCurrent()

	if p := s.shownAgentAt(consoleTab); p != nil {
		p.console.Send()
		return
	}
	if p := s.shownAgentAt(loadTab); p != nil {
		p.loads.Start()
		return
	}

	composing := s.shownAgentAt(composeTab)
	if view := s.shownRun(); view != nil {
		// Beside a composer or a team's request, the reply is meant only if it has the focus.
		evenUnfocused := composing == nil && !isTeamStep(view.Run.Setup.Team)
		if view.Submit(evenUnfocused) {
			return
		}
	}

	if p := s.shownTeam(); p != nil {
		p.Submit()
	} else if composing != nil {
		composing.whenLoaded(composing.chat.send)
	}
}

// find searches the run on screen. If there is none, or the history's list has the focus, it searches the history.
func (t *commandTable) find() {
	s := t.shell
	if view := s.shownRun(); view != nil && !kit.HasFocus(s.historyPage.list) {
		view.OpenSearch()
		return
	}

	s.searchHistory()
}
