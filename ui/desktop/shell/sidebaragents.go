package shell

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/base/kv"
	"a2adesk/core/spec/protocol"
	saved "a2adesk/core/workbench/agents"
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

// agentSection lists the user's agents, and then the demo agents as a group that folds.
type agentSection struct {
	*section
	shell    *Shell
	settings sidebarSettings
	saves    loop.Queue

	own   []saved.Agent
	demos []saved.Agent
}

func newAgentSection(s *Shell) *agentSection {
	a := &agentSection{shell: s}
	a.settings, _, _ = a.records().Load(sidebarKey) // At worst, the group is unfolded.

	a.section = newSection(a.drawRow)
	a.OnKey = a.handleKey
	a.OnPicked = func(row int) {
		if agent, isAgent := a.agentAt(row); isAgent {
			s.showAgent(agent.ID).checkReach()
		}
	}
	a.OnActivated = func(row int) {
		if a.isGroup(row) {
			a.setFolded(!a.settings.FoldsDemos)
		}
	}
	a.Menu = func(row int) []kit.MenuItem {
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

func (a *agentSection) rowCount() int {
	switch {
	case len(a.demos) == 0:
		return len(a.own)
	case a.settings.FoldsDemos:
		return len(a.own) + 1
	default:
		return len(a.own) + 1 + len(a.demos)
	}
}

func (a *agentSection) isGroup(row int) bool { return len(a.demos) > 0 && row == len(a.own) }

func (a *agentSection) agentAt(row int) (agent saved.Agent, isAgent bool) {
	switch {
	case row < len(a.own):
		return a.own[row], true
	case a.isGroup(row):
		return saved.Agent{}, false
	default:
		return a.demos[row-len(a.own)-1], true
	}
}

// rowOf returns an agent's row, or that of the folded group which has it, or -1.
func (a *agentSection) rowOf(agentID string) int {
	hasID := func(agent saved.Agent) bool { return agent.ID == agentID }

	switch index := slices.IndexFunc(a.demos, hasID); {
	case index < 0:
		return slices.IndexFunc(a.own, hasID)
	case a.settings.FoldsDemos:
		return len(a.own)
	default:
		return len(a.own) + 1 + index
	}
}

func (a *agentSection) refresh() {
	// The group opens no page, so only the list itself knows that the user has moved to it.
	isOnGroup := a.isGroup(a.Selected()) && kit.HasFocus(a.List)

	a.own = nil
	a.demos = nil
	for _, agent := range a.shell.bench.Agents.List() {
		if agent.Demo == "" {
			a.own = append(a.own, agent)
		} else {
			a.demos = append(a.demos, agent)
		}
	}

	selected := -1
	if isOnGroup {
		selected = len(a.own)
	} else if p := a.shell.shownAgent(); p != nil {
		selected = a.rowOf(p.agent.ID)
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

// noteOf says only what is out of the ordinary about an agent.
func (a *agentSection) noteOf(agent saved.Agent) string {
	var notes []string
	if a.shell.bench.Client.Accounts.For(agent.AccountID()).Profile().TLS.Insecure {
		notes = append(notes, "insecure")
	}

	switch dialect := protocol.DialectOf(agent.Protocol); {
	case agent.Reachability == saved.Offline || agent.Reachability == saved.Faulty:
		notes = append(notes, strings.ToLower(reachBadge(agent).Label))
	case dialect == "" && agent.Protocol != "":
		notes = append(notes, agent.Protocol)
	case dialect != "" && dialect != protocol.V10:
		notes = append(notes, "A2A "+agent.Protocol)
	}

	return strings.Join(notes, " · ")
}
