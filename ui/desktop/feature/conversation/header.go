package conversation

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// header names the conversation, and has what can be done with all of it.
type header struct {
	*kit.Box
	thread *Thread

	title       *kit.Button
	environment *kit.Pill
	stats       *kit.Label
	more        *kit.IconButton
	name        *kit.Input

	// The header shows one of these.
	untitled kit.View
	titled   kit.View
	renaming kit.View

	isRenaming bool
}

func newHeader(t *Thread) *header {
	h := &header{thread: t, stats: kit.NewLabel("", theme.Caption), name: kit.NewInput("Name this conversation")}
	h.title = kit.NewButton(kit.EditableTitle, "", h.startRenaming)
	h.environment = kit.NewEnvironmentPill()
	h.more = kit.NewIconButton(kit.IconMore, "More for this conversation", func() { kit.ShowMenu(h.more, h.menu()...) })

	saveAsTest := kit.NewButton(kit.Link, "Save as a test", h.saveAsTest)
	startNew := kit.NewButton(kit.Link, "New", t.host.StartConversation)
	links := kit.Row(16, saveAsTest, startNew)
	h.titled = kit.WideOrNarrow(560,
		kit.Row(theme.Spacing, h.title, h.environment, h.stats, kit.Spacer(), links, h.more),
		kit.Row(theme.Spacing, h.title, h.environment, h.stats, kit.Spacer(), startNew, h.more),
	)

	h.name.OnSubmitted = h.rename
	h.name.OnKey = h.handleKey
	h.renaming = kit.Row(12,
		kit.Grow(h.name),
		kit.NewButton(kit.Link, "Rename", h.rename),
		kit.NewButton(kit.Link, "Cancel", h.stopRenaming),
	)

	h.untitled = kit.NewLabel("New conversation", theme.Strong.WithColor(theme.Muted))
	h.Box = kit.Row(0, kit.Grow(h.untitled)).PadEach(2, 12, 3, theme.Margin).WithMinHeight(35).WithHairlines(kit.Bottom)

	return h
}

func (h *header) refresh() {
	stored := &h.thread.stored

	switch {
	case len(stored.Runs) == 0:
		h.Set(kit.Grow(h.untitled))
		return
	case h.isRenaming:
		h.Set(kit.Grow(h.renaming))
	default:
		h.Set(kit.Grow(h.titled))
	}

	stats := []string{human.Count(stored.Turns(), "turn")}
	if tokens := stored.Tokens(); tokens > 0 {
		stats = append(stats, human.Count(tokens, "token"))
	}
	if id := stored.ContextID(); id != "" {
		stats = append(stats, "context "+human.ShortID(id))
	}

	environment := stored.Last().Environment
	if agent, _ := h.thread.bench.Agents.Get(stored.Last().AgentID); agent.IsOfWorkspace() {
		environment = "" // The agent's own header has it.
	}

	h.environment.SetEnvironment(environment, h.thread.bench.Workspaces.Current().Workspace.IsProduction(environment))
	h.title.SetLabel(stored.Title)
	h.stats.SetText(strings.Join(stats, " · "))
}

func (h *header) menu() []kit.MenuItem {
	copyID := kit.MenuItem{Label: "Copy the context id"}
	if id := h.thread.stored.ContextID(); id != "" {
		copyID.Note = human.ShortID(id)
		copyID.Action = func() { kit.Copy(id) }
	}

	return []kit.MenuItem{
		{Label: "Rename…", Action: h.startRenaming},
		{Label: "Export as Markdown…", Action: h.export},
		{Label: "Save as a test", Action: h.saveAsTest},
		copyID,
		{Label: "Delete…", Action: h.confirmDelete, StartsGroup: true},
	}
}

func (h *header) saveAsTest() { h.thread.host.SaveAsTest(h.thread.Newest().ID) }

func (h *header) startRenaming() {
	h.isRenaming = true
	h.name.SetText(h.thread.stored.Title)
	h.refresh()

	kit.Focus(h.name)
	h.name.SelectAll()
}

func (h *header) stopRenaming() {
	h.isRenaming = false
	h.refresh()
}

func (h *header) handleKey(key *fyne.KeyEvent) bool {
	if key.Name == fyne.KeyEscape {
		h.stopRenaming()
	}

	return key.Name == fyne.KeyEscape
}

func (h *header) rename() {
	t := h.thread
	stored := t.stored
	name := h.name.Text()

	h.stopRenaming()
	h.inBackground(func() error { return t.bench.History.Rename(stored, name) })
}

func (h *header) export() { h.thread.host.Export(h.thread.stored) }

func (h *header) confirmDelete() { h.thread.host.ConfirmDelete(h.thread.stored) }

func (h *header) inBackground(change func() error) {
	loop.Go(func(context.Context) func() {
		err := change()

		return func() { h.thread.host.Report(err) }
	})
}
