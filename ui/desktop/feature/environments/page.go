// Package environments is the workspace's own page: a2adesk.yaml in an editor, beside what no file may hold.
package environments

import (
	"a2adesk/core/base/variable"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/filesync"
)

// Page edits one workspace. Its owner must call Close.
type Page struct {
	*kit.Split
	editor *code.Editor
	file   *filesync.File
	status *kit.Label
	panel  *panel
}

// NewPage starts to read the workspace's file.
func NewPage(bench *workbench.Workbench, opened *workspace.Workspace) *Page {
	p := &Page{
		editor: code.NewEditor(syntax.YAML, "").Frameless().WithSchema(workspace.Schema()),
		status: kit.NewLabel("", theme.Caption),
		panel:  newPanel(bench),
	}

	kit.WithVariables(p.editor, func() *variable.Set { return bench.Workspaces.Current().Variables() })

	p.file = filesync.Open(bench, filesync.Options{
		Workspace: opened,
		Name:      workspace.FileName,
		Editor:    p.editor,
		Check:     findProblems,
		Template:  workspace.NewFile,
		OnChanged: p.showStatus,
	})

	name := kit.NewLabel(workspace.FileName, theme.Strong)
	folder := kit.NewLabel(string(opened.Folder), theme.ID)
	bar := kit.Row(theme.Spacing, name, kit.Grow(folder), p.status, kit.NewButton(kit.Primary, "Save", p.Save))
	source := kit.Column(0, bar.Pad(theme.Margin, theme.Spacing).WithHairlines(kit.Bottom), kit.Grow(p.file))

	p.Split = kit.Halves("workspace", source, p.panel, 320)
	return p
}

func findProblems(text string) []code.Problem {
	var problems []code.Problem
	for _, problem := range workspace.Parse(text).Problems {
		problems = append(problems, code.ErrorOnLine(text, problem.Line, problem.Message))
	}

	return problems
}

// Save writes the editor's text to the file.
func (p *Page) Save() { p.file.Save(nil) }

// GoTo focuses the editor, at the line of a JSON pointer into the file.
func (p *Page) GoTo(pointer string) {
	p.file.WhenLoaded(func() { p.editor.FocusAt(max(yamldoc.LineOf(p.file.Text(), pointer), 1), 1) })
}

// GoToFirstProblem focuses the editor, at the line of the text's first problem if it has one.
func (p *Page) GoToFirstProblem() {
	p.file.WhenLoaded(func() {
		line := p.editor.CursorLine()
		if problems := workspace.Parse(p.file.Text()).Problems; problems != nil {
			line = max(problems[0].Line, 1)
		}

		p.editor.FocusAt(line, 1)
	})
}

// Close keeps any unsaved edits for the next time.
func (p *Page) Close() {
	p.file.Close()
	p.panel.unsubscribe()
}

func (p *Page) showStatus() {
	if p.file.HasUnsavedEdits() {
		p.status.SetText("Unsaved edits")
	} else {
		p.status.SetText("")
	}
}
