// Package compose is the pane in which a request is written: as a form, as JSON or as text.
package compose

import (
	"context"
	"slices"
	"time"

	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// draftSaveDelay is how long after the last edit the draft is saved.
const draftSaveDelay = 400 * time.Millisecond

// Host is what the composer needs from the window around it.
type Host interface {
	// Agent returns the agent that requests go to.
	Agent() (workbench.Agent, error)
	// ShowRun shows the run that a request has started.
	ShowRun(*run.Run)
	// WebhookSettings returns the settings that were last used for push notifications.
	WebhookSettings() webhook.Settings
	// ShownContextID returns the context id of the run on screen, or "".
	ShownContextID() string
}

// Composer writes requests for one agent.
type Composer struct {
	*kit.Box
	// TypedSinceSend is set while the user is working on the next request.
	TypedSinceSend bool

	host    Host
	agentID string
	bench   *workbench.Workbench
	card    *card.Card

	choices []choice
	// current is the index of the selected choice.
	current int
	// editors has, by index, an editor for each choice that has been selected so far.
	editors map[int]*editor
	// drafts is what new editors start from.
	drafts map[choiceKey]agents.Draft
	// shownEditor is the editor whose attachments and options are on screen.
	shownEditor *editor
	// sampleSeed grows with each sample, so that the next one differs.
	sampleSeed uint64

	skillPicker *kit.Select
	modeSwitch  *kit.Switch
	schemaNote  *kit.Box
	extensions  *extensionsNotice
	body        *kit.Box
	scroll      *kit.Scroll
	notice      *kit.Box
	attachments *attachmentList
	options     *options
	metadata    *requestMetadata
	footer      *footer

	saveTimer loop.Timer
	storeJobs loop.Queue
}

// New makes the composer. It shows nothing until SetCard is called.
func New(host Host, agentID string, bench *workbench.Workbench) *Composer {
	c := &Composer{
		host:       host,
		agentID:    agentID,
		bench:      bench,
		drafts:     map[choiceKey]agents.Draft{},
		schemaNote: kit.Column(0),
		extensions: newExtensionsNotice(),
		body:       kit.Column(0),
		notice:     kit.Column(0).PadEach(0, theme.Margin, theme.Spacing, theme.Margin),
	}

	c.skillPicker = kit.NewSelect(c.selectChoice)
	c.modeSwitch = kit.NewSwitch(kit.Segment, modeLabels, c.selectMode)
	c.attachments = newAttachmentList(c)
	c.options = newOptions(c)
	c.metadata = newRequestMetadata(c)
	c.footer = newFooter(c)

	header := kit.Row(theme.Spacing, kit.Grow(c.skillPicker), c.modeSwitch).PadEach(12, theme.Margin, 9, theme.Margin)
	fields := kit.Column(12, c.extensions, c.schemaNote, c.body, c.attachments.rows, c.options)
	c.scroll = kit.NewScroll(fields.PadEach(2, theme.Margin, theme.Margin, theme.Margin))
	c.Box = kit.Column(0, header, kit.Grow(c.scroll), c.metadata, c.notice, c.footer)

	return c
}

// SetCard takes a card whose schemas are loaded. Editors start from the stored drafts, or from what
// was typed for the previous card.
func (c *Composer) SetCard(agentCard *card.Card, drafts []agents.Draft) {
	for _, draft := range drafts {
		c.drafts[keyOf(draft)] = draft
	}

	c.SaveDraft()
	wasShown := c.editor()
	oldEditors := c.editors

	c.card = agentCard
	c.choices = choicesOf(agentCard)
	c.editors = map[int]*editor{}
	c.current = 0

	// Some cards differ at every fetch. Keeping the editors that still fit lets the user go on typing.
	for _, e := range oldEditors {
		index := findChoice(c.choices, e.skill.key)
		if index >= 0 && c.choices[index].canShareEditor(e.skill) {
			c.editors[index] = e
			e.skill = c.choices[index]
		} else if e.wasEdited {
			c.drafts[e.skill.key] = e.draft()
		}
	}

	if wasShown != nil {
		c.current = findChoiceOrFirst(c.choices, wasShown.skill.key)
	}

	c.selectChoice(c.current)
}

// SetTarget limits the options to those that the agent offers on the interface in use.
func (c *Composer) SetTarget(agentCard *card.Card, target client.Target) {
	isOffered := func(delivery run.Delivery) bool { return run.Offers(agentCard, target, delivery) }

	c.options.delivery.limitTo(isOffered)
	c.options.setSite(target.Binding == card.Site)
	c.metadata.setSite(target.Binding == card.Site)
}

// Focus moves the keyboard focus to the first field.
func (c *Composer) Focus() {
	c.scroll.ToTop()
	kit.Focus(c.body)
}

// SaveDraft saves the draft at once, if it has changed.
func (c *Composer) SaveDraft() { c.saveTimer.Flush() }

// DiscardDraft drops the edits that have not been saved yet. Call it when the agent is being removed.
func (c *Composer) DiscardDraft() { c.saveTimer.Stop() }

// editor returns the editor of the selected choice, or nil if it has none yet.
func (c *Composer) editor() *editor { return c.editors[c.current] }

func (c *Composer) selectChoice(index int) {
	c.SaveDraft()
	c.current = index

	e := c.editor()
	if e == nil {
		e = newEditor(c, c.choices[index])
		c.editors[index] = e
		if draft, found := c.drafts[e.skill.key]; found {
			e.restore(draft)
		}
	}

	labels := make([]string, len(c.choices))
	for i, skill := range c.choices {
		labels[i] = skill.label()
	}

	c.skillPicker.SetOptions(labels, index, "")
	c.schemaNote.Set(e.schemaNote())

	if c.shownEditor != e {
		c.shownEditor = e
		c.showExtras()
		c.report(nil)
		c.scroll.ToTop()
	}

	c.refresh()
}

func (c *Composer) selectMode(index int) {
	err := c.editor().setMode(modes[index])
	c.edited()
	c.report(err)
	kit.Focus(c.body)
}

func (c *Composer) refresh() {
	e := c.editor()
	if e == nil {
		return // A validation has finished for a card that has since been replaced.
	}

	formButton := c.modeSwitch.Button(slices.Index(modes, formMode))
	formButton.SetShown(e.form != nil)
	c.modeSwitch.Select(slices.Index(modes, e.mode))

	c.body.Set(e.view())
	c.footer.refresh(e)
	c.extensions.refresh(c)
}

func (c *Composer) showExtras() {
	c.attachments.refresh()
	c.options.load(c.editor().extras)
	c.metadata.load(c.editor().extras.RequestMetadata)
}

// report shows an error above the footer. A nil error clears the notice.
func (c *Composer) report(err error, actions ...kit.View) {
	c.notice.Set(kit.ErrorNotice(err, actions...))
}

// reportDone says what has just been done, until the next edit.
func (c *Composer) reportDone(message string, actions ...kit.View) {
	line := kit.Row(theme.Spacing, kit.NewLabel(message, theme.Caption))
	c.notice.Set(line.Add(actions...))
}

// edited must be called after every change to the request. It clears the notice and schedules a save.
func (c *Composer) edited() {
	e := c.editor()
	c.TypedSinceSend = true
	e.wasEdited = true
	e.undoDraft = nil
	c.report(nil)

	c.saveTimer.Start(draftSaveDelay, func() {
		draft, err := e.storableDraft()
		if err != nil {
			return // The last good draft stays in the store.
		}

		c.queueWrite(func() error { return c.bench.Drafts.SaveLatest(c.agentID, draft) })
	})

	c.refresh()
}

// queueWrite changes the store in the background, and reports a failure.
func (c *Composer) queueWrite(write func() error) {
	c.storeJobs.Add(func(context.Context) func() {
		if err := write(); err != nil {
			return func() { c.report(err) }
		}

		return nil
	})
}
