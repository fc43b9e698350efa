package shell

import (
	"context"
	"reflect"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/kv"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/snippet"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/shell/tabset"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/snippetview"
)

const preferencesKey = "window"

// preferences is what is remembered of the window. It is stored as JSON.
type preferences struct {
	Size      fyne.Size          `json:"size"`
	Theme     theme.Mode         `json:"theme,omitempty"`
	Zoom      float32            `json:"zoom"`
	Splitters map[string]float32 `json:"splitters,omitempty"`
	// CodeLanguage is the one that a request was last copied in.
	CodeLanguage snippet.Language `json:"codeLanguage,omitempty"`
	// Workspaces has the one that was open last first.
	Workspaces []recentWorkspace `json:"workspaces,omitempty"`
	// Tabs is only read. It is what was stored before there were workspaces.
	Tabs storedTabs `json:"tabs,omitzero"`
	// Location is only read. It is the one page that was stored before there were tabs.
	Location location `json:"place,omitzero"`
}

// storedTabs is the tabs of each side, in order.
type storedTabs struct {
	Left  []storedTab `json:"left,omitempty"`
	Right []storedTab `json:"right,omitempty"`
}

type storedTab struct {
	Location  location `json:"place"`
	IsPreview bool     `json:"preview,omitempty"`
	// IsShown is set for one tab on each side, and HasFocus for one of those.
	IsShown  bool `json:"shown,omitempty"`
	HasFocus bool `json:"focus,omitempty"`
}

// workspaces returns at least one.
func (p preferences) workspaces() []recentWorkspace {
	switch {
	case len(p.Workspaces) > 0:
		return p.Workspaces
	case p.Location != (location{}):
		return []recentWorkspace{{Tabs: storedTabs{Left: []storedTab{{Location: p.Location}}}}}
	default:
		return []recentWorkspace{{Tabs: p.Tabs}}
	}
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
		Size:       s.looks.unzoomedSize(),
		Theme:      s.looks.mode,
		Zoom:       s.looks.zoom,
		Splitters:  s.presenter.usersSplitters(),
		Workspaces: s.workspaces.remember(),

		CodeLanguage: snippetview.Language,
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

// stored returns those of a side's tabs that can come back after a restart.
func (m *tabManager) stored(side tabset.Side) []storedTab {
	canComeBack := func(t *openTab) bool { return m.shell.exists(t.origin) }
	tabs := slices.DeleteFunc(m.set.On(side), func(t *openTab) bool { return !canComeBack(t) })
	shown := m.set.Find(func(t *openTab) bool { return slices.Contains(tabs, t) })

	var stored []storedTab
	for _, t := range tabs {
		stored = append(stored, storedTab{
			Location:  t.location(),
			IsPreview: m.set.IsPreview(t),
			IsShown:   t == shown,
			HasFocus:  t == shown && side == m.set.Focus(),
		})
	}

	return stored
}

// restore opens the stored tabs whose agent or team still exists. It builds no page.
func (m *tabManager) restore(stored storedTabs) {
	var shown []*openTab
	var focused *openTab

	for side, tabs := range [][]storedTab{tabset.Left: stored.Left, tabset.Right: stored.Right} {
		if m.set.Current() == nil {
			side = int(tabset.Left) // Nothing is left of the left side.
		}

		for _, tab := range tabs {
			if !m.shell.exists(tab.Location) {
				continue
			}

			t := &openTab{origin: tab.Location}
			m.follow(t)
			if tab.IsPreview {
				m.set.OpenPreview(t, tabset.Side(side))
			} else {
				m.set.Open(t, tabset.Side(side))
			}

			if tab.IsShown {
				shown = append(shown, t)
			}
			if tab.HasFocus {
				focused = t
			}
		}
	}

	for _, t := range append(shown, focused) {
		m.set.Show(t)
	}
}
