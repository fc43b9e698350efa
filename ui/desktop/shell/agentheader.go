package shell

import (
	"a2adesk/core/connect/auth"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

var insecureBadge = kit.Badge{Icon: kit.IconAlert, Word: "Certificate not checked", Color: theme.Bad}

// agentHeader is the two rows at the top of an agent's page: who and where the agent is, and the tabs.
type agentHeader struct {
	*kit.Box
	name     *kit.Label
	version  *kit.Label
	reach    *kit.Pill
	insecure *kit.Pill
	account  *kit.Button
	more     *kit.IconButton
}

func newAgentHeader(p *agentPage) *agentHeader {
	h := &agentHeader{
		name:     kit.NewLabel("", theme.Title),
		version:  kit.NewLabel("", theme.Quiet),
		reach:    kit.NewPill(kit.Badge{}),
		insecure: kit.Hidden(kit.NewPill(insecureBadge)),
		account:  kit.NewButton(kit.Plain, "", p.openSignIn).WithIcon(kit.IconLock),
	}

	h.more = kit.NewIconButton(kit.IconMore, "More for this agent", func() {
		kit.ShowMenu(h.more, p.shell.agentActions.menu(p.agent)...)
	})

	titleRow := kit.Row(theme.Gap,
		h.name,
		h.version,
		p.target.endpoint,
		kit.Spacer(),
		h.reach,
		kit.Fixed(150, p.target.interfaces),
		h.more,
	)
	tabRow := kit.Row(theme.Gap, p.tabs, kit.Spacer(), h.insecure, h.account)

	h.Box = kit.Column(0,
		titleRow.PadEach(12, 12, 5, theme.Margin),
		tabRow.PadEach(0, 12, 0, theme.Margin).Ruled(kit.Bottom),
	)

	return h
}

func (h *agentHeader) refresh(agent saved.Agent, account *auth.Account) {
	h.name.SetText(agent.Name())
	h.reach.SetBadge(reachBadge(agent))
	h.insecure.SetShown(account.Profile().Trust.Insecure)
	h.account.SetLabel(accountLabel(account))
}

func reachBadge(agent saved.Agent) kit.Badge {
	switch {
	case agent.Reach == saved.Faulty && agent.Fault.NeedsSignIn():
		return kit.Badge{Icon: kit.IconLock, Word: "Locked", Color: theme.Asks}
	case agent.Reach == saved.Faulty:
		return kit.Badge{Icon: kit.IconAlert, Word: "No card", Color: theme.Warn}
	case agent.Reach == saved.Offline:
		return kit.Badge{Icon: kit.IconClose, Word: "Offline", Color: theme.Bad}
	case agent.Reach == saved.Reachable:
		return kit.Badge{Icon: kit.IconCheck, Word: "Reachable", Color: theme.OK}
	case agent.Ref.URL != "":
		return kit.Badge{Icon: kit.IconWorking, Word: "Checking", Color: theme.Muted}
	case agent.Ref.File != "":
		return kit.Badge{Icon: kit.IconArtifact, Word: "From a file", Color: theme.Muted}
	default:
		return kit.Badge{Icon: kit.IconArtifact, Word: "Pasted", Color: theme.Muted}
	}
}

func accountLabel(account *auth.Account) string {
	switch {
	case !account.Profile().SignedIn():
		return "Sign in"
	case account.Lost():
		return "Sign in again"
	case account.Volatile() != nil:
		return "Signed in until you quit"
	default:
		return "Signed in"
	}
}
