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
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// preferences is what is remembered of the window, as JSON.
type preferences struct {
	Size      fyne.Size          `json:"size"`
	Theme     theme.Mode         `json:"theme,omitempty"`
	Zoom      float32            `json:"zoom"`
	Splitters map[string]float32 `json:"splitters,omitempty"`
	Place     place              `json:"place"`
}

// place is what is on screen. At most one of Agent, Team, History and Editor is set.
type place struct {
	Agent   string `json:"agent,omitempty"`
	Tab     int    `json:"tab,omitempty"`
	Team    string `json:"team,omitempty"`
	History bool   `json:"history,omitempty"`
	Editor  bool   `json:"editor,omitempty"`
	Run     run.ID `json:"run,omitempty"`
}

const preferencesKey = "window"

func preferencesOf(bench *workbench.Workbench) kv.Records[preferences] {
	return kv.Records[preferences]{Bucket: bench.Store.Bucket("settings")}
}

func (s *Shell) place() (at place) {
	switch shown := s.page.(type) {
	case *agentPage:
		at.Agent = shown.agent.ID
		at.Tab = shown.tabs.Selected()
	case *teamPage:
		return place{Team: shown.id}
	}

	at.History = s.page == page(s.history)
	at.Editor = s.page == page(s.editor)
	if s.page.runs() != nil {
		at.Run = s.page.runs().id
	}

	return at
}

// showAgain goes back to a place, as far as it is still there. Nothing is sent for that: a tab that
// would call the agent gives way to its card.
func (s *Shell) showAgain(at place) {
	_, isAgent := s.bench.Agents.Get(at.Agent)
	_, isTeam := s.bench.Teams.Get(at.Team)
	_, isRun := s.bench.Runs.Get(at.Run)
	switch {
	case isAgent:
		shown := s.showAgent(at.Agent)
		if at.Tab == composeTab || at.Tab == runsTab || at.Tab == trafficTab || at.Tab == serverTab {
			shown.showTab(at.Tab)
		}
		if isRun && shown.runs() != nil {
			shown.slot.open(at.Run)
		}
	case isTeam:
		s.showTeam(at.Team)
	case at.History && isRun:
		s.history.open(at.Run, history.Place{})
	case at.History:
		s.show(s.history)
	case at.Editor:
		s.showEditor()
	default:
		s.showFirst()
	}
}

func (s *Shell) rememberSoon() { s.memory.Start(time.Second, s.remember) }

// remember keeps the preferences if they have changed.
func (s *Shell) remember() {
	s.memory.Stop()
	now := preferences{s.looks.size(), s.looks.mode, s.looks.zoom, maps.Clone(kit.Dragged), s.place()}
	if reflect.DeepEqual(now, s.remembered) {
		return
	}

	s.remembered = now
	s.saves.Replace(func(context.Context) func() {
		err := preferencesOf(s.bench).Save(preferencesKey, now)
		return func() { s.status.report(err) }
	})
}
