// Package shell is the window: its sidebar, its tabs and their pages, and the one table of commands.
package shell

import (
	"context"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/feature/agents"
	"a2adesk/ui/desktop/feature/cardeditor"
	"a2adesk/ui/desktop/feature/catalogs"
	"a2adesk/ui/desktop/feature/suites"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/portal"
	"a2adesk/ui/desktop/theme"
)

const appName = "A2A Desk"

// Opener opens the workbench.
type Opener func() (*workbench.Workbench, error)

// StartOptions is what the window begins with.
type StartOptions struct {
	// Agent is the agent to open on, if any.
	Agent string
	// Preference is the interface to use for that agent.
	Preference client.Preference
	// Workspace is the folder to open, or "" for the one that was open last.
	Workspace string
	// Environment is the one to pick, or "" for the one that was picked last.
	Environment string
	// Crash says where the crash log is, if the program crashed last time.
	Crash *fault.Fault
	// ScreenSize is the room for the window in pixels, or zero if that is not known.
	ScreenSize fyne.Size
	// Version is the program's version, for the About box.
	Version string
	// DataFolder is where the user's data is, for the About box.
	DataFolder string
}

// Shell is the window's content.
type Shell struct {
	window fyne.Window
	bench  *workbench.Workbench
	start  StartOptions

	sidebar *sidebar
	status  *statusBar
	banners *kit.Box
	tabs    *tabManager
	looks   *looks

	presenter *presenter

	// page is the page of the tab that has the focus.
	page        page
	addPage     *simplePage[*agents.AddPane]
	historyPage *historyPage
	// These pages are made when they are first shown.
	editorPage  *simplePage[*cardeditor.Page]
	checksPage  *checksPage
	catalogPage *simplePage[*catalogs.Page]
	teamPages   map[string]*teamPage

	commands     *commandTable
	agentActions *agentActions
	runActions   *runActions
	teamActions  *teamActions
	tapActions   *tapActions
	signIn       *signInOpener
	notifier     *notifier
	preferences  *preferenceSaver
	upkeep       *upkeep
	workspaces   *workspaceSwitcher
	requests     *suites.Feature
}

// Run shows the window until it is closed or the context ends.
func Run(ctx context.Context, window fyne.Window, open Opener, start StartOptions) error {
	app := fyne.CurrentApp()
	kit.SystemPicker = portal.OfSession()
	s, err := New(window, open, start) // After an error the window still opens, to show it.

	stopWatching := loop.AfterContext(ctx, app.Quit)
	defer stopWatching()

	window.SetMaster()
	window.SetOnClosed(loop.Halt)
	window.ShowAndRun()

	if err != nil {
		loop.Stop()
		return err
	}

	return s.Close()
}

// New fills a window. If the workbench cannot be opened, the window says why.
func New(window fyne.Window, open Opener, start StartOptions) (*Shell, error) {
	window.SetPadded(false)
	window.SetTitle(appName)

	bench, err := openWhileLoadingFonts(open)
	if err != nil {
		showOpenError(window, err)
		return nil, err
	}

	bench.Runs.IsAttended = true
	stored, _, loadErr := preferenceRecords(bench).Load(preferencesKey)

	s := newShell(window, bench, start)
	s.followTeams()
	s.workspaces.start(stored)
	s.requests.Start()
	s.looks = newLooks(window, stored)
	s.looks.setContent(kit.Column(0, kit.Grow(newFrame(s)), s.status))
	loop.Post(func() { s.looks.fitScreen(start.ScreenSize) }) // The window's scale is known only once it is shown.

	s.status.report(loadErr)
	s.addBanner(start.Crash)
	s.addBanner(bench.Store.Repaired())
	s.addBanner(bench.Unmoved)
	s.offerOriginals()

	s.commands.bindKeys()
	window.SetOnDropped(s.openDropped)
	s.subscribe()
	bench.FollowOthersAsWindow()

	s.tabs.restore(s.workspaces.remembered(s.workspaces.shown.Workspace).Tabs)

	switch {
	case start.Agent != "":
		s.tabs.open(location{Transient: addAgentPage}, s.tabs.set.Focus())
	case s.tabs.set.Current() == nil:
		s.showDefault()
	default:
		s.tabs.present()
	}

	s.upkeep.start(start.Agent)

	return s, nil
}

// openWhileLoadingFonts opens the workbench while this thread loads the fonts, which takes about as long.
func openWhileLoadingFonts(open Opener) (bench *workbench.Workbench, err error) {
	opened := make(chan struct{})
	loop.Detach(func() {
		defer close(opened)
		bench, err = open()
	})

	for _, style := range []theme.Style{theme.Body, theme.Strong, theme.Code} {
		fyne.MeasureText(appName, style.Size, style.Font)
	}

	<-opened

	return bench, err
}

func showOpenError(window fyne.Window, err error) {
	title := kit.NewLabel("A2A Desk cannot open its data", theme.Title)
	message := kit.Column(12, title, kit.ErrorNotice(err))
	centred := kit.Row(0, kit.Spacer(), kit.FixedWidth(560, message), kit.Spacer())

	newLooks(window, preferences{}).setContent(centred)
}

func newShell(window fyne.Window, bench *workbench.Workbench, start StartOptions) *Shell {
	s := &Shell{
		window:    window,
		bench:     bench,
		start:     start,
		banners:   kit.Column(0),
		teamPages: map[string]*teamPage{},
	}

	// These come before the views, which take their methods as callbacks.
	s.commands = &commandTable{shell: s}
	s.agentActions = &agentActions{shell: s}
	s.runActions = &runActions{shell: s}
	s.teamActions = &teamActions{shell: s}
	s.tapActions = &tapActions{shell: s}
	s.signIn = &signInOpener{shell: s, offered: map[string]bool{}}
	s.notifier = newNotifier(s)
	s.preferences = &preferenceSaver{shell: s}
	s.upkeep = &upkeep{shell: s}
	s.presenter = &presenter{shell: s}
	s.workspaces = &workspaceSwitcher{shell: s}
	s.requests = suites.New(requestHost{shell: s}, bench)
	s.tabs = newTabManager(s)

	s.sidebar = newSidebar(s)
	s.status = newStatusBar()
	s.historyPage = newHistoryPage(s)
	s.addPage = newAddPage(s)
	s.page = s.addPage

	return s
}

// subscribe refreshes the window soon after any event of the workbench, and at once when a run ends.
func (s *Shell) subscribe() {
	events := s.bench.Client.Events
	pulse := loop.NewPulse()

	event.Subscribe(events, func(event.Event) { pulse.Signal() })
	event.Subscribe(events, func(ended run.Ended) {
		if ended.Tap == "" { // Nobody waits for another program's call, and there may be thousands a second.
			pulse.Hurry()
		}
	})
	pulse.Listen(s.refresh)

	event.Subscribe(events, func(trouble workbench.StoreTrouble) {
		loop.Post(func() { s.addBanner(trouble.Fault) })
	})
}

// Close shuts down in order: views, then runs, hosted agents and storage.
func (s *Shell) Close() error {
	loop.Halt()
	s.upkeep.stop()
	s.status.close()
	s.presenter.close()
	s.preferences.save()

	for _, t := range s.tabs.set.All() {
		s.tabs.release(t)
	}

	s.closeTeamPages()

	if s.editorPage != nil {
		s.editorPage.pane.Flush()
	}

	loop.Stop()

	return s.bench.Close()
}

// refresh brings what is on screen up to date with the workbench.
func (s *Shell) refresh() {
	s.tapActions.closeDeleted()
	s.presenter.leaveIfElsewhere()

	for _, t := range s.tabs.shown() {
		if t.page != nil { // The other side's page may ask for a refresh as it is built.
			t.page.refresh()
		}
	}

	s.tabs.area.refresh()
	s.sidebar.refresh()
	s.addPage.pane.SetWorkspace(s.workspaces.shown.Workspace)
	s.status.refresh(s.bench)
	s.notifier.sendPending()
	s.refreshTitle()
}

func (s *Shell) refreshTitle() {
	if title := s.title(); title != s.window.Title() {
		s.window.SetTitle(title)
	}
}

// title names the run on the side that has the focus, if there is one, and its state.
func (s *Shell) title() string {
	if p := s.shownTeam(); p != nil {
		name, _, state := p.Current()
		if state == "" {
			return appName
		}

		return runTitle(name, state)
	}

	view := s.shownRun()
	if view == nil {
		return appName
	}

	setup := view.Run.Setup

	return runTitle(s.bench.Agents.NameOf(setup.AgentID, setup.Agent), view.State())
}

func runTitle(name string, state timeline.State) string {
	return human.Line(name, 80) + " · " + string(state) + " — " + appName
}

// addBanner shows a warning above the page until it is dismissed. It ignores nil.
func (s *Shell) addBanner(warning *fault.Fault) {
	if warning == nil {
		return
	}

	banner := kit.Column(0).PadEach(10, theme.Margin, 0, theme.Margin)
	dismiss := kit.NewButton(kit.Link, "Dismiss", banner.Hide)
	banner.Add(kit.Notice(warning, theme.Warning, dismiss))

	s.banners.Add(banner)
}

// inBackground does work that has no pane of its own, so a failure goes to the status bar.
// Otherwise onSuccess is called on the UI thread.
func (s *Shell) inBackground(work func(context.Context) error, onSuccess func()) {
	loop.Go(func(ctx context.Context) func() {
		if err := work(ctx); err != nil {
			return func() { s.status.report(err) }
		}

		return onSuccess
	})
}

// doNothing stands in for a callback that the caller has no use for.
func doNothing() {}
