package shell

import (
	"cmp"
	"slices"

	"a2adesk/ui/desktop/feature/environments"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/shell/tabset"
)

// maxClosedTabs is how many closed tabs can be reopened.
const maxClosedTabs = 30

var bothSides = []tabset.Side{tabset.Left, tabset.Right}

// openTab is one of the window's tabs.
type openTab struct {
	// origin is where the tab was opened. Its page may have moved on from there.
	origin location
	// page and pane are nil until the tab is first shown.
	page page
	pane *kit.Pane
	// carried is what goes with the tab of a workspace's agent from one environment to the next.
	carried carriedState
}

// agentPage returns the tab's page if it is an agent's and has been built, or else nil. The tab may be nil.
func (t *openTab) agentPage() *agentPage {
	if t == nil {
		return nil
	}

	p, _ := t.page.(*agentPage)

	return p
}

// closedTab is what it takes to reopen a tab.
type closedTab struct {
	at    location
	side  tabset.Side
	index int
}

// tabManager opens and closes the window's tabs, and puts their pages on screen.
type tabManager struct {
	shell  *Shell
	set    tabset.Set[*openTab]
	closed []closedTab
	area   *tabArea
	mirror *mirror
}

func newTabManager(s *Shell) *tabManager {
	m := &tabManager{shell: s}
	m.mirror = &mirror{tabs: m}
	m.area = newTabArea(m)

	return m
}

// shown returns the one or two tabs that are on screen, or none.
func (m *tabManager) shown() []*openTab {
	tabs := []*openTab{m.set.Shown(tabset.Left), m.set.Shown(tabset.Right)}

	return slices.DeleteFunc(tabs, func(t *openTab) bool { return t == nil })
}

// browse shows the tab that matches and was used last. If there is none, it opens a location as a preview.
func (m *tabManager) browse(at location, matches func(*openTab) bool) *openTab {
	t := m.set.Find(matches)
	if t == nil {
		t = m.openPreview(&openTab{origin: at}, m.set.Focus())
	}

	m.show(t)

	return t
}

// openPreview adds a tab in place of a side's preview. The caller shows it.
func (m *tabManager) openPreview(t *openTab, side tabset.Side) *openTab {
	if replaced := m.set.OpenPreview(t, side); replaced != nil {
		m.release(replaced)
	}

	m.assignDraft(t)

	return t
}

// open shows a location in a new tab that is kept.
func (m *tabManager) open(at location, side tabset.Side) *openTab {
	t := &openTab{origin: at}
	m.set.Open(t, side)
	m.assignDraft(t)
	m.present()

	return t
}

// assignDraft gives an agent's tab a set of drafts that none of the agent's other tabs has.
func (m *tabManager) assignDraft(t *openTab) {
	t.origin.Alias = cmp.Or(t.origin.Alias, m.shell.aliasOf(t.origin.Agent))
	folder := m.shell.workspaces.shown.Workspace.Folder

	isRival := func(other *openTab) bool {
		return other != t && other.origin.draftOwner(folder) == t.origin.draftOwner(folder)
	}

	for t.origin.isAgent() && m.set.Find(isRival) != nil {
		t.origin.Draft++
	}
}

// show makes a tab the current one, and leaves the keyboard focus alone.
func (m *tabManager) show(t *openTab) {
	m.set.Show(t)
	m.present()
}

// goTo is like show, but also puts the keyboard focus back where it was in that tab.
func (m *tabManager) goTo(t *openTab) {
	m.show(t)

	if current := m.set.Current(); current != nil {
		current.pane.RestoreFocus()
	}
}

// keep shows a tab, which is then no longer a preview.
func (m *tabManager) keep(t *openTab) {
	m.set.Keep(t)
	m.show(t)
}

// keepCurrent is for whatever changes the page on screen without a click or the keyboard focus in it.
func (m *tabManager) keepCurrent() {
	if current := m.set.Current(); m.set.IsPreview(current) {
		m.keep(current)
	}
}

// present brings the window up to date with the set. It builds the pages that are shown for the first time.
func (m *tabManager) present() {
	s := m.shell
	current := m.set.Current()

	for _, t := range m.shown() {
		if t.pane == nil {
			m.build(t)
		}
	}
	m.set.Show(current) // A page may ask to be shown as it is built.

	for _, t := range m.shown() {
		t.pane.SetWatching(t != current || m.set.IsPreview(t))
		if t != current && kit.HasFocus(t.pane) {
			s.window.Canvas().Unfocus()
		}
	}

	s.page = m.area.emptyPage
	if current != nil {
		s.page = current.page
	}

	m.area.showPages()
	s.preferences.saveSoon()
	s.refresh()
}

func (m *tabManager) build(t *openTab) {
	if t.page == nil {
		t.page = m.shell.pageAt(t.origin)
	}
	t.pane = kit.NewPane(t.page, func() { m.keep(t) })

	mayTakeFocus := t == m.set.Current() && !m.set.IsPreview(t) && !kit.HasFocus(m.shell.sidebar)
	m.shell.restorePage(t.page, t.origin, mayTakeFocus)
	t.takeUpCarried()
}

// release lets go of the page of a tab that has left the set. The shell holds on to the pages that are not named
// here, with whatever was typed in them.
func (m *tabManager) release(t *openTab) {
	switch p := t.page.(type) {
	case *agentPage:
		p.close()
	case *tapPage:
		p.close()
	case *suitePage:
		p.Close()
	case *cardlessPage:
		p.work.Cancel()
	case *simplePage[*environments.Page]:
		p.pane.Close()
	}
}

// close closes some tabs so that they can be reopened. Their runs go on.
func (m *tabManager) close(tabs ...*openTab) {
	for _, t := range tabs {
		side, index := m.set.Locate(t)
		if index < 0 {
			continue
		}

		if at := t.location(); m.shell.exists(at) {
			m.closed = append(m.closed, closedTab{at: at, side: side, index: index})
		}

		m.set.Close(t)
		m.release(t)
	}

	m.closed = m.closed[max(len(m.closed)-maxClosedTabs, 0):]
	m.goTo(m.set.Current())
}

// othersBeside returns the other tabs on a tab's side.
func (m *tabManager) othersBeside(t *openTab) []*openTab {
	side, _ := m.set.Locate(t)

	return slices.DeleteFunc(m.set.On(side), func(other *openTab) bool { return other == t })
}

// discard closes the tabs that match, for good. If that leaves none, it shows the default page.
func (m *tabManager) discard(matches func(location) bool) {
	m.closed = slices.DeleteFunc(m.closed, func(c closedTab) bool { return matches(c.at) })

	hadTabs := m.set.Current() != nil
	for _, t := range m.set.All() {
		if matches(t.origin) {
			m.set.Close(t)
			m.release(t)
		}
	}

	m.present()
	if hadTabs && m.set.Current() == nil {
		m.shell.showDefault()
	}
}

// reopen brings back the tab that was closed last, where it was.
func (m *tabManager) reopen() {
	last := m.closed[len(m.closed)-1]
	m.closed = m.closed[:len(m.closed)-1]

	t := m.set.Find(func(t *openTab) bool { return t.origin.sharesPageWith(last.at) })
	if t == nil {
		t = &openTab{origin: last.at}
		m.follow(t)
		m.set.Put(t, last.side, last.index)
		m.assignDraft(t)
	}

	m.goTo(t)
}

func (m *tabManager) move(t *openTab, side tabset.Side, index int) {
	if _, from := m.set.Locate(t); from >= 0 {
		m.set.Put(t, side, index)
		m.goTo(t)
	}
}

// agentPages returns the pages that have been built for an agent.
func (m *tabManager) agentPages(agentID string) []*agentPage {
	var pages []*agentPage
	for _, t := range m.set.All() {
		if p := t.agentPage(); p != nil && p.agent.ID == agentID {
			pages = append(pages, p)
		}
	}

	return pages
}
