package report

import (
	"fmt"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/check"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/markdown"
)

// maxMarkdownProblems keeps the report short enough to read, and for a CI system to show.
const maxMarkdownProblems = 300

// Markdown renders a table of the agents, and then the problems of each. It suits a job's summary or a pull request.
func Markdown(batch Batch) string {
	verdict := verdictFailed
	if batch.Passed() {
		verdict = verdictPassed
	}

	tally := check.Count(batch.Reports...)
	rows := batch.agentRows()
	blocks := []string{
		"# Checks of " + markdown.Line(titleOf(batch.Reports)),
		"**" + verdict + ":** " + tally.String(),
		markdownTable(rows, tally.Known > 0),
	}

	room := maxMarkdownProblems
	for _, row := range rows {
		problems := row.Problems()
		listed := problems[:min(len(problems), room)]
		room -= len(listed)

		blocks = append(blocks, markdownSection(row, listed)...)
	}

	if extra := tally.Errors + tally.Warnings + tally.Infos - maxMarkdownProblems; extra > 0 {
		blocks = append(blocks, "The other formats list "+human.Count(extra, "more problem")+".")
	}

	blocks = append(blocks, markdownOmissions(batch)...)
	return markdown.Document(blocks)
}

func markdownTable(rows []agentRow, hasBaseline bool) string {
	header := []string{"Agent", "Source", "Verdict", "Errors", "Warnings", "Notes", "Passed", "Skipped"}
	if hasBaseline {
		header = append(header, "In the baseline")
	}

	const textColumns = 3
	lines := []string{
		"| " + strings.Join(header, " | ") + " |",
		"|" + strings.Repeat(" --- |", textColumns) + strings.Repeat(" ---: |", len(header)-textColumns),
	}

	for _, row := range rows {
		cells := []string{markdown.Line(row.Title), markdown.Line(oneLine(row.Source)), row.Verdict}

		tally := row.Tally
		counts := []int{tally.Errors, tally.Warnings, tally.Infos, tally.Passed, tally.Skipped, tally.Known}
		for _, count := range counts[:len(header)-textColumns] {
			cells = append(cells, human.Number(count))
		}

		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
	}

	return strings.Join(lines, "\n")
}

// markdownSection returns nothing for an agent with nothing to list.
func markdownSection(row agentRow, problems []check.Problem) []string {
	var items []string
	for _, problem := range problems {
		items = append(items, markdownProblem(problem))
	}
	for _, flaw := range row.Fixed {
		items = append(items, "- **Fixed:** "+markdown.Line(describeFlaw(flaw)))
	}

	if items == nil {
		return nil
	}

	return []string{"## " + markdown.Line(row.Title), strings.Join(items, "\n")}
}

func markdownProblem(problem check.Problem) string {
	severity := human.Label(string(problem.Severity))
	message := markdown.Line(human.Line(problem.Message, 600))
	item := fmt.Sprintf("- **%s:** %s %s", severity, message, markdown.Code(ruleLabel(problem.Finding)))

	addDetail := func(label, text string, render func(string) string) {
		if strings.TrimSpace(text) != "" {
			item += "\n  - " + label + ": " + render(human.Line(text, 400))
		}
	}

	addDetail("Where", problem.Location(), markdown.Code)
	addDetail("Sent", problem.Trial.Input.String(), markdown.Code)
	addDetail("Seen", traffic.TrimEnvelope(problem.Evidence), markdown.Code)
	addDetail("Fix", problem.Fix, markdown.Line)

	return item
}

// markdownOmissions says what was not checked.
func markdownOmissions(batch Batch) []string {
	var items []string
	for _, group := range groupSkips(batch.Reports...) {
		items = append(items, "- Skipped "+human.Number(group.Count)+": "+markdown.Line(oneLine(group.Reason)))
	}
	for line := range strings.Lines(DescribePassedOver(batch.PassedOver)) {
		items = append(items, "- "+markdown.Line(strings.TrimSpace(line)))
	}

	if items == nil {
		return nil
	}

	return []string{"## Not checked", strings.Join(items, "\n")}
}
