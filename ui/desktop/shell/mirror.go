package shell

import (
	"context"
	"fmt"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run/request"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/shell/tabset"
	"a2adesk/ui/desktop/theme"
)

const mirrorTitle = "Send to both sides"

// mirror sends what is sent on one side of the split as the next turn of the other side too.
type mirror struct {
	tabs *tabManager
	// linked is the pages for which the user turned it on. It is off for any other pair, so that browsing to a
	// third agent never sends that one a message.
	linked [2]*agentPage
	// jobs keeps the messages in order.
	jobs loop.Queue
}

// pair returns the agents' pages on the two sides. Either may be nil.
func (m *mirror) pair() [2]*agentPage {
	set := &m.tabs.set

	return [2]*agentPage{set.Shown(tabset.Left).agentPage(), set.Shown(tabset.Right).agentPage()}
}

func (m *mirror) isPossible() bool {
	pair := m.pair()

	return pair[tabset.Left] != nil && pair[tabset.Right] != nil
}

func (m *mirror) isOn() bool { return m.isPossible() && m.linked == m.pair() }

func (m *mirror) toggle() {
	if m.isOn() {
		m.linked = [2]*agentPage{}
		m.tabs.goTo(m.tabs.set.Current())

		return
	}

	m.linked = m.pair()
	for _, t := range m.tabs.shown() {
		m.tabs.set.Keep(t)
		t.agentPage().selectTab(composeTab)
	}

	m.tabs.present()
	m.tabs.shell.shownAgent().showTab(composeTab)
}

// senderFor returns what a page calls with each request that the user sends from it.
func (m *mirror) senderFor(from *agentPage) func(request.Request) {
	return func(req request.Request) {
		if !m.isOn() {
			return
		}

		for _, side := range bothSides {
			if m.linked[side] == from {
				m.tabs.area.sides[side].notice.Set()
				m.send(req, from, side.Other())
			}
		}
	}
}

// send passes a request on to a side, and says there what was left out, or why nothing was sent.
func (m *mirror) send(req request.Request, from *agentPage, side tabset.Side) {
	to := m.linked[side]
	m.tabs.area.sides[side].notice.Set()

	to.whenLoaded(func() {
		// Only the cards are used here. A page reports any trouble with its own target as it sends.
		source := request.Recipient{ID: from.agent.ID, Card: from.found.Card}
		target := request.Recipient{ID: to.agent.ID, Card: to.found.Card}
		secrets := &m.tabs.shell.bench.Client.Traffic.Secrets

		m.jobs.Add(func(context.Context) func() {
			mirrored, err := request.Mirror(req, source, target, secrets.GivenMask(source.ID))

			return func() { m.deliver(to, side, mirrored, err) }
		})
	})
}

func (m *mirror) deliver(to *agentPage, side tabset.Side, mirrored request.Mirrored, err error) {
	name := human.Line(to.agent.Name(), 40)

	if refusal := fault.From(err); refusal != nil {
		m.tell(side, theme.Warning, "Not sent to "+name+". "+refusal.Message+". "+refusal.Hint)
		return
	}

	if skill := mirrored.MissingSkill; skill != "" {
		m.tell(side, theme.Muted, fmt.Sprintf("%s has no skill %q, so the message goes without one.", name, skill))
	}

	to.selectTab(composeTab)
	to.sendTurn(mirrored.Request)
}

// tell shows a line above a side's page, until the next message.
func (m *mirror) tell(side tabset.Side, color theme.Color, text string) {
	const maxLength = 400

	box := m.tabs.area.sides[side].notice
	message := kit.NewText(human.Line(text, maxLength), theme.Body.WithColor(color))
	dismiss := kit.NewIconButton(kit.IconClose, "Dismiss", func() { box.Set() })

	line := kit.Row(theme.Spacing, kit.Grow(message), dismiss).PadEach(6, 12, 6, theme.Margin)
	box.Set(line.WithBackground(color.WithOpacity(0.08)).WithHairlines(kit.Bottom))
}
