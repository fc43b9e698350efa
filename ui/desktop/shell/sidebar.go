package shell

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	// sectionRows is how many rows a section starts with.
	sectionRows = 8
	// sidebarConversations is how many conversations are listed. The history page has the rest.
	sidebarConversations = 30
)

// sidebar has the menus, and lists the agents, the requests, the teams, the taps and the latest conversations.
type sidebar struct {
	*kit.Box
	shell   *Shell
	menuBar *kit.MenuBar
	pickers *workspacePickers

	teams []teamfiles.Saved
	runs  []recentRun

	agentList   *agentSection
	requestList *section
	teamList    *section
	tapList     *tapSection
	runList     *section
}

func newSidebar(s *Shell) *sidebar {
	b := &sidebar{shell: s, menuBar: kit.NewMenuBar(menuTitles, s.commands.menuItems)}

	b.pickers = newWorkspacePickers(s)
	b.agentList = newAgentSection(s)

	var requests kit.View
	b.requestList, requests = newRequestSection(s.requests)

	b.teamList = newSection(b.drawTeam)
	b.teamList.OnPicked = func(i int) { s.showTeam(b.teams[i].ID) }
	b.teamList.Menu = func(i int) []kit.MenuItem { return s.showTeam(b.teams[i].ID).Menu() }

	var tapRows kit.View
	b.tapList, tapRows = newTapSection(s.tapActions)

	b.runList = newSection(b.drawRun)
	b.runList.OnPicked = func(i int) { b.runs[i].show() }
	b.runList.Menu = b.runMenu

	addAgent := kit.NewIconButton(kit.IconPlus, "Add an agent", s.showAdd)
	allChecks := kit.NewIconButton(kit.IconCheck, "Checks of all agents", s.showAllChecks)
	addTeam := newAddTeamButton(s.teamActions)
	allRuns := kit.NewButton(kit.Segment, "All", s.showHistory)
	sections := kit.Column(0,
		b.agentList.withHeading("AGENTS", kit.Row(0, allChecks, addAgent), 10),
		requests,
		b.teamList.withHeading("TEAMS", addTeam, 10),
		tapRows,
		b.runList.withHeading("CONVERSATIONS", allRuns, theme.Spacing),
	)

	search := newSearchBox(func() { showPalette(s) })
	top := kit.Column(6, b.menuBar, b.pickers, search).PadEach(theme.Spacing, theme.Spacing, 0, theme.Spacing)
	b.Box = kit.Column(0, top, kit.Grow(newSectionArea(b, sections))).WithBackground(theme.Sidebar)

	return b
}

func newAddTeamButton(actions *teamActions) *kit.IconButton {
	var button *kit.IconButton
	button = kit.NewIconButton(kit.IconPlus, "Add a team", func() {
		kit.ShowMenu(button,
			kit.MenuItem{Label: "New team", Action: actions.create},
			kit.MenuItem{Label: "Import YAML…", Action: actions.pickAndImport},
			kit.MenuItem{Label: "Plan a trip with the demo team", Action: actions.planTrip},
		)
	})

	return button
}

func (b *sidebar) runMenu(index int) []kit.MenuItem {
	actions := conversationActions{shell: b.shell}

	recent := b.runs[index]
	if recent.id == 0 {
		return actions.teamMenu(recent.teamConversation)
	}

	return actions.ConversationMenu(recent.id)
}

// setOpen shows or hides the sidebar. Hiding it leaves the whole of a small screen to the page.
func (b *sidebar) setOpen(open bool) {
	b.shell.presenter.leave()
	b.SetShown(open)
	b.shell.tabs.area.showSidebar.SetShown(!open)
}

func (b *sidebar) toggle() { b.setOpen(!b.Visible() || b.shell.presenter.isOn()) }

func (b *sidebar) openMenuBar() {
	b.setOpen(true)
	kit.Redraw() // The menu hangs from where its title is drawn.
	b.menuBar.Open(0)
}

// focus moves the keyboard focus to the list that has the page on screen.
func (b *sidebar) focus() {
	b.setOpen(true)

	switch {
	case b.requestList.Selected() >= 0:
		kit.Focus(b.requestList.List)
	case b.teamList.Selected() >= 0:
		kit.Focus(b.teamList.List)
	case b.tapList.Selected() >= 0:
		kit.Focus(b.tapList.List)
	case b.agentList.rowCount() > 0:
		kit.Focus(b.agentList.List)
	default:
		kit.Focus(b)
	}
}

func (b *sidebar) refresh() {
	s := b.shell
	b.teams = s.bench.Teams.List()
	b.runs = recentRuns(s, sidebarConversations)

	selectedTeam := -1
	if p := s.shownTeam(); p != nil {
		selectedTeam = slices.IndexFunc(b.teams, func(t teamfiles.Saved) bool { return t.ID == p.id })
	}

	// The agent's or team's row marks the page on screen, so a run is marked only while its list has the focus.
	selectedRun := -1
	if kit.HasFocus(b.runList.List) {
		selectedRun = b.runList.Selected()
	}

	b.pickers.refresh()
	b.agentList.refresh()
	s.requests.Tree.CatchUp()
	b.teamList.update(len(b.teams), selectedTeam)
	b.tapList.refresh()
	b.runList.update(len(b.runs), selectedRun)
}

func (b *sidebar) drawTeam(p *kit.Pen, index int, r kit.Rect) {
	listed := b.teams[index]
	name := human.Line(listed.Name, 80)

	switch {
	case listed.Fault == nil:
		p.OneLineRow(r, theme.Color{}, name, human.Number(len(listed.Members)))
	case listed.Line > 0:
		p.OneLineRow(r, theme.Error, name, "line "+human.Number(listed.Line))
	default:
		p.OneLineRow(r, theme.Error, name, "broken")
	}
}

func (b *sidebar) drawRun(p *kit.Pen, index int, r kit.Rect) {
	recent := b.runs[index]
	note := human.Age(time.Since(recent.started))

	if shown := b.shell.workspaces.shown; recent.environment != "" && recent.environment != shown.Name {
		const maxNameLength = 10

		name := human.Line(recent.environment, maxNameLength)
		color := kit.EnvironmentBadge(name, shown.Workspace.IsProduction(recent.environment)).Color
		r.CutRight(p.TextRight(r.Inset(theme.Spacing, 0), name, theme.Caption.WithColor(color)) + theme.Spacing)
		note = ""
	}

	p.OneLineRow(r, kit.StateBadge(recent.state).Color, recent.title, note)
}

// section is one of the sidebar's lists, with a note that is shown while it is empty.
type section struct {
	*kit.List
	emptyNote *kit.Box
}

func newSection(drawRow func(*kit.Pen, int, kit.Rect)) *section {
	s := &section{
		List:      kit.NewList(drawRow),
		emptyNote: kit.Row(0, kit.NewLabel("None yet", theme.MutedBody)).Pad(theme.Margin, 4),
	}
	s.Inset = theme.Spacing
	s.MaxRows = sectionRows

	return s
}

// withHeading returns the section under a title, with a button at the right.
func (s *section) withHeading(title string, button kit.View, rightPadding float32) kit.View {
	label := kit.NewLabel(title, theme.Section)
	heading := kit.Row(0, kit.Grow(label), button).PadEach(14, rightPadding, 4, theme.Margin)

	return kit.Column(0, heading, s.List, s.emptyNote)
}

func (s *section) update(count, selected int) {
	s.SetCount(count)
	s.Select(selected)
	s.emptyNote.SetShown(count == 0)
}

// sectionArea shares its height among the sections. The agents and the requests get the rows that the others leave,
// so that a few runs are always in sight.
type sectionArea struct {
	kit.Base
	sidebar *sidebar
	scroll  *kit.Scroll
}

func newSectionArea(b *sidebar, sections kit.View) *sectionArea {
	area := &sectionArea{sidebar: b, scroll: kit.NewScroll(sections)}
	area.Init(area)

	return area
}

// Draw implements kit.View.
func (a *sectionArea) Draw(p *kit.Pen, size fyne.Size) {
	const (
		headingsHeight = 5 * 42
		minAgentRows   = 6
		minRequestRows = 6
		minRunRows     = 3
	)

	b := a.sidebar
	totalRows := int((size.Height - headingsHeight) / theme.RowHeight)
	sharedRows := totalRows - rowsTaken(len(b.teams), b.teamList.MaxRows)
	sharedRows -= rowsTaken(len(b.tapList.taps), b.tapList.MaxRows)

	runRows := rowsTaken(len(b.runs), minRunRows)

	// The tree's room does not depend on how it is folded, so that a row stays under the pointer as it unfolds.
	requestRows := b.shell.requests.Tree.RowCount()
	treeRoom := 1
	if requestRows > 0 {
		treeRoom = sectionRows
		sharedRows-- // This is for the note under it.
	}

	b.agentList.SetMaxRows(max(sharedRows-runRows-treeRoom, minAgentRows))
	sharedRows -= rowsTaken(b.agentList.rowCount(), b.agentList.MaxRows)

	b.requestList.SetMaxRows(max(sharedRows-runRows, minRequestRows))
	sharedRows -= rowsTaken(requestRows, b.requestList.MaxRows)

	b.runList.SetMaxRows(max(sharedRows, minRunRows))

	p.Child(a.scroll, kit.Bounds(size))
}

// rowsTaken is the height of a section in rows. An empty section takes one, for its note.
func rowsTaken(count, maxRows int) int {
	if count == 0 {
		return 1
	}

	return min(count, maxRows)
}
