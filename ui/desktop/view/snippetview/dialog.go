// Package snippetview shows a request as a program, in a language of the user's choice.
package snippetview

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/snippet"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// Title is the label of whatever opens the dialog.
const Title = "Copy as code…"

const (
	dialogWidth = 820
	// codeRows is the same for every language, so that the buttons stay where they are.
	codeRows = 33
)

// Language is the one that was picked last, or empty. The shell keeps it across restarts.
var Language snippet.Language

type dialog struct {
	source snippet.Source
	// program has no code while it is being written, or if it cannot be.
	program snippet.Program
	jobs    loop.Queue

	popup      *kit.Popup
	body       *kit.Box
	hint       *kit.Label
	saveButton *kit.Button
	copyButton *kit.Button
}

// Show loads a request in the background, and opens the dialog for it. If that fails, it calls report instead.
func Show(load func(context.Context) (snippet.Source, error), report func(error)) {
	loop.Go(func(ctx context.Context) func() {
		source, err := load(ctx)
		if err != nil {
			return func() { report(err) }
		}

		return func() { open(source) }
	})
}

// ShowRun is Show for a run's first request.
func ShowRun(bench *workbench.Workbench, id run.ID, report func(error)) {
	Show(func(context.Context) (snippet.Source, error) { return bench.CodeSourceOfRun(id) }, report)
}

func open(source snippet.Source) {
	d := &dialog{source: source, body: kit.Column(0), hint: kit.NewLabel("", theme.Caption)}
	d.saveButton = kit.NewButton(kit.Secondary, "Save…", d.save)
	d.copyButton = kit.NewButton(kit.Primary, "Copy", d.copyCode)
	closeButton := kit.NewButton(kit.Secondary, "Close", func() { d.popup.Close() })

	var titles []string
	for _, language := range snippet.Languages {
		titles = append(titles, language.Title())
	}

	selected := max(slices.Index(snippet.Languages, Language), 0)
	languages := kit.NewSwitch(kit.Segment, titles, d.pick).WithSelected(selected)

	content := kit.Column(12,
		kit.Row(theme.Spacing, kit.Grow(kit.NewLabel("Copy as code", theme.Heading)), languages),
		kit.Grow(d.body),
		kit.Row(theme.Spacing, kit.Grow(d.hint), closeButton, d.saveButton, d.copyButton),
	)

	d.showCode(syntax.Plain, "")
	d.popup = kit.ShowDialog(content.Pad(20, 18), dialogWidth)
	d.popup.OnSubmit = d.copyCode
	d.pick(selected)
}

func (d *dialog) pick(index int) {
	language := snippet.Languages[index]
	Language = language
	d.program = snippet.Program{}

	d.jobs.Replace(func(context.Context) func() {
		program, err := snippet.Write(d.source, language)

		return func() {
			if language == Language {
				d.show(program, err)
			}
		}
	})
}

func (d *dialog) show(program snippet.Program, err error) {
	d.program = program
	d.hint.SetText(hintFor(program))
	d.copyButton.SetLabel("Copy")
	d.copyButton.SetShown(err == nil)
	d.saveButton.SetShown(err == nil)

	if err != nil {
		d.body.Set(kit.ErrorNotice(err))
		return
	}

	d.showCode(syntax.Named(string(program.Language)), strings.TrimSuffix(program.Code, "\n"))
}

func (d *dialog) showCode(language *syntax.Language, text string) {
	d.body.Set(kit.Grow(code.NewViewer(language, text).Rows(codeRows, codeRows)))
}

func hintFor(program snippet.Program) string {
	if len(program.Variables) == 0 {
		return ""
	}

	hint := "Reads $" + program.Variables[0].Name
	for _, v := range program.Variables[1:] {
		hint += ", $" + v.Name
	}

	return hint
}

func (d *dialog) copyCode() {
	if d.program.Code != "" {
		kit.Copy(d.program.Code)
		d.copyButton.SetLabel("Copied")
	}
}

func (d *dialog) save() {
	if d.program.Code != "" {
		onSaved := func(path string) { d.hint.SetText("Saved " + path) }
		kit.SaveFile(d.program.Language.FileName(), d.program.Code, onSaved)
	}
}
