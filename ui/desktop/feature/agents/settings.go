package agents

import (
	"cmp"
	"context"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// panel is a small form in a popup, which stays open with the error if saving fails.
type panel struct {
	popup   *kit.Popup
	outcome *kit.Box
}

func (p *panel) show(anchor kit.View, width float32, title string, body []kit.View, buttons ...kit.View) {
	p.outcome = kit.Column(0)
	column := kit.Column(theme.Gap, kit.NewLabel(title, theme.Strong)).Add(body...).Add(p.outcome, kit.Row(theme.Gap, buttons...))
	p.popup = kit.ShowBelow(anchor, column.Pad(14, 12), width)
}

func (p *panel) save(work func() error) {
	loop.Go(func(context.Context) func() {
		err := work()
		return func() {
			p.outcome.Set(kit.Problem(err))
			if err == nil {
				p.popup.Close()
			}
		}
	})
}

// ShowRename asks for an agent's name.
func ShowRename(anchor kit.View, registry *saved.Registry, agent saved.Agent) {
	var p panel
	name := kit.NewInput(agent.CardName)
	name.SetText(agent.Name())

	name.OnSubmitted = func() {
		nickname := strings.TrimSpace(name.Text())
		p.save(func() error {
			return registry.Edit(agent.ID, func(r *saved.Record) {
				r.Nickname = nickname
				if nickname == r.CardName {
					r.Nickname = ""
				}
			})
		})
	}

	p.show(anchor, 340, "Rename the agent", []kit.View{name, kit.NewLabel("Leave it empty to use the name on the card.", theme.Caption)},
		kit.Spacer(), kit.NewButton(kit.Primary, "Rename", name.OnSubmitted))
	name.SelectAll()
}

// ShowEndpoint asks where to send instead of where the card says.
func ShowEndpoint(anchor kit.View, bench *workbench.Workbench, agent saved.Agent, current client.Target) {
	var p panel

	address := kit.NewInput("https://example.com/a2a").Monospace()
	address.SetText(cmp.Or(agent.Preference.Endpoint, current.URL))
	tenant := kit.NewInput("Tenant, if any").Monospace()
	tenant.SetText(current.Tenant)
	var titles []string

	for _, spoken := range client.Spoken {
		titles = append(titles, spoken.Title())
	}

	picked := max(client.SpokenIndex(current.Interface), 0)
	binding := kit.NewSelect(nil)
	binding.OnPicked = func(index int) {
		picked = index
		binding.SetOptions(titles, index, "")
	}

	binding.OnPicked(picked)
	prefer := func(preference client.Preference) error {
		return bench.Agents.Edit(agent.ID, func(r *saved.Record) { r.Preference = preference })
	}
	address.OnSubmitted = func() {
		typed := address.Text()
		spoken := client.Spoken[picked]
		tenantID := strings.TrimSpace(tenant.Text())
		p.save(func() error {
			endpoint, err := bench.Client.Endpoint(context.Background(), agent.Home(), typed, spoken.Binding, true)
			if err != nil {
				return err
			}
			return prefer(client.Preference{Endpoint: endpoint, Binding: spoken.Binding, Version: spoken.Version, Tenant: tenantID})
		})
	}

	p.show(anchor, 440, "Send to another endpoint", []kit.View{address, kit.Row(theme.Gap, kit.Fixed(170, binding), kit.Grow(tenant))},
		kit.NewButton(kit.Secondary, "Follow the card", func() { p.save(func() error { return prefer(client.Preference{}) }) }),
		kit.Spacer(), kit.NewButton(kit.Primary, "Use this endpoint", address.OnSubmitted))
}

// showAttach asks for a schema of the user's own. Attach is given nil to go back to the card's.
func showAttach(anchor kit.View, current *card.Contract, attach func(*jsondoc.Value) error) {
	var p panel
	text := kit.NewInput("Paste a JSON Schema").Lines(10, 16).Monospace()
	use := func(read func() ([]byte, error)) {
		p.save(func() error {
			doc, err := readSchema(read)
			if err != nil {
				return err
			}
			return attach(doc)
		})
	}

	buttons := []kit.View{kit.NewButton(kit.Secondary, "From a file…", func() {
		kit.PickFile(func(path string) { use(func() ([]byte, error) { return limit.Document.ReadFile(path) }) })
	})}
	if current != nil && current.Origin == card.Attached {
		if spelt := current.Doc.Indented(); len(spelt) < 64<<10 {
			text.SetText(spelt)
		}
		buttons = append(buttons, kit.NewButton(kit.Secondary, "Detach", func() { p.save(func() error { return attach(nil) }) }))
	}

	p.show(anchor, 520, "Attach your own schema", []kit.View{kit.NewLabel("It is kept on this machine, and used in place of the card's.", theme.Caption), text},
		append(buttons, kit.Spacer(), kit.NewButton(kit.Secondary, "Cancel", func() { p.popup.Close() }), kit.NewButton(kit.Primary, "Attach", func() {
			typed := text.Text()
			use(func() ([]byte, error) { return []byte(typed), limit.Document.Check(len(typed)) })
		}))...)

	p.popup.Keep = func() bool { return text.Text() != "" }
}

func readSchema(read func() ([]byte, error)) (*jsondoc.Value, error) {
	data, err := read()
	if err != nil {
		return nil, fault.New(fault.Usage, "The schema cannot be read: %v", err)
	}

	doc, err := jsondoc.ParseFile(data)
	if err != nil {
		return nil, fault.New(fault.Usage, "The schema is not valid JSON: %v", err)
	}

	doc, _ = schema.Convert(doc, false)
	if doc == nil {
		return nil, fault.New(fault.Usage, "This JSON does not describe any fields").WithHint(`A schema looks like {"type": "object", "properties": {…}}.`)
	}
	if _, err := schema.Load(doc); err != nil {
		return nil, fault.New(fault.Usage, "The schema cannot be used: %v", err)
	}

	return doc, nil
}
