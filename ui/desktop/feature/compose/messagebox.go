package compose

import (
	"a2adesk/core/base/human"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/snippetview"
	"a2adesk/ui/desktop/view/transcript"
)

// messageBox is the composer as a box under the conversation, for text.
type messageBox struct {
	*kit.Box
	composer *Composer

	text  *kit.Box
	skill *kit.Button
	add   *kit.IconButton
	// These are hidden while they have nothing to show.
	attachments *kit.Scroll
	settings    *kit.Box

	// asked is the question that the placeholder was last worded for.
	asked      questionID
	isApproval bool
}

func newMessageBox(c *Composer) *messageBox {
	b := &messageBox{composer: c, text: kit.Column(0)}

	b.skill = kit.NewButton(kit.Secondary, "", func() { kit.ShowMenu(b.skill, c.editors.menu()...) }).WithDropdownArrow()
	b.add = kit.NewIconButton(kit.IconPlus, "Add to the message", func() { kit.ShowMenu(b.add, b.menu()...) })
	send := kit.NewButton(kit.Secondary, "Send", c.Sender.Send)

	controls := kit.WideOrNarrow(600,
		kit.Row(theme.Spacing, b.skill, c.modeSwitch, b.add, kit.Grow(kit.Column(0, c.chips.flow)), send),
		kit.Column(6, c.chips.flow, kit.Row(theme.Spacing, b.skill, c.modeSwitch, b.add, kit.Spacer(), send)),
	)
	card := transcript.MessageCard(b.text, controls)

	hide := kit.NewIconButton(kit.IconClose, "Hide the settings", func() {
		c.options.setOpen(false)
		c.Focus()
	})
	heading := kit.Row(0, kit.Grow(kit.NewLabel("SETTINGS", theme.Section)), hide)
	fields := kit.NewScroll(kit.Column(0, c.options.details).PadEach(2, 12, 10, 12)).WithMaxHeight(190)
	b.settings = kit.Column(2, heading.PadEach(5, 8, 0, 12), fields).PadEach(0, 0, 1, 0).Outlined()
	b.attachments = kit.NewScroll(c.Attachments.rows).WithMaxHeight(130)

	b.Box = transcript.MessageBox(c.extensions, b.settings, b.attachments, c.Outbox.rows, c.notice.box, card)

	return b
}

func (b *messageBox) menu() []kit.MenuItem {
	c := b.composer
	o := c.options

	addPart := func(kind protocol.PartKind) func() {
		return func() { c.Attachments.add(kind, "") }
	}
	edit := func(field kit.View) func() {
		return func() { o.reveal(field) }
	}

	items := []kit.MenuItem{{Label: "Constraints, metadata and body…", Action: edit(o.constraints)}}
	if !o.isSite {
		items = []kit.MenuItem{
			{Label: "Attach a file…", Action: c.Attachments.PickFile},
			{Label: "Add a URL", Action: addPart(protocol.LinkPart)},
			{Label: "Add text", Action: addPart(protocol.TextPart)},
			{Label: "Add data", Action: addPart(protocol.DataPart)},
			{Label: "Request metadata…", Action: edit(o.requestMetadata), StartsGroup: true},
			{Label: "Message metadata…", Action: edit(o.metadata)},
			{Label: "Extensions…", Action: edit(o.extensions)},
			{Label: "Delivery and more…", Action: edit(o.delivery)},
		}
	}

	items = append(items, kit.MenuItem{Label: "Save request", Action: c.host.SaveRequest, StartsGroup: true})

	return append(items, kit.MenuItem{Label: snippetview.Title, Action: c.Sender.ShowCode})
}

func (b *messageBox) refresh(e *editor) {
	c := b.composer

	label := "No skill"
	if e.skill.ID != "" {
		label = "Skill: " + human.Line(e.skill.label(), 28)
	}

	b.skill.SetLabel(label)
	b.text.Set(e.text)
	e.text.SetPlaceholder(b.placeholder())

	b.settings.SetShown(c.options.details.Visible())
	b.attachments.SetShown(c.Attachments.rows.Len() > 0)
}

// placeholder says what will become of the text.
func (b *messageBox) placeholder() string {
	name := human.Line(b.composer.host.AgentLabel(), 30)

	asked := b.composer.Outbox.openQuestion()
	if asked == (questionID{}) {
		return "Message " + name + ". Shift+Enter starts a new line."
	}

	if asked != b.asked {
		b.asked = asked
		b.isApproval = question.FromMessage(b.composer.Outbox.conversation.Newest().Snapshot().Said.Question).IsApproval()
	}

	if b.isApproval {
		return "Answer in words. That does not approve the tool."
	}

	return "Answer " + name + ". Shift+Enter starts a new line."
}
