package shell

import (
	"context"
	"errors"

	"a2adesk/core/workbench/workspace"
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
	// missing is the secret that the notice asks for, if it does.
	missing *workspace.MissingSecret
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
	asked := n.missing

	n.jobs.Replace(func(context.Context) func() {
		err := agent.Environment.CheckHeaders(agent.Ref, wanted.destination)
		if err == nil && asked != nil && asked.Environment.SecretSource(asked.Name) == workspace.FromMemory {
			return nil // The notice now says that the keychain did not take it.
		}

		return func() { n.show(err, agent.Environment) }
	})
}

func (n *headerNotice) show(err error, environment *workspace.Environment) {
	n.missing, _ = errors.AsType[*workspace.MissingSecret](err)
	if err == nil {
		n.Set()
		return
	}

	retry := func() {
		n.show(nil, environment)
		n.checked = headerCheck{}
		n.page.RefreshCard()
	}

	n.Set(kit.Column(0, remedy.Notice(err, environment, retry)).Pad(theme.Margin, theme.Spacing))
}
