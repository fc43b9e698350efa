package shell

import (
	"context"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/remedy"
)

// headerNotice says why a workspace's agent cannot be sent its headers, since no call on its page would then leave.
// The composer says that itself, once the user sends.
type headerNotice struct {
	*kit.Box
	page *agentPage

	checked headerCheck
	jobs    loop.Queue
}

// headerCheck is everything that the notice depends on.
type headerCheck struct {
	workspaceRevision int
	destination       string
}

func newHeaderNotice(p *agentPage) *headerNotice { return &headerNotice{Box: kit.Column(0), page: p} }

// refresh needs the card. It waits until the user has picked the agent, since the check may open the keychain.
func (n *headerNotice) refresh() {
	p := n.page
	n.SetShown(p.tabs.Selected() != composeTab)
	if !p.agent.IsOfWorkspace() || isUncontacted(p.agent) {
		return
	}

	agent, err := p.Agent()
	wanted := headerCheck{workspaceRevision: p.shell.workspaces.revision, destination: agent.Target.Origin()}
	if err != nil || wanted == n.checked {
		return
	}
	n.checked = wanted

	n.jobs.Replace(func(context.Context) func() {
		err := agent.Environment.CheckHeaders(agent.Ref, wanted.destination)

		return func() {
			n.Set()
			if err != nil {
				n.Set(kit.Column(0, remedy.Notice(err, agent.Environment, p.RefreshCard)).Pad(theme.Margin, theme.Spacing))
			}
		}
	})
}
