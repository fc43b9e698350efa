package shell

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/requests"
	"a2adesk/ui/desktop/feature/signin"
	"a2adesk/ui/desktop/feature/suites"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// suitePage is the page of a file of requests.
type suitePage struct{ *suites.Page }

func (p *suitePage) refresh() { p.CatchUp() }

func (*suitePage) visibleSlot() *runSlot { return nil }

// isRequest reports whether a location is an agent's page with a case open in its composer.
func (at location) isRequest() bool { return at.Request.ID != "" }

// isSuite reports whether a location is a file's page.
func (at location) isSuite() bool { return at.Request.File != "" && at.Request.ID == "" }

// hasUnsavedEdits reports whether a tab shows a file or a case that has some.
func (t *openTab) hasUnsavedEdits() bool {
	switch p := t.page.(type) {
	case *suitePage:
		return p.HasUnsavedEdits()
	case *agentPage:
		return p.request != nil && p.request.HasUnsavedEdits()
	default:
		return false
	}
}

// shownRequest returns the file or the case on screen, or the zero Ref.
func (s *Shell) shownRequest() requests.Ref {
	if t := s.tabs.set.Current(); t != nil {
		return t.origin.Request
	}

	return requests.Ref{}
}

// openRequest ties a new page's composer to a case.
func (p *agentPage) openRequest(ref requests.Ref) {
	p.request = p.shell.requests.NewBar(ref, p.composer.Saved, p.saveRequestAs)
	p.composer.Saved.OnEdited = p.request.Edited
	p.panes[composeTab] = kit.Column(0, p.request, kit.Grow(p.panes[composeTab]))

	p.whenLoaded(p.request.Load)
}

// SaveRequest implements compose.Host.
func (p *agentPage) SaveRequest() {
	if p.request == nil {
		p.saveRequestAs()
		return
	}

	p.request.Save()
}

func (p *agentPage) saveRequestAs() {
	p.composer.ShowError(p.shell.requests.SaveRequest(p.agent, p.composer.Saved))
}

// StartConversation implements compose.Host.
func (p *agentPage) StartConversation() { p.composeAnew() }

// saveAsTest offers to save a conversation, from its start to one of its runs.
func (a *runActions) saveAsTest(last run.ID) {
	s := a.shell

	var agent saved.Agent
	findAgent := func(ctx context.Context) error {
		r, err := s.bench.Runs.Open(last)
		if err != nil {
			return err
		}

		agent, err = agentOf(ctx, s.bench, r.Setup)
		return err
	}

	s.inBackground(findAgent, func() { s.requests.SaveTest(agent, last) })
}

// saveAction returns what saves the file or the request on screen, or nil.
func (t *commandTable) saveAction() func() {
	if p, isSuite := t.shell.page.(*suitePage); isSuite {
		return p.Save
	}
	if t.shell.shownAgentAt(composeTab) == nil {
		return nil
	}

	return t.onAgent((*agentPage).SaveRequest)
}

// saveAsTestAction returns what saves the whole of the conversation on screen, or nil.
func (t *commandTable) saveAsTestAction() func() {
	p := t.shell.shownAgentAt(composeTab)
	if p == nil || p.chat.thread.Newest() == nil {
		return nil
	}

	return func() { t.shell.runActions.saveAsTest(p.chat.thread.Newest().ID) }
}

// requestCommands are those of the menu above the tree.
func (t *commandTable) requestCommands() []command {
	var commands []command
	for _, item := range t.shell.requests.AddMenu() {
		commands = append(commands, command{title: item.Label, action: item.Action})
	}

	return commands
}

func newRequestSection(f *suites.Feature) (*section, kit.View) {
	s := &section{List: f.Tree.List, emptyNote: f.Tree.Note.Box}
	s.Inset = theme.Spacing
	s.MaxRows = sectionRows

	var add *kit.IconButton
	add = kit.NewIconButton(kit.IconPlus, "Add a request", func() { kit.ShowMenu(add, f.AddMenu()...) })

	return s, s.withHeading("REQUESTS", add, 10)
}

// requestHost implements suites.Host.
type requestHost struct {
	shell *Shell
}

func (h requestHost) ShowFile(name string) *suites.Page {
	at := location{Request: requests.Ref{File: name}}
	t := h.shell.tabs.browse(at, func(t *openTab) bool { return t.origin.Request == at.Request })

	p, _ := t.page.(*suitePage)
	return p.Page
}

func (h requestHost) ShowRequest(agentID string, ref requests.Ref, takesFocus bool) {
	s := h.shell
	s.tabs.findCards()

	// Its file may name another agent by now.
	isOutdated := func(t *openTab) bool { return t.origin.Request == ref && t.origin.Agent != agentID }
	if t := s.tabs.set.Find(isOutdated); t != nil {
		s.tabs.set.Close(t)
		s.tabs.release(t)
	}

	at := location{Agent: agentID, Tab: composeTab, Request: ref}
	p := s.tabs.browse(at, func(t *openTab) bool { return t.origin.Request == ref }).agentPage()

	if takesFocus {
		p.showTab(composeTab)
	} else {
		p.selectTab(composeTab)
	}
}

func (h requestHost) ShowRun(id run.ID) {
	summary, found := h.shell.bench.Runs.Get(id)
	if !found {
		h.Report(fault.New(fault.Usage, "That run is no longer in the history"))
		return
	}

	h.shell.tabs.keepCurrent()
	h.shell.showRun(summary)
}

func (h requestHost) ShownRequest() requests.Ref { return h.shell.shownRequest() }

func (h requestHost) ShownAgent() saved.Agent {
	if p := h.shell.shownAgent(); p != nil {
		return p.agent
	}

	return saved.Agent{}
}

func (h requestHost) FollowRequests(placeOf func(requests.Ref) requests.Ref) {
	tabs := h.shell.tabs
	hasGone := func(at location) bool { return at.Request.File != "" && placeOf(at.Request).File == "" }

	for _, t := range tabs.set.All() {
		if !hasGone(t.origin) {
			t.origin.Request = placeOf(t.origin.Request)
		}
	}
	for i, closed := range tabs.closed {
		if !hasGone(closed.at) {
			tabs.closed[i].at.Request = placeOf(closed.at.Request)
		}
	}

	tabs.discard(hasGone)
}

func (h requestHost) AskIfProduction(agent workbench.Agent, action string, proceed func()) {
	h.shell.askIfProduction(agent, action, proceed)
}

func (h requestHost) SignIn(agentID string, cause *fault.Fault, onSignedIn func()) {
	if agent, isListed := h.shell.bench.Agents.Get(agentID); isListed {
		h.shell.signIn.openForAgent(agent, signin.Request{Reason: cause}, onSignedIn)
	}
}

func (h requestHost) Report(err error) { h.shell.status.report(err) }

func (h requestHost) ReportDone(message string) { h.shell.status.reportDone(message) }

func (h requestHost) Changed() { h.shell.refresh() }
