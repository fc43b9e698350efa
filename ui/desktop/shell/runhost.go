package shell

import (
	"context"
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/catalog"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/catalogs"
	"a2adesk/ui/desktop/feature/compose"
	"a2adesk/ui/desktop/feature/runs"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/view/player"
	"a2adesk/ui/desktop/view/trafficview"
)

// maxReferrals keeps a reply that lists many agents from pushing its own timeline off the screen.
const maxReferrals = 3

// Continue implements runs.Host.
func (slot *runSlot) Continue(r *run.Run, req request.Request) {
	slot.sendAfter(req, func(req request.Request) error {
		next, err := slot.shell.bench.Continue(r, req)
		if err != nil {
			return err
		}

		slot.show(next)
		slot.view.FocusFollowUpWhenDone()

		return nil
	})
}

// Reply implements runs.Host.
func (slot *runSlot) Reply(r *run.Run, req request.Request) {
	slot.sendAfter(req, func(req request.Request) error { return slot.shell.bench.Reply(r, req) })
}

// sendAfter sends a request that follows a run. If the run's request metadata has lost its secrets, it asks for them.
func (slot *runSlot) sendAfter(req request.Request, send func(request.Request) error) {
	err := send(req)

	masked, isMasked := errors.AsType[*request.MaskedMetadata](err)
	if !isMasked {
		slot.shell.status.report(err)
		return
	}

	compose.RetypeSecrets(masked.Metadata, func(metadata string) error {
		req.RequestMetadata = metadata
		return send(req)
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
	slot.view = runs.NewView(replay, slot)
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
		Tap:        traffic.Tap{Agent: r.Setup.AgentKey(), Topic: topic},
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

// Remedies implements runs.Host. After a transient failure it also checks whether the agent is reachable.
func (slot *runSlot) Remedies(r *run.Run, failure *fault.Fault) []kit.View {
	p := slot.shell.agentPages[r.Setup.AgentID]
	if p != nil && failure.Transient() {
		p.checkReach()
	}

	if failure.NeedsSignIn() {
		return []kit.View{kit.SignInButton(failure, func() { slot.SignIn(r) })}
	}

	isOnAgentPage := p != nil && p.found.Card != nil && p.slot == slot
	isFailedSend := r.Snapshot().State == timeline.Error && r.Setup.Delivery != run.Console
	if !isOnAgentPage || !isFailedSend {
		return nil
	}

	return failedSendRemedies(p, r, failure)
}

// failedSendRemedies returns the buttons for a message that never became a task.
func failedSendRemedies(p *agentPage, r *run.Run, failure *fault.Fault) []kit.View {
	target := r.Setup.Target
	if failure.Code == client.NotA2ASocket {
		return []kit.View{kit.NewButton(kit.Link, "Open the console", func() { p.openConsole(target.URL) })}
	}

	resend := func() { sendAgain(p, r) }
	var remedies []kit.View

	origin := target.AtCardOrigin(p.agent.CardURL)
	if origin != "" && failure.Code == fault.Unreachable {
		preference := client.Preference{Endpoint: origin, Binding: target.Binding, Version: target.Version}
		useOrigin := func() { p.target.savePreference(preference, resend) }
		remedies = append(remedies, kit.NewButton(kit.Link, "Use the card's own origin: "+origin, useOrigin))
	}

	switch failure.Code {
	case fault.Unreachable, fault.BadReply, protocol.MethodNotFound:
		remedies = append(remedies, kit.NewButton(kit.Link, "Change the endpoint…", p.target.editEndpoint))
	}

	return append(remedies, kit.NewButton(kit.Link, "Send again", resend))
}

// sendAgain sends a run's message to the agent's current target. If it cannot, it opens the message in the composer.
func sendAgain(p *agentPage, r *run.Run) {
	s := p.shell

	agent, err := p.Agent()
	if err != nil {
		s.status.report(err)
		s.runActions.openInComposer(r.ID)

		return
	}

	next := s.bench.SendAgain(agent, r)
	if next == nil {
		s.runActions.openInComposer(r.ID)
		return
	}

	p.slot.show(next)
}
