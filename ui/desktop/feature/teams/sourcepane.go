package teams

import (
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/filesync"
)

// sourcePane edits the team's file, in place of its conversation.
type sourcePane struct {
	*kit.Box
	file       *filesync.File
	editor     *code.Editor
	status     *kit.Label
	doneButton *kit.Button
}

func newSourcePane(page *Page) *sourcePane {
	p := &sourcePane{
		editor:     code.NewEditor(syntax.YAML, "").Frameless().WithSchema(team.Schema()),
		status:     kit.NewLabel("", theme.Caption),
		doneButton: kit.NewButton(kit.Secondary, "Back to the team", page.closeSource),
	}

	p.file = filesync.Open(page.bench, filesync.Options{
		Workspace: page.bench.Workspaces.Current().Workspace,
		Name:      page.saved.Path,
		Editor:    p.editor,
		Check:     checkSource,
		OnChanged: p.showStatus,
	})

	path := kit.NewLabel(page.saved.Path, theme.ID)
	saveButton := kit.NewButton(kit.Primary, "Save", p.save)
	bar := kit.Row(theme.Spacing, path, kit.Grow(p.status), p.doneButton, saveButton)

	p.Box = kit.Column(0, bar.Pad(theme.Margin, theme.Spacing).WithHairlines(kit.Bottom), kit.Grow(p.file))
	return p
}

func checkSource(text string) []code.Problem {
	_, err := team.Parse([]byte(text))
	return code.ErrorProblems(text, err)
}

func (p *sourcePane) save() { p.file.Save(nil) }

func (p *sourcePane) showStatus() {
	if p.file.HasUnsavedEdits() {
		p.status.SetText("Unsaved edits")
	} else {
		p.status.SetText("")
	}
}

// editSource shows the team's file. A built-in team is first given one.
func (p *Page) editSource() {
	focus := func() {
		p.openSource()
		editor := p.sourcePane.editor
		p.sourcePane.file.WhenLoaded(func() { kit.Focus(editor) })
		p.host.Changed()
	}
	if p.saved.Path != "" {
		focus()
		return
	}

	keepAsItIs := func(*team.Team) error { return nil }
	p.editTeam(keepAsItIs, func() {
		p.CatchUp()
		focus()
	})
}

func (p *Page) openSource() {
	if p.sourcePane == nil {
		p.sourcePane = newSourcePane(p)
		p.fileNotice.Set()
	}
}

// closeSource goes back to the conversation. Any unsaved edits are kept for the next time.
func (p *Page) closeSource() {
	if p.sourcePane == nil {
		return
	}

	p.sourcePane.file.Close()
	p.sourcePane = nil
	p.showFileState()
	p.host.Changed()
}
