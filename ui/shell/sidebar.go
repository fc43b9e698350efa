package shell

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	saved "a2adesk/core/agents"
	"a2adesk/core/human"
	"a2adesk/core/run"
	"a2adesk/ui/kit"
	"a2adesk/ui/theme"
)

const recentRuns = 8

// sidebar lists the agents and the latest runs.
type sidebar struct {
	*kit.Box
	shell            *Shell
	agents           []saved.Agent
	runs             []run.Summary
	agentList        *kit.List
	runList          *kit.List
	noAgents, noRuns *kit.Box
}

func newSidebar(s *Shell) *sidebar {
	b := &sidebar{shell: s}
	b.agentList, b.runList = kit.NewList(b.drawAgent), kit.NewList(b.drawRun)
	b.agentList.Inset, b.agentList.MaxRows = theme.Gap, 14
	b.agentList.OnPicked = func(i int) { s.showAgent(b.agents[i].ID).checkReach() }
	b.agentList.Menu = func(i int) []kit.MenuItem { return s.agentMenu(b.agents[i]) }
	b.runList.Inset, b.runList.MaxRows = theme.Gap, recentRuns
	b.runList.OnPicked = func(i int) { s.showRun(b.runs[i]) }
	b.runList.Menu = func(i int) []kit.MenuItem { return s.runMenu(b.runs[i].ID) }
	none := func() *kit.Box { return kit.Row(0, kit.NewLabel("None yet", theme.Quiet)).Pad(theme.Margin, 4) }
	b.noAgents, b.noRuns = none(), none()
	heading := func(title string, action kit.View, right float32) kit.View {
		return kit.Row(0, kit.Grow(kit.NewLabel(title, theme.Section)), action).PadEach(14, right, 4, theme.Margin)
	}
	b.Box = kit.Column(0,
		kit.Column(0, newSearchBox(s.showPalette)).PadEach(10, theme.Gap, 0, theme.Gap),
		kit.Grow(kit.NewScroll(kit.Column(0,
			heading("AGENTS", kit.NewIconButton(kit.IconPlus, "Add an agent", s.showAdd), 10), b.agentList, b.noAgents,
			heading("RECENT RUNS", kit.NewButton(kit.Segment, "All", func() { s.show(s.history) }), theme.Gap), b.runList, b.noRuns,
		))),
	).On(theme.Side)
	return b
}

func (b *sidebar) refresh() {
	b.agents = b.shell.bench.Agents.List()
	b.runs, _ = b.shell.bench.Runs.List(recentRuns, nil)
	b.agentList.SetCount(len(b.agents))
	b.runList.SetCount(len(b.runs))
	b.noAgents.SetShown(len(b.agents) == 0)
	b.noRuns.SetShown(len(b.runs) == 0)
	shown, _ := b.shell.page.(*agentPage)
	b.agentList.Select(slices.IndexFunc(b.agents, func(a saved.Agent) bool { return shown != nil && a.ID == shown.agent.ID }))
	// The agent's row already shows where we are, so a run's is only marked for the keyboard.
	slot := b.shell.page.runs()
	b.runList.Select(slices.IndexFunc(b.runs, func(r run.Summary) bool { return slot != nil && r.ID == slot.id && kit.HasFocus(b.runList) }))
}

func (b *sidebar) drawAgent(p *kit.Pen, i int, r kit.Rect) {
	agent := b.agents[i]
	badge, note := reachBadge(agent), agent.Protocol
	if agent.Reach == saved.Offline || agent.Reach == saved.Faulty {
		note = strings.ToLower(badge.Word)
	}
	p.Line(r, badge.Color, human.Line(agent.Name(), 80), note)
}

func (b *sidebar) drawRun(p *kit.Pen, i int, r kit.Rect) {
	summary := b.runs[i]
	p.Line(r, kit.StateBadge(summary.State).Color, human.Line(b.shell.bench.Agents.NameOf(summary.AgentID, summary.Agent), 12)+" · "+summary.Title, human.Age(time.Since(summary.Started)))
}

// searchBox looks like a text box, and opens the palette.
type searchBox struct {
	kit.Base
	open func()
}

func newSearchBox(open func()) *searchBox {
	box := &searchBox{open: open}
	box.Init(box)
	return box
}

func (b *searchBox) HeightFor(float32) float32 { return theme.ControlHeight }
func (b *searchBox) Tapped(*fyne.PointEvent)   { b.open() }

func (b *searchBox) Draw(p *kit.Pen, size fyne.Size) {
	r := kit.Whole(size)
	p.Frame(r, theme.Raised, theme.Border, theme.Radius)
	r = r.Inset(theme.Gap, 0)
	r.CutRight(p.TextRight(r, kit.Chord(fyne.KeyK), theme.Caption) + 4)
	p.Text(r, "Search or run a command", theme.Quiet)
}
