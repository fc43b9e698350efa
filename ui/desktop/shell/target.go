package shell

import (
	"slices"

	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/agents"
	"a2adesk/ui/desktop/kit"
)

// Target implements tasks.Host.
func (p *agentPage) Target() (client.Target, error) {
	agent, err := p.Agent()
	return agent.Target, err
}

// spoken lists the card's interfaces that can be picked.
func (p *agentPage) spoken() []card.Interface {
	return slices.DeleteFunc(slices.Clone(p.found.Card.Interfaces), func(i card.Interface) bool { return !client.Speaks(i) })
}

func (p *agentPage) showTarget() {
	target, _ := p.Target() // Sending says why there is none.
	p.composer.Offer(p.found.Card, target)
	spoken := p.spoken()
	var labels []string

	for _, i := range spoken {
		labels = append(labels, i.Title())
	}

	current := slices.IndexFunc(spoken, func(i card.Interface) bool { return client.SpokenIndex(i) == client.SpokenIndex(target.Interface) })
	label := "No endpoint"
	if p.agent.Preference.Endpoint != "" {
		current = -1
		label = "Custom · " + target.Title()
	} else if target.URL != "" {
		label = target.Title()
	}

	p.binding.SetOptions(append(labels, "Another endpoint…"), current, label)
	p.binding.SetBlank(target.URL == "")
	p.endpoint.SetText(target.URL)
}

func (p *agentPage) pickInterface(index int) {
	spoken := p.spoken()
	if index == len(spoken) {
		p.editEndpoint()
		return
	}
	p.prefer(client.Preference{Binding: spoken[index].Binding, Version: spoken[index].Version}, func() {})
}

func (p *agentPage) prefer(preference client.Preference, then func()) {
	id := p.agent.ID
	p.shell.attempt(func() error {
		return p.shell.bench.Agents.Edit(id, func(r *saved.Record) { r.Preference = preference })
	}, func() {
		p.refresh()
		then()
	})
}

func (p *agentPage) editEndpoint() {
	p.whenReady(func() {
		target, _ := p.Target()
		kit.Redraw()
		agents.ShowEndpoint(p.binding, p.shell.bench, p.agent, target)
	})
}
