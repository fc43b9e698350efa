package shell

import (
	"context"
	"slices"

	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// targetPicker shows which interface an agent's calls go to, and lets the user choose another.
type targetPicker struct {
	page       *agentPage
	interfaces *kit.Select
	endpoint   *kit.Label
	question   *agents.MismatchQuestion
}

func newTargetPicker(p *agentPage) *targetPicker {
	t := &targetPicker{page: p, endpoint: kit.NewLabel("", theme.ID)}
	t.interfaces = kit.NewSelect(t.pick)
	t.question = agents.NewMismatchQuestion(func(answer client.Preference) { t.savePreference(answer, doNothing) })

	return t
}

// supported lists the card's interfaces that the client can call.
func (t *targetPicker) supported() []card.Interface {
	var supported []card.Interface
	for _, candidate := range t.page.found.Card.Interfaces {
		if client.Supports(candidate) {
			supported = append(supported, candidate)
		}
	}

	return supported
}

// refresh shows the current target, and passes it to the composer. The card must be loaded.
func (t *targetPicker) refresh() {
	p := t.page
	agent, _ := p.Agent() // If there is no target, sending says why.
	target := agent.Target
	t.question.SetMismatch(agent.Mismatch())
	p.composer.SetEnvironment(agent.Environment)
	p.composer.SetTarget(p.found.Card, target)

	supported := t.supported()
	var labels []string
	for _, candidate := range supported {
		labels = append(labels, candidate.Title())
	}
	labels = append(labels, "Another endpoint…")

	selected := slices.IndexFunc(supported, func(candidate card.Interface) bool {
		return candidate.Title() == target.Title()
	})

	placeholder := "No endpoint"
	if p.agent.Preference.Endpoint != "" {
		selected = -1
		placeholder = "Custom · " + target.Title()
	} else if target.URL != "" {
		placeholder = target.Title()
	}

	t.interfaces.SetOptions(labels, selected, placeholder)
	t.interfaces.SetBlank(target.URL == "")
	t.endpoint.SetText(target.URL)
}

// pick handles a choice from the list, whose last line is "Another endpoint…".
func (t *targetPicker) pick(index int) {
	supported := t.supported()
	if index == len(supported) {
		t.editEndpoint()
		return
	}

	picked := supported[index]
	t.savePreference(client.Preference{Binding: picked.Binding, Version: picked.Version}, doNothing)
}

func (t *targetPicker) savePreference(preference client.Preference, onSaved func()) {
	p := t.page
	id := p.agent.ID

	save := func(context.Context) error {
		return p.shell.bench.Agents.Edit(id, func(r *saved.Record) { r.Preference = preference })
	}

	p.shell.inBackground(save, func() {
		p.refresh()
		onSaved()
	})
}

func (t *targetPicker) editEndpoint() {
	p := t.page

	p.whenLoaded(func() {
		target, _ := p.Target()
		kit.Redraw() // The popup hangs from where the picker is drawn.
		agents.ShowEndpoint(t.interfaces, p.shell.bench, p.agent, target)
	})
}
