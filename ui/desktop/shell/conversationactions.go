package shell

import (
	"context"
	"io"
	"slices"
	"strings"
	"unicode"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	stored "a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/feature/teams"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// conversationActions is what the user can do with a conversation from a list. It implements history.Host.
type conversationActions struct {
	shell *Shell
}

// OpenConversation implements history.Host.
func (a conversationActions) OpenConversation(id run.ID) {
	summary, found := a.shell.bench.Runs.Get(id)

	if turn, isStep := a.shell.bench.TeamRuns.Get(summary.Team.Run); isStep {
		a.shell.showTeamRun(turn)
	} else if found {
		a.shell.showRun(summary)
	}
}

func (a conversationActions) teamMenu(conversationID string) []kit.MenuItem {
	status := a.shell.status
	onSaved := func(path string) { status.reportDone("Saved to " + path) }

	return teams.ConversationMenu(a.shell.bench, conversationID, onSaved, status.report)
}

// RunMenu implements history.Host.
func (a conversationActions) RunMenu(id run.ID) []kit.MenuItem { return a.shell.runActions.menu(id) }

// ConversationMenu implements history.Host. For a conversation of one run, it has that run's items too.
func (a conversationActions) ConversationMenu(id run.ID) []kit.MenuItem {
	s := a.shell
	c, found := s.bench.History.ConversationOf(id)
	if !found || c.Runs[0].IsTapped() {
		return a.RunMenu(id)
	}

	if first := c.Runs[0]; first.IsTeamStep() {
		if turn, isKept := s.bench.TeamRuns.Get(first.Team.Run); isKept {
			return a.teamMenu(turn.Conversation)
		}
		return a.RunMenu(id)
	}

	items := []kit.MenuItem{
		{Label: "Rename…", Action: func() { a.rename(c) }},
		{Label: "Export as Markdown…", Action: func() { a.export(c) }},
	}

	if len(c.Runs) == 1 {
		ofRun := a.RunMenu(id)
		ofRun[0].StartsGroup = true

		return slices.Concat(items, ofRun)
	}

	return append(items,
		kit.MenuItem{Label: "Export its runs…", Action: func() { history.Export(s.bench, c.RunIDs(), s.status.reportDone) }},
		kit.MenuItem{Label: "Delete…", Action: func() { a.confirmDelete(c, s.refresh) }, StartsGroup: true},
	)
}

func (a conversationActions) rename(c stored.Conversation) {
	s := a.shell
	input := kit.NewInput(c.Runs[0].Title)
	input.SetText(c.Title)

	var dialog *kit.Popup
	save := func() {
		name := input.Text()

		dialog.Close()
		s.inBackground(func(context.Context) error { return s.bench.History.Rename(c, name) }, doNothing)
	}
	input.OnSubmitted = save

	buttons := kit.Row(theme.Spacing,
		kit.Spacer(),
		kit.NewButton(kit.Secondary, "Cancel", func() { dialog.Close() }),
		kit.NewButton(kit.Primary, "Rename", save),
	)

	form := kit.Column(12, kit.NewLabel("Name this conversation", theme.Heading), input, buttons)
	dialog = kit.ShowDialog(form.Pad(20, 18), 420)
	input.SelectAll()
}

func (a conversationActions) export(c stored.Conversation) {
	s := a.shell
	write := func(_ context.Context, to io.Writer) error {
		text, err := s.bench.History.ConversationMarkdown(c)
		if err != nil {
			return err
		}

		_, err = io.WriteString(to, text)
		return err
	}

	kit.SaveFileFunc(markdownFileName(c.Title), write, func(path string) { s.status.reportDone("Saved to " + path) })
}

// markdownFileName keeps only the words of a title, which may hold anything that a path cannot.
func markdownFileName(title string) string {
	isSeparator := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

	words := strings.FieldsFunc(strings.ToLower(human.Line(title, 50)), isSeparator)
	if len(words) == 0 {
		return "conversation.md"
	}

	return strings.Join(words, "-") + ".md"
}

func (a conversationActions) confirmDelete(c stored.Conversation, onDeleted func()) {
	s := a.shell
	consequence := "Its " + human.Count(len(c.Runs), "run") + " will be removed from this machine for good, " +
		"unless a run is pinned. The agent is not told."
	remove := func(context.Context) error { return s.bench.History.DeleteConversation(c) }

	kit.Confirm("Delete this conversation?", consequence, "Delete", func() { s.inBackground(remove, onDeleted) })
}
