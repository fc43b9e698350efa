package code

import (
	"errors"
	"slices"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/schema"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/code/textedit"
)

const (
	maxProblems   = 500
	byteOrderMark = "\ufeff"
)

// Problem is a flaw at a place in the text. The functions that find problems read the whole text, so they belong in
// the background.
type Problem struct {
	textedit.Range
	Message  string
	Severity finding.Severity
}

func (p Problem) color() theme.Color { return kit.SeverityBadge(p.Severity).Color }

// SyntaxProblems returns the place where JSON or YAML stops making sense, if there is one. Blank text has none.
func SyntaxProblems(language *syntax.Language, text string) []Problem {
	content := strings.TrimPrefix(text, byteOrderMark)

	switch {
	case strings.TrimSpace(content) == "":
		return nil
	case language == syntax.JSON:
		return ErrorProblems(text, jsondoc.Check(content))
	case language == syntax.YAML:
		return ErrorProblems(text, yamldoc.Read([]byte(content), new(yamldoc.Value)))
	default:
		return nil
	}
}

// ErrorProblems returns the problem for an error from reading JSON or YAML. It returns none for an error that has no
// line.
func ErrorProblems(text string, err error) []Problem {
	if jsonErr, isJSON := errors.AsType[*jsondoc.SyntaxError](err); isJSON {
		return []Problem{errorAt(text, jsonErr.Line, jsonErr.Column, jsonErr.Reason)}
	}
	if yamlErr, isYAML := errors.AsType[*yamldoc.Error](err); isYAML {
		return []Problem{errorAt(text, yamlErr.Line, yamlErr.Column, yamlErr.Reason)}
	}
	return nil
}

// ErrorOnLine returns a problem that marks the first word of a line, which counts from 1.
func ErrorOnLine(text string, line int, message string) Problem {
	return errorAt(text, max(line, 1), 0, message)
}

// errorAt marks the word at a line and a column.
func errorAt(text string, line, column int, message string) Problem {
	content := strings.TrimPrefix(text, byteOrderMark)
	start := len(text) - len(content) + textedit.OffsetAt(content, line, column)
	if column == 0 {
		start = len(text) - len(strings.TrimLeft(text[start:], " "))
	}

	length := strings.IndexAny(text[start:], " ,:]}\r\n")
	if length < 0 {
		length = len(text) - start
	}

	return Problem{Range: textedit.Range{Start: start, End: start + length}, Message: message, Severity: finding.Error}
}

// FindingProblems places findings in valid JSON by their pointers. Only the first line of a value is marked.
func FindingProblems(text string, findings []finding.Finding) []Problem {
	if len(findings) == 0 {
		return nil
	}
	findings = findings[:min(len(findings), maxProblems)]

	pointers := make([]string, len(findings))
	for i, found := range findings {
		pointers[i] = found.Pointer
	}

	content := strings.TrimPrefix(text, byteOrderMark)
	var problems []Problem
	for i, position := range jsondoc.Positions(content, pointers) {
		if position.Line == 0 {
			return nil
		}

		start := len(text) - len(content) + position.Start
		line, _, _ := strings.Cut(content[position.Start:position.End], "\n")
		problems = append(problems, Problem{
			Range:    textedit.Range{Start: start, End: start + len(line)},
			Message:  findings[i].Message,
			Severity: findings[i].Severity,
		})
	}

	return problems
}

// SchemaFindings turns the ways in which a value breaks its schema into findings. One for a missing value names it,
// since it can only be shown at the object that lacks it.
func SchemaFindings(problems []schema.Problem) []finding.Finding {
	findings := make([]finding.Finding, min(len(problems), maxProblems))
	for i := range findings {
		problem := problems[i]
		findings[i] = finding.Finding{Pointer: problem.Pointer, Message: problem.Message, Severity: finding.Error}

		keys := jsondoc.SplitPointer(problem.Pointer)
		if problem.Message == schema.RequiredMessage && len(keys) > 0 {
			findings[i].Message += ": " + keys[len(keys)-1]
		}
	}
	return findings
}

// WithProblems marks the problems of the text that the editor was made with.
func (e *Editor) WithProblems(problems []Problem) *Editor {
	e.problems = slices.Clone(problems)
	slices.SortStableFunc(e.problems, func(a, b Problem) int { return a.Start - b.Start })
	return e
}

// ShowProblems marks the problems that were found in a text, unless the editor has another text by now.
func (e *Editor) ShowProblems(text string, problems []Problem) {
	if text == e.Text() {
		e.WithProblems(problems).Refresh()
	}
}

func (e *Editor) hasError() bool {
	return slices.ContainsFunc(e.problems, func(p Problem) bool { return p.Severity == finding.Error })
}

// problemsIn returns the problems that touch a range, the worst first.
func (e *Editor) problemsIn(r textedit.Range) []Problem {
	var problems []Problem
	for _, problem := range e.problems {
		if problem.Start <= r.End && problem.End >= r.Start {
			problems = append(problems, problem)
		}
	}

	slices.SortStableFunc(problems, func(a, b Problem) int {
		switch {
		case a.Severity == b.Severity:
			return 0
		case a.Severity.IsAtLeast(b.Severity):
			return -1
		default:
			return 1
		}
	})
	return problems
}

// problemsOfLine is like problemsIn for the line at an offset, with any lines that are folded under it.
func (e *Editor) problemsOfLine(offset int) []Problem {
	if len(e.problems) == 0 {
		return nil
	}
	return e.problemsIn(e.doc.LineWithFoldAt(offset))
}

func describe(problems []Problem) string {
	messages := make([]string, len(problems))
	for i, problem := range problems {
		messages[i] = problem.Message
	}
	return strings.Join(messages, " · ")
}

// goToProblem moves the cursor to the next problem, or the previous one, and explains it.
func (e *Editor) goToProblem(backwards bool) {
	if len(e.problems) == 0 {
		return
	}

	cursor := e.doc.Selection().Cursor
	problems := slices.Clone(e.problems)
	isBeyond := func(p Problem) bool { return p.Start > cursor }
	if backwards {
		slices.Reverse(problems)
		isBeyond = func(p Problem) bool { return p.Start < cursor }
	}

	next := problems[max(slices.IndexFunc(problems, isBeyond), 0)]
	e.doc.MoveTo(next.Start, false)
	e.area.scroll(scrollWithContext)

	// The tooltip must wait until the scrolling has been drawn.
	kit.Redraw()
	loop.Post(func() {
		here := e.problemsIn(textedit.Range{Start: next.Start, End: next.Start})
		e.area.ShowTooltip(e.area.cursorArea(), describe(here))
	})
}
