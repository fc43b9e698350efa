package shell

import (
	"context"
	"slices"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/agents"
	"a2adesk/ui/desktop/feature/checks"
	"a2adesk/ui/desktop/feature/compose"
	"a2adesk/ui/desktop/feature/console"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/feature/servers"
	"a2adesk/ui/desktop/feature/tasks"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/trafficview"
)

// The tabs of an agent's page.
const (
	cardTab = iota
	composeTab
	runsTab
	checksTab
	tasksTab
	consoleTab
	trafficTab
	serverTab
)

// agentPage is one agent: its header and its tabs.
type agentPage struct {
	*kit.Box
	shell *Shell
	agent saved.Agent
	// found is the card on show, of the agent's revision. Its Card is nil until it is loaded.
	found    client.Found
	revision int
	// ready holds what was asked of the page before its card was loaded.
	ready   []func()
	checked time.Time
	loads   loop.Queue

	name, version, endpoint *kit.Label
	reach, insecure         *kit.Pill
	account                 *kit.Button
	binding                 *kit.Select
	more                    *kit.IconButton
	tabs                    *kit.Switch
	body                    *kit.Box
	panes                   []kit.View

	card     *agents.CardTab
	composer *compose.Composer
	list     *history.List
	checks   *checks.View
	tasks    *tasks.View
	console  *console.Pane
	traffic  *trafficview.View
	server   *servers.Tab
	slot     *runSlot
}

func newAgentPage(s *Shell, id string) *agentPage {
	p := &agentPage{shell: s, revision: -1, checked: time.Now(), body: kit.Column(0, kit.Blank("Reading the card…", ""))}
	p.agent, _ = s.bench.Agents.Get(id)
	p.name = kit.NewLabel("", theme.Title)
	p.version = kit.NewLabel("", theme.Quiet)
	p.endpoint = kit.NewLabel("", theme.ID)
	p.reach, p.binding = kit.NewPill(kit.Badge{}), kit.NewSelect(p.pickInterface)
	p.insecure, p.account = kit.Hidden(kit.NewPill(insecureBadge)), kit.NewButton(kit.Plain, "", func() { p.SignIn(nil, func() {}) }).WithIcon(kit.IconLock)
	p.more = kit.NewIconButton(kit.IconMore, "More for this agent", func() { kit.ShowMenu(p.more, s.agentMenu(p.agent)...) })
	p.tabs = kit.NewSwitch(kit.Tab, []string{"Card", "Compose", "Runs", "Checks", "Tasks", "Console", "Traffic", "Server"}, p.showTab)

	p.slot = newRunSlot(s, func() bool { return !p.composer.TypedSinceSend })
	p.card, p.composer = agents.NewCardTab(p, s.bench.Agents), compose.New(p, id, s.bench)
	p.list = history.NewList(s.bench, id, p.slot.openAt, s.runMenu)
	p.checks = checks.New(p, s.bench)
	p.tasks, p.console = tasks.New(p, s.bench.Client, id), console.New(p)
	p.tabs.Button(consoleTab).Hide()
	log := &s.bench.Client.Traffic
	p.traffic = trafficview.New(trafficview.Source{
		Client: s.bench.Client, Tap: traffic.Tap{Agent: id}, Home: p.agent.Home(), Name: p.agent.Name(),
		Records: func() []traffic.Record { return log.Of(id) }, Clear: func() { log.Clear(id) },
	}, true)

	p.server = servers.NewTab(s.bench, id)
	p.panes = []kit.View{
		p.card, kit.SideBySide("compose", p.composer, p.slot, 420, 320, 400), kit.SideBySide("runs", p.list, p.slot, 420, 260, 400),
		p.checks, p.tasks, kit.SideBySide("console", p.console, p.slot, 420, 260, 400), p.traffic, p.server,
	}

	p.Box = kit.Column(0,
		kit.Row(theme.Gap, p.name, p.version, p.endpoint, kit.Spacer(), p.reach, kit.Fixed(150, p.binding), p.more).PadEach(12, 12, 5, theme.Margin),
		kit.Row(theme.Gap, p.tabs, kit.Spacer(), p.insecure, p.account).PadEach(0, 12, 0, theme.Margin).Ruled(kit.Bottom),
		kit.Grow(p.body),
	)

	return p
}

func (p *agentPage) runs() *runSlot {
	if tab := p.tabs.Selected(); tab != composeTab && tab != runsTab && tab != consoleTab {
		return nil
	}
	return p.slot
}

func (p *agentPage) close() {
	p.composer.Flush()
	p.checks.Close()
	p.slot.clear()
}

func (p *agentPage) whenReady(then func()) {
	if p.found.Card == nil {
		p.ready = append(p.ready, then)
	} else {
		then()
	}
}

// turnTo shows a tab and leaves the keyboard where it is.
func (p *agentPage) turnTo(tab int) {
	p.tabs.Select(tab)
	p.shell.rememberSoon()
	p.whenReady(func() {
		p.body.Set(kit.Grow(p.panes[p.tabs.Selected()]))
		p.shell.refresh()
	})
}

func (p *agentPage) showTab(tab int) {
	p.turnTo(tab)
	switch tab {
	case composeTab:
		p.whenReady(p.composer.Focus)
	case checksTab:
		p.whenReady(p.checks.Enter)
	case tasksTab:
		p.whenReady(p.tasks.Reload)
	case consoleTab:
		p.whenReady(p.console.Focus)
	}
}

// goTo shows a tab for a command, and brings the keyboard along.
func (p *agentPage) goTo(tab int) {
	p.showTab(tab)
	if !kit.HasFocus(p.body) {
		kit.Focus(p.tabs.Button(tab))
	}
}

func (p *agentPage) refresh() {
	agent, listed := p.shell.bench.Agents.Get(p.agent.ID)
	if !listed {
		return
	}

	p.agent = agent
	if agent.Revision != p.revision {
		p.load()
	}

	p.name.SetText(agent.Name())
	p.reach.SetBadge(reachBadge(agent))
	p.card.SetAgent(agent)
	p.showAccount()
	_, total := p.shell.bench.Runs.List(0, func(r *run.Summary) bool { return r.AgentID == agent.ID })
	p.tabs.Button(runsTab).SetLabel(human.Tally("Runs", total))
	if p.found.Card != nil {
		p.showTarget()
	}
	if p.runs() != nil {
		p.slot.refresh()
	}

	p.checks.CatchUp()
	p.tabs.Button(checksTab).SetLabel(human.Tally("Checks", p.checks.Problems()))
	p.tabs.Button(trafficTab).SetLabel(human.Tally("Traffic", p.shell.bench.Client.Traffic.Count(agent.ID)))
	_, isServed := p.shell.bench.Local(agent.ID)
	p.tabs.Button(serverTab).SetShown(isServed)

	switch p.tabs.Selected() {
	case serverTab:
		p.server.CatchUp()
	case runsTab:
		p.list.CatchUp(p.slot.id)
	case consoleTab:
		p.console.CatchUp()
	case trafficTab:
		p.traffic.CatchUp()
	}
}

// load reads the card and compiles its schemas in the background.
func (p *agentPage) load() {
	agent := p.agent
	isFirst := p.found.Card == nil
	p.revision = agent.Revision

	p.loads.Replace(func(context.Context) func() {
		_, _ = p.shell.bench.Client.Accounts.For(agent.Home()).Load() // A call that needs it says what is wrong.
		found, err := agent.Card()
		if err != nil {
			return func() {
				p.body.Set(kit.Column(0, kit.Problem(err, kit.NewButton(kit.Link, "Fetch the card again", p.RefreshCard))).Pad(theme.Margin, theme.Margin))
			}
		}

		findings := found.Card.Findings()
		var drafts []saved.Draft
		if isFirst {
			drafts, err = p.shell.bench.Drafts.Latest(agent.ID)
		}

		return func() {
			p.shell.status.report(err)
			p.found = found
			p.version.SetText(human.Line(found.Card.Version, 16))
			p.card.SetCard(found, findings)
			p.checks.SetCard(agent, found)
			p.composer.SetCard(found.Card, drafts)
			p.console.Suggest(client.ConsoleURL(found.Card), false)
			if slices.ContainsFunc(found.Card.Interfaces, func(i card.Interface) bool { return i.Binding == card.Site }) {
				p.tabs.Button(consoleTab).Show()
			}

			p.body.Set(kit.Grow(p.panes[p.tabs.Selected()]))
			p.showTarget()
			for _, then := range p.ready {
				then()
			}

			p.ready = nil
		}
	})
}

// checkReach asks a remote agent for its card, unless that was done a moment ago. A card from a file contacts no one.
func (p *agentPage) checkReach() {
	if p.agent.Ref.URL != "" && time.Since(p.checked) > 2*time.Second {
		p.checked = time.Now()
		loop.Go(p.shell.refreshJob(p.agent.ID, true))
	}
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
	}

	return kit.Badge{Icon: kit.IconArtifact, Word: "Pasted", Color: theme.Muted}
}
