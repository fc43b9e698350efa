package shell

import (
	"context"

	"a2adesk/core/connect/catalog"
	"a2adesk/core/run"
	"a2adesk/core/serve/local"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/cardeditor"
	"a2adesk/ui/desktop/feature/catalogs"
	"a2adesk/ui/desktop/feature/servers"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

func (s *Shell) ownAgentWays() []kit.MenuItem {
	return []kit.MenuItem{
		{Label: "Write a card", Action: func() { s.showEditor() }},
		{Label: "Mock a card…", Action: func() { s.setUpLocal(local.Spec{Kind: local.Mock}) }},
		{Label: "Bridge MCP…", Action: func() { s.setUpLocal(local.Spec{Kind: local.MCP}) }},
		{Label: "Run WASM…", Action: func() { s.setUpLocal(local.Spec{Kind: local.WASM}) }},
	}
}

func (s *Shell) showEditor() *cardeditor.Page {
	if s.editor == nil {
		s.editor = plain(cardeditor.New(s.bench, s.showServer))
	}
	s.show(s.editor)
	return s.editor.pane
}

func (s *Shell) showCatalog() {
	if s.catalog == nil {
		s.catalog = plain(catalogs.New(s.bench, func(id string) { s.showAgent(id) }))
	}
	s.show(s.catalog)
	loop.Post(s.catalog.pane.Enter)
}

func (s *Shell) showServer(agentID string) { s.showAgent(agentID).turnTo(serverTab) }

func (s *Shell) setUpLocal(spec local.Spec) { servers.ShowSetup(s.bench, "", spec, s.showServer) }

// mock serves a copy of a saved agent's card, which plays a run unless that is zero.
func (s *Shell) mock(agentID string, replay run.ID) {
	loop.Go(func(ctx context.Context) func() {
		agent, err := s.bench.MockAgent(ctx, agentID, replay)
		return func() {
			s.status.report(err)
			if err == nil {
				s.showServer(agent.ID)
			}
		}
	})
}

func (s *Shell) mockRun(id run.ID) {
	if summaries, _ := s.bench.Runs.List(1, func(r *run.Summary) bool { return r.ID == id }); len(summaries) > 0 {
		s.mock(summaries[0].AgentID, id)
	}
}

// shownReferrals keeps a reply that lists many agents from burying its own timeline.
const shownReferrals = 3

// Referred implements runs.Host.
func (slot *runSlot) Referred(referrals []catalog.Referral, place *kit.Box) {
	place.Set()
	if len(referrals) == 0 {
		return
	}

	bench := slot.shell.bench
	loop.Go(func(context.Context) func() {
		unlisted := bench.Unlisted(referrals)
		return func() {
			var offers []kit.View
			for _, referral := range unlisted[:min(len(unlisted), shownReferrals)] {
				offers = append(offers, catalogs.Offer(bench, referral, func(agent saved.Agent) {
					slot.Referred(referrals, place)
					slot.shell.showAgent(agent.ID)
				}))
			}

			place.Set(offers...)
		}
	})
}
