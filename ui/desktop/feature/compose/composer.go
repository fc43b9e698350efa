// Package compose is the pane in which a request is written: as a form, as JSON or as text.
package compose

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Host is what the composer needs from the window around it.
type Host interface {
	// Agent returns the agent that requests go to.
	Agent() (workbench.Agent, error)
	// ShowRun shows the run that a request has started.
	ShowRun(*run.Run)
	// Webhook returns the settings that were last used for push notifications.
	Webhook() webhook.Settings
	// ShownContext returns the conversation of the run on screen, or "".
	ShownContext() string
}

// Composer writes requests for one agent.
type Composer struct {
	*kit.Box
	host    Host
	agentID string
	bench   *workbench.Workbench
	card    *card.Card

	skills  []choice
	editors map[int]*editor
	drafts  map[choiceKey]agents.Draft
	current int
	shown   *editor
	// TypedSinceSend is set while the user is at work on the next request.
	TypedSinceSend bool

	picker      *kit.Select
	modes       *kit.Switch
	note        *kit.Box
	body        *kit.Box
	scroll      *kit.Scroll
	notice      *kit.Box
	attachments *kit.Box
	options     *options
	footer      *footer

	savePause loop.Timer
	writes    loop.Queue
}

// New makes the composer. It shows nothing until SetCard.
func New(host Host, agentID string, bench *workbench.Workbench) *Composer {
	c := &Composer{host: host, agentID: agentID, bench: bench, drafts: map[choiceKey]agents.Draft{}}
	c.picker = kit.NewSelect(c.selectSkill)
	c.modes = kit.NewSwitch(kit.Segment, []string{"Form", "JSON", "Text"}, func(i int) {
		err := c.editor().setMode(modes[i])
		c.edited()
		c.report(err)
		kit.Focus(c.body)
	})

	c.note = kit.Column(0)
	c.body = kit.Column(0)
	c.notice = kit.Column(0).PadEach(0, theme.Margin, theme.Gap, theme.Margin)
	c.attachments, c.options, c.footer = kit.Column(6), newOptions(c), newFooter(c)
	c.scroll = kit.NewScroll(kit.Column(12, c.note, c.body, c.attachments, c.options).PadEach(2, theme.Margin, theme.Margin, theme.Margin))
	c.Box = kit.Column(0, kit.Row(theme.Gap, kit.Grow(c.picker), c.modes).PadEach(12, theme.Margin, 9, theme.Margin), kit.Grow(c.scroll), c.notice, c.footer)
	return c
}

// SetCard takes a card whose schemas are loaded. Editors start from the stored drafts, or from what
// was typed for the card before.
func (c *Composer) SetCard(read *card.Card, drafts []agents.Draft) {
	for _, draft := range drafts {
		c.drafts[keyOf(draft)] = draft
	}

	c.Flush()
	c.card = read
	shown := c.editor()
	earlier := c.editors
	c.skills = choicesOf(read)
	c.editors = map[int]*editor{}
	c.current = 0

	for _, e := range earlier {
		// Some cards differ at every fetch, which must not disturb someone who is typing.
		if i := c.indexOf(e.skill.key); i >= 0 && c.skills[i].asksTheSame(e.skill) {
			c.editors[i], e.skill = e, c.skills[i]
		} else if e.wasEdited {
			c.drafts[e.skill.key] = e.draft()
		}
	}

	if shown != nil {
		c.current = max(c.indexOf(shown.skill.key), 0)
	}

	c.selectSkill(c.current)
}

// indexOf falls back on the skill's main schema, and is -1 if the card has no such skill.
func (c *Composer) indexOf(key choiceKey) int {
	return max(slices.IndexFunc(c.skills, func(s choice) bool { return s.key == key }),
		slices.IndexFunc(c.skills, func(s choice) bool { return s.key.id == key.id }))
}

func (c *Composer) editor() *editor { return c.editors[c.current] }

func (c *Composer) selectSkill(index int) {
	c.Flush()
	c.current = index
	if c.editor() == nil {
		e := newEditor(c, c.skills[index])
		c.editors[index] = e
		if draft, kept := c.drafts[e.skill.key]; kept {
			e.restore(draft)
		}
	}

	labels := make([]string, len(c.skills))
	for i, skill := range c.skills {
		labels[i] = strings.TrimSuffix(skill.Name+" · "+skill.key.mediaType, " · ")
	}

	c.picker.SetOptions(labels, index, "")
	c.note.Set(c.editor().note())
	if c.shown != c.editor() {
		c.shown = c.editor()
		c.showExtras()
		c.report(nil)
		c.scroll.ToTop()
	}

	c.refresh()
}

func (c *Composer) refresh() {
	e := c.editor()
	if e == nil {
		return // A check has come back for a card that has since been replaced.
	}

	c.modes.Button(0).SetShown(e.form != nil)
	c.modes.Select(slices.Index(modes, e.mode))
	c.body.Set(e.view())
	c.footer.refresh(e)
}

func (c *Composer) report(err error, actions ...kit.View) {
	c.notice.Set(kit.Problem(err, actions...))
}

// confirm says what has just been done, until the next edit.
func (c *Composer) confirm(done string, actions ...kit.View) {
	c.notice.Set(kit.Row(theme.Gap, kit.NewLabel(done, theme.Caption)).Add(actions...))
}

func (c *Composer) edited() {
	e := c.editor()
	c.TypedSinceSend = true
	e.wasEdited = true
	e.replaced = nil
	c.report(nil)

	c.savePause.Start(400*time.Millisecond, func() {
		if draft, err := e.storable(); err == nil { // Otherwise the last good draft stays.
			c.write(func() error { return c.bench.Drafts.SaveLatest(c.agentID, draft) })
		}
	})

	c.refresh()
}

func (c *Composer) write(store func() error) {
	c.writes.Add(func(context.Context) func() {
		if err := store(); err != nil {
			return func() { c.report(err) }
		}
		return nil
	})
}

// Flush saves the draft now, if it has changed.
func (c *Composer) Flush() { c.savePause.Flush() }

// Discard drops a draft that has not been saved yet, because the agent is going.
func (c *Composer) Discard() { c.savePause.Stop() }

// Focus puts the keyboard in the first field.
func (c *Composer) Focus() {
	c.scroll.ToTop()
	kit.Focus(c.body)
}

// ShowSkill picks a skill, and fills in one of its examples unless that is empty.
func (c *Composer) ShowSkill(skillID, example string) {
	c.selectSkill(max(c.indexOf(choiceKey{id: skillID}), 0))
	if example != "" {
		c.editor().useExample(example)
	}
}

// Reopen puts a past run's message back in the editor.
func (c *Composer) Reopen(setup run.Setup, message *protocol.Message) {
	draft, files := agents.DraftOf(setup.SkillID, message, setup.Options)
	if files > 0 {
		c.load(draft, "Opened the run's message, without its "+human.Count(files, "file"))
	} else {
		c.load(draft, "Opened the run's message")
	}
}

// OpenInput puts a value in a skill's form.
func (c *Composer) OpenInput(skillID string, input *jsondoc.Value) {
	c.load(agents.Draft{SkillID: skillID, Mode: "form", Data: input.Indented()}, "Opened the case's input")
}

// Offer limits the options to those that the agent has, on the interface in use.
func (c *Composer) Offer(read *card.Card, target client.Target) {
	c.options.delivery.offer(func(delivery run.Delivery) bool { return run.Offers(read, target, delivery) })
	c.options.setSite(target.Binding == card.Site)
}

func (c *Composer) showExtras() {
	c.showAttachments()
	c.options.load(c.editor().extras)
}

// load shows a request under its skill or, if the card no longer has that, as a plain message.

func (c *Composer) load(draft agents.Draft, done string) {
	index := c.indexOf(keyOf(draft))
	if index < 0 {
		index = len(c.skills) - 1
	}
	c.selectSkill(index)
	c.replace(c.editor(), draft, done)
}

// replace fills the editor on show, and offers back what the user had typed there.
func (c *Composer) replace(e *editor, draft agents.Draft, done string) {
	typed := cmp.Or(e.replaced, new(e.draft()))
	e.restore(draft)
	c.showExtras()
	c.edited()
	e.replaced = typed

	c.confirm(done, kit.NewButton(kit.SmallLink, "Undo", func() {
		e.restore(*typed)
		c.showExtras()
		c.edited()
	}))
}
