package teams

import (
	"cmp"
	"context"
	"path"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/team"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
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
	if !p.canRun() && (!p.isListed || p.saved.Path == "") {
		return items
	}

	rename := kit.MenuItem{Label: "Rename…"}
	if p.canRun() && p.sourcePane == nil {
		rename.Action = p.showRenameDialog
	}

	edit := kit.MenuItem{Label: "Edit as YAML…", Note: p.saved.Path, Action: p.editSource}
	if p.saved.Path == "" && !p.environment.Workspace.IsDefault {
		edit.Label = "Save in teams/ and edit as YAML…"
	}

	return append(items,
		rename,
		edit,
		kit.MenuItem{Label: "Export YAML…", Action: p.exportYAML},
		kit.MenuItem{Label: "Plan with a language model…", Note: p.bench.Planner().Model, Action: p.showModelDialog},
		kit.MenuItem{Label: "Remove the team…", Action: p.confirmRemoveTeam},
	)
}

func (p *Page) showEarlierRuns() {
	var items []kit.MenuItem
	for _, summary := range p.bench.TeamRuns.List(maxListedRuns, p.saved.ID) {
		note := string(summary.State) + " · " + human.Age(time.Since(summary.Started))
		if summary.Environment != "" {
			note = summary.Environment + " · " + note
		}

		show := func() { p.ShowRun(summary.ID) }
		item := kit.MenuItem{Label: human.Line(summary.Request, 60), Note: note, Action: show}
		if p.bench.Workspaces.Current().Workspace.IsProduction(summary.Environment) {
			item.NoteColor = theme.Error
		}

		items = append(items, item)
	}

	if items == nil {
		items = []kit.MenuItem{{Label: "None yet"}}
	}

	kit.ShowMenu(p.menuButton, items...)
}

func (p *Page) exportYAML() {
	name := path.Base(cmp.Or(p.saved.Path, p.saved.BuiltIn+".yaml"))
	kit.SaveFile(name, p.saved.Source, func(file string) {
		p.notice.Set(savedNotice(file))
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
	file := p.saved.Path
	unsaved := p.unsaved()

	warning := "Its agents and its runs are kept."
	if file != "" {
		warning = "Its file, " + file + ", is deleted. " + warning
	}

	remove := func(teams *teamfiles.Library, id string) error {
		if err := teams.Remove(id); err != nil || file == "" {
			return err
		}
		return unsaved.Discard(file)
	}

	kit.Confirm("Remove "+p.saved.Name+"?", warning, "Remove", func() {
		if p.sourcePane != nil {
			p.sourcePane.file.Revert()
		}
		p.changeTeam(remove, p.host.Removed)
	})
}

// unsaved returns the edits that the editors of the workspace's files have kept.
func (p *Page) unsaved() workspace.Unsaved {
	return p.environment.Workspace.Unsaved(p.bench.Store.Bucket(workspace.UnsavedBucket))
}
