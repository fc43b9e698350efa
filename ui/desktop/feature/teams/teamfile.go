package teams

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/team"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// followTeam takes up any change to the team's file or to the environment.
func (p *Page) followTeam() {
	environment := p.bench.Workspaces.Current()
	if environment.Workspace.Folder != p.bench.Teams.Folder() {
		return // The list is still the last workspace's.
	}

	saved, isListed := p.bench.Teams.Get(p.saved.ID)
	if !isListed {
		saved = p.saved
	}
	if isListed == p.isListed && saved.IsSame(p.saved) && environment == p.environment {
		return
	}

	before := p.saved
	p.saved = saved
	p.isListed = isListed
	p.environment = environment

	if p.thread == nil && !p.outbox.isSending && p.composer.text() == before.Request {
		p.composer.input.SetText(saved.Request)
	}
	p.showFileState()
	p.Reload()
}

// showFileState shows a broken file in the editor, so that it can be mended, unless a conversation is shown.
func (p *Page) showFileState() {
	p.fileNotice.Set()

	switch {
	case p.sourcePane != nil: // It says so itself.
	case !p.isListed && p.saved.Path != "":
		gone := fault.New(fault.Usage, "%s is no longer on disk", p.saved.Path)
		p.fileNotice.Set(kit.Notice(gone, theme.Warning))
	case p.saved.Fault == nil:
	case p.saved.Path == "":
		p.fileNotice.Set(kit.ErrorNotice(p.saved.Fault))
	case p.thread == nil:
		p.openSource()
	default:
		p.fileNotice.Set(kit.ErrorNotice(p.saved.Fault, kit.NewButton(kit.Link, "Edit the file", p.editSource)))
	}
}

// canRun reports whether the last CatchUp found the team in the workspace, and whole.
func (p *Page) canRun() bool { return p.isListed && p.saved.Fault == nil }

// editTeam changes the team's file in the background, and calls onSaved on the UI thread if that worked.
func (p *Page) editTeam(change func(*team.Team) error, onSaved func()) {
	edit := func(teams *teamfiles.Library, id string) error {
		_, err := teams.Edit(id, change)
		return err
	}
	p.changeTeam(edit, onSaved)
}

// changeTeam is like editTeam for any call of the library. OnSaved may be nil.
func (p *Page) changeTeam(change func(teams *teamfiles.Library, id string) error, onSaved func()) {
	id := p.saved.ID

	p.jobs.Add(func(context.Context) func() {
		err := change(p.bench.Teams, id)

		return func() {
			p.showError(err)
			if err == nil && onSaved != nil {
				onSaved()
			}
			p.host.Changed()
		}
	})
}
