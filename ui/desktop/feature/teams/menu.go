package teams

import (
	"context"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
)

// maxListedRuns is how many runs the menu of earlier runs lists.
const maxListedRuns = 200

// Menu lists what can be done with the team and with the run that is shown.
func (p *Page) Menu() []kit.MenuItem {
	var items []kit.MenuItem

	if pane := p.runPane; pane != nil {
		replay := kit.MenuItem{Label: "Play back this run"}
		if !pane.run.View().State.Active() {
			replay.Action = pane.startReplay
		}

		deleteRun := kit.MenuItem{Label: "Delete this run…", Action: func() { p.confirmDeleteRun(pane.run.ID) }}
		items = append(items, replay, deleteRun)
	}

	items = append(items, kit.MenuItem{Label: "Earlier runs…", Action: p.showEarlierRuns})
	if !p.hasSavedTeam() {
		return items
	}

	return append(items,
		kit.MenuItem{Label: "Rename…", Action: p.showRenameDialog},
		kit.MenuItem{Label: "Edit as YAML…", Action: p.showYAMLDialog},
		kit.MenuItem{Label: "Export YAML…", Action: p.exportYAML},
		kit.MenuItem{Label: "Plan with a language model…", Note: p.bench.Planner().Model, Action: p.showModelDialog},
		kit.MenuItem{Label: "Remove the team…", Action: p.confirmRemoveTeam},
	)
}

func (p *Page) showEarlierRuns() {
	var items []kit.MenuItem
	for _, summary := range p.bench.TeamRuns.List(maxListedRuns, p.saved.ID) {
		age := human.Age(time.Since(summary.Started))
		items = append(items, kit.MenuItem{
			Label:  human.Line(summary.Request, 60),
			Note:   string(summary.State) + " · " + age,
			Action: func() { p.ShowRun(summary.ID) },
		})
	}

	if items == nil {
		items = []kit.MenuItem{{Label: "None yet"}}
	}

	kit.ShowMenu(p.menuButton, items...)
}

func (p *Page) exportYAML() {
	name := strings.ToLower(strings.ReplaceAll(p.saved.Name, " ", "-"))
	kit.SaveFile(name+".yaml", p.saved.Source, func(path string) {
		p.notice.Set(savedNotice(path))
	})
}

func (p *Page) confirmDeleteRun(id string) {
	const warning = "This run and its steps' runs are permanently deleted from this machine. The agents are not told."

	kit.Confirm("Delete this run?", warning, "Delete", func() {
		p.switchRun(func(context.Context) (*team.Run, error) {
			return nil, p.bench.TeamRuns.Delete(id)
		})
	})
}

func (p *Page) confirmRemoveTeam() {
	const warning = "Its list of members and its saved plan are deleted. Its agents and its runs are kept."

	kit.Confirm("Remove "+p.saved.Name+"?", warning, "Remove", func() {
		id := p.saved.ID
		p.jobs.Add(func(context.Context) func() {
			if err := p.bench.Teams.Remove(id); err != nil {
				return func() { p.showError(err) }
			}
			return p.host.Removed
		})
	})
}
