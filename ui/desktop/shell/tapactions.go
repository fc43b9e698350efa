package shell

import (
	"context"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/taps"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	tapAgentTitle = "Tap this agent"
	tapDemoTitle  = "Tap the demo team"
	// maxOfferedTaps is how many of the newest taps an agent's menu offers to add it to.
	maxOfferedTaps = 3
)

// tapActions are the ways to get to a tap from anywhere in the window.
type tapActions struct {
	shell *Shell
}

// show goes to a tap's tab, or opens one as a preview. With no id, it shows the page for the traces whose tap has gone.
func (a *tapActions) show(id string) *tapPage {
	at := location{Tap: id}
	if id == "" {
		at.Transient = strayTracePage
	}

	a.shell.browse(at)

	return a.shown()
}

// shown returns the page on screen if it is a tap's, or else nil.
func (a *tapActions) shown() *tapPage {
	p, _ := a.shell.page.(*tapPage)

	return p
}

// showTrace shows a run that a tap recorded, in its trace.
func (a *tapActions) showTrace(tapID string, id run.ID) {
	state, _ := a.shell.bench.Taps.Get(tapID)
	a.show(state.ID).ShowRun(id)
}

// candidates returns the agents that the sidebar lists, if their cards are known.
func (a *tapActions) candidates() (agents []saved.Agent) {
	s := a.shell
	for _, named := range s.workspaces.shown.Workspace.Agents {
		if agent, hasCard := s.agentWithAlias(named.Name); hasCard {
			agents = append(agents, agent)
		}
	}

	return append(agents, s.bench.Agents.Saved()...)
}

// tap shows the tap that has an agent, or else starts one.
func (a *tapActions) tap(agentID string) {
	bench := a.shell.bench

	for _, state := range slices.Backward(bench.Taps.List()) {
		if taps.Has(state, agentID) && !state.IsElsewhere {
			a.getAndShow(func(ctx context.Context) (string, error) {
				if state.IsRecording {
					return state.ID, nil
				}
				return state.ID, bench.Taps.Start(ctx, state.ID)
			})

			return
		}
	}

	a.create(agentID)
}

func (a *tapActions) create(agentID string) {
	a.getAndShow(func(ctx context.Context) (string, error) { return a.shell.bench.Taps.Create(ctx, agentID) })
}

func (a *tapActions) startDemo() { a.getAndShow(a.shell.bench.Taps.StartDemo) }

// getAndShow gets a tap in the background, and shows its newest trace.
func (a *tapActions) getAndShow(get func(context.Context) (id string, err error)) {
	var id string
	work := func(ctx context.Context) (err error) {
		id, err = get(ctx)
		return err
	}

	a.shell.inBackground(work, func() {
		a.show(id).FollowNewest()
		a.shell.tabs.keepCurrent()
	})
}

// joinItems offers to add an agent to the newest taps that lack it.
func (a *tapActions) joinItems(agentID string) (items []kit.MenuItem) {
	bench := a.shell.bench

	for _, state := range slices.Backward(bench.Taps.List()) {
		if state.IsElsewhere || taps.Has(state, agentID) || len(items) == maxOfferedTaps {
			continue
		}

		add := func(ctx context.Context) error { return bench.Taps.AddAgent(ctx, state.ID, agentID) }
		show := func() {
			p := a.show(state.ID)
			a.shell.tabs.keepCurrent()
			p.ShowAddresses()
		}

		items = append(items, kit.MenuItem{
			Label:  "Add to the tap “" + human.Line(state.Name, 40) + "”",
			Action: func() { a.shell.inBackground(add, show) },
		})
	}

	return items
}

// addMenu offers a new tap for each agent.
func (a *tapActions) addMenu() []kit.MenuItem {
	items := []kit.MenuItem{{Label: tapDemoTitle, Action: a.startDemo}}

	for i, agent := range a.candidates() {
		create := func() { a.create(agent.ID) }
		items = append(items, kit.MenuItem{Label: "Tap " + agent.Name(), Action: create, StartsGroup: i == 0})
	}

	return items
}

// paletteItems lists the taps, and what the page on screen can do with one.
func (a *tapActions) paletteItems() (items []kit.MenuItem) {
	for _, state := range a.shell.bench.Taps.List() {
		items = append(items, kit.MenuItem{Label: state.Name, Note: "Tap", Action: func() { a.show(state.ID).Focus() }})
	}

	if p := a.shell.shownAgent(); p != nil {
		items = append(items, a.joinItems(p.agent.ID)...)
	}
	if p := a.shown(); p != nil {
		items = append(items, p.PaletteItems()...)
	}

	return slices.DeleteFunc(items, func(item kit.MenuItem) bool { return item.Action == nil })
}

// closeDeleted closes the tabs of the taps that have gone, whichever process deleted them.
func (a *tapActions) closeDeleted() {
	s := a.shell
	hasGone := func(at location) bool { return at.Tap != "" && !s.exists(at) }

	if s.tabs.set.Find(func(t *openTab) bool { return hasGone(t.origin) }) != nil {
		s.tabs.discard(hasGone)
	}
}

// tapSection lists the taps in the sidebar.
type tapSection struct {
	*section
	actions *tapActions
	taps    []workbench.TapState
}

func newTapSection(actions *tapActions) (*tapSection, kit.View) {
	const maxRows = 4

	t := &tapSection{actions: actions}
	t.section = newSection(t.drawRow)
	t.MaxRows = maxRows
	t.OnPicked = func(i int) { actions.show(t.taps[i].ID) }
	t.Menu = func(i int) []kit.MenuItem { return actions.show(t.taps[i].ID).Menu() }

	var add *kit.IconButton
	add = kit.NewIconButton(kit.IconPlus, "Add a tap", func() { kit.ShowMenu(add, actions.addMenu()...) })

	return t, t.withHeading("TAPS", add, 10)
}

func (t *tapSection) refresh() {
	t.taps = t.actions.shell.bench.Taps.List()

	selected := -1
	if p := t.actions.shown(); p != nil {
		selected = slices.IndexFunc(t.taps, func(state workbench.TapState) bool { return state.ID == p.id })
	}

	t.update(len(t.taps), selected)
}

func (t *tapSection) drawRow(p *kit.Pen, index int, r kit.Rect) {
	state := t.taps[index]

	dot := theme.Disabled
	if state.IsRecording {
		dot = theme.Error
	}

	p.OneLineRow(r, dot, human.Line(state.Name, 80), human.Number(len(state.Agents)))
}
