package history

import (
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/search"
	"a2adesk/core/run"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const (
	// gutterWidth is the room at the left of a row for the arrow that unfolds it.
	gutterWidth = 14
	runIndent   = 14
)

// row is a conversation, or one of its runs under it.
type row struct {
	// runs holds those that are listed, newest first. A run's row has only itself.
	runs  []run.ID
	isRun bool
	// isUnfolded is set for a conversation whose runs follow it.
	isUnfolded bool
}

// opens returns the run that picking the row shows.
func (r *row) opens() run.ID { return r.runs[0] }

// foldKey stays the same as a conversation goes on.
func (r *row) foldKey() run.ID { return r.runs[len(r.runs)-1] }

func (r *row) canUnfold() bool { return len(r.runs) > 1 }

// appendRows adds a row for each conversation, followed by its runs if it is unfolded.
func appendRows(rows []row, conversations [][]run.ID, unfolded map[run.ID]bool) []row {
	for _, runs := range conversations {
		head := row{runs: runs}
		head.isUnfolded = head.canUnfold() && unfolded[head.foldKey()]
		rows = append(rows, head)

		if head.isUnfolded {
			for i := range runs {
				rows = append(rows, row{runs: runs[i : i+1], isRun: true})
			}
		}
	}

	return rows
}

func (l *List) drawRow(p *kit.Pen, i int, r kit.Rect) {
	shown := &l.rows[i]
	summary, _ := l.bench.Runs.Get(shown.opens())
	conversation, found := l.bench.History.ConversationOf(summary.ID)
	if !found {
		return // It has been deleted since the last refresh.
	}

	if shown.canUnfold() {
		arrow := kit.Rect{X: r.X + 4, Y: r.Y + 6, W: gutterWidth, H: theme.PillHeight}
		p.Icon(arrow, kit.DisclosureIcon(shown.isUnfolded), 12, theme.Muted)
	}

	r.CutLeft(gutterWidth)
	if shown.isRun {
		p.Fill(kit.Rect{X: r.X - 3, Y: r.Y, W: 1, H: r.H}, theme.Border, 0)
		r.CutLeft(runIndent)
	}

	if hit, found := l.search.firstHitIn(summary.ID); found && !shown.isUnfolded {
		drawSnippet(p, r, hit.Snippet)
	}

	if l.hasPinned(shown.runs) {
		pin := kit.Rect{X: r.X + 6, Y: r.Y + 6, W: 14, H: theme.PillHeight}
		p.Icon(pin, kit.IconPin, 13, theme.Accent)
		r.CutLeft(16)
	}

	title := conversation.Title
	if shown.isRun {
		title = summary.Title
	}

	tags := kit.TapBadges(summary.Injected, summary.IsMocked)
	if name := summary.Environment; name != "" {
		tags = append(tags, kit.EnvironmentBadge(name, l.bench.Workspaces.Current().Workspace.IsProduction(name)))
	}

	if turns := l.teamTurns(shown, &summary); turns != nil {
		drawTeamRow(p, r, turns, tags)
		return
	}

	details := l.details(shown, &summary, &conversation)
	p.TwoLineRow(r, title, kit.StateBadge(summary.State), details, formatStart(summary.Started), tags...)
}

func (l *List) hasPinned(ids []run.ID) bool { return slices.ContainsFunc(ids, l.bench.History.Pinned) }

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

// details gives a row's agent if the list has several, or else its skill. A conversation's size follows, or that of
// a run with its latency.
func (l *List) details(shown *row, newest *run.Summary, conversation *history.Conversation) string {
	name := newest.Skill
	if l.agentID == "" && (!shown.isRun || newest.IsTeamStep()) {
		name = l.bench.Agents.NameOf(newest.AgentID, newest.Agent)
	}

	var facts []string
	if name != "" {
		facts = append(facts, human.Line(name, 40))
	}

	switch all := len(conversation.Runs); {
	case shown.isRun || all == 1:
		facts = append(facts, human.Count(newest.Events, "event"), human.Duration(newest.Latency()))
	case len(shown.runs) < all:
		facts = append(facts, human.Number(len(shown.runs))+" of "+human.Count(all, "run"))
	default:
		facts = append(facts, human.Count(conversation.Turns(), "turn"))
	}

	if newest.Tap != "" {
		facts = append(facts, "tapped")
	}
	if !newest.Imported.IsZero() {
		facts = append(facts, "imported")
	}

	return strings.Join(facts, " · ")
}

func formatStart(started time.Time) string {
	if time.Since(started) > 12*time.Hour {
		return started.Local().Format("2 Jan 15:04")
	}
	return started.Local().Format("15:04")
}
