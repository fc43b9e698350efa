package shell

import (
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/remedy"
)

// Remedies implements runs.Host. After a transient failure it also checks whether the agent is reachable.
func (slot *runSlot) Remedies(r *run.Run, failure *fault.Fault) []kit.View {
	p := slot.page
	if p != nil && failure.Transient() {
		p.checkReach()
	}

	if controls := remedy.Controls(failure, func() { slot.retryRefused(r) }); controls != nil {
		return []kit.View{controls}
	}
	if failure.NeedsSignIn() {
		return []kit.View{kit.SignInButton(failure, func() { slot.SignIn(r) })}
	}

	isOnAgentPage := p != nil && p.found.Card != nil
	isFailedSend := r.Snapshot().State == timeline.Error && r.Setup.Delivery != run.Console
	if !isOnAgentPage || !isFailedSend {
		return nil
	}

	return slot.failedSendRemedies(r, failure)
}

// retryRefused goes on with a run that lacked one of the workspace's secrets, or the approval to send it.
func (slot *runSlot) retryRefused(r *run.Run) {
	if slot.page != nil && r.Snapshot().State == timeline.Error {
		sendAgain(slot.page, r, nil)
		return
	}

	r.Resume()
}

// failedSendRemedies returns the buttons for a message that never became a task.
func (slot *runSlot) failedSendRemedies(r *run.Run, failure *fault.Fault) []kit.View {
	p := slot.page
	target := r.Target()
	if failure.Code == client.NotA2ASocket {
		return []kit.View{kit.NewButton(kit.Link, "Open the console", func() { p.openConsole(target.URL) })}
	}

	if failure.Code == protocol.FileBytesUnknown {
		return []kit.View{
			fileBytesRemedy(p, r, "Send it in base64", protocol.Base64Bytes),
			fileBytesRemedy(p, r, "Send it raw", protocol.RawBytes),
		}
	}

	resend := func() { sendAgain(p, r, nil) }
	var remedies []kit.View

	if failure.Code == protocol.ExtensionRequired {
		remedies = append(remedies, extensionsRemedy(p, r))
	}

	if version := target.OtherVersion(failure); version != "" {
		preference := p.agent.Preference
		preference.Binding = target.Binding
		preference.Version = version
		useVersion := func() { p.target.savePreference(preference, resend) }
		remedies = append(remedies, kit.NewButton(kit.Link, "Use A2A "+version+" and send again", useVersion))
	}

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

	if slot.frame != nil {
		return remedies // The turn has its own Send again.
	}

	return append(remedies, kit.NewButton(kit.Link, "Send again", resend))
}

func fileBytesRemedy(p *agentPage, r *run.Run, label string, form protocol.FileBytes) kit.View {
	return kit.NewButton(kit.Link, label, func() {
		sendAgain(p, r, func(setup *run.Setup, _ *protocol.Message) { setup.Options.FileBytes = form })
	})
}

// extensionsRemedy returns nil if the run asked for every extension that the card requires.
func extensionsRemedy(p *agentPage, r *run.Run) kit.View {
	missing := p.found.Card.MissingExtensions(r.Target().Extensions)
	if len(missing) == 0 {
		return nil
	}

	label := "Turn on " + human.Line(strings.Join(missing, ", "), 60) + " and send again"
	return kit.NewButton(kit.Link, label, func() {
		p.composer.Fill.RequiredExtensions()
		sendAgain(p, r, func(_ *run.Setup, message *protocol.Message) {
			message.Extensions = slices.Concat(message.Extensions, missing)
		})
	})
}

// sendAgain sends a run's message to the agent's current target, after an amendment that may be nil.
// If it cannot, it opens the message in the composer.
func sendAgain(p *agentPage, r *run.Run, amend func(*run.Setup, *protocol.Message)) {
	s := p.shell

	agent, err := p.Agent()
	if err != nil {
		s.status.report(err)
		s.runActions.openInComposer(r.ID)

		return
	}

	// The two stay in one conversation, even though the first never got a context.
	failed, _ := s.bench.Runs.Get(r.ID)
	next := s.bench.SendAgain(agent, r, func(setup *run.Setup, message *protocol.Message) {
		setup.Conversation = failed.ConversationKey()
		if amend != nil {
			amend(setup, message)
		}
	})
	if next == nil {
		s.runActions.openInComposer(r.ID)
		return
	}

	if p.tabs.Selected() == composeTab {
		p.chat.thread.ShowSent(next, true)
	} else {
		p.slot.show(next)
	}
}
