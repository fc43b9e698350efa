package shell

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/base/kv"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

const (
	sidebarKey = "sidebar"
	demoIndent = 14
)

// sidebarSettings is stored as JSON.
type sidebarSettings struct {
	FoldsDemos bool `json:"foldsDemos,omitempty"`
}

// agentSection lists the workspace's agents, the user's own, and then the demo agents as a group that folds.
type agentSection struct {
	*section
	shell    *Shell
	settings sidebarSettings
	saves    loop.Queue

	named []workspace.LocatedAgent
	own   []saved.Agent
	demos []saved.Agent
}

func newAgentSection(s *Shell) *agentSection {
	a := &agentSection{shell: s}
	a.settings, _, _ = a.records().Load(sidebarKey) // At worst, the group is unfolded.

	a.section = newSection(a.drawRow)
	a.OnKey = a.handleKey
	a.OnPicked = func(row int) {
		if row < len(a.named) {
			s.pickAlias(a.named[row].Name)
		} else if agent, isAgent := a.agentAt(row); isAgent {
			s.showAgent(agent.ID).checkReach()
		}
	}
	a.OnActivated = func(row int) {
		if a.isGroup(row) {
			a.setFolded(!a.settings.FoldsDemos)
		}
	}
	a.Menu = func(row int) []kit.MenuItem {
		if row < len(a.named) {
			return s.agentActions.aliasMenu(a.named[row].Name)
		}
		if agent, isAgent := a.agentAt(row); isAgent {
			return s.agentActions.menu(agent)
		}
		return nil
	}

	return a
}

func (a *agentSection) records() kv.Records[sidebarSettings] {
	return kv.Records[sidebarSettings]{Bucket: a.shell.bench.Store.Bucket("settings")}
}

// groupRow returns the row that the demo agents' group has, if there are any.
func (a *agentSection) groupRow() int { return len(a.named) + len(a.own) }

func (a *agentSection) rowCount() int {
	switch {
	case len(a.demos) == 0:
		return a.groupRow()
	case a.settings.FoldsDemos:
		return a.groupRow() + 1
	default:
		return a.groupRow() + 1 + len(a.demos)
	}
}

func (a *agentSection) isGroup(row int) bool { return len(a.demos) > 0 && row == a.groupRow() }

// agentAt is for the rows after the workspace's.
func (a *agentSection) agentAt(row int) (agent saved.Agent, isAgent bool) {
	switch {
	case row < a.groupRow():
		return a.own[row-len(a.named)], true
	case a.isGroup(row):
		return saved.Agent{}, false
	default:
		return a.demos[row-a.groupRow()-1], true
	}
}

// rowOf returns the row of a tab's agent, or that of the folded group which has it, or -1.
func (a *agentSection) rowOf(at location) int {
	if at.Alias != "" {
		return slices.IndexFunc(a.named, func(agent workspace.LocatedAgent) bool { return agent.Name == at.Alias })
	}

	hasID := func(agent saved.Agent) bool { return agent.ID == at.Agent }
	if index := slices.IndexFunc(a.own, hasID); index >= 0 {
		return len(a.named) + index
	}

	switch index := slices.IndexFunc(a.demos, hasID); {
	case index < 0:
		return -1
	case a.settings.FoldsDemos:
		return a.groupRow()
	default:
		return a.groupRow() + 1 + index
	}
}

func (a *agentSection) refresh() {
	// The group opens no page, so only the list itself knows that the user has moved to it.
	isOnGroup := a.isGroup(a.Selected()) && kit.HasFocus(a.List)

	a.named = a.shell.workspaces.shown.LocatedAgents()
	a.own = nil
	a.demos = nil
	for _, agent := range a.shell.bench.Agents.List() {
		switch {
		case agent.IsOfWorkspace():
		case agent.Demo == "":
			a.own = append(a.own, agent)
		default:
			a.demos = append(a.demos, agent)
		}
	}

	selected := -1
	if isOnGroup {
		selected = a.groupRow()
	} else if current := a.shell.tabs.set.Current(); current != nil {
		selected = a.rowOf(current.origin)
	}

	a.update(a.rowCount(), selected)
}

func (a *agentSection) handleKey(key *fyne.KeyEvent) bool {
	isArrow := key.Name == fyne.KeyLeft || key.Name == fyne.KeyRight
	if !isArrow || !a.isGroup(a.Selected()) {
		return false
	}

	a.setFolded(key.Name == fyne.KeyLeft)
	return true
}

func (a *agentSection) setFolded(folded bool) {
	a.settings.FoldsDemos = folded
	a.refresh()

	settings := a.settings
	a.saves.Replace(func(context.Context) func() {
		err := a.records().Save(sidebarKey, settings)
		return func() { a.shell.status.report(err) }
	})
}

func (a *agentSection) drawRow(p *kit.Pen, row int, r kit.Rect) {
	if row < len(a.named) {
		a.drawNamed(p, a.named[row], r)
		return
	}

	agent, isAgent := a.agentAt(row)
	if !isAgent {
		arrow := kit.Rect{X: r.X + 5, Y: r.Y, W: demoIndent, H: r.H}
		p.Icon(arrow, kit.DisclosureIcon(!a.settings.FoldsDemos), 12, theme.Muted)

		r.CutLeft(demoIndent + 1)
		p.OneLineRow(r, theme.Color{}, "Demo agents", human.Number(len(a.demos)))
		return
	}

	if agent.Demo != "" {
		r.CutLeft(demoIndent)
	}
	p.OneLineRow(r, reachBadge(agent).Color, human.Line(agent.Name(), 80), a.noteOf(agent))
}

func (a *agentSection) drawNamed(p *kit.Pen, named workspace.LocatedAgent, r kit.Rect) {
	name := human.Line(named.Name, 80)

	switch agent, hasCard := a.shell.agentWithAlias(named.Name); {
	case named.Err != nil:
		p.OneLineRow(r, theme.Error, name, "no address")
	case hasCard:
		p.OneLineRow(r, reachBadge(agent).Color, name, a.noteOf(agent))
	default:
		p.OneLineRow(r, theme.Muted, name, "")
	}
}

// noteOf says only what is out of the ordinary about an agent.
func (a *agentSection) noteOf(agent saved.Agent) string {
	var notes []string
	if a.shell.bench.Client.Accounts.For(agent.AccountID()).Profile().TLS.Insecure {
		notes = append(notes, "insecure")
	}

	condition, _ := a.shell.bench.DemoCondition(agent.Demo)

	switch dialect := protocol.DialectOf(agent.Protocol); {
	case condition != workbench.DemoNormal:
		notes = append(notes, string(condition))
	case agent.Reachability == saved.Offline || agent.Reachability == saved.Faulty:
		notes = append(notes, strings.ToLower(reachBadge(agent).Label))
	case dialect == "" && agent.Protocol != "":
		notes = append(notes, agent.Protocol)
	case dialect != "" && dialect != protocol.V10:
		notes = append(notes, "A2A "+agent.Protocol)
	}

	return strings.Join(notes, " · ")
}
