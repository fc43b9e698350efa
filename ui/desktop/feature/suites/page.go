package suites

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/check/suite"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
	"a2adesk/ui/desktop/view/filesync"
)

// Page is a file's YAML beside its results.
type Page struct {
	*kit.Box
	feature   *Feature
	workspace *workspace.Workspace
	name      string

	file   *filesync.File
	editor *code.Editor
	// isSuspended is set while the file may be moving.
	isSuspended bool

	title   *kit.Label
	path    *kit.Label
	status  *kit.Label
	run     *kit.Button
	more    *kit.IconButton
	notice  *kit.Box
	source  *kit.Box
	results *resultsPane
}

// NewPage opens a file of the current workspace. Its owner must call Close.
func (f *Feature) NewPage(name string) *Page {
	p := &Page{
		feature:   f,
		workspace: f.bench.Workspaces.Current().Workspace,
		title:     kit.NewLabel("", theme.Title),
		path:      kit.NewLabel("", theme.ID),
		status:    newUnsavedLabel(),
		notice:    kit.Column(0),
		source:    kit.Column(0),
	}
	p.results = newResultsPane(p)
	p.run = kit.NewButton(kit.Primary, "Run", p.runOrStop)
	p.more = kit.NewIconButton(kit.IconMore, "More for this file", func() {
		kit.ShowMenu(p.more, f.menu(row{ref: p.Ref(), kind: fileRow})[1:]...)
	})

	save := kit.NewButton(kit.Secondary, "Save", p.Save)
	header := kit.Row(theme.Spacing, p.title, kit.Grow(p.path), p.status, save, p.run, p.more)
	header.Pad(theme.Margin, theme.Spacing).WithMinHeight(52).WithHairlines(kit.Bottom)

	body := kit.SideBySide("suite", p.source, p.results, 720, 360, 300).WithShare(0.58)
	p.Box = kit.Column(0, header, p.notice, kit.Grow(body))

	f.pages[p] = true
	p.openFile(name)

	return p
}

func (p *Page) openFile(name string) {
	p.name = name
	p.isSuspended = false
	p.title.SetText(human.Line(requests.Title(name), 60))
	p.path.SetText(human.Line(name, 200))

	p.editor = code.NewEditor(syntax.YAML, "No cases yet").Frameless().WithSchema(suite.Schema())
	p.file = filesync.Open(p.feature.bench, filesync.Options{
		Workspace: p.workspace,
		Name:      name,
		Editor:    p.editor,
		Check:     checkSource,
		OnChanged: p.showStatus,
	})
	p.source.Set(kit.Grow(p.file))
}

func newUnsavedLabel() *kit.Label {
	return kit.Hidden(kit.NewLabel("Unsaved edits", theme.Caption.WithColor(theme.Warning)))
}

func checkSource(text string) []code.Problem {
	_, err := suite.Parse([]byte(text))
	return code.ErrorProblems(text, err)
}

// Ref returns the page's file.
func (p *Page) Ref() requests.Ref { return requests.Ref{File: p.name} }

// HasUnsavedEdits reports whether the editor's text differs from the file's.
func (p *Page) HasUnsavedEdits() bool { return p.file.HasUnsavedEdits() }

// Close keeps any unsaved edits for the next time.
func (p *Page) Close() {
	delete(p.feature.pages, p)

	if !p.isSuspended {
		p.file.Close()
	}
}

// suspend lets go of the file, and calls done once its unsaved edits are in the store.
func (p *Page) suspend(done func()) {
	if !p.isSuspended {
		p.isSuspended = true
		p.file.Close()
	}

	p.file.Flush(done)
}

// follow ends a suspension. The host closes a page whose file has been deleted.
func (p *Page) follow(to requests.Ref) {
	if p.isSuspended && to.File != "" {
		p.openFile(to.File)
	}
}

// CatchUp shows the latest results.
func (p *Page) CatchUp() {
	p.feature.index.want(p.name)
	p.results.catchUp()

	if p.feature.IsRunning() {
		p.run.SetLabel("Stop")
	} else {
		p.run.SetLabel("Run")
	}
}

func (p *Page) showStatus() {
	if p.status.Visible() != p.HasUnsavedEdits() {
		p.status.SetShown(p.HasUnsavedEdits())
		p.feature.host.Changed()
	}
}

// Save writes the editor's text.
func (p *Page) Save() { p.file.Save(nil) }

// Run saves the file, and runs all its cases.
func (p *Page) Run() { p.saveAndRun(p.Ref()) }

func (p *Page) runOrStop() {
	if p.feature.IsRunning() {
		p.feature.Stop()
		return
	}

	p.Run()
}

func (p *Page) saveAndRun(ref requests.Ref) {
	p.notice.Set()

	run := func() {
		if start := p.feature.runAction(ref); start != nil {
			start()
		}
	}

	if p.HasUnsavedEdits() {
		p.file.Save(run)
	} else {
		run()
	}
}

// showCase selects a case among the results, and goes to its line.
func (p *Page) showCase(ref requests.Ref) {
	p.notice.Set()
	p.results.selected = ref
	p.results.isChosen = true
	p.results.catchUp()
	p.goToCase(ref)
}

// goToCase looks in the editor's text, which may have been edited.
func (p *Page) goToCase(ref requests.Ref) {
	p.file.WhenLoaded(func() {
		editor := p.editor
		text := editor.Text()

		loop.Go(func(context.Context) func() {
			parsed, _ := suite.Parse([]byte(text)) // In a broken text, the cursor stays where it is.
			index := slices.Index(requests.RefsOf(ref.File, parsed), ref)
			if index < 0 {
				return nil
			}

			line := yamldoc.LineOf(text, requests.Pointer(index))
			return func() { editor.MoveTo(line, 1) }
		})
	})
}

func (p *Page) focusEnd() {
	p.file.WhenLoaded(func() { p.editor.FocusAt(strings.Count(p.editor.Text(), "\n")+1, 1) })
}

// showFailure says why something that was asked of the file could not be done.
func (p *Page) showFailure(err error, retry func()) {
	again := func() {
		p.notice.Set()
		retry()
	}

	notice := p.feature.errorNotice(err, "", again)
	p.notice.Set(kit.Column(0, notice).Pad(theme.Margin, theme.Spacing).WithHairlines(kit.Bottom))
}
