package runs

import (
	"context"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

const resultsPage = 50

// resultsPane shows all that the agent produced, one after another.
type resultsPane struct {
	*kit.Box
	run    *run.Run
	column *kit.Box
	scroll *kit.Scroll
	jobs   loop.Queue
	limit  int
	// ways holds how the user has chosen to see each result, by position.
	ways map[int]int
	// built is touched only by the jobs. It spares an image from being decoded again as its neighbour grows.
	built map[resultKey]kit.View
}

type resultKey struct {
	position, entry, chunks, way int
}

func newResultsPane(r *run.Run) *resultsPane {
	p := &resultsPane{Box: kit.Grow(kit.Column(0)), run: r, column: kit.Column(20).Pad(theme.Margin, 12), limit: resultsPage, ways: map[int]int{}}
	p.scroll = kit.Grow(kit.NewScroll(p.column))
	return p
}

func (p *resultsPane) refresh(now run.Snapshot) {
	if now.Results == 0 {
		explanation := "The timeline shows all that the agent said."
		if now.State.Active() {
			explanation = "Artifacts and messages appear here as they arrive."
		}
		p.Set(kit.Blank("No result", explanation))
		return
	}

	results := p.run.Results(p.limit)
	keys := make([]resultKey, len(results))
	for i, result := range results {
		keys[i] = resultKey{i, result.Entry, result.Chunks, p.ways[i]}
	}

	p.jobs.Replace(func(context.Context) func() {
		views := make([]kit.View, len(keys))
		built := map[resultKey]kit.View{}
		for i, key := range keys {
			views[i] = p.built[key]
			if views[i] == nil {
				views[i] = p.build(results[i], key)
			}
			built[key] = views[i]
		}

		p.built = built
		if now.Results > len(results) {
			views = append(views, kit.Row(0, kit.NewButton(kit.Secondary, "Show more of the "+human.Number(now.Results), func() {
				p.limit += resultsPage
				p.refresh(p.run.Snapshot())
			})))
		}

		return func() {
			p.column.Set(views...)
			p.Set(p.scroll)
		}
	})
}

// build runs in the background.
func (p *resultsPane) build(result timeline.Result, key resultKey) kit.View {
	preview, source := content.Names(result.Parts)
	ways := kit.NewSwitch(kit.Segment, []string{preview, source}, func(way int) {
		p.ways[key.position] = way
		p.refresh(p.run.Snapshot())
	}).Starting(key.way)

	verdict := p.run.Check(result)
	text := func() string { return content.PlainText(result.Parts) }
	header := kit.Row(theme.Gap, kit.NewLabel(result.Title, theme.Strong))
	outcome := kit.Column(0)
	if verdict.Checked && len(verdict.Problems) == 0 {
		header.Add(kit.NewPill(verdictBadge(verdict)))
	}

	header.Add(kit.Spacer())
	if !slices.ContainsFunc(result.Parts, func(part protocol.Part) bool { return part.Kind == protocol.FilePart }) {
		name := result.Title + map[string]string{"JSON": ".json", "Text": ".md", "Source": ".txt"}[source]
		header.Add(ways, kit.NewButton(kit.SmallLink, "Copy", func() { kit.Copy(text()) }), content.SaveButton(kit.SmallLink, name, text, outcome))
	}

	return kit.Column(theme.Gap, header, outcome, describe(result), mismatch(verdict), content.Parts(result.Parts, key.way == asSource))
}
