package agents

import (
	"cmp"
	"context"
	"strings"

	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// popupForm is a small form in a popup. If saving fails, it stays open and shows the error.
type popupForm struct {
	popup   *kit.Popup
	outcome *kit.Box
}

func (f *popupForm) show(anchor kit.View, width float32, title string, fields, buttons []kit.View) {
	f.outcome = kit.Column(0)

	column := kit.Column(theme.Spacing).Pad(14, 12)
	column.Add(kit.NewLabel(title, theme.Strong))
	column.Add(fields...)
	column.Add(f.outcome, kit.Row(theme.Spacing, buttons...))

	f.popup = kit.ShowPopupBelow(anchor, column, width)
}

func (f *popupForm) close() { f.popup.Close() }

// save calls write in the background, and closes the form if that succeeds.
func (f *popupForm) save(write func() error) {
	loop.Go(func(context.Context) func() {
		err := write()
		return func() {
			f.outcome.Set(kit.ErrorNotice(err))
			if err == nil {
				f.close()
			}
		}
	})
}

// ShowRename asks for an agent's name.
func ShowRename(anchor kit.View, registry *saved.Registry, agent saved.Agent) {
	var form popupForm
	name := kit.NewInput(agent.CardName)
	name.SetText(agent.Name())

	rename := func() {
		nickname := strings.TrimSpace(name.Text())
		form.save(func() error { return saveNickname(registry, agent.ID, nickname) })
	}
	name.OnSubmitted = rename

	fields := []kit.View{
		name,
		kit.NewLabel("Leave it empty to use the name on the card.", theme.Caption),
	}
	buttons := []kit.View{
		kit.Spacer(),
		kit.NewButton(kit.Primary, "Rename", rename),
	}
	form.show(anchor, 340, "Rename the agent", fields, buttons)
	name.SelectAll()
}

func saveNickname(registry *saved.Registry, agentID, nickname string) error {
	return registry.Edit(agentID, func(r *saved.Record) {
		r.Nickname = nickname
		if nickname == r.CardName {
			r.Nickname = ""
		}
	})
}

// endpointForm overrides the endpoint that an agent's card gives.
type endpointForm struct {
	popupForm
	bench *workbench.Workbench
	agent saved.Agent
	// current is the interface in use.
	current card.Interface

	address *kit.Input
	tenant  *kit.Input
	binding *kit.Select
	// bindingIndex is the position of the picked binding and version among those that the client supports.
	bindingIndex int
}

// ShowEndpoint asks for an endpoint to use instead of the card's.
func ShowEndpoint(anchor kit.View, bench *workbench.Workbench, agent saved.Agent, current client.Target) {
	f := &endpointForm{
		bench:   bench,
		agent:   agent,
		current: current.Interface,
		address: kit.NewInput("https://example.com/a2a").Monospace(),
		tenant:  kit.NewInput("Tenant, if any").Monospace(),
	}
	f.address.SetText(cmp.Or(agent.Preference.Endpoint, current.URL))
	f.address.OnSubmitted = f.useEndpoint
	f.tenant.SetText(current.Tenant)

	index := client.SupportedIndex(current.Interface)
	if index < 0 {
		index = 0
	}
	f.binding = kit.NewSelect(f.pickBinding)
	f.pickBinding(index)

	fields := []kit.View{
		f.address,
		kit.Row(theme.Spacing, kit.FixedWidth(170, f.binding), kit.Grow(f.tenant)),
	}
	buttons := []kit.View{
		kit.NewButton(kit.Secondary, "Follow the card", f.followCard),
		kit.Spacer(),
		kit.NewButton(kit.Primary, "Use this endpoint", f.useEndpoint),
	}
	f.show(anchor, 440, "Send to another endpoint", fields, buttons)
}

func (f *endpointForm) pickBinding(index int) {
	var titles []string
	for _, iface := range client.SupportedInterfaces {
		titles = append(titles, iface.Title())
	}

	f.bindingIndex = index
	f.binding.SetOptions(titles, index, "")
}

func (f *endpointForm) useEndpoint() {
	address := f.address.Text()
	iface := client.SupportedInterfaces[f.bindingIndex]
	if iface.Dialect() == f.current.Dialect() { // The list has no line for a later version, such as 1.1.
		iface.Version = cmp.Or(protocol.WireVersion(f.current.Version), iface.Version)
	}
	tenant := strings.TrimSpace(f.tenant.Text())

	f.save(func() error {
		endpoint, err := f.bench.Client.ResolveEndpoint(context.Background(), f.agent.AccountID(), address, iface.Binding, true)
		if err != nil {
			return err
		}

		return f.savePreference(client.Preference{
			Endpoint: endpoint,
			Binding:  iface.Binding,
			Version:  iface.Version,
			Tenant:   tenant,
		})
	})
}

func (f *endpointForm) followCard() {
	f.save(func() error { return f.savePreference(client.Preference{}) })
}

func (f *endpointForm) savePreference(preference client.Preference) error {
	return f.bench.Agents.Edit(f.agent.ID, func(r *saved.Record) { r.Preference = preference })
}
