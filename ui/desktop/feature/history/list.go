// Package history holds the panes that cover many runs: their conversations' list with its filters and search,
// latency charts, the comparison of two runs, and storage settings.
package history

import (
	"context"
	"io"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const (
	// searchDelay is how long typing must pause before a search starts.
	searchDelay = 120 * time.Millisecond
	// snippetHeight is the extra height of a row that shows a search hit.
	snippetHeight = 18
)

// Host is what a list needs from the shell. Each method takes the id of a run.
type Host interface {
	// OpenConversation shows the run's conversation, at that turn.
	OpenConversation(run.ID)
	ConversationMenu(run.ID) []kit.MenuItem
	RunMenu(run.ID) []kit.MenuItem
}

// List shows the conversations of one agent, or of all agents, the latest first. Each unfolds to those of its runs
// that pass the filters and the search.
type List struct {
	*kit.Box
	bench   *workbench.Workbench
	agentID string
	host    Host
	ids     []run.ID
	rows    []row
	// unfolded holds the fold keys of rows.
	unfolded map[run.ID]bool
	// pickedConversation is the run that the user opened by its conversation's row, which then stays selected.
	pickedConversation run.ID
	// search is nil while there is no phrase to search for.
	search *runSearch
	// awaitsFirstHit is set from when Enter is pressed in the search until it has something to open.
	awaitsFirstHit bool

	phrase  *kit.Input
	filters *filterBar
	outcome *kit.Box
	// listArea holds the list, or a placeholder if that is empty.
	listArea *kit.Box
	list     *kit.List
	count    *kit.Label

	searchTimer loop.Timer
	task        kit.BackgroundWork
}

// NewList lists an agent's conversations, or all of them if the id is empty. It calls openRun to show a run
// beside the list.
func NewList(bench *workbench.Workbench, agentID string, openRun func(run.ID, SearchPosition), host Host) *List {
	l := &List{
		bench:    bench,
		agentID:  agentID,
		host:     host,
		unfolded: map[run.ID]bool{},
		phrase:   kit.NewInput("Search all that was said"),
		outcome:  kit.Column(0).Pad(theme.Margin, 4),
		listArea: kit.Column(0),
		count:    kit.NewLabel("", theme.Caption),
	}
	l.filters = newFilterBar(bench, agentID, l.restartSearch)
	l.phrase.OnChanged = func(string) { l.searchTimer.Start(searchDelay, l.restartSearch) }
	l.phrase.OnSubmitted = l.openFirstRun

	l.list = kit.NewList(l.drawRow)
	l.list.Inset = theme.Spacing
	l.list.Menu = l.rowMenu
	l.list.OnKey = l.handleKey
	l.list.OnActivated = func(i int) { l.setUnfolded(i, !l.rows[i].isUnfolded) }
	l.list.OnPicked = func(i int) {
		id := l.rows[i].opens()

		l.pickedConversation = id
		if l.rows[i].isRun {
			l.pickedConversation = 0
		}

		openRun(id, l.search.positionIn(id))
	}

	var more *kit.IconButton
	more = kit.NewIconButton(kit.IconMore, "More for these runs", func() { kit.ShowMenu(more, l.bulkMenu()...) })

	header := kit.Column(theme.Spacing, l.phrase, l.filters).PadEach(10, theme.Margin, theme.Spacing, theme.Margin)
	footer := kit.Row(0, kit.Grow(l.count), more).PadEach(2, 12, 2, theme.Margin).WithHairlines(kit.Top)
	l.Box = kit.Column(0, header, l.outcome, kit.Grow(l.listArea), footer)
	return l
}

// Focus gives the keyboard to the search input.
func (l *List) Focus() {
	kit.Focus(l.phrase)
	l.phrase.SelectAll()
}

// IDs returns the runs that are listed.
func (l *List) IDs() []run.ID { return l.ids }

func (l *List) openFirstRun() {
	l.searchTimer.Flush()
	l.awaitsFirstHit = true
	requestRefresh(l.bench)
}

// openFirstIfAwaited opens the first row once the search has one.
func (l *List) openFirstIfAwaited(searching bool) {
	if !l.awaitsFirstHit || (len(l.rows) == 0 && searching) {
		return
	}

	l.awaitsFirstHit = false
	loop.Post(func() { // Opening a run refreshes the window, which is what is going on now.
		if len(l.rows) > 0 {
			kit.Focus(l.list)
			l.list.OnPicked(0)
		}
	})
}

func (l *List) rowMenu(i int) []kit.MenuItem {
	id := l.rows[i].opens()
	open := kit.MenuItem{Label: "Open the conversation", Note: "Enter", Action: func() { l.host.OpenConversation(id) }}

	if l.rows[i].isRun {
		return slices.Insert(l.host.RunMenu(id), 0, open)
	}
	return slices.Insert(l.host.ConversationMenu(id), 0, open)
}

func (l *List) handleKey(key *fyne.KeyEvent) bool {
	selected := l.list.Selected()
	if selected < 0 || selected >= len(l.rows) {
		return false
	}

	switch key.Name {
	case fyne.KeyReturn, fyne.KeyEnter:
		l.host.OpenConversation(l.rows[selected].opens())
	case fyne.KeyLeft, fyne.KeyRight:
		l.setUnfolded(selected, key.Name == fyne.KeyRight)
	default:
		return false
	}

	return true
}

func (l *List) setUnfolded(i int, unfolded bool) {
	if l.rows[i].canUnfold() {
		l.unfolded[l.rows[i].foldKey()] = unfolded
		l.CatchUp(l.rows[i].opens())
	}
}

// rowOf returns the row to highlight for a run, or -1.
func (l *List) rowOf(id run.ID) int {
	return slices.IndexFunc(l.rows, func(r row) bool {
		if r.isUnfolded {
			return id == l.pickedConversation && id == r.opens()
		}
		return slices.Contains(r.runs, id)
	})
}

func (l *List) filteredRuns() []run.ID { return l.bench.History.Select(l.filters.current()) }

func (l *List) restartSearch() {
	l.search.stop()
	l.awaitsFirstHit = false
	l.search = startSearch(l.bench, l.filteredRuns(), l.phrase.Text())
	l.list.StartAt(0)
	requestRefresh(l.bench)
}

// CatchUp reads the history again, and highlights the run that is on screen.
func (l *List) CatchUp(shown run.ID) {
	l.ids = l.filteredRuns()
	countText := human.Count(len(l.ids), "run")
	l.list.RowHeight = kit.TallRowHeight

	searching := false
	if l.search != nil {
		matches, done, err := l.search.keepMatches(l.ids)
		if err != nil {
			l.outcome.Set(kit.ErrorNotice(err))
		}

		l.ids = matches
		l.list.RowHeight += snippetHeight
		countText = "Found in " + human.Number(len(matches)) + " of " + countText
		searching = !done
	}

	conversations := l.joinTeamSteps(l.bench.Runs.GroupByConversation(l.ids))
	l.rows = appendRows(l.rows[:0], conversations, l.unfolded)

	if l.search == nil {
		countText = human.Count(len(conversations), "conversation") + " · " + countText
	}
	if searching {
		countText += " so far…"
	}

	l.count.SetText(countText)
	l.list.SetCount(len(l.rows))
	l.list.Select(l.rowOf(shown))
	l.openFirstIfAwaited(searching)

	if len(l.ids) == 0 {
		l.listArea.Set(l.emptyView(searching))
	} else {
		l.listArea.Set(kit.Grow(l.list))
	}
}

func (l *List) emptyView(searching bool) kit.View {
	switch {
	case searching:
		return kit.EmptyState("Searching…", "")
	case l.search != nil || l.filters.isActive():
		return kit.EmptyState("Nothing matches", "")
	default:
		return kit.EmptyState("No conversations yet", "Each message that you send is kept here.")
	}
}

// bulkMenu lists what can be done to all the listed runs.
func (l *List) bulkMenu() []kit.MenuItem {
	ids := l.ids
	if len(ids) == 0 {
		return []kit.MenuItem{{Label: "No runs are listed"}}
	}

	theseRuns := "this run"
	if len(ids) > 1 {
		theseRuns = "these " + human.Count(len(ids), "run")
	}

	return []kit.MenuItem{
		{Label: "Export " + theseRuns + "…", Action: func() { Export(l.bench, ids, l.showMessage) }},
		{Label: "Delete " + theseRuns + "…", Action: func() { l.confirmDelete(ids) }},
	}
}

func (l *List) showMessage(message string) {
	text := kit.NewText(message, theme.Caption)
	dismiss := kit.NewIconButton(kit.IconClose, "Dismiss", func() { l.outcome.Set() })
	l.outcome.Set(kit.Row(theme.Spacing, kit.Grow(text), dismiss))
}

func (l *List) confirmDelete(listed []run.ID) {
	const exceptions = "Pinned and unfinished runs stay, as does a team's run unless all its steps are listed."

	ids := l.bench.History.Deletable(listed)
	if len(ids) == 0 {
		l.showMessage("Nothing was deleted. " + exceptions)
		return
	}

	question := "Delete " + human.Count(len(ids), "run") + "?"
	consequence := "They are removed from this machine for good. " + exceptions
	kit.Confirm(question, consequence, "Delete", func() {
		l.task.Run(l.outcome, "Deleting…", func(context.Context) (func(), error) {
			_, err := l.bench.History.DeleteAllowed(ids)
			return func() {}, err
		})
	})
}

// Export asks where to write some runs, and then passes showMessage a line that says where they went.
func Export(bench *workbench.Workbench, ids []run.ID, showMessage func(string)) {
	name := "runs.jsonl"
	if len(ids) == 1 {
		name = "run-" + ids[0].String() + ".jsonl"
	}

	write := func(ctx context.Context, to io.Writer) error { return bench.History.Export(ctx, to, ids) }
	onSaved := func(path string) { showMessage("Saved " + human.Count(len(ids), "run") + " as " + path) }
	kit.SaveFileFunc(name, write, onSaved)
}
