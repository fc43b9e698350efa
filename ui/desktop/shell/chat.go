package shell

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/feature/compose"
	"a2adesk/ui/desktop/feature/conversation"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// chat is an agent's Compose tab. It joins the thread, the composer and the slot that inspects the selected turn.
// It is the thread's Host, and takes what that has in common with a run's from the slot.
type chat struct {
	*runSlot
	thread   *conversation.Thread
	composer *compose.Composer
	pane     *conversation.Pane
	// keepsSettings is set if the conversation that is being opened must leave the composer as it is.
	keepsSettings bool
}

func newChat(p *agentPage, agentID string) *chat {
	c := &chat{runSlot: newAgentSlot(p)}
	suggestions := kit.Column(0)

	c.thread = conversation.New(c, p.shell.bench, suggestions)
	c.composer = compose.New(p, c.thread, agentID, p.shell.bench)
	suggestions.Add(c.composer.Examples())

	c.pane = conversation.NewPane(c.thread, c.composer, c.runSlot)
	c.pane.OnInspectorShown = c.runSlot.refresh
	c.frame = c.pane

	return c
}

func (c *chat) refresh() {
	c.thread.CatchUp()
	c.composer.Outbox.CatchUp()
	c.runSlot.refresh()
}

func (c *chat) close() {
	c.composer.Outbox.Close()
	c.composer.Drafts.Flush()
	c.thread.Close()
	c.clear()
}

// send sends the answer in a question's card if that has the focus, and otherwise what is in the composer.
func (c *chat) send() {
	if !c.thread.Submit() {
		c.composer.Sender.Send()
	}
}

// Reply implements conversation.Host.
func (c *chat) Reply(r *run.Run, req request.Request) {
	c.focusMessageBox()
	c.composer.Sender.Answer(r, req)
}

// focusMessageBox is for after a click that sends, since the next words belong there.
func (c *chat) focusMessageBox() {
	if !c.composer.UsesPanel() {
		c.composer.Focus()
	}
}

// Inspect implements conversation.Host.
func (c *chat) Inspect(selection conversation.Selection) {
	c.pane.Select(selection)
	c.shell.preferences.saveSoon()
	defer loop.Post(c.shell.refresh)

	if selection.Run == nil {
		c.clear()
		return
	}

	if c.view == nil || c.id != selection.Run.ID {
		c.setRun(selection.Run)
	}

	c.turnNumber = selection.Number
	c.view.ShowTurn(selection.Number)
	if selection.Entry > 0 {
		c.view.GoToEntry(selection.Entry)
	}
}

// SendAgain implements conversation.Host.
func (c *chat) SendAgain(r *run.Run, turn timeline.Turn) {
	c.focusMessageBox()
	c.withMessage(r, turn, c.composer.Sender.SendAgain)
}

// Edit implements conversation.Host.
func (c *chat) Edit(r *run.Run, turn timeline.Turn) { c.withMessage(r, turn, c.composer.Fill.Message) }

// Opened implements conversation.Host. A run that sent no message has no settings to take up.
func (c *chat) Opened(newest *run.Run) {
	if c.keepsSettings {
		c.keepsSettings = false
		return
	}

	loop.Go(func(context.Context) func() {
		last, err := c.readAsWritten(newest, timeline.Turn{})

		return func() {
			if err == nil && c.thread.Newest() == newest {
				c.page.whenLoaded(func() { c.composer.Fill.Settings(last) })
			}
		}
	})
}

func (c *chat) withMessage(r *run.Run, turn timeline.Turn, use func(compose.PastMessage)) {
	var past compose.PastMessage
	read := func(context.Context) (err error) {
		past, err = c.readAsWritten(r, turn)
		return err
	}

	c.shell.inBackground(read, func() { c.page.whenLoaded(func() { use(past) }) })
}

func (c *chat) readAsWritten(r *run.Run, turn timeline.Turn) (compose.PastMessage, error) {
	past, err := readMessage(r, turn)
	if err != nil {
		return past, err
	}

	turns := r.Turns()
	isLast := len(turns) <= 1 || turn.Entry == turns[len(turns)-1].Entry

	return past.AsWritten(r, isLast, c.shell.bench.Workspaces.Current()), nil
}

// readMessage returns a turn's message. The zero turn stands for the run's first.
func readMessage(r *run.Run, turn timeline.Turn) (past compose.PastMessage, err error) {
	past.Setup = r.Setup
	past.Setup.RequestMetadata, past.LacksSecrets = r.RequestMetadata()

	if turn.Entry == 0 || turn.Entry == r.Turns()[0].Entry {
		var lacksSecrets bool
		past.Message, lacksSecrets, err = r.FirstMessage()
		past.LacksSecrets = past.LacksSecrets || lacksSecrets

		return past, err
	}

	past.IsAnswer = true
	past.Setup.Options.SiteBody = ""

	past.Message, err = r.MessageOf(turn)
	if err == nil && past.Message == nil {
		err = fault.New(fault.Usage, "This turn's message cannot be read")
	}
	if err != nil {
		return past, err
	}

	for _, part := range past.Message.Parts {
		past.LacksSecrets = past.LacksSecrets || secret.IsMasked(part.Content)
	}

	return past, nil
}

// SaveAsTest implements conversation.Host.
func (c *chat) SaveAsTest(id run.ID) { c.shell.runActions.saveAsTest(id) }

// Export implements conversation.Host.
func (c *chat) Export(shown history.Conversation) { conversationActions{shell: c.shell}.export(shown) }

// ConfirmDelete implements conversation.Host.
func (c *chat) ConfirmDelete(shown history.Conversation) {
	conversationActions{shell: c.shell}.confirmDelete(shown, c.StartConversation)
}

// StartConversation implements conversation.Host.
func (c *chat) StartConversation() { c.page.composeAnew() }

// Left implements conversation.Host.
func (c *chat) Left() { c.composer.Outbox.Leave() }

// Report implements conversation.Host.
func (c *chat) Report(err error) { c.shell.status.report(err) }

// ReportDone implements conversation.Host.
func (c *chat) ReportDone(message string) { c.shell.status.reportDone(message) }

// openRun opens a run in its conversation, with its turn selected.
func (p *agentPage) openRun(id run.ID) {
	p.chat.pane.ShowThread()
	p.chat.thread.Open(id)
}

// shownRun returns the run of the selected turn, or zero if no conversation is open.
func (p *agentPage) shownRun() run.ID { return p.chat.thread.ShownRun() }

// startConversation empties the thread. The composer keeps what it holds.
func (p *agentPage) startConversation() {
	p.chat.thread.Clear()
	p.shell.refresh()
}

// composeAnew is startConversation for the user, who then wants to type.
func (p *agentPage) composeAnew() {
	p.startConversation()
	p.showTab(composeTab)
}

// sendTurn sends a request as the page's next turn. It does not call onSend.
func (p *agentPage) sendTurn(req request.Request) {
	p.whenLoaded(func() { p.composer.Sender.SendTurn(req) })
}
