// Package shell is the window: its sidebar, its pages, and the one table of commands.
package shell

import (
	"context"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/feature/agents"
	"a2adesk/ui/desktop/feature/cardeditor"
	"a2adesk/ui/desktop/feature/catalogs"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const appName = "A2A Desk"

// Opener opens the workbench.
type Opener func() (*workbench.Workbench, error)

// besideFonts opens the workbench while this thread loads the fonts, which takes about as long.
func (open Opener) besideFonts() (bench *workbench.Workbench, err error) {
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

// Shell is the window's content.
type Shell struct {
	// These hold the ends that the user has not been notified of.
	endedRuns     *event.Inbox[run.Ended]
	endedTeamRuns *event.Inbox[team.RunEnded]

	window fyne.Window
	bench  *workbench.Workbench

	sidebar *sidebar
	status  *statusBar
	main    *kit.Box
	banners *kit.Box
	looks   *looks
	// remembered is what the store has of the window, as far as we know.
	remembered preferences
	memory     loop.Timer
	saves      loop.Queue
	page       page
	add        *plainPage[*agents.AddPane]
	history    *historyPage
	editor     *plainPage[*cardeditor.Page]
	catalog    *plainPage[*catalogs.Page]
	agents     map[string]*agentPage
	teams      map[string]*teamPage
	ticker     loop.Timer
	revivals   loop.Queue
	// offered holds the homes of the agents whose sign-in panel has opened by itself.
	offered map[string]bool
	// marked is the run that the next is to be compared with.
	marked run.ID
	// away is set while another program has the keyboard.
	away  bool
	start Start
}

// Start is what the window begins with.
type Start struct {
	// Agent is the one to open on, if there is one, and Preference the interface to use for it.
	Agent      string
	Preference client.Preference
	// Crash says where the log is, if the program last ended in one.
	Crash *fault.Fault
	// Screen is the pixels that the window has room for, if that is known.
	Screen fyne.Size
	// Version and Folder are for the About box.
	Version, Folder string
}

// Run shows the window until it is closed or the context ends.
func Run(ctx context.Context, window fyne.Window, open Opener, start Start) error {
	app := fyne.CurrentApp()
	s, err := New(window, open, start)
	defer loop.When(ctx, app.Quit)()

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
func New(window fyne.Window, open Opener, start Start) (*Shell, error) {
	window.SetPadded(false)
	window.SetTitle(appName)
	bench, err := open.besideFonts()
	if err != nil {
		problem := kit.Column(12, kit.NewLabel("A2A Desk cannot open its data", theme.Title), kit.Problem(err))
		newLooks(window, preferences{}).fill(kit.Row(0, kit.Spacer(), kit.Fixed(560, problem), kit.Spacer()))
		return nil, err
	}

	kept, _, unreadable := preferencesOf(bench).Load(preferencesKey)
	s := &Shell{window: window, bench: bench, main: kit.Column(0), agents: map[string]*agentPage{}, teams: map[string]*teamPage{}, offered: map[string]bool{}, start: start}
	s.sidebar, s.status, s.history = newSidebar(s), newStatusBar(func() { s.sidebar.setShown(true) }), newHistoryPage(s)
	s.add = plain(agents.NewAddPane(bench, s.added, s.planTrip, s.showCatalog, s.ownAgentWays(), s.signInTo))
	s.looks = newLooks(window, kept)
	s.banners = kit.Column(0)
	s.looks.fill(kit.Column(0, kit.Grow(kit.SideBySide("sidebar", s.sidebar, kit.Column(0, s.banners, kit.Grow(s.main)), 231, 216, 660)), s.status))
	s.status.report(unreadable)
	s.announce(start.Crash)
	s.announce(bench.Store.Repaired())
	loop.Post(func() { s.looks.fit(start.Screen) }) // Its scale is known once it is shown.
	s.bindKeys()
	s.watchFocus()
	window.SetOnDropped(s.dropped)
	s.subscribe()

	if start.Agent != "" {
		s.show(s.add)
	} else {
		s.showAgain(kept.Place)
	}

	s.wake(start.Agent)
	return s, nil
}

// subscribe redraws the window after any event of the workbench, and at once when a run ends.
func (s *Shell) subscribe() {
	events := s.bench.Client.Events
	s.endedRuns = event.NewInbox[run.Ended](events)
	s.endedTeamRuns = event.NewInbox[team.RunEnded](events)

	pulse := loop.NewPulse()
	event.Subscribe(events, func(event.Event) { pulse.Signal() })
	event.Subscribe(events, func(run.Ended) { pulse.Hurry() })
	pulse.Listen(s.refresh)
}

// Close shuts down in order: views, then runs, hosted agents and storage.
func (s *Shell) Close() error {
	loop.Halt()
	s.ticker.Stop()
	s.status.fade.Stop()
	s.remember()

	for _, shown := range s.agents {
		shown.close()
	}

	for _, shown := range s.teams {
		shown.Close()
	}

	if s.editor != nil {
		s.editor.pane.Flush()
	}

	loop.Stop()
	return s.bench.Close()
}

// refresh brings what is on screen up to date with the workbench.
func (s *Shell) refresh() {
	s.page.refresh()
	s.sidebar.refresh()
	s.status.refresh(s.bench)
	s.notify()
	title := appName
	if shown, isTeam := s.page.(*teamPage); isTeam {
		if name, _, state := shown.Showing(); state != "" {
			title = human.Line(name, 80) + " · " + string(state) + " — " + appName
		}
	} else if slot := s.page.runs(); slot != nil && slot.view != nil {
		setup := slot.view.Run.Setup
		title = human.Line(s.bench.Agents.NameOf(setup.AgentID, setup.Agent), 80) + " · " + string(slot.view.State()) + " — " + appName
	}

	if s.window.Title() != title {
		s.window.SetTitle(title)
	}
}

// announce puts what the user must not miss above the page, until it is dismissed.
func (s *Shell) announce(news *fault.Fault) {
	if news != nil {
		var banner *kit.Box
		banner = kit.Column(0, kit.Notice(news, theme.Warn, kit.NewButton(kit.Link, "Dismiss", func() { banner.Hide() }))).PadEach(10, theme.Margin, 0, theme.Margin)
		s.banners.Add(banner)
	}
}

// attempt runs work that has no pane of its own to fail in.
func (s *Shell) attempt(work func() error, then func()) {
	loop.Go(func(context.Context) func() {
		err := work()
		return func() {
			s.status.report(err)
			if err == nil {
				then()
			}
		}
	})
}
