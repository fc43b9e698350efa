// Package history holds the panes that cover many runs: their list with its filters and search,
// latency charts, the comparison of two runs, and storage settings.
package history

import (
	"context"
	"io"
	"slices"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/search"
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

// List shows the runs of one agent, or of all agents, newest first.
type List struct {
	*kit.Box
	bench   *workbench.Workbench
	agentID string
	ids     []run.ID
	// search is nil while there is no phrase to search for.
	search *runSearch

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

// NewList lists an agent's runs, or every run if the id is empty. It calls openRun when a run is
// picked, and runMenu for a run's context menu.
func NewList(
	bench *workbench.Workbench,
	agentID string,
	openRun func(run.ID, SearchPosition),
	runMenu func(run.ID) []kit.MenuItem,
) *List {
	l := &List{
		bench:    bench,
		agentID:  agentID,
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
	l.list.OnPicked = func(i int) { openRun(l.ids[i], l.search.positionIn(l.ids[i])) }
	l.list.Menu = func(i int) []kit.MenuItem { return runMenu(l.ids[i]) }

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
	if len(l.ids) > 0 {
		kit.Focus(l.list)
		l.list.OnPicked(0)
	}
}

func (l *List) filteredRuns() []run.ID { return l.bench.History.Select(l.filters.current()) }

func (l *List) restartSearch() {
	l.search.stop()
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
	if searching {
		countText += " so far…"
	}

	l.count.SetText(countText)
	l.list.SetCount(len(l.ids))
	l.list.Select(slices.Index(l.ids, shown))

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
		return kit.EmptyState("No runs yet", "Each message that you send is kept here.")
	}
}

func (l *List) drawRow(p *kit.Pen, i int, r kit.Rect) {
	summary, _ := l.bench.Runs.Get(l.ids[i])
	if first, found := l.search.firstHitIn(summary.ID); found {
		drawSnippet(p, r, first.snippet)
	}

	if l.bench.History.Pinned(summary.ID) {
		pin := kit.Rect{X: r.X + 6, Y: r.Y + 6, W: 14, H: theme.PillHeight}
		p.Icon(pin, kit.IconPin, 13, theme.Accent)
		r.CutLeft(16)
	}

	p.TwoLineRow(r, summary.Title, kit.StateBadge(summary.State), l.subtitle(&summary), formatStart(summary.Started))
}

func drawSnippet(p *kit.Pen, row kit.Rect, snippet search.Snippet) {
	plain := theme.Caption.WithColor(theme.Foreground)
	highlighted := theme.Caption.WithColor(theme.Accent).Bold()
	line := kit.Rect{X: row.X + theme.Spacing, Y: row.Y + 45, W: row.W - 2*theme.Spacing, H: 17}

	width := p.Text(line, snippet.Before, plain)
	line.CutLeft(width)
	width = p.Text(line, snippet.Match, highlighted)
	line.CutLeft(width)
	p.Text(line, snippet.After, plain)
}

// subtitle gives a run's skill, or its agent if the list has several, and then its size and latency.
func (l *List) subtitle(summary *run.Summary) string {
	text := human.Count(summary.Events, "event") + " · " + human.Duration(summary.Latency())
	if !summary.Imported.IsZero() {
		text += " · imported"
	}

	name := summary.Skill
	if l.agentID == "" {
		name = l.bench.Agents.NameOf(summary.AgentID, summary.Agent)
	}
	name = human.Line(name, 40)
	if name == "" {
		return text
	}
	return name + " · " + text
}

func formatStart(started time.Time) string {
	if time.Since(started) > 12*time.Hour {
		return started.Local().Format("2 Jan 15:04")
	}
	return started.Local().Format("15:04")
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
