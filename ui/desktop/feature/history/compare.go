package history

import (
	"context"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const (
	// maxShownPassages limits each diff on the page. `history compare` prints them all.
	maxShownPassages = 1000
	labelWidth       = 84
)

// NewComparePage makes a page that shows two runs side by side.
func NewComparePage(bench *workbench.Workbench, ids [2]run.ID, openRun func(run.Summary), goBack func()) *kit.Box {
	body := kit.Column(0, kit.EmptyState("Reading the runs…", ""))
	loop.Go(func(context.Context) func() {
		column := kit.Column(0).Pad(theme.Margin, 14)
		comparison, err := bench.History.Compare(ids)
		if err != nil {
			column.Add(kit.ErrorNotice(err))
		} else {
			column.Add(comparisonViews(comparison, openRun)...)
		}
		return func() { body.Set(kit.Grow(kit.NewScroll(column))) }
	})

	header := kit.Row(theme.Spacing,
		kit.NewLabel("Compare two runs", theme.Title),
		kit.Spacer(),
		kit.NewButton(kit.Secondary, "Back", goBack),
	).Pad(theme.Margin, 10).WithHairlines(kit.Bottom)

	return kit.Column(0, header, kit.Grow(body))
}

func comparisonViews(c history.Comparison, openRun func(run.Summary)) []kit.View {
	first := runCard(c.Runs[0], openRun)
	second := runCard(c.Runs[1], openRun)

	return []kit.View{
		comparisonRow("", first, second).PadEach(0, 0, 10, 0),
		factsView(c.Facts),
		diffView("Input", c.Input),
		diffView("Result", c.Result),
	}
}

// comparisonRow lays out a label and a view for each run. Either view may be nil.
func comparisonRow(label string, left, right kit.View) *kit.Box {
	return kit.Row(theme.Spacing,
		kit.FixedWidth(labelWidth, kit.NewLabel(label, theme.MutedBody)),
		kit.Grow(kit.Column(0, left)),
		kit.Grow(kit.Column(0, right)),
	).AlignTop()
}

func runCard(summary run.Summary, openRun func(run.Summary)) kit.View {
	titleRow := kit.Row(theme.Spacing,
		kit.NewPill(kit.StateBadge(summary.State)),
		kit.NewLabel(summary.Title, theme.Strong),
	)

	started := summary.Started.Local().Format(time.DateTime)
	detailRow := kit.Row(12,
		kit.NewLabel("Run "+summary.ID.String()+" · "+started, theme.Caption),
		kit.NewButton(kit.SmallLink, "Open", func() { openRun(summary) }),
	)

	return kit.Column(4, titleRow, detailRow).Pad(10, 9).Card()
}

func factsView(facts []history.Fact) kit.View {
	column := kit.Column(4)
	for _, fact := range facts {
		isBlank := fact.Values[0] == "" && fact.Values[1] == ""
		if fact.Name != "State" && !isBlank { // The runs' cards show the state.
			column.Add(factRow(fact))
		}
	}
	return column
}

func factRow(fact history.Fact) kit.View {
	style := theme.Body
	if fact.Values[0] == fact.Values[1] {
		style = theme.MutedBody
	}

	changeColor := theme.Success
	if strings.HasSuffix(fact.Change, "slower") {
		changeColor = theme.Warning
	}
	change := kit.NewLabel(fact.Change, theme.Body.WithColor(changeColor))

	left := kit.Row(0, kit.NewLabel(fact.Values[0], style)).Pad(10, 0)
	right := kit.Row(12, kit.NewLabel(fact.Values[1], style), change).Pad(10, 0)
	return comparisonRow(fact.Name, left, right)
}

func diffView(title string, passages history.Passages) kit.View {
	verdict := kit.Badge{Icon: kit.IconCheck, Label: "The same", Color: theme.Success}
	if passages.Differs() {
		verdict = kit.Badge{Icon: kit.IconAlert, Label: "Different", Color: theme.Warning}
	}

	header := kit.Row(theme.Spacing,
		kit.FixedWidth(labelWidth, kit.NewLabel(title, theme.Heading)),
		kit.NewPill(verdict),
	).PadEach(20, 0, theme.Spacing, 0)

	column := kit.Column(1, header)
	for _, passage := range passages[:min(len(passages), maxShownPassages)] {
		column.Add(passageRow(passage))
	}

	if len(passages) > maxShownPassages {
		differences := human.Number(maxShownPassages / 2) // Every other passage is one.
		note := "These are the first " + differences + " differences. " +
			`The "history compare" command prints them all.`
		column.Add(comparisonRow("", kit.NewText(note, theme.MutedBody), nil))
	}

	return column
}

func passageRow(passage history.Passage) kit.View {
	if !passage.Differs {
		shared := passage.Abridged()
		return comparisonRow("", linesView(shared), linesView(shared))
	}

	if passage.Words != nil {
		removed := changedWordsView(passage.Words, history.Removed, theme.Error)
		added := changedWordsView(passage.Words, history.Added, theme.Success)
		return comparisonRow("", removed, added)
	}

	removed := changedLinesView(passage.Lines[0], theme.Error)
	added := changedLinesView(passage.Lines[1], theme.Success)
	return comparisonRow("", removed, added)
}

// changedWordsView shows one side of a passage, with the words that only that side has in a colour.
func changedWordsView(all []history.Words, side history.Change, color theme.Color) kit.View {
	var text kit.RichText
	for _, words := range all {
		switch words.Change {
		case history.Unchanged:
			text.Add(words.Text, theme.Code)
		case side:
			text.Add(words.Text, theme.Code.WithColor(color).Bold())
		}
	}

	return kit.Column(0, text.View()).Pad(10, 1).WithBackground(color.Tint())
}

func changedLinesView(lines []string, color theme.Color) kit.View {
	if len(lines) == 0 {
		return nil
	}
	return linesView(lines).WithBackground(color.Tint())
}

func linesView(lines []string) *kit.Box {
	text := kit.NewText(strings.Join(lines, "\n"), theme.Code)
	return kit.Column(0, text).Pad(10, 1)
}
