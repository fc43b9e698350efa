package shell

import (
	"cmp"
	"context"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/signin"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// signIn opens the panel for a saved agent. Then is called after signing in, and the card is fetched again either way.
func (s *Shell) signIn(agent saved.Agent, request signin.Request, then func()) {
	request.Account = s.bench.Client.Accounts.For(agent.Home())
	request.Name = agent.Name()
	request.Changed = func(signedIn bool) {
		loop.Go(s.refreshJob(agent.ID, false))
		if signedIn {
			then()
		}
	}

	loop.Go(func(context.Context) func() {
		if found, err := agent.Card(); err == nil { // Without one there are still the usual ways.
			target, _ := client.Choose(found.Card, agent.Preference)
			request.Card, request.Endpoint = found.Card, cmp.Or(request.Endpoint, target.URL)
		}
		return func() { signin.Show(request) }
	})
}

// signInTo opens the panel for an agent that is not in the list, as when its card is behind sign-in.
func (s *Shell) signInTo(home string, why *fault.Fault, then func()) {
	_, name, _ := strings.Cut(home, "://")
	signin.Show(signin.Request{Account: s.bench.Client.Accounts.For(home), Name: cmp.Or(name, "the agent"), Why: why, Changed: func(signedIn bool) {
		if signedIn {
			then()
		}
	}})
}

// SignIn implements agents.Host and tasks.Host.
func (p *agentPage) SignIn(why *fault.Fault, then func()) {
	p.shell.signIn(p.agent, signin.Request{Why: why}, then)
}

// SignIn implements runs.Host.
func (slot *runSlot) SignIn(r *run.Run) {
	now := r.Snapshot()
	s := slot.shell
	why := now.Fault
	if !why.NeedsSignIn() && now.State.Task() == protocol.AuthRequired {
		why = fault.New(fault.SignInNeeded, "%s", cmp.Or(now.Status.Message.Text(), "The task needs you to sign in."))
	}

	if agent, listed := s.bench.Agents.Get(r.Setup.AgentID); listed {
		s.signIn(agent, signin.Request{Why: why, Skill: r.Setup.Skill, Endpoint: r.Target().URL}, r.CarryOn)
	} else {
		s.signInTo(r.Target().Home, why, r.CarryOn)
	}
}

// offerSignIn opens the panel by itself the first time that an agent turns away someone who has not
// signed in. A tester who goes on provoking that gets only the button.
func (slot *runSlot) offerSignIn() {
	r := slot.view.Run
	s := slot.shell
	if home := r.Target().Home; r.WasTurnedAway() && !s.offered[home] && !s.bench.Client.Accounts.For(home).Profile().SignedIn() && slot.MayTakeFocus() {
		s.offered[home] = true
		slot.SignIn(r)
	}
}

func (p *agentPage) showAccount() {
	account := p.shell.bench.Client.Accounts.For(p.agent.Home())
	p.insecure.SetShown(account.Profile().Trust.Insecure)
	p.account.SetLabel(accountLabel(account))
	p.card.SetAccount(account.Profile())
}

func accountLabel(account *auth.Account) string {
	switch {
	case !account.Profile().SignedIn():
		return "Sign in"
	case account.Lost():
		return "Sign in again"
	case account.Volatile() != nil:
		return "Signed in until you quit"
	}
	return "Signed in"
}

var insecureBadge = kit.Badge{Icon: kit.IconAlert, Word: "Certificate not checked", Color: theme.Bad}
