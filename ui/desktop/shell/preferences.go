package shell

import (
	"context"
	"maps"
	"reflect"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/kv"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const preferencesKey = "window"

// preferences is what is remembered of the window. It is stored as JSON.
type preferences struct {
	Size      fyne.Size          `json:"size"`
	Theme     theme.Mode         `json:"theme,omitempty"`
	Zoom      float32            `json:"zoom"`
	Splitters map[string]float32 `json:"splitters,omitempty"`
	Location  location           `json:"place"`
}

// location is what is on screen. At most one of Agent, Team, History and Editor is set.
type location struct {
	Agent   string `json:"agent,omitempty"`
	Tab     int    `json:"tab,omitempty"`
	Team    string `json:"team,omitempty"`
	History bool   `json:"history,omitempty"`
	Editor  bool   `json:"editor,omitempty"`
	Run     run.ID `json:"run,omitempty"`
}

func preferenceRecords(bench *workbench.Workbench) kv.Records[preferences] {
	return kv.Records[preferences]{Bucket: bench.Store.Bucket("settings")}
}

// preferenceSaver writes the window's preferences to the store.
type preferenceSaver struct {
	shell     *Shell
	lastSaved preferences
	timer     loop.Timer
	jobs      loop.Queue
}

func (p *preferenceSaver) saveSoon() { p.timer.Start(time.Second, p.save) }

// save stores the preferences if they have changed.
func (p *preferenceSaver) save() {
	s := p.shell
	p.timer.Stop()

	current := preferences{
		Size:      s.looks.unzoomedSize(),
		Theme:     s.looks.mode,
		Zoom:      s.looks.zoom,
		Splitters: maps.Clone(kit.SplitPositions),
		Location:  s.location(),
	}
	if reflect.DeepEqual(current, p.lastSaved) {
		return
	}

	p.lastSaved = current
	p.jobs.Replace(func(context.Context) func() {
		err := preferenceRecords(s.bench).Save(preferencesKey, current)

		return func() { s.status.report(err) }
	})
}

func (s *Shell) location() location {
	if p := s.shownTeam(); p != nil {
		return location{Team: p.id}
	}

	at := location{History: s.page == page(s.historyPage), Editor: s.page == page(s.editorPage)}
	if p := s.shownAgent(); p != nil {
		at.Agent = p.agent.ID
		at.Tab = p.tabs.Selected()
	}
	if slot := s.page.visibleSlot(); slot != nil {
		at.Run = slot.id
	}

	return at
}

// restoreLocation shows as much of a location as still exists.
func (s *Shell) restoreLocation(at location) {
	_, agentExists := s.bench.Agents.Get(at.Agent)
	_, teamExists := s.bench.Teams.Get(at.Team)
	_, runExists := s.bench.Runs.Get(at.Run)

	switch {
	case agentExists:
		p := s.showAgent(at.Agent)
		if isRestorableTab(at.Tab) {
			p.showTab(at.Tab)
		}
		if runExists && at.Tab == composeTab {
			p.openRun(at.Run)
		} else if runExists && p.visibleSlot() != nil {
			p.slot.open(at.Run)
		}
	case teamExists:
		s.showTeam(at.Team)
	case at.History && runExists:
		s.historyPage.open(at.Run)
	case at.History:
		s.showHistory()
	case at.Editor:
		s.showEditor()
	default:
		s.showDefault()
	}
}

// isRestorableTab is false for a tab that would call the agent, since restoring a location must send
// nothing. The page then stays on the Card tab.
func isRestorableTab(tab int) bool {
	switch tab {
	case composeTab, runsTab, trafficTab, serverTab:
		return true
	default:
		return false
	}
}
