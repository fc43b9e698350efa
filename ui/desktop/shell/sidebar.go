package shell

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/team"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const recentRuns = 8

// sidebar lists the agents, the teams and the latest runs.
type sidebar struct {
	*kit.Box
	shell  *Shell
	menus  *kit.MenuBar
	agents []saved.Agent
	teams  []team.Saved
	runs   []recentRun

	agentList, teamList, runList *section
}

// section is a list, or a word that it is empty.
type section struct {
	*kit.List
	none *kit.Box
}

func newSection(rows int, draw func(*kit.Pen, int, kit.Rect), picked func(int)) *section {
	s := &section{kit.NewList(draw), kit.Row(0, kit.NewLabel("None yet", theme.Quiet)).Pad(theme.Margin, 4)}
	s.Inset = theme.Gap
	s.MaxRows = rows
	s.OnPicked = picked
	return s
}

func (s *section) under(title string, action kit.View, right float32) kit.View {
	return kit.Column(0, kit.Row(0, kit.Grow(kit.NewLabel(title, theme.Section)), action).PadEach(14, right, 4, theme.Margin), s.List, s.none)
}

func (s *section) set(count, selected int) {
	s.SetCount(count)
	s.Select(selected)
	s.none.SetShown(count == 0)
}

func newSidebar(s *Shell) *sidebar {
	b := &sidebar{shell: s, menus: kit.NewMenuBar(menuTitles, s.menu)}
	b.agentList = newSection(recentRuns, b.drawAgent, func(i int) { s.showAgent(b.agents[i].ID).checkReach() })
	b.agentList.Menu = func(i int) []kit.MenuItem { return s.agentMenu(b.agents[i]) }
	b.teamList = newSection(8, b.drawTeam, func(i int) { s.showTeam(b.teams[i].ID) })
	b.teamList.Menu = func(i int) []kit.MenuItem { return s.showTeam(b.teams[i].ID).Menu() }
	b.runList = newSection(recentRuns, b.drawRun, func(i int) { b.runs[i].show() })

	b.runList.Menu = func(i int) []kit.MenuItem {
		if b.runs[i].id == 0 {
			return nil
		}
		return s.runMenu(b.runs[i].id)
	}

	var addTeam *kit.IconButton
	addTeam = kit.NewIconButton(kit.IconPlus, "Add a team", func() {
		kit.ShowMenu(addTeam, kit.MenuItem{Label: "New team", Action: s.newTeam},
			kit.MenuItem{Label: "Import YAML…", Action: func() { kit.PickFile(s.importTeam) }}, kit.MenuItem{Label: "Plan a trip with the demo team", Action: s.planTrip})
	})

	b.Box = kit.Column(0,
		kit.Column(6, b.menus, newSearchBox(s.showPalette)).PadEach(theme.Gap, theme.Gap, 0, theme.Gap),
		kit.Grow(b.sharing(kit.Column(0,
			b.agentList.under("AGENTS", kit.NewIconButton(kit.IconPlus, "Add an agent", s.showAdd), 10),
			b.teamList.under("TEAMS", addTeam, 10),
			b.runList.under("RECENT RUNS", kit.NewButton(kit.Segment, "All", func() { s.show(s.history) }), theme.Gap),
		))),
	).On(theme.Side)

	return b
}

// lists gives the agents the rows that the other sections leave, so that a few runs are always in sight.
type lists struct {
	kit.Base
	sidebar *sidebar
	scroll  *kit.Scroll
}

func (b *sidebar) sharing(sections kit.View) *lists {
	l := &lists{sidebar: b, scroll: kit.NewScroll(sections)}
	l.Init(l)
	return l
}

func (l *lists) Draw(p *kit.Pen, size fyne.Size) {
	const headings, fewestAgents, fewestRuns = 3 * 42, 6, 3
	b := l.sidebar
	rowsOf := func(count, most int) int { return max(min(count, most), 1) } // An empty list says so in a row.
	room := int((size.Height-headings)/theme.RowHeight) - rowsOf(len(b.teams), b.teamList.MaxRows)
	b.agentList.SetMaxRows(max(room-rowsOf(len(b.runs), fewestRuns), fewestAgents))
	b.runList.SetMaxRows(max(room-rowsOf(len(b.agents), b.agentList.MaxRows), fewestRuns))
	p.Child(l.scroll, kit.Whole(size))
}

// setShown can hide the sidebar, which gives a projector's few pixels to the page.
func (b *sidebar) setShown(shown bool) {
	b.SetShown(shown)
	b.shell.status.reveal.SetShown(!shown)
}

func (b *sidebar) refresh() {
	b.agents, b.teams, b.runs = b.shell.bench.Agents.List(), b.shell.bench.Teams.List(), b.shell.recent(recentRuns)
	agent, _ := b.shell.page.(*agentPage)
	b.agentList.set(len(b.agents), slices.IndexFunc(b.agents, func(a saved.Agent) bool { return agent != nil && a.ID == agent.agent.ID }))
	shown, _ := b.shell.page.(*teamPage)
	b.teamList.set(len(b.teams), slices.IndexFunc(b.teams, func(t team.Saved) bool { return shown != nil && t.ID == shown.id }))
	// Another row already shows where we are, so a run's is only marked for the keyboard.
	selected := -1
	if kit.HasFocus(b.runList.List) {
		selected = b.runList.Selected()
	}

	b.runList.set(len(b.runs), selected)
}

func (b *sidebar) drawTeam(p *kit.Pen, i int, r kit.Rect) {
	p.Line(r, theme.Color{}, human.Line(b.teams[i].Name, 80), human.Number(len(b.teams[i].Members)))
}

func (b *sidebar) drawAgent(p *kit.Pen, i int, r kit.Rect) {
	agent := b.agents[i]
	badge := reachBadge(agent)
	note := agent.Protocol
	if agent.Reach == saved.Offline || agent.Reach == saved.Faulty {
		note = strings.ToLower(badge.Word)
	}
	if b.shell.bench.Client.Accounts.For(agent.Home()).Profile().Trust.Insecure {
		note = "insecure · " + note
	}

	p.Line(r, badge.Color, human.Line(agent.Name(), 80), note)
}

func (b *sidebar) drawRun(p *kit.Pen, i int, r kit.Rect) {
	recent := b.runs[i]
	p.Line(r, kit.StateBadge(recent.state).Color, human.Line(recent.who, 13)+" · "+recent.title, human.Age(time.Since(recent.started)))
}

// focus gives the keyboard to the list that has the page on screen.
func (b *sidebar) focus() {
	b.setShown(true)
	switch {
	case b.teamList.Selected() >= 0:
		kit.Focus(b.teamList.List)
	case len(b.agents) > 0:
		kit.Focus(b.agentList.List)
	default:
		kit.Focus(b)
	}
}
