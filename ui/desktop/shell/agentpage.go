package shell

import (
	"context"
	"slices"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/agents"
	"a2adesk/ui/desktop/feature/checks"
	"a2adesk/ui/desktop/feature/compose"
	"a2adesk/ui/desktop/feature/console"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/feature/loads"
	"a2adesk/ui/desktop/feature/servers"
	"a2adesk/ui/desktop/feature/suites"
	"a2adesk/ui/desktop/feature/tasks"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/view/trafficview"
)

// The tabs of an agent's page. Their numbers are stored in the preferences.
const (
	cardTab = iota
	composeTab
	runsTab
	checksTab
	tasksTab
	consoleTab
	trafficTab
	serverTab
	loadTab
)

var tabLabels = []string{"Card", "Compose", "Runs", "Checks", "Tasks", "Console", "Traffic", "Server", "Load"}

// minReachCheckInterval is the least time between two checks that an agent is reachable.
const minReachCheckInterval = 2 * time.Second

// agentPage is one agent: its header and its tabs. It is the Host of the features in those tabs.
type agentPage struct {
	*kit.Box
	shell *Shell
	agent saved.Agent

	// found is the card on screen. Its Card is nil until it is loaded.
	found client.Found
	// revision is the agent's revision that was last loaded, or -1.
	revision int
	loadJobs loop.Queue
	// afterLoad holds what was asked of the page before its card was loaded.
	afterLoad      []func()
	lastReachCheck time.Time

	header       *agentHeader
	headerNotice *headerNotice
	target       *targetPicker
	tabs         *kit.Switch
	body         *kit.Box
	// panes has the content of each tab.
	panes []kit.View

	card     *agents.CardTab
	composer *compose.Composer
	runList  *history.List
	checks   *checks.View
	tasks    *tasks.View
	console  *console.Pane
	traffic  *trafficview.View
	server   *servers.Tab
	loads    *loads.View
	chat     *chat
	// request is nil unless the composer has a case open.
	request *suites.Bar
	// slot is shared by the Runs and Console tabs.
	slot *runSlot

	// onSend, if it is set, is told of each request that was written in the composer, once it has left. An answer
	// has a TaskID, and any other turn after the first has a Conversation.
	onSend func(request.Request)
}

func newAgentPage(s *Shell, id string) *agentPage {
	p := &agentPage{
		shell:          s,
		revision:       -1,
		lastReachCheck: time.Now(),
		body:           kit.Column(0, kit.EmptyState("Reading the card…", "")),
	}
	p.agent, _ = s.bench.Agents.Get(id)

	p.tabs = kit.NewSwitch(kit.Tab, tabLabels, p.showTab)
	p.tabs.Button(consoleTab).Hide()
	p.target = newTargetPicker(p)
	p.header = newAgentHeader(p)
	p.headerNotice = newHeaderNotice(p)

	p.slot = newAgentSlot(p)
	p.card = agents.NewCardTab(p, s.bench.Agents)
	p.chat = newChat(p, id)
	p.composer = p.chat.composer
	p.runList = history.NewList(s.bench, id, p.slot.openAt, conversationActions{shell: s})
	p.checks = checks.New(p, s.bench)
	p.tasks = tasks.New(p, s.bench.Client, id)
	p.console = console.New(p)
	p.traffic = trafficview.New(agentTraffic(s.bench.Client, id, p.agent), true)
	p.server = servers.NewTab(s.bench, id, s.signIn.openForAccount)
	p.loads = loads.New(p, s.bench)

	p.panes = []kit.View{
		cardTab:    p.card,
		composeTab: p.chat.pane,
		runsTab:    kit.SideBySide("runs", p.runList, p.slot, 420, 260, 400),
		checksTab:  p.checks,
		tasksTab:   p.tasks,
		consoleTab: kit.SideBySide("console", p.console, p.slot, 420, 260, 400),
		trafficTab: p.traffic,
		serverTab:  p.server,
		loadTab:    p.loads,
	}
	p.Box = kit.Column(0, p.header, p.target.question, p.headerNotice, kit.Grow(p.body))

	return p
}

func agentTraffic(c *client.Client, id string, agent saved.Agent) trafficview.Source {
	return trafficview.Source{
		Client:     c,
		Capture:    traffic.Capture{Agent: id},
		AccountID:  agent.AccountID(),
		ExportName: agent.Name(),
		Records:    func() []traffic.Record { return c.Traffic.Records(id) },
		Clear:      func() { c.Traffic.Clear(id) },
	}
}

func (p *agentPage) visibleSlot() *runSlot {
	switch p.tabs.Selected() {
	case composeTab:
		return p.chat.runSlot
	case runsTab, consoleTab:
		return p.slot
	default:
		return nil
	}
}

func (p *agentPage) close() {
	if p.request != nil {
		p.request.Close()
	}

	p.chat.close()
	p.checks.Cancel()
	p.loads.Stop()
	p.slot.clear()
}

// whenLoaded calls a function now, or as soon as the card is loaded.
func (p *agentPage) whenLoaded(fn func()) {
	if p.found.Card == nil {
		p.afterLoad = append(p.afterLoad, fn)
		return
	}

	fn()
}

// selectTab shows a tab and does nothing more. The keyboard focus stays where it is.
func (p *agentPage) selectTab(tab int) {
	p.tabs.Select(tab)
	p.shell.preferences.saveSoon()

	p.whenLoaded(func() {
		p.body.Set(kit.Grow(p.panes[p.tabs.Selected()]))
		p.shell.refresh()
	})
}

// showTab shows a tab as a click on it does: its pane then takes the focus or loads its content.
func (p *agentPage) showTab(tab int) {
	p.selectTab(tab)

	switch tab {
	case composeTab:
		p.whenLoaded(p.composer.Focus)
	case checksTab:
		p.whenLoaded(p.checks.ShowSelectedPane)
	case tasksTab:
		p.whenLoaded(p.tasks.Reload)
	case consoleTab:
		p.whenLoaded(p.console.Focus)
	case loadTab:
		p.whenLoaded(p.loads.ListSuites)
	}
}

// focusTab is showTab for a command. If the pane does not take the keyboard focus, the tab's button does.
func (p *agentPage) focusTab(tab int) {
	p.showTab(tab)

	if !kit.HasFocus(p.body) {
		kit.Focus(p.tabs.Button(tab))
	}
}

func (p *agentPage) showChecksPane(pane checks.Pane) {
	p.selectTab(checksTab)
	p.whenLoaded(func() { p.checks.ShowPane(pane) })
}

// openConsole shows the console, and fills in the address unless that is empty.
func (p *agentPage) openConsole(address string) {
	if address != "" {
		p.console.SuggestAddress(address, true)
	}

	p.tabs.Button(consoleTab).Show()
	p.showTab(consoleTab)
}

func (p *agentPage) openSignIn() { p.SignIn(nil, doNothing) }

func (p *agentPage) refresh() {
	bench := p.shell.bench
	agent, isListed := bench.Agents.Get(p.agent.ID)
	if !isListed {
		return
	}

	p.agent = agent
	if agent.Revision != p.revision {
		p.loadCard()
	}

	account := bench.Client.Accounts.For(agent.AccountID())
	p.header.refresh(agent, account)
	in := agent.Ref.Alias.Environment
	p.header.environment.SetEnvironment(in, p.shell.workspaces.shown.Workspace.IsProduction(in))
	p.card.SetAgent(agent)
	p.card.SetAccount(account.Profile())

	if p.found.Card != nil {
		p.target.refresh()
		p.headerNotice.refresh()
	}
	if p.visibleSlot() == p.slot {
		p.slot.refresh()
	}

	p.checks.CatchUp()

	_, runCount := bench.Runs.List(0, func(r *run.Summary) bool { return r.AgentID == agent.ID })
	_, isServed := bench.Local(agent.ID)
	p.tabs.Button(runsTab).SetLabel(human.LabelWithCount("Runs", runCount))
	p.tabs.Button(checksTab).SetLabel(human.LabelWithCount("Checks", p.checks.ProblemCount()))
	p.tabs.Button(trafficTab).SetLabel(human.LabelWithCount("Traffic", bench.Client.Traffic.Count(agent.ID)))
	p.tabs.Button(serverTab).SetShown(isServed)

	switch p.tabs.Selected() {
	case composeTab:
		p.chat.refresh()
		if p.request != nil {
			p.request.CatchUp()
		}
	case serverTab:
		p.server.CatchUp()
	case runsTab:
		p.runList.CatchUp(p.slot.id)
	case consoleTab:
		p.console.CatchUp()
	case trafficTab:
		p.traffic.CatchUp()
	case loadTab:
		p.loads.CatchUp()
	}
}

// loadCard reads the card and compiles its schemas in the background. The first time, it also reads the drafts.
func (p *agentPage) loadCard() {
	bench := p.shell.bench
	agent := p.agent
	draftOwner := p.composer.Drafts.Owner
	isFirstLoad := p.found.Card == nil
	p.revision = agent.Revision

	p.loadJobs.Replace(func(context.Context) func() {
		_, _ = bench.Client.Accounts.For(agent.AccountID()).Load() // A call that needs the account reports the error.

		found, err := agent.Card()
		if err != nil {
			return func() {
				retry := kit.NewButton(kit.Link, "Fetch the card again", p.RefreshCard)
				p.body.Set(paddedProblem(err, retry))
			}
		}

		findings := found.Card.Findings()

		var drafts []saved.Draft
		var draftsErr error
		if isFirstLoad {
			drafts, draftsErr = bench.Drafts.Latest(draftOwner)
		}

		return func() {
			p.shell.status.report(draftsErr)
			p.found = found
			p.header.version.SetText(human.Line(found.Card.Version, 16))

			p.card.SetCard(found, findings)
			p.checks.SetCard(agent, found)
			resolved, _ := p.Agent() // If there is no target, sending says why.
			p.composer.SetEnvironment(resolved.Environment)
			p.composer.SetCard(found.Card, drafts)
			p.console.SuggestAddress(client.ConsoleURL(found.Card), false)
			if slices.ContainsFunc(found.Card.Interfaces, isSiteInterface) {
				p.tabs.Button(consoleTab).Show()
			}

			p.body.Set(kit.Grow(p.panes[p.tabs.Selected()]))
			p.target.refresh()

			for _, fn := range p.afterLoad {
				fn()
			}
			p.afterLoad = nil
		}
	})
}

func isSiteInterface(i card.Interface) bool { return i.Binding == card.Site }

// checkReach asks a remote agent for its card, unless that was done a moment ago. For a card that came
// from a file, it contacts no one.
func (p *agentPage) checkReach() {
	isDue := time.Since(p.lastReachCheck) > minReachCheckInterval || isUncontacted(p.agent)
	if p.agent.Ref.URL == "" || !isDue {
		return
	}

	p.lastReachCheck = time.Now()
	loop.Go(p.shell.agentActions.reachCheckJob(p.agent.ID))
}
