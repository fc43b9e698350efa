package taps

import (
	"context"
	"reflect"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	popupWidth = 560

	addressesHelp = "Give each caller the tap's address in place of the agent's own, such as in an orchestrator's " +
		"settings. Its calls then pass through unchanged, and are recorded."
)

// addressList lists a tap's agents, each with the address to hand to its callers.
type addressList struct {
	*kit.Box
	page   *Page
	cards  *kit.Box
	status *kit.Box
	add    *kit.Button

	// shown is what the cards were made from.
	shown     []workbench.TappedAgent
	mayChange bool
}

func newAddressList(p *Page) *addressList {
	l := &addressList{page: p, cards: kit.Column(theme.Spacing), status: kit.Column(0)}

	l.add = kit.NewButton(kit.Secondary, "Add an agent", func() { kit.ShowMenu(l.add, l.addMenu()...) })
	l.Box = kit.Column(10, l.cards, l.status, kit.Flow(0, l.add.WithDropdownArrow()))

	return l
}

// ShowAddresses shows the tap's agents, each with the address to hand to its callers.
func (p *Page) ShowAddresses() {
	kit.Redraw() // The popup hangs from where its button is drawn.
	p.addresses.status.Set()

	content := kit.Column(10, kit.NewText(addressesHelp, theme.MutedBody), p.addresses)
	kit.ShowPopupBelow(p.header.addresses, content.Pad(theme.Margin, 14), popupWidth)
}

func (l *addressList) refresh() {
	p := l.page
	l.add.SetShown(p.mayChange())

	if l.mayChange == p.mayChange() && reflect.DeepEqual(l.shown, p.state.Agents) {
		return
	}

	l.shown = p.state.Agents
	l.mayChange = p.mayChange()

	var cards []kit.View
	for _, agent := range l.shown {
		cards = append(cards, l.card(agent))
	}

	l.cards.Set(cards...)
}

func (l *addressList) card(agent workbench.TappedAgent) kit.View {
	name := shortName(agent.Name)

	title := kit.Row(theme.Spacing, kit.NewLabel(name, theme.Strong))
	if agent.IsMocked {
		title.Add(kit.NewPill(kit.MockedBadge))
	}

	title.Add(kit.Grow(kit.NewLabel("in place of "+agent.Address, theme.Caption)))

	address := kit.Row(12)
	if agent.URL != "" {
		copyURL := func() {
			kit.Copy(agent.URL)
			l.page.host.ReportDone("Copied the address of " + name)
		}

		address.Add(kit.NewText(agent.URL, theme.Code), kit.NewButton(kit.Link, "Copy", copyURL))
	}

	// This comes after Copy, so that it is not what has the focus when the list opens.
	if l.mayChange {
		address.Add(kit.Spacer(), kit.NewButton(kit.SmallLink, "Remove from the tap", func() { l.remove(agent.Name) }))
	}

	card := kit.Column(4, title, address).Pad(12, 9).Card()
	if len(agent.CardChanges) > 0 {
		card.Add(kit.NewLabel("Changed in its card", theme.Caption.Bold()))
	}
	for _, change := range agent.CardChanges {
		card.Add(kit.NewText(human.Line(change, 300), theme.Caption))
	}

	if agent.IsCardOld {
		const note = "The agent did not answer as the tap started, so the tap has its last card."
		card.Add(kit.NewText(note, theme.Caption.WithColor(theme.Warning)))
	}
	if agent.Fault != nil {
		card.Add(kit.Notice(agent.Fault, theme.Error))
	}

	return card
}

func (l *addressList) addMenu() []kit.MenuItem {
	p := l.page

	var items []kit.MenuItem
	for _, agent := range p.host.Agents() {
		if !Has(p.state, agent.ID) {
			items = append(items, kit.MenuItem{Label: agent.Name(), Action: func() { l.addAgent(agent) }})
		}
	}

	if len(items) == 0 {
		return []kit.MenuItem{{Label: "The list has no other agent"}}
	}
	return items
}

func (l *addressList) addAgent(agent agents.Agent) {
	p := l.page

	l.status.Set(kit.NewLabel("Adding "+shortName(agent.Name())+"…", theme.MutedBody))
	p.change(func(ctx context.Context) error { return p.bench.Taps.AddAgent(ctx, p.id, agent.ID) }, l.showOutcome)
}

func (l *addressList) remove(name string) {
	p := l.page
	p.change(func(context.Context) error { return p.bench.Taps.RemoveAgent(p.id, name) }, l.showOutcome)
}

func (l *addressList) showOutcome(err error) { l.status.Set(kit.ErrorNotice(err)) }

// Has reports whether a saved agent is one of a tap's.
func Has(state workbench.TapState, agentID string) bool {
	return slices.ContainsFunc(state.Agents, func(agent workbench.TappedAgent) bool { return agent.ID == agentID })
}

// emptyPane says what to do with a tap that has recorded nothing yet.
type emptyPane struct {
	*kit.Box
	title     *kit.Label
	addresses *addressList
}

func newEmptyPane(p *Page) *emptyPane {
	e := &emptyPane{title: kit.NewLabel("", theme.Title), addresses: newAddressList(p)}
	if p.id == "" {
		e.Box = kit.Column(0, kit.EmptyState("No trace shown", "Open a tapped run from the history to see its trace."))
		return e
	}

	const further = "To see who calls whom, add the agents that they call, and hand those addresses to them."

	column := kit.Column(10,
		e.title,
		kit.NewText(addressesHelp, theme.MutedBody),
		kit.NewText(further, theme.MutedBody),
		e.addresses,
	)
	centred := kit.Row(0, kit.Spacer(), kit.FixedWidth(popupWidth, column), kit.Spacer()).AlignTop()
	e.Box = kit.Column(0, kit.Grow(kit.NewScroll(centred.PadEach(48, theme.Margin, 24, theme.Margin))))

	return e
}

func (e *emptyPane) refresh() {
	e.addresses.refresh()

	if e.addresses.page.state.IsRecording {
		e.title.SetText("Waiting for the first call")
	} else {
		e.title.SetText("No calls yet")
	}
}
