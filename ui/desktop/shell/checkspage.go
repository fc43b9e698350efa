package shell

import (
	"a2adesk/ui/desktop/feature/checks"
)

// checksPage has the checks of all the workspace's agents. It is the Host of its table.
type checksPage struct {
	*simplePage[*checks.Overview]
	shell *Shell
}

func newChecksPage(s *Shell) *checksPage {
	p := &checksPage{shell: s}
	p.simplePage = newSimplePage(checks.NewOverview(p, s.bench))

	return p
}

func (p *checksPage) refresh() { p.pane.CatchUp() }

// ShowChecksOf implements checks.OverviewHost.
func (p *checksPage) ShowChecksOf(agentID string) {
	p.shell.tabs.keepCurrent()
	p.shell.showAgent(agentID).showChecksPane(checks.Results)
}

// ConfirmProduction implements checks.OverviewHost.
func (*checksPage) ConfirmProduction(action, reason string, proceed func()) {
	confirmProduction(action, reason, proceed)
}

func (s *Shell) showAllChecks() { s.browse(location{Checks: true}) }

func (s *Shell) checkAllAgents() {
	s.showAllChecks()
	s.tabs.keepCurrent()
	s.checksPage.pane.CheckAll()
}
