package shell

import (
	"context"
	"errors"

	"a2adesk/core/connect/catalog"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/catalogs"
	"a2adesk/ui/desktop/feature/compose"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/view/player"
	"a2adesk/ui/desktop/view/trafficview"
)

// maxReferrals keeps a reply that lists many agents from pushing its own timeline off the screen.
const maxReferrals = 3

// ConversationOpener implements runs.Host.
func (slot *runSlot) ConversationOpener(r *run.Run) func() {
	s := slot.shell

	_, isListed := s.bench.Agents.Get(r.Setup.AgentID)
	if !isListed || r.IsReplay() || isTeamStep(r.Setup.Team) || r.Setup.Delivery == run.Console {
		return nil
	}

	return func() {
		if summary, found := s.bench.Runs.Get(r.ID); found {
			s.showRun(summary)
			s.shownAgent().showTab(composeTab)
		}
	}
}

// TraceOpener implements runs.Host.
func (slot *runSlot) TraceOpener(r *run.Run) func() {
	return onlyIf(r.Setup.Tap != "" && !r.IsReplay(), func() { slot.shell.tapActions.showTrace(r.Setup.Tap, r.ID) })
}

// Reply implements runs.Host. If the run's request metadata has lost its secrets, it asks for them.
func (slot *runSlot) Reply(r *run.Run, req request.Request) {
	err := slot.shell.bench.Reply(r, req)

	masked, isMasked := errors.AsType[*request.MaskedMetadata](err)
	if !isMasked {
		slot.shell.status.report(err)
		return
	}

	compose.RetypeSecrets(masked.Metadata, func(metadata string) error {
		req = masked.Replace(req, metadata)

		err := slot.shell.bench.Reply(r, req)
		if other, isMasked := errors.AsType[*request.MaskedMetadata](err); isMasked && other.OfMessage != masked.OfMessage {
			loop.Post(func() { slot.Reply(r, req) })
			return nil
		}

		return err
	})
}

// SignIn implements runs.Host.
func (slot *runSlot) SignIn(r *run.Run) { slot.shell.signIn.openForRun(r) }

// RunMenu implements runs.Host.
func (slot *runSlot) RunMenu(id run.ID) []kit.MenuItem { return slot.shell.runActions.menu(id) }

// Replay implements runs.Host.
func (slot *runSlot) Replay(r *run.Run) {
	slot.clear()

	replay := r.Replay()
	slot.view = slot.newView(replay)
	slot.id = r.ID

	slot.player = player.New(replay.PlayTo, slot.player, player.Actions{
		OnAdvanced:  slot.shell.refresh,
		OnPlayAgain: func() { slot.Replay(r) },
		OnLeave:     func() { slot.show(r) },
	})
	slot.Set(kit.Grow(slot.view), slot.player)
}

// Traffic implements runs.Host.
func (slot *runSlot) Traffic(r *run.Run) trafficview.Source {
	c := slot.shell.bench.Client
	topic := "run-" + r.ID.String()

	// An imported file must not be able to choose whose credentials go with a request.
	account := r.Target().AccountID
	if r.Setup.IsImported() {
		account = ""
	}

	return trafficview.Source{
		Client:     c,
		Capture:    traffic.Capture{Agent: r.Setup.AgentKey(), Topic: topic},
		AccountID:  account,
		ExportName: topic,
		Records:    func() []traffic.Record { return append(r.Traffic(), c.Traffic.Records(topic)...) },
	}
}

// AgentName implements runs.Host.
func (slot *runSlot) AgentName(r *run.Run) string {
	return slot.shell.bench.Agents.NameOf(r.Setup.AgentID, r.Setup.Agent)
}

// MayTakeFocus implements runs.Host.
func (slot *runSlot) MayTakeFocus() bool {
	s := slot.shell
	isOnScreen := s.page.visibleSlot() == slot
	popupIsOpen := s.window.Canvas().Overlays().Top() != nil

	return isOnScreen && !popupIsOpen && slot.pageAllowsFocus() && !kit.HasFocus(s.sidebar)
}

// OfferReferrals implements runs.Host.
func (slot *runSlot) OfferReferrals(referrals []catalog.Referral, box *kit.Box) {
	box.Set()
	if len(referrals) == 0 {
		return
	}

	bench := slot.shell.bench
	onAdded := func(agent saved.Agent) {
		slot.OfferReferrals(referrals, box)
		slot.shell.showAgent(agent.ID)
	}

	loop.Go(func(context.Context) func() {
		unlisted := bench.UnlistedReferrals(referrals)
		if len(unlisted) > maxReferrals {
			unlisted = unlisted[:maxReferrals]
		}

		return func() {
			var offers []kit.View
			for _, referral := range unlisted {
				offers = append(offers, catalogs.NewReferralBanner(bench, referral, onAdded))
			}

			box.Set(offers...)
		}
	})
}
