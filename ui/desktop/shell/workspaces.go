package shell

import (
	"cmp"
	"context"
	"slices"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/shell/tabset"
)

// maxRecentWorkspaces is how many folders are remembered, besides the default workspace.
const maxRecentWorkspaces = 12

// recentWorkspace is what is remembered of a workspace that has been open. It is stored as JSON.
type recentWorkspace struct {
	// Folder is empty for the default workspace, which moves with the data folder.
	Folder      string     `json:"folder,omitempty"`
	Title       string     `json:"title,omitempty"`
	Environment string     `json:"environment,omitempty"`
	Tabs        storedTabs `json:"tabs,omitzero"`
}

func folderKey(w *workspace.Workspace) string {
	if w.IsDefault {
		return ""
	}

	return string(w.Folder)
}

// workspaceSwitcher opens workspaces and picks environments, and has the window follow.
type workspaceSwitcher struct {
	shell *Shell
	// shown is what the window shows. It follows the workbench's current environment.
	shown *workspace.Environment
	// recent has the one that was open last first. It is replaced and never modified, since it is stored as it is.
	recent []recentWorkspace

	// revision counts the changes to the file, the secrets and the approvals.
	revision int
	// picked is the environment that the user has chosen, until it is shown.
	picked string

	switches loop.Queue
	updates  loop.Queue
}

// start opens the workspace that the program was started with, or else the one that was open last.
func (w *workspaceSwitcher) start(stored preferences) {
	s := w.shell
	manager := s.bench.Workspaces
	w.recent = stored.workspaces()

	opened, err := manager.Load(cmp.Or(s.start.Workspace, w.recent[0].Folder))
	if err != nil {
		opened, _ = manager.Load("") // The default one always loads.
		hint := opened.Title() + " is open instead."
		s.addBanner(fault.New(fault.Usage, "%v", fault.From(err).Message).WithHint(hint))
	}

	environment := opened.EnvironmentOrEmpty(w.lastEnvironment(opened))
	if s.start.Environment != "" {
		named, err := opened.Environment(s.start.Environment)
		s.addBanner(fault.From(err))
		environment = cmp.Or(named, environment)
	}

	event.Subscribe(s.bench.Client.Events, func(workspace.Changed) { loop.Post(w.catchUp) })
	event.Subscribe(s.bench.Client.Events, func(failed workspace.WatchFailed) {
		loop.Post(func() { s.status.report(failed.Fault) })
	})

	w.shown = environment
	manager.Use(environment)
	manager.Watch()
	s.bench.Teams.Reload() // Only the tabs of listed teams are restored.
}

func (w *workspaceSwitcher) remembered(opened *workspace.Workspace) recentWorkspace {
	for _, recent := range w.recent {
		if recent.Folder == folderKey(opened) {
			return recent
		}
	}

	return recentWorkspace{}
}

// lastEnvironment keeps the name of one that a flaw in the file may be hiding.
func (w *workspaceSwitcher) lastEnvironment(opened *workspace.Workspace) string {
	last := w.remembered(opened).Environment
	if opened.HasEnvironment(last) || (last != "" && opened.Problems != nil) {
		return last
	}

	return opened.SafeEnvironment()
}

// remember notes the shown workspace's tabs and environment, and returns all that is remembered.
func (w *workspaceSwitcher) remember() []recentWorkspace {
	s := w.shell
	shown := w.shown.Workspace
	if s.bench.Workspaces.Current().Workspace.Folder != shown.Folder {
		return w.recent // In the middle of a switch, the old tabs seem to lead nowhere.
	}

	recent := []recentWorkspace{{
		Folder:      folderKey(shown),
		Title:       shown.Title(),
		Environment: w.shown.Name,
		Tabs:        storedTabs{Left: s.tabs.stored(tabset.Left), Right: s.tabs.stored(tabset.Right)},
	}}

	for _, other := range w.recent {
		if other.Folder != folderKey(shown) && (other.Folder == "" || len(recent) < maxRecentWorkspaces) {
			recent = append(recent, other)
		}
	}

	w.recent = recent
	return recent
}

// open switches to the workspace in a folder, or to the default one for "". One that has gone is forgotten.
func (w *workspaceSwitcher) open(folder string) {
	w.switches.Add(func(context.Context) func() {
		opened, err := w.shell.bench.Workspaces.Load(folder)

		return func() {
			if err == nil {
				w.use(opened)
				return
			}

			hasGone := func(r recentWorkspace) bool { return r.Folder == folder }
			w.recent = slices.DeleteFunc(slices.Clone(w.recent), hasGone)
			w.shell.status.report(err)
		}
	})
}

func (w *workspaceSwitcher) use(opened *workspace.Workspace) {
	w.remember()
	environment := opened.EnvironmentOrEmpty(w.lastEnvironment(opened))

	w.switches.Add(func(context.Context) func() {
		w.shell.bench.Workspaces.Use(environment)
		return nil
	})
}

// pickEnvironment is useEnvironment for the user's own choice.
func (w *workspaceSwitcher) pickEnvironment(name string) {
	w.picked = name
	w.useEnvironment(name)
}

func (w *workspaceSwitcher) useEnvironment(name string) {
	w.switches.Add(func(context.Context) func() {
		w.shell.bench.Workspaces.PickEnvironment(name)
		return nil
	})
}

// catchUp shows the current environment, once its agents' addresses have been worked out in the background.
func (w *workspaceSwitcher) catchUp() {
	w.updates.Replace(func(context.Context) func() {
		current := w.shell.bench.Workspaces.Current()
		current.LocatedAgents()
		w.shell.bench.Teams.Reload()

		return func() {
			if current == w.shell.bench.Workspaces.Current() { // Otherwise a newer one is on its way.
				w.show(current)
			}
		}
	})
}

func (w *workspaceSwitcher) show(current *workspace.Environment) {
	s := w.shell
	before := w.shown
	w.revision++

	if current == before {
		s.refresh()
		return
	}

	w.shown = current
	isFirstEnvironment := current.Name == "" && len(before.Workspace.Environments) == 0

	if current.Workspace.Folder != before.Workspace.Folder {
		w.replaceTabs()
	} else if safe := current.Workspace.SafeEnvironment(); isFirstEnvironment && safe != "" {
		w.useEnvironment(safe)
	} else {
		s.tabs.followEnvironment(current.Name != before.Name && current.Name == w.picked)
		w.picked = ""
	}

	s.tabs.present()
}

// replaceTabs puts the shown workspace's own tabs in place of those that are open.
func (w *workspaceSwitcher) replaceTabs() {
	s := w.shell
	for _, t := range s.tabs.set.All() {
		s.tabs.set.Close(t)
		s.tabs.release(t)
	}
	s.tabs.closed = nil
	s.closeTeamPages()

	s.tabs.restore(w.remembered(w.shown.Workspace).Tabs)
	if s.tabs.set.Current() == nil {
		s.showDefault()
	}
}
