package shell

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/feature/environments"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const noEnvironment = "No env"

// workspacePickers are the two buttons at the top of the sidebar. Until the user opens a folder or defines an
// environment, one line of muted text stands for both.
type workspacePickers struct {
	*kit.Box
	shell *Shell

	quiet       *kit.Button
	buttons     *kit.Box
	workspace   *kit.Button
	environment *kit.Button
	problems    *kit.Button
}

func newWorkspacePickers(s *Shell) *workspacePickers {
	p := &workspacePickers{shell: s}
	p.quiet = kit.NewButton(kit.Disclosure, "", p.showWorkspaces).WithDropdownArrow()
	p.workspace = kit.NewButton(kit.Picker, "", p.showWorkspaces)
	p.environment = kit.NewButton(kit.Picker, "", p.showEnvironments).WithDropdownArrow()
	p.problems = kit.NewButton(kit.SmallLink, "", s.showWorkspace).WithIcon(kit.IconAlert)
	p.problems.SetColor(theme.Error)

	p.buttons = kit.Row(6, kit.Grow(p.workspace), p.environment)
	p.Box = kit.Column(0, kit.Row(0, p.quiet).Pad(theme.Spacing, 0), p.buttons, kit.Row(0, p.problems).Pad(4, 0))

	return p
}

func (p *workspacePickers) refresh() {
	const maxNameLength = 14

	shown := p.shell.workspaces.shown
	opened := shown.Workspace
	isQuiet := opened.IsDefault && len(opened.Environments) == 0 && shown.Name == ""

	p.quiet.SetShown(isQuiet)
	p.quiet.SetLabel(opened.Title())
	p.buttons.SetShown(!isQuiet)
	p.workspace.SetLabel(opened.Title())
	p.environment.SetLabel(human.Line(cmp.Or(shown.Name, noEnvironment), maxNameLength))
	p.environment.SetOn(shown.IsProduction)

	switch {
	case shown.Name == "":
		p.environment.SetColor(theme.Muted)
	case shown.IsProduction:
		p.environment.SetColor(theme.Error)
	case !opened.HasEnvironment(shown.Name):
		p.environment.SetColor(theme.Warning)
	default:
		p.environment.SetColor(theme.Accent)
	}

	p.problems.SetShown(opened.Problems != nil)
	p.problems.SetLabel(human.Count(len(opened.Problems), "problem") + " in " + workspace.FileName)
}

// anchor returns a view that is on screen, for a menu to hang from.
func (p *workspacePickers) anchor(button *kit.Button) kit.View {
	p.shell.sidebar.setOpen(true)
	kit.Redraw()

	if p.quiet.Visible() {
		return p.quiet
	}

	return button
}

func (p *workspacePickers) showWorkspaces() {
	items := append(p.workspaceItems(), menu{p.openingCommands(), p.settingsCommands()}.items()...)
	kit.ShowMenu(p.anchor(p.workspace), items...)
}

func (p *workspacePickers) showEnvironments() {
	edit := kit.MenuItem{Label: "Edit the environments", Action: p.shell.showWorkspace, StartsGroup: true}
	kit.ShowMenu(p.anchor(p.environment), append(p.environmentItems(), edit)...)
}

// workspaceItems lists the recent folders, and then the default workspace.
func (p *workspacePickers) workspaceItems() []kit.MenuItem {
	switcher := p.shell.workspaces
	itemOf := func(recent recentWorkspace, note string) kit.MenuItem {
		return kit.MenuItem{
			Label:   cmp.Or(recent.Title, workspace.DefaultTitle),
			Note:    note,
			Checked: recent.Folder == folderKey(switcher.shown.Workspace),
			Action:  func() { switcher.open(recent.Folder) },
		}
	}

	var items []kit.MenuItem
	var own recentWorkspace
	for _, recent := range switcher.remember() {
		if recent.Folder == "" {
			own = recent
		} else {
			items = append(items, itemOf(recent, shortFolder(recent.Folder)))
		}
	}

	return append(items, itemOf(own, "default"))
}

// shortFolder returns the end of a path, which is what tells one folder from another.
func shortFolder(folder string) string {
	return human.Line(filepath.Join(filepath.Base(filepath.Dir(folder)), filepath.Base(folder)), 40)
}

func (p *workspacePickers) environmentItems() []kit.MenuItem {
	switcher := p.shell.workspaces

	var items []kit.MenuItem
	for _, environment := range switcher.shown.Workspace.Environments {
		item := kit.MenuItem{
			Label:   environment.Name,
			Checked: environment.Name == switcher.shown.Name,
			Action:  func() { switcher.pickEnvironment(environment.Name) },
		}
		if environment.IsProduction {
			item.Note = "production"
			item.NoteColor = theme.Error
		}

		items = append(items, item)
	}

	return items
}

// paletteItems lists the other workspaces and environments.
func (p *workspacePickers) paletteItems() []kit.MenuItem {
	var items []kit.MenuItem
	add := func(kind string, choices []kit.MenuItem) {
		for _, item := range choices {
			if !item.Checked {
				item.Note = strings.TrimSuffix(kind+", "+item.Note, ", ")
				items = append(items, item)
			}
		}
	}

	add("Environment", p.environmentItems())
	add("Workspace", p.workspaceItems())

	return items
}

// commands returns the File menu's group.
func (p *workspacePickers) commands() []command {
	pickers := []command{
		{"Switch workspace…", noKey, p.showWorkspaces},
		{"Switch environment…", kit.WithShift(fyne.KeyE), p.showEnvironments},
	}

	return append(append(p.openingCommands(), pickers...), p.settingsCommands()...)
}

func (p *workspacePickers) openingCommands() []command {
	return []command{
		{"Open a workspace…", kit.WithShift(fyne.KeyO), p.pickAndOpen},
		{"Create a workspace…", noKey, p.pickAndCreate},
	}
}

func (p *workspacePickers) settingsCommands() []command {
	return []command{
		{"Workspace settings", fyne.KeyComma, p.shell.showWorkspace},
		{"Show the workspace's folder", noKey, p.showFolder},
	}
}

func (p *workspacePickers) pickAndOpen() {
	s := p.shell

	kit.PickFolder("Open a workspace", "Open this folder", false, func(folder string) {
		var opened *workspace.Workspace
		var loadErr error
		load := func(context.Context) error {
			opened, loadErr = s.bench.Workspaces.Load(folder)
			return nil
		}

		s.inBackground(load, func() {
			if errors.Is(loadErr, fs.ErrNotExist) {
				p.offerToCreate(folder)
				return
			}

			s.workspaces.use(opened)
		})
	})
}

func (p *workspacePickers) offerToCreate(folder string) {
	consequence := folder + " has no " + workspace.FileName + ". Nothing else in it is changed."
	kit.Ask("Make this folder a workspace?", consequence, "Create "+workspace.FileName, func() { p.create(folder) })
}

func (p *workspacePickers) pickAndCreate() {
	kit.PickFolder("Create a workspace in a new or existing folder", "Create it here", true, p.create)
}

func (p *workspacePickers) create(folder string) {
	s := p.shell

	var created *workspace.Workspace
	create := func(context.Context) (err error) {
		created, err = s.bench.Workspaces.Create(folder)
		return err
	}

	s.inBackground(create, func() { s.workspaces.use(created) })
}

func (p *workspacePickers) showFolder() {
	kit.ShowFolder(string(p.shell.workspaces.shown.Workspace.Folder))
}

// showWorkspace opens the workspace's own page.
func (s *Shell) showWorkspace() { s.workspacePage().GoToFirstProblem() }

func (s *Shell) workspacePage() *environments.Page {
	s.browse(location{Workspace: true})
	s.tabs.keepCurrent()

	return s.page.(*simplePage[*environments.Page]).pane
}
