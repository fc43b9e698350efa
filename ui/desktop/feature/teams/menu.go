package teams

import (
	"context"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/team"
	"a2adesk/core/team/llm"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// earlierRuns is how many the menu of a team's runs lists.
const earlierRuns = 200

// Menu lists what can be done with the team and the run on show.
func (p *Page) Menu() (items []kit.MenuItem) {
	if s := p.stage; s != nil {
		replay := kit.MenuItem{Label: "Replay this run"}
		if !s.run.View().State.Active() {
			replay.Action = func() { s.play(true) }
		}
		items = append(items, replay, kit.MenuItem{Label: "Delete this run…", Action: func() { p.confirmDeleteRun(s.run.ID) }})
	}

	items = append(items, kit.MenuItem{Label: "Earlier runs…", Action: p.showRuns})
	if !p.controls.Visible() {
		return items
	}

	return append(items,
		kit.MenuItem{Label: "Rename…", Action: p.rename},
		kit.MenuItem{Label: "Edit as YAML…", Action: p.editYAML},
		kit.MenuItem{Label: "Export YAML…", Action: func() {
			kit.SaveFile(strings.ToLower(strings.ReplaceAll(p.saved.Name, " ", "-"))+".yaml", p.saved.Source, func(path string) {
				p.notice.Set(kit.NewText("Saved to "+path, theme.Caption.In(theme.OK)))
			})
		}},
		kit.MenuItem{Label: "Plan with a language model…", Note: p.bench.Planner().Model, Action: p.editPlanner},
		kit.MenuItem{Label: "Remove the team…", Action: p.confirmRemove})
}

func (p *Page) showRuns() {
	var items []kit.MenuItem
	for _, summary := range p.bench.TeamRuns.List(earlierRuns, p.saved.ID) {
		items = append(items, kit.MenuItem{
			Label: human.Line(summary.Request, 60), Note: string(summary.State) + " · " + human.Age(time.Since(summary.Started)), Action: func() { p.ShowRun(summary.ID) },
		})
	}

	if items == nil {
		items = []kit.MenuItem{{Label: "None yet"}}
	}

	kit.ShowMenu(p.more, items...)
}

func (p *Page) confirmDeleteRun(id string) {
	kit.Confirm("Delete this run?", "It and its steps' runs are removed from this machine for good. The agents are not told.", "Delete", func() {
		p.attempt(func(context.Context) (*team.Run, error) { return nil, p.bench.TeamRuns.Delete(id) })
	})
}

func (p *Page) confirmRemove() {
	kit.Confirm("Remove "+p.saved.Name+"?", "Its list of members and its saved plan go with it. Its agents and its runs stay.", "Remove", func() {
		id := p.saved.ID
		p.jobs.Add(func(context.Context) func() {
			if err := p.bench.Teams.Remove(id); err != nil {
				return func() { p.notice.Set(kit.Problem(err)) }
			}
			return p.host.Removed
		})
	})
}

// dialog shows a form that stays open with the error if saving fails. Read takes what was typed, and returns the work of saving it.
func (p *Page) dialog(title, verb string, width float32, read func() func() error, body ...kit.View) {
	var popup *kit.Popup
	outcome := kit.Column(0)
	save := func() {
		work := read()
		loop.Go(func(context.Context) func() {
			err := work()
			return func() {
				outcome.Set(kit.Problem(err))
				if err == nil {
					popup.Close()
					p.host.Changed()
				}
			}
		})
	}

	for _, view := range body {
		if input, isInput := view.(*kit.Input); isInput {
			input.OnSubmitted = save
		}
	}

	popup = kit.ShowDialog(kit.Column(theme.Gap, kit.NewLabel(title, theme.Heading)).Add(body...).Add(outcome,
		kit.Row(theme.Gap, kit.Spacer(), kit.NewButton(kit.Secondary, "Cancel", func() { popup.Close() }), kit.NewButton(kit.Primary, verb, save)).PadEach(4, 0, 0, 0)).Pad(20, 18), width)
	popup.Keep = func() bool { return true }
	popup.Submit = save
}

func (p *Page) saveSource(source string) func() error {
	saved := p.saved
	saved.Source = source
	return func() error {
		_, err := p.bench.Teams.Save(saved)
		return err
	}
}

func (p *Page) rename() {
	name := kit.NewInput("The team's name")
	name.SetText(p.saved.Name)
	p.dialog("Rename the team", "Rename", 420, func() func() error {
		renamed := p.saved.Team
		renamed.Name = strings.TrimSpace(name.Text())
		return p.saveSource(renamed.YAML())
	}, name)

	name.SelectAll()
}

func (p *Page) editYAML() {
	if len(p.saved.Source) > kit.MaxEditable {
		p.notice.Set(kit.NewText("The team is too long to edit here. Export it, edit the file, and import that.", theme.Quiet))
		return
	}

	text := kit.NewInput("").Lines(14, 28).Monospace()
	text.SetText(p.saved.Source)
	p.dialog("The team as YAML", "Save", 720, func() func() error { return p.saveSource(text.Text()) }, text)
}

func (p *Page) editPlanner() {
	current := p.bench.Planner()
	address := kit.NewInput("Off").Monospace()
	model := kit.NewInput("").Monospace()
	key := kit.NewInput("If it needs one").Secret()
	address.SetText(current.URL)
	model.SetText(current.Model)
	key.SetText(current.Key)

	p.dialog("Plan with a language model", "Save", 520, func() func() error {
		planner := llm.Planner{URL: strings.TrimSpace(address.Text()), Model: strings.TrimSpace(model.Text()), Key: strings.TrimSpace(key.Text())}
		if planner.URL == "" {
			planner = llm.Planner{}
		}
		return func() error { return p.bench.SetPlanner(planner) }
	},
		kit.NewText("For every team with no saved plan. The model is sent the request and the specialists' cards, and its plan is shown before it runs.", theme.Quiet),
		kit.NewLabel("OpenAI-compatible URL, such as http://localhost:11434/v1", theme.Body), address, kit.NewLabel("Model", theme.Body), model,
		kit.NewLabel("Key, kept until A2A Desk closes", theme.Body), key)
}
