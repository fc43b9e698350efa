// Package history is the panes over many runs: their list with its filters and search, latency, comparing, and storage.
package history

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// List shows the runs of one agent, or of all, newest first.
type List struct {
	*kit.Box
	bench   *workbench.Workbench
	agentID string
	ids     []run.ID
	shown   run.ID
	// search is nil unless there is a phrase.
	search *searching

	phrase  *kit.Input
	filters *filters
	list    *kit.List
	rows    *kit.Box
	count   *kit.Label
	outcome *kit.Box
	pause   loop.Timer
	task    kit.Task
}

// NewList lists an agent's runs, or every run if the id is empty.
func NewList(bench *workbench.Workbench, agentID string, open func(run.ID, Place), menu func(run.ID) []kit.MenuItem) *List {
	l := &List{bench: bench, agentID: agentID, phrase: kit.NewInput("Search all that was said"), rows: kit.Column(0), count: kit.NewLabel("", theme.Caption)}
	l.filters = newFilters(bench, agentID, l.restart)
	l.outcome = kit.Column(0).Pad(theme.Margin, 4)
	l.list = kit.NewList(l.drawRow)
	l.list.Inset = theme.Gap
	l.list.OnPicked = func(i int) { open(l.ids[i], l.search.placeIn(l.ids[i])) }
	l.list.Menu = func(i int) []kit.MenuItem { return menu(l.ids[i]) }
	l.phrase.OnChanged = func(string) { l.pause.Start(120*time.Millisecond, l.restart) }

	l.phrase.OnSubmitted = func() {
		l.pause.Flush()
		if len(l.ids) > 0 {
			kit.Focus(l.list)
			l.list.OnPicked(0)
		}
	}

	var more *kit.IconButton
	more = kit.NewIconButton(kit.IconMore, "More for these runs", func() { kit.ShowMenu(more, l.menu()...) })
	l.Box = kit.Column(0, kit.Column(theme.Gap, l.phrase, l.filters).PadEach(10, theme.Margin, theme.Gap, theme.Margin), l.outcome, kit.Grow(l.rows),
		kit.Row(0, kit.Grow(l.count), more).PadEach(2, 12, 2, theme.Margin).Ruled(kit.Top))
	return l
}

// Focus puts the keyboard in the search.
func (l *List) Focus() {
	kit.Focus(l.phrase)
	l.phrase.SelectAll()
}

// IDs returns the runs that are listed.
func (l *List) IDs() []run.ID { return l.ids }

func (l *List) restart() {
	l.search.stop()
	l.search = startSearch(l.bench, l.bench.History.Select(l.filters.current()), l.phrase.Text())
	l.list.StartAt(0)
	requestRefresh(l.bench)
}

// CatchUp reads the history again, and highlights the run on screen.
func (l *List) CatchUp(shown run.ID) {
	l.ids = l.bench.History.Select(l.filters.current())
	l.shown = shown
	note := human.Count(len(l.ids), "run")
	blank := kit.Blank("No runs yet", "Each message that you send is kept here.")
	if l.filters.narrows() || l.search != nil {
		blank = kit.Blank("Nothing matches", "")
	}

	l.list.RowHeight = kit.TallRow
	if l.search != nil {
		var done bool
		var err error
		l.ids, done, err = l.search.among(l.ids)
		note = "Found in " + human.Number(len(l.ids)) + " of " + note
		l.list.RowHeight = kit.TallRow + 18
		if !done {
			note = note + " so far…"
			blank = kit.Blank("Searching…", "")
		} else if err != nil {
			l.outcome.Set(kit.Problem(err))
		}
	}

	l.count.SetText(note)
	l.list.SetCount(len(l.ids))
	l.list.Select(slices.Index(l.ids, shown))
	if len(l.ids) == 0 {
		l.rows.Set(blank)
	} else {
		l.rows.Set(kit.Grow(l.list))
	}
}

func (l *List) drawRow(p *kit.Pen, i int, r kit.Rect) {
	summary, _ := l.bench.Runs.Get(l.ids[i])
	when := "15:04"
	if time.Since(summary.Started) > 12*time.Hour {
		when = "2 Jan 15:04"
	}

	about := summary.Skill
	if l.agentID == "" {
		about = l.bench.Agents.NameOf(summary.AgentID, summary.Agent)
	}

	facts := []string{human.Line(about, 40), human.Count(summary.Events, "event"), human.Duration(summary.Latency())}
	if !summary.Imported.IsZero() {
		facts = append(facts, "imported")
	}

	if snippet, found := l.search.hitIn(summary.ID); found {
		line := kit.Rect{X: r.X + theme.Gap, Y: r.Y + 45, W: r.W - 2*theme.Gap, H: 17}
		strong := theme.Caption.In(theme.Accent).Bold()
		line.CutLeft(p.Text(line, snippet.Before, theme.Caption.In(theme.Ink)))
		line.CutLeft(p.Text(line, snippet.Match, strong))
		p.Text(line, snippet.After, theme.Caption.In(theme.Ink))
	}

	if l.bench.History.Pinned(summary.ID) {
		p.Icon(kit.Rect{X: r.X + 6, Y: r.Y + 6, W: 14, H: theme.PillHeight}, kit.IconPin, 13, theme.Accent)
		r.CutLeft(16)
	}

	p.TwoLines(r, summary.Title, kit.StateBadge(summary.State), strings.TrimPrefix(strings.Join(facts, " · "), " · "), summary.Started.Local().Format(when))
}

func (l *List) menu() []kit.MenuItem {
	ids, these := l.ids, cmp.Or(map[int]string{1: "this run"}[len(l.ids)], "these "+human.Count(len(l.ids), "run"))
	if len(ids) == 0 {
		return []kit.MenuItem{{Label: "No runs are listed"}}
	}

	return []kit.MenuItem{
		{Label: "Export " + these + "…", Action: func() { Export(l.bench, ids, l.say) }},
		{Label: "Delete " + these + "…", Action: func() { l.confirmClear(ids) }},
	}
}

func (l *List) say(news string) {
	l.outcome.Set(kit.Row(theme.Gap, kit.Grow(kit.NewText(news, theme.Caption)), kit.NewIconButton(kit.IconClose, "Dismiss", func() { l.outcome.Set() })))
}

func (l *List) confirmClear(listed []run.ID) {
	ids := l.bench.History.Spare(listed)
	kept := "Pinned and unfinished runs stay, as does a team's run unless all its steps are listed."
	if len(ids) == 0 {
		l.say("Nothing was deleted. " + kept)
		return
	}

	kit.Confirm("Delete "+human.Count(len(ids), "run")+"?", "They are removed from this machine for good. "+kept, "Delete", func() {
		l.task.Run(l.outcome, "Deleting…", func(context.Context) (func(), error) {
			_, err := l.bench.History.Clear(ids)
			return func() {}, err
		})
	})
}

// Export asks where to write some runs, and says where they went.
func Export(bench *workbench.Workbench, ids []run.ID, say func(string)) {
	name := "runs.jsonl"
	if len(ids) == 1 {
		name = "run-" + ids[0].String() + ".jsonl"
	}
	kit.SaveWritten(name, func(ctx context.Context, to io.Writer) error { return bench.History.Export(ctx, to, ids) },
		func(path string) { say("Saved " + human.Count(len(ids), "run") + " as " + path) })
}
