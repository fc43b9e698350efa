package runs

import (
	"slices"
	"strconv"

	"a2adesk/core/base/human"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
	"a2adesk/ui/desktop/view/work"
)

// fileExtensions gives the extension of a saved result, by the name of its source format.
var fileExtensions = map[string]string{"JSON": ".json", "CSV": ".csv", "Text": ".md", "Source": ".txt"}

// build makes one result's view. It runs in the background.
func (p *resultsPane) build(result answer.Result, position, format int, isActive bool) kit.View {
	heading := p.cache.View(work.KeyOf("heading"+strconv.Itoa(format), result, position), func() kit.View {
		return p.buildHeading(result, position, format)
	})

	if format != sourceFormat {
		return kit.Column(theme.Spacing, heading, p.cache.Body(p.run, result, position, isActive))
	}

	source := p.cache.View(work.KeyOf("source", result, position), func() kit.View {
		return work.Source(p.run, result)
	})

	return kit.Column(theme.Spacing, heading, source)
}

func (p *resultsPane) buildHeading(result answer.Result, position, format int) kit.View {
	verdict := p.run.CheckResult(result)
	saveOutcome := kit.Column(0)

	header := kit.Row(theme.Spacing, kit.NewLabel(result.Title, theme.Strong))
	if result.Author != "" {
		header.Add(kit.NewLabel("by "+human.Line(result.Author, 40), theme.Caption))
	}
	if verdict.Matches() {
		header.Add(kit.NewPill(work.VerdictBadge(verdict)))
	}

	header.Add(kit.Spacer())
	if !slices.ContainsFunc(result.Parts, isFile) {
		header.Add(p.textControls(result, position, format, saveOutcome)...)
	}

	return kit.Column(theme.Spacing, header, saveOutcome, work.Description(result), work.SchemaMismatch(verdict))
}

func isFile(part protocol.Part) bool { return part.Kind == protocol.FilePart }

// textControls returns the format switch and the Copy and Save buttons of a result that has no file.
func (p *resultsPane) textControls(result answer.Result, position, format int, saveOutcome *kit.Box) []kit.View {
	previewName, sourceName := content.ViewLabels(result.Parts)
	formats := kit.NewSwitch(kit.Segment, []string{previewName, sourceName}, func(picked int) {
		p.choices.formats[position] = picked
		p.refresh()
	})

	text := func() string { return content.PlainText(result.Parts) }
	trueText := func() string { return content.PlainText(p.run.Unmask(result).Parts) }
	fileName := result.Title + fileExtensions[sourceName]

	return []kit.View{
		formats.WithSelected(format),
		kit.NewButton(kit.SmallLink, "Copy", func() { kit.Copy(text()) }),
		content.SaveButton(kit.SmallLink, fileName, trueText, saveOutcome),
	}
}

func partsOf(results []answer.Result) []protocol.Part {
	var parts []protocol.Part
	for _, result := range results {
		parts = append(parts, result.Parts...)
	}

	return parts
}
