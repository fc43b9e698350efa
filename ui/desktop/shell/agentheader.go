package shell

import (
	"fyne.io/fyne/v2"

	"a2adesk/core/connect/auth"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

var insecureBadge = kit.Badge{Icon: kit.IconAlert, Label: "Certificate not checked", Color: theme.Error}

// agentHeader is the two rows at the top of an agent's page: who and where the agent is, and the tabs.
type agentHeader struct {
	kit.Base
	rows        *kit.Box
	endpoint    *kit.Label
	name        *kit.Label
	version     *kit.Label
	environment *kit.Pill
	reach       *kit.Pill
	insecure    *kit.Pill
	account     *kit.Button
	more        *kit.IconButton
}

func newAgentHeader(p *agentPage) *agentHeader {
	h := &agentHeader{
		name:        kit.NewLabel("", theme.Title),
		version:     kit.NewLabel("", theme.MutedBody),
		endpoint:    p.target.endpoint,
		environment: kit.NewEnvironmentPill(),
		reach:       kit.NewPill(kit.Badge{}),
		insecure:    kit.Hidden(kit.NewPill(insecureBadge)),
		account:     kit.NewButton(kit.Plain, "", p.openSignIn).WithIcon(kit.IconLock),
	}

	h.more = kit.NewIconButton(kit.IconMore, "More for this agent", func() {
		kit.ShowMenu(h.more, p.shell.agentActions.menu(p.agent)...)
	})

	titleRow := kit.Row(theme.Spacing,
		h.name,
		h.version,
		h.environment,
		h.endpoint,
		kit.Spacer(),
		h.reach,
		kit.FixedWidth(150, p.target.interfaces),
		h.more,
	)
	tabRow := kit.Row(theme.Spacing, p.tabs, kit.Spacer(), h.insecure, h.account)

	h.rows = kit.Column(0,
		titleRow.PadEach(12, 12, 5, theme.Margin),
		tabRow.PadEach(0, 12, 0, theme.Margin).WithHairlines(kit.Bottom),
	)

	h.Init(h)

	return h
}

// HeightFor implements kit.View.
func (h *agentHeader) HeightFor(width float32) float32 { return h.rows.HeightFor(width) }

// Draw implements kit.View. On one side of a split it leaves out details, so that the name and the tabs stay whole.
func (h *agentHeader) Draw(p *kit.Pen, size fyne.Size) {
	const (
		widthForVersion  = 640
		widthForEndpoint = 560
		widthForStatus   = 460
	)

	h.version.SetShown(size.Width >= widthForVersion)
	h.endpoint.SetShown(size.Width >= widthForEndpoint)
	h.reach.SetShown(size.Width >= widthForStatus)
	h.account.SetShown(size.Width >= widthForStatus)

	p.Child(h.rows, kit.Bounds(size))
}

func (h *agentHeader) refresh(agent saved.Agent, account *auth.Account) {
	h.name.SetText(agent.Name())
	h.reach.SetBadge(reachBadge(agent))
	h.insecure.SetShown(account.Profile().TLS.Insecure)
	h.account.SetLabel(accountLabel(account))
}

func reachBadge(agent saved.Agent) kit.Badge {
	switch {
	case agent.Reachability == saved.Faulty && agent.Fault.NeedsSignIn():
		return kit.Badge{Icon: kit.IconLock, Label: "Locked", Color: theme.NeedsInput}
	case agent.Reachability == saved.Faulty:
		return kit.Badge{Icon: kit.IconAlert, Label: "No card", Color: theme.Warning}
	case agent.Reachability == saved.Offline:
		return kit.Badge{Icon: kit.IconClose, Label: "Offline", Color: theme.Error}
	case agent.Reachability == saved.Reachable:
		return kit.Badge{Icon: kit.IconCheck, Label: "Reachable", Color: theme.Success}
	case agent.Ref.URL != "" && isUncontacted(agent):
		return kit.Badge{Icon: kit.IconRing, Label: "Not contacted", Color: theme.Muted}
	case agent.Ref.URL != "":
		return kit.Badge{Icon: kit.IconWorking, Label: "Checking", Color: theme.Muted}
	case agent.Ref.File != "":
		return kit.Badge{Icon: kit.IconArtifact, Label: "From a file", Color: theme.Muted}
	default:
		return kit.Badge{Icon: kit.IconArtifact, Label: "Pasted", Color: theme.Muted}
	}
}

// isUncontacted reports whether an agent is the workspace's, and the user has not picked it since the window opened.
func isUncontacted(agent saved.Agent) bool {
	return agent.IsOfWorkspace() && agent.Reachability == saved.NotChecked && !agent.Checking
}

func accountLabel(account *auth.Account) string {
	switch {
	case !account.Profile().SignedIn():
		return "Sign in"
	case account.HasMissingSecret():
		return "Sign in again"
	case account.KeychainError() != nil:
		return "Signed in until you quit"
	default:
		return "Signed in"
	}
}
