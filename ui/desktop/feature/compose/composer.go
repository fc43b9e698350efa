// Package compose is where the next turn of a conversation is written: as text, as a form or as JSON.
//
// Text is typed in a box under the conversation. A form or JSON needs room, and has a panel beside it.
package compose

import (
	"slices"

	"a2adesk/core/base/variable"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// Host is what the composer needs from the window around it.
type Host interface {
	// Agent returns the agent that requests go to.
	Agent() (workbench.Agent, error)
	// AgentLabel returns the name by which the user knows it.
	AgentLabel() string
	// WebhookSettings returns the settings that were last used for push notifications.
	WebhookSettings() webhook.Settings
	// ModeChanged is called when the composer may have moved between its box and its panel.
	ModeChanged()
	// Sent is called when a message has left. The request is nil unless it was written in this composer.
	Sent(written *request.Request)
	// SaveRequest saves what is written to a file.
	SaveRequest()
	// StartConversation leaves the conversation for a new one.
	StartConversation()
}

// Composer writes requests for one agent. Its parts do the work.
type Composer struct {
	// TypedSinceSend is set while the user is working on the next request.
	TypedSinceSend bool

	// Sender sends what is written, Fill replaces it, and Outbox holds what has yet to leave.
	Sender *Sender
	Fill   *Filler
	Outbox *Outbox
	// Drafts keeps what is written across restarts.
	Drafts      *DraftStore
	Saved       *SavedRequest
	Attachments *AttachmentList

	host    Host
	bench   *workbench.Workbench
	editors *editorSet

	environment *workspace.Environment
	// variables are the environment's, of which no secret can be read. It is nil if {{name}} is plain text.
	variables *variable.Set

	// The panel and the message box share these views.
	modeSwitch *kit.Switch
	options    *options
	chips      *chips
	extensions *extensionsNotice
	notice     *notice
	examples   *kit.Box

	panel *panel
	box   *messageBox
}

// New makes the composer. It shows nothing until SetCard is called.
func New(host Host, conversation Conversation, agentID string, bench *workbench.Workbench) *Composer {
	c := &Composer{
		host:       host,
		bench:      bench,
		extensions: newExtensionsNotice(),
		notice:     &notice{box: kit.WithoutVariables(kit.Column(0))},
		examples:   kit.Column(0),
	}

	c.editors = newEditorSet(c)
	c.Sender = &Sender{composer: c}
	c.Fill = &Filler{composer: c}
	c.Outbox = newOutbox(c, conversation)
	c.Drafts = &DraftStore{Owner: agentID, composer: c}
	c.Saved = &SavedRequest{composer: c}
	c.Attachments = newAttachmentList(c)

	c.modeSwitch = kit.NewSwitch(kit.Segment, modeLabels, c.selectMode)
	c.options = newOptions(c)
	c.chips = newChips(c)
	c.panel = kit.WithVariables(newPanel(c), c.currentVariables)
	c.box = kit.WithVariables(newMessageBox(c), c.currentVariables)

	return c
}

// Panel returns the view for a form or JSON.
func (c *Composer) Panel() kit.View { return c.panel }

// MessageBox returns the view for text.
func (c *Composer) MessageBox() kit.View { return c.box }

// Examples returns the view that lists the selected skill's examples.
func (c *Composer) Examples() kit.View { return c.examples }

// UsesPanel reports whether the composer is in its panel rather than its message box.
func (c *Composer) UsesPanel() bool { return c.editor() != nil && c.editor().mode != textMode }

// SetCard takes a card whose schemas are loaded. Editors start from the stored drafts, or from what
// was typed for the previous card.
func (c *Composer) SetCard(agentCard *card.Card, drafts []agents.Draft) {
	c.editors.setCard(agentCard, drafts)
}

// SetTarget limits the options to those that the agent offers on the interface in use.
func (c *Composer) SetTarget(agentCard *card.Card, target client.Target) {
	isOffered := func(delivery run.Delivery) bool { return run.Offers(agentCard, target, delivery) }

	c.options.delivery.limitTo(isOffered)
	c.options.setSite(target.Binding == card.Site)
	c.refresh()
}

// Focus moves the keyboard focus to the message box, or to the first field.
func (c *Composer) Focus() {
	c.panel.scroll.ToTop()

	if e := c.editor(); e != nil {
		kit.Focus(e.view())
	}
}

// ShowError shows an error above Send, until the next edit. It ignores nil.
func (c *Composer) ShowError(err error) {
	if err != nil {
		c.notice.report(err)
	}
}

// editor returns the editor of the selected skill, or nil if there is no card yet.
func (c *Composer) editor() *editor { return c.editors.shown }

func (c *Composer) selectMode(index int) {
	e := c.editor()
	if modes[index] == formMode && e.form == nil {
		c.refresh()
		explainSchemas(c.modeSwitch)

		return
	}

	err := e.setMode(modes[index])
	c.edited()
	c.notice.report(err)
	kit.Focus(e.view())
}

func (c *Composer) refresh() {
	e := c.editor()
	if e == nil {
		return
	}

	c.modeSwitch.Select(slices.Index(modes, e.mode))
	c.chips.refresh(e.extras)
	c.extensions.refresh(c.editors.missingExtensions(), c.Fill.RequiredExtensions)
	c.examples.SetShown(e.mode == textMode)

	c.panel.refresh(e)
	c.box.refresh(e)
	c.host.ModeChanged()
}

// showExtras shows what goes with the main part, after something other than typing has changed it.
func (c *Composer) showExtras() {
	c.Attachments.refresh()
	c.options.load(c.editor().extras)
}

// edited must be called after every change to the request. It clears the notice and schedules a save.
func (c *Composer) edited() {
	e := c.editor()
	c.TypedSinceSend = true
	e.undoDraft = nil

	c.notice.report(nil)
	c.Drafts.saveSoon(e)
	c.refresh()
}

// notice is the line above Send that says what went wrong, or what has just been done.
type notice struct {
	box *kit.Box
}

// report shows an error. A nil one clears the notice.
func (n *notice) report(err error, actions ...kit.View) { n.box.Set(kit.ErrorNotice(err, actions...)) }

// tell shows a remark until the next edit.
func (n *notice) tell(message string, actions ...kit.View) {
	n.box.Set(kit.Row(theme.Spacing, kit.NewText(message, theme.Caption)).Add(actions...))
}
