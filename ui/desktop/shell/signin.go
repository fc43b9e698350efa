package shell

import (
	"context"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/signin"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/remedy"
)

// signInOpener opens the sign-in panel for an agent, an account or a run.
type signInOpener struct {
	shell *Shell
	// offered holds the accounts for which the panel has opened by itself.
	offered map[string]bool
}

// openForAgent opens the panel for a saved agent. Any change made there has the card fetched again.
func (o *signInOpener) openForAgent(agent saved.Agent, request signin.Request, onSignedIn func()) {
	retry := func() {
		o.shell.agentActions.refreshCard(agent.ID)
		onSignedIn()
	}
	if showRemedyInstead(request.Reason, retry) {
		return
	}

	request.Account = o.shell.bench.Client.Accounts.For(agent.AccountID())
	request.Name = agent.Name()
	request.OnChanged = func(signedIn bool) {
		o.shell.agentActions.refreshCard(agent.ID)
		if signedIn {
			onSignedIn()
		}
	}

	loop.Go(func(context.Context) func() {
		show := func() { signin.Show(request) }

		found, err := agent.Card()
		if err != nil {
			return show // Without a card, the panel still offers the usual methods.
		}

		request.Card = found.Card
		if request.Endpoint == "" {
			target, _ := client.ChooseTarget(found.Card, agent.Preference)
			request.Endpoint = target.URL
		}

		return show
	})
}

// showRemedyInstead reports whether a fault is the workspace's, which no sign-in would resolve, and shows its remedy.
func showRemedyInstead(reason *fault.Fault, retry func()) bool {
	var dialog *kit.Popup
	controls := remedy.Controls(reason, func() {
		dialog.Close()
		retry()
	})
	if controls == nil {
		return false
	}

	cancel := kit.NewButton(kit.Secondary, "Cancel", func() { dialog.Close() })
	content := kit.Column(12, kit.Row(12, kit.Grow(kit.NewText(reason.Message, theme.Strong)), cancel), controls)
	dialog = kit.ShowDialog(content.Pad(20, 18), 520)

	return true
}

// openForAccount opens the panel for an agent that is not in the list, as when its card is behind sign-in.
func (o *signInOpener) openForAccount(account string, cause *fault.Fault, onSignedIn func()) {
	_, name, _ := strings.Cut(account, "://")
	if name == "" {
		name = "the agent"
	}

	signin.Show(signin.Request{
		Account: o.shell.bench.Client.Accounts.For(account),
		Name:    name,
		Reason:  cause,
		OnChanged: func(signedIn bool) {
			if signedIn {
				onSignedIn()
			}
		},
	})
}

// openForRun opens the panel for a run's agent, and resumes the run once the user has signed in.
func (o *signInOpener) openForRun(r *run.Run) {
	cause := signInCause(r.Snapshot())

	agent, isListed := o.shell.bench.Agents.Get(r.Setup.AgentID)
	if !isListed {
		o.openForAccount(r.Target().AccountID, cause, r.ContinueAfterSignIn)
		return
	}

	request := signin.Request{Reason: cause, Skill: r.Setup.Skill, Endpoint: r.Target().URL}
	o.openForAgent(agent, request, r.ContinueAfterSignIn)
}

// signInCause returns the run's fault or, if it is the task that asks for sign-in, what the task says.
func signInCause(snapshot run.Snapshot) *fault.Fault {
	if snapshot.Fault.NeedsSignIn() || snapshot.State.Task() != protocol.AuthRequired {
		return snapshot.Fault
	}

	message := snapshot.Said.Line()
	if message == "" {
		message = "The task needs you to sign in."
	}

	return fault.New(fault.SignInNeeded, "%s", message)
}

// offerOnce opens the panel by itself the first time that an agent refuses the run in a slot while the user
// is not signed in. After that there is only the button, for a tester who provokes refusals on purpose.
func (o *signInOpener) offerOnce(slot *runSlot) {
	r := slot.view.Run
	account := r.Target().AccountID
	if !r.LastMessageNeedsSignIn() || o.offered[account] {
		return
	}

	isSignedIn := o.shell.bench.Client.Accounts.For(account).Profile().SignedIn()
	hasOwnRemedy := remedy.Controls(r.Snapshot().Fault, doNothing) != nil
	if isSignedIn || hasOwnRemedy || !slot.MayTakeFocus() {
		return
	}

	o.offered[account] = true
	o.openForRun(r)
}
