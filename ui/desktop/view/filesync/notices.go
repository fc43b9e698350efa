package filesync

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/code/textedit"
)

// showState shows the editor, and whatever the user must know or decide.
func (f *File) showState() {
	f.showsBoth = f.showsBoth && f.isClashing

	f.notices.Set()
	if notice := f.notice(); notice != nil {
		f.notices.Set(kit.Column(0, notice).Pad(theme.Margin, theme.Spacing))
	}

	editor := kit.Grow(f.options.Editor)
	switch {
	case !f.isLoaded:
		f.body.Set()
	case f.showsBoth:
		both := kit.Halves("clash", titled("Yours", editor), titled("On disk", f.diskViewer()), 160)
		f.body.Set(kit.Grow(both))
	default:
		f.body.Set(editor)
	}
}

func (f *File) notice() kit.View {
	name := path.Base(f.options.Name)

	switch {
	case f.isClashing:
		clash := fault.New(fault.Usage, "%s has changed on disk, and you have unsaved edits", name)
		return kit.Notice(clash, theme.Warning,
			kit.NewButton(kit.Link, "Keep mine", f.keepMine),
			kit.NewButton(kit.Link, "Take theirs", f.Revert),
			kit.NewButton(kit.Link, "See both", f.toggleBoth),
		)
	case f.failure != nil && !f.isLoaded:
		return kit.ErrorNotice(f.failure, kit.NewButton(kit.Link, "Try again", f.reload))
	case f.failure != nil:
		return kit.ErrorNotice(f.failure, f.secretLink())
	case f.isMissing && f.options.Template == "":
		gone := fault.New(fault.Usage, "%s is no longer on disk", name)
		return kit.Notice(gone, theme.Warning, kit.NewButton(kit.Link, "Save it again", func() { f.Save(nil) }))
	default:
		return nil
	}
}

func (f *File) secretLink() kit.View {
	found, isSecret := errors.AsType[*workspace.SecretInText](f.failure)
	if !isSecret {
		return nil
	}

	return f.lineLink(kit.Link, "Go to line %d", found.Line)
}

func (f *File) lineLink(look kit.ButtonLook, format string, line int) kit.View {
	return kit.NewButton(look, fmt.Sprintf(format, line), func() { f.options.Editor.FocusAt(line, 1) })
}

func (f *File) keepMine() {
	f.isClashing = false
	f.Save(nil)
}

func (f *File) toggleBoth() {
	f.showsBoth = !f.showsBoth
	f.showState()
}

func titled(title string, view kit.View) kit.View {
	return kit.Column(0, kit.Row(0, kit.NewLabel(title, theme.Caption)).Pad(theme.Margin, 4), kit.Grow(view))
}

// diskViewer shows the file as it is on disk, marked from the first difference to the last.
func (f *File) diskViewer() kit.View {
	mine := f.Text()
	theirs := f.onDisk

	start := 0
	for start < min(len(mine), len(theirs)) && mine[start] == theirs[start] {
		start++
	}

	tail := 0
	for start+tail < min(len(mine), len(theirs)) && mine[len(mine)-1-tail] == theirs[len(theirs)-1-tail] {
		tail++
	}

	differing := textedit.Range{Start: strings.LastIndexByte(theirs[:start], '\n') + 1, End: len(theirs) - tail}
	return code.NewViewer(syntax.YAML, theirs).Frameless().WithMark(differing, theme.Warning)
}

// check marks the text's problems, and names the first below the editor.
func (f *File) check() {
	check := f.options.Check
	text := f.Text()
	onDisk := f.onDisk

	f.checks.Replace(func(context.Context) func() {
		problems := maskedLines(text, onDisk)
		if check != nil {
			problems = slices.Concat(check(text), problems)
		}

		return func() {
			if text == f.Text() {
				f.options.Editor.ShowProblems(text, problems)
				f.showFirstProblem(text, problems)
			}
		}
	})
}

// maskedLines points out the secrets that were lost when the edits were kept.
func maskedLines(text, onDisk string) []code.Problem {
	if !secret.IsMasked(text) {
		return nil
	}

	var problems []code.Problem
	for i, line := range strings.Split(text, "\n") {
		if secret.IsMasked(line) && !strings.Contains(onDisk, line) {
			problem := code.ErrorOnLine(text, i+1, "A secret was here, and was not kept. Write {{name}} in its place.")
			problem.Severity = finding.Warning
			problems = append(problems, problem)
		}
	}

	return problems
}

func (f *File) showFirstProblem(text string, problems []code.Problem) {
	if len(problems) == 0 {
		f.problems.Set()
		return
	}

	first := problems[0]
	line := strings.Count(text[:first.Start], "\n") + 1
	style := theme.Body.WithColor(kit.SeverityBadge(first.Severity).Color)

	row := kit.Row(theme.Spacing,
		f.lineLink(kit.Link, "Line %d", line),
		kit.Grow(kit.NewText(human.Line(first.Message, 300), style)),
	)
	if len(problems) > 1 {
		row.Add(kit.NewLabel(fmt.Sprintf("%d more", len(problems)-1), theme.Caption))
	}

	f.problems.Set(row.Pad(theme.Margin, 5).WithHairlines(kit.Top))
}
