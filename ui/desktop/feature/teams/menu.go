package teams

import (
	"cmp"
	"context"
	"io"
	"path"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// maxListedConversations is how many the menu of earlier ones lists.
const maxListedConversations = 200

// Menu lists what can be done with the team and with the conversation that is shown.
func (p *Page) Menu() []kit.MenuItem {
	earlier := kit.MenuItem{Label: "Earlier conversations…", Action: p.showEarlierConversations}
	items := append(p.conversationMenu(), earlier)
	if !p.canRun() && (!p.isListed || p.saved.Path == "") {
		return items
	}

	rename := kit.MenuItem{Label: "Rename the team…", StartsGroup: true}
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

func (p *Page) conversationMenu() []kit.MenuItem {
	thread := p.thread
	if thread == nil {
		return nil
	}

	replay := kit.MenuItem{Label: "Play back this turn"}
	if turn := thread.selected(); turn.run != nil && !turn.run.View().State.Active() {
		replay.Action = func() { p.runPane.startReplay(turn) }
	}

	repeat := kit.MenuItem{Label: "Start again from the first request"}
	if p.canRun() {
		repeat.Action = p.repeatConversation
	}

	return append([]kit.MenuItem{replay, repeat}, ConversationMenu(p.bench, thread.id, p.showSaved, p.showError)...)
}

// ConversationMenu lists what can be done with one of a team's conversations, wherever it is listed.
func ConversationMenu(
	bench *workbench.Workbench, id string, onSaved func(path string), report func(error),
) []kit.MenuItem {
	write := func(_ context.Context, to io.Writer) error {
		markdown, err := bench.TeamRuns.ConversationMarkdown(id)
		if err == nil {
			_, err = io.WriteString(to, markdown)
		}
		return err
	}

	remove := func() {
		loop.Go(func(context.Context) func() {
			err := bench.TeamRuns.DeleteConversation(id)
			return func() { report(err) }
		})
	}
	confirmRemove := func() {
		const warning = "Its turns and their steps' runs are permanently deleted from this machine. The agents are not told."
		kit.Confirm("Delete this conversation?", warning, "Delete", remove)
	}

	return []kit.MenuItem{
		{Label: "Export the conversation…", Action: func() { kit.SaveFileFunc("conversation.md", write, onSaved) }},
		{Label: "Delete the conversation…", Action: confirmRemove},
	}
}

func (p *Page) showEarlierConversations() {
	var items []kit.MenuItem
	for _, c := range p.bench.TeamRuns.Conversations(maxListedConversations, p.saved.ID) {
		last := c.Last
		note := human.Count(last.Turn, "turn") + " · " + string(last.State) + " · " + human.Age(time.Since(last.Started))
		if last.Environment != "" {
			note = last.Environment + " · " + note
		}

		item := kit.MenuItem{Label: human.Line(c.Title, 60), Note: note, Action: func() { p.ShowRun(last.ID) }}
		if p.bench.Workspaces.Current().Workspace.IsProduction(last.Environment) {
			item.NoteColor = theme.Error
		}

		items = append(items, item)
	}

	if items == nil {
		items = []kit.MenuItem{{Label: "None yet"}}
	}

	kit.ShowMenu(p.header.menuButton, items...)
}

func (p *Page) exportYAML() {
	kit.SaveFile(path.Base(cmp.Or(p.saved.Path, p.saved.BuiltIn+".yaml")), p.saved.Source, p.showSaved)
}

func (p *Page) showSaved(file string) {
	p.notice.Set(kit.NewText("Saved to "+file, theme.Caption.WithColor(theme.Success)))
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
