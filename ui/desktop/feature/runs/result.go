package runs

import (
	"slices"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
)

// maxSchemaProblems is how many of a result's differences from the output schema are listed.
const maxSchemaProblems = 20

// fileExtensions gives the extension of a saved result, by the name of its source format.
var fileExtensions = map[string]string{"JSON": ".json", "Text": ".md", "Source": ".txt"}

// build makes one result's view. It runs in the background.
func (p *resultsPane) build(result answer.Result, key resultKey) kit.View {
	verdict := p.run.CheckResult(result)
	saveOutcome := kit.Column(0)

	header := kit.Row(theme.Spacing, kit.NewLabel(result.Title, theme.Strong))
	if result.Author != "" {
		header.Add(kit.NewLabel("by "+human.Line(result.Author, 40), theme.Caption))
	}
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
func (p *resultsPane) textControls(result answer.Result, key resultKey, saveOutcome *kit.Box) []kit.View {
	previewName, sourceName := content.ViewLabels(result.Parts)
	formats := kit.NewSwitch(kit.Segment, []string{previewName, sourceName}, func(format int) {
		p.choices.formats[key.position] = format
		p.refresh()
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

func partsOf(results []answer.Result) []protocol.Part {
	var parts []protocol.Part
	for _, result := range results {
		parts = append(parts, result.Parts...)
	}

	return parts
}

// descriptionView shows a result's description. It is nil if there is none.
func descriptionView(result answer.Result) kit.View {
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
