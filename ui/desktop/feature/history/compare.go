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

// shownPassages bounds the page. `history compare` prints them all.
const shownPassages = 1000

// Compare makes a page of two runs side by side.
func Compare(bench *workbench.Workbench, ids [2]run.ID, open func(run.Summary), back func()) *kit.Box {
	body := kit.Column(0, kit.Blank("Reading the runs…", ""))
	loop.Go(func(context.Context) func() {
		c, err := bench.History.Compare(ids)
		column := kit.Column(0, kit.Problem(err)).Pad(theme.Margin, 14)
		if err == nil {
			column.Add(sideBySide("", heading(c.Runs[0], open), heading(c.Runs[1], open)).PadEach(0, 0, 10, 0), factsOf(c.Facts), passagesOf("Input", c.Input), passagesOf("Result", c.Result))
		}
		return func() { body.Set(kit.Grow(kit.NewScroll(column))) }
	})

	return kit.Column(0, kit.Row(theme.Gap, kit.NewLabel("Compare two runs", theme.Title), kit.Spacer(), kit.NewButton(kit.Secondary, "Back", back)).Pad(theme.Margin, 10).Ruled(kit.Bottom), kit.Grow(body))
}

func sideBySide(label string, left, right kit.View) *kit.Box {
	return kit.Row(theme.Gap, kit.Fixed(84, kit.NewLabel(label, theme.Quiet)), kit.Grow(kit.Column(0, left)), kit.Grow(kit.Column(0, right))).AlignTop()
}

func heading(summary run.Summary, open func(run.Summary)) kit.View {
	return kit.Column(4, kit.Row(theme.Gap, kit.NewPill(kit.StateBadge(summary.State)), kit.NewLabel(summary.Title, theme.Strong)),
		kit.Row(12, kit.NewLabel("Run "+summary.ID.String()+" · "+summary.Started.Local().Format(time.DateTime), theme.Caption),
			kit.NewButton(kit.SmallLink, "Open", func() { open(summary) }))).Pad(10, 9).Card()
}

func factsOf(facts []history.Fact) kit.View {
	column := kit.Column(4)
	for _, fact := range facts {
		style := theme.Body
		if fact.Values[0] == fact.Values[1] {
			style = theme.Quiet
		}

		change := kit.NewLabel(fact.Change, theme.Body.In(map[bool]theme.Color{true: theme.Warn, false: theme.OK}[strings.HasSuffix(fact.Change, "slower")]))
		if fact.Name != "State" && fact.Values != [2]string{} { // The headings have the state.
			column.Add(sideBySide(fact.Name, kit.Row(0, kit.NewLabel(fact.Values[0], style)).Pad(10, 0), kit.Row(12, kit.NewLabel(fact.Values[1], style), change).Pad(10, 0)))
		}
	}

	return column
}

func passagesOf(title string, passages history.Passages) kit.View {
	verdict := kit.Badge{Icon: kit.IconCheck, Word: "The same", Color: theme.OK}
	if passages.Differs() {
		verdict = kit.Badge{Icon: kit.IconAlert, Word: "Different", Color: theme.Warn}
	}

	column := kit.Column(1, kit.Row(theme.Gap, kit.Fixed(84, kit.NewLabel(title, theme.Heading)), kit.NewPill(verdict)).PadEach(20, 0, theme.Gap, 0))
	text := func(lines []string) *kit.Box {
		return kit.Column(0, kit.NewText(strings.Join(lines, "\n"), theme.Code)).Pad(10, 1)
	}
	for _, passage := range passages[:min(len(passages), shownPassages)] {
		if !passage.Differs {
			column.Add(sideBySide("", text(passage.Brief()), text(passage.Brief())))
			continue
		}

		var sides [2]kit.View
		for side, tone := range []theme.Color{theme.Bad, theme.OK} {
			if len(passage.Lines[side]) > 0 {
				sides[side] = text(passage.Lines[side]).On(tone.Tint())
			}
		}

		column.Add(sideBySide("", sides[0], sides[1]))
	}

	if len(passages) > shownPassages {
		column.Add(sideBySide("", kit.NewText("These are the first "+human.Number(shownPassages/2)+" differences. The command line's history compare prints them all.", theme.Quiet), nil))
	}

	return column
}
