package runs

import (
	"context"
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

const (
	resultsPageSize = 50
	// maxSchemaProblems is how many of a result's differences from the output schema are listed.
	maxSchemaProblems = 20
)

// fileExtensions gives the extension of a saved result, by the name of its source format.
var fileExtensions = map[string]string{"JSON": ".json", "Text": ".md", "Source": ".txt"}

// resultsPane shows everything that the agent produced, one result after another.
type resultsPane struct {
	*kit.Box
	run    *run.Run
	column *kit.Box
	scroll *kit.Scroll
	jobs   loop.Queue
	// limit is how many results are shown.
	limit int
	// formats holds the format that the user has chosen for each result, by position.
	formats map[int]int
	// cache keeps an image from being decoded again each time another result grows. Only the jobs touch it.
	cache map[resultKey]kit.View
}

// resultKey is everything that a result's view depends on.
type resultKey struct {
	position   int
	entry      int
	chunkCount int
	format     int
}

func newResultsPane(r *run.Run) *resultsPane {
	column := kit.Column(20).Pad(theme.Margin, 12)

	return &resultsPane{
		Box:     kit.Grow(kit.Column(0)),
		run:     r,
		column:  column,
		scroll:  kit.Grow(kit.NewScroll(column)),
		limit:   resultsPageSize,
		formats: map[int]int{},
	}
}

func (p *resultsPane) refresh(snapshot run.Snapshot) {
	if snapshot.ResultCount == 0 {
		p.Set(noResultsView(snapshot.State))
		return
	}

	results := p.run.Results(p.limit)
	keys := make([]resultKey, len(results))
	for i, result := range results {
		keys[i] = resultKey{
			position:   i,
			entry:      result.Entry,
			chunkCount: result.Chunks,
			format:     p.formats[i],
		}
	}

	p.jobs.Replace(func(context.Context) func() {
		views := p.buildAll(results, keys)
		if snapshot.Masked {
			views = slices.Insert(views, 0, maskedNotice(p.run))
		}
		if snapshot.ResultCount > len(results) {
			views = append(views, p.showMoreButton(snapshot.ResultCount))
		}

		return func() {
			p.column.Set(views...)
			p.Set(p.scroll)
		}
	})
}

// maskedNotice says that the results are not exactly what the agent sent.
func maskedNotice(r *run.Run) kit.View {
	text := "Secrets are shown as " + secret.Masked + ". Save writes exactly what the agent sent."
	if r.HasOnlyMaskedCopy() {
		text = "Secrets were stored as " + secret.Masked + ", so this copy differs from what the agent sent."
	}

	return kit.NewText(text, theme.Caption)
}

func noResultsView(state timeline.State) kit.View {
	explanation := "The timeline shows everything that the agent said."
	if state.Active() {
		explanation = "Artifacts and messages appear here as they arrive."
	}

	return kit.EmptyState("No result", explanation)
}

func (p *resultsPane) showMoreButton(total int) kit.View {
	button := kit.NewButton(kit.Secondary, "Show more ("+human.Number(total)+" in all)", func() {
		p.limit += resultsPageSize
		p.refresh(p.run.Snapshot())
	})

	return kit.Row(0, button)
}

// buildAll returns a view for each result, and reuses those that have not changed. It runs in the background.
func (p *resultsPane) buildAll(results []timeline.Result, keys []resultKey) []kit.View {
	views := make([]kit.View, len(keys))
	cache := map[resultKey]kit.View{}

	for i, key := range keys {
		view := p.cache[key]
		if view == nil {
			view = p.build(results[i], key)
		}

		views[i] = view
		cache[key] = view
	}

	p.cache = cache

	return views
}

// build makes one result's view. It runs in the background.
func (p *resultsPane) build(result timeline.Result, key resultKey) kit.View {
	verdict := p.run.CheckResult(result)
	saveOutcome := kit.Column(0)

	header := kit.Row(theme.Spacing, kit.NewLabel(result.Title, theme.Strong))
	if verdict.Matches() {
		header.Add(kit.NewPill(verdictBadge(verdict)))
	}

	header.Add(kit.Spacer())
	if !slices.ContainsFunc(result.Parts, isFile) {
		header.Add(p.textControls(result, key, saveOutcome)...)
	}

	return kit.Column(theme.Spacing,
		header,
		saveOutcome,
		descriptionView(result),
		schemaMismatchView(verdict),
		content.MaskedParts(result.Parts, p.run.Unmask(result).Parts, key.format == sourceFormat),
	)
}

func isFile(part protocol.Part) bool { return part.Kind == protocol.FilePart }

// textControls returns the format switch and the Copy and Save buttons of a result that has no file.
func (p *resultsPane) textControls(result timeline.Result, key resultKey, saveOutcome *kit.Box) []kit.View {
	previewName, sourceName := content.ViewLabels(result.Parts)
	formats := kit.NewSwitch(kit.Segment, []string{previewName, sourceName}, func(format int) {
		p.formats[key.position] = format
		p.refresh(p.run.Snapshot())
	})

	text := func() string { return content.PlainText(result.Parts) }
	trueText := func() string { return content.PlainText(p.run.Unmask(result).Parts) }
	fileName := result.Title + fileExtensions[sourceName]

	return []kit.View{
		formats.WithSelected(key.format),
		kit.NewButton(kit.SmallLink, "Copy", func() { kit.Copy(text()) }),
		content.SaveButton(kit.SmallLink, fileName, trueText, saveOutcome),
	}
}

func partsOf(results []timeline.Result) []protocol.Part {
	var parts []protocol.Part
	for _, result := range results {
		parts = append(parts, result.Parts...)
	}

	return parts
}

// descriptionView shows a result's description. It is nil if there is none.
func descriptionView(result timeline.Result) kit.View {
	if result.Description == "" {
		return nil
	}

	return kit.NewText(result.Description, theme.MutedBody)
}

// schemaMismatchView lists where a result differs from the output schema. It is nil if it does not.
func schemaMismatchView(verdict run.Verdict) kit.View {
	problems := verdict.Problems
	if len(problems) == 0 {
		return nil
	}

	var text kit.RichText
	text.Add("Differs from the output schema in "+human.Count(len(problems), "place"), theme.Body.WithColor(theme.Error))

	if len(problems) > maxSchemaProblems {
		problems = problems[:maxSchemaProblems]
	}

	for _, problem := range problems {
		message := problem.Message
		if problem.Pointer != "" {
			message = "  " + message
		}

		text.Add("\n"+human.Line(problem.Pointer, 200), theme.Code)
		text.Add(message, theme.MutedBody)
	}

	return kit.Column(0, text.View()).Pad(12, 9).Tinted(theme.Error)
}
