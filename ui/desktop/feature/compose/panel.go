package compose

import (
	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/snippetview"
)

// panel is the composer as a column of its own, for a form or JSON.
type panel struct {
	*kit.Box
	composer *Composer

	skillPicker *kit.Select
	schemaNote  *kit.Box
	body        *kit.Box
	scroll      *kit.Scroll

	// continues is on if the message will be the next turn, and off if it will start a conversation.
	continues *kit.Button
	// above has everything between the fields and the buttons.
	above *kit.Box
	// hint shows the number of problems or, if there are none, the shortcut that sends.
	hint       *kit.Label
	sendAnyway *kit.Button
	fillSample *kit.Button
	save       *kit.Button
}

func newPanel(c *Composer) *panel {
	p := &panel{
		composer:    c,
		skillPicker: kit.NewSelect(c.editors.pick),
		schemaNote:  kit.Column(0),
		body:        kit.Column(0),
		continues:   kit.NewButton(kit.Chip, "Continue this conversation", c.Sender.toggleContinuing).WithIcon(kit.IconRing),
		above:       kit.Column(6).PadEach(6, theme.Margin, theme.Spacing, theme.Margin),
		hint:        kit.NewLabel("", theme.Caption),
		sendAnyway:  kit.NewButton(kit.SmallLink, "Send anyway", func() { c.Sender.send(sendAnyway) }),
		fillSample:  kit.NewButton(kit.Secondary, "Fill sample", c.Fill.Sample),
		save:        kit.NewButton(kit.Secondary, "Save request", c.host.SaveRequest),
	}

	asCode := kit.NewIconButton(kit.IconCode, snippetview.Title, c.Sender.ShowCode)
	header := kit.Row(theme.Spacing, kit.Grow(p.skillPicker), c.modeSwitch, asCode)
	header.PadEach(12, theme.Margin, 9, theme.Margin)

	fields := kit.Column(12, c.extensions, p.schemaNote, p.body, c.Attachments.rows, c.options)
	p.scroll = kit.NewScroll(fields.PadEach(2, theme.Margin, theme.Margin, theme.Margin))
	p.above.Add(c.Outbox.rows, c.notice.box, kit.Flow(6, p.continues, c.chips.flow))

	p.Box = kit.Column(0, header, kit.Grow(p.scroll), p.above, p.footer())

	return p
}

func (p *panel) footer() kit.View {
	send := kit.NewButton(kit.Primary, "Send", p.composer.Sender.Send)
	status := kit.Grow(kit.Column(0, p.hint, kit.Row(0, p.sendAnyway)))

	wide := kit.Row(theme.Spacing, send, status, p.fillSample, p.save)
	narrow := kit.Row(6, send, kit.Spacer(), p.fillSample, p.save)
	narrowWithProblems := kit.Column(4, kit.Row(theme.Spacing, p.hint, p.sendAnyway), narrow)

	buttons := kit.NewAdaptive(func(size fyne.Size) kit.View {
		switch {
		case size.Width >= 370:
			return wide
		case p.sendAnyway.Visible():
			return narrowWithProblems
		default:
			return narrow
		}
	})

	return kit.Row(0, kit.Grow(buttons)).Pad(theme.Margin, 5).WithMinHeight(51).WithHairlines(kit.Top)
}

func (p *panel) showSkill(labels []string, index int, schemaNote kit.View) {
	p.skillPicker.SetOptions(labels, index, "")
	p.schemaNote.Set(schemaNote)
}

func (p *panel) refresh(e *editor) {
	if e.mode != textMode {
		p.body.Set(e.view())
	}

	problems := e.problemCount()
	if problems > 0 {
		p.hint.SetText(human.Count(problems, "problem"))
	} else {
		p.hint.SetText(kit.ShortcutLabel(fyne.KeyReturn))
	}

	p.sendAnyway.SetShown(problems > 0)
	p.fillSample.SetShown(e.schema != nil)

	p.continues.SetShown(p.composer.Outbox.conversation.Newest() != nil)
	p.continues.SetOn(p.composer.Sender.continues())
}

// schemaExample is a skill that has a form.
const schemaExample = `{
  "id": "forecast",
  "name": "Forecast",
  "inputSchema": {
    "type": "object",
    "required": ["city"],
    "properties": {"city": {"type": "string"}}
  }
}`

// explainSchemas says, for a skill that has no form, how it can get one.
func explainSchemas(anchor kit.View) {
	const explanation = "A form is made from the skill's input schema. Publish one in the card, like this, " +
		"or attach your own on the Card tab."

	var popup *kit.Popup
	copyExample := kit.NewButton(kit.Link, "Copy the example", func() {
		kit.Copy(schemaExample)
		popup.Close()
	})

	content := kit.Column(10,
		kit.NewLabel("This skill has no form", theme.Strong),
		kit.NewText(explanation, theme.MutedBody),
		kit.Column(0, kit.NewText(schemaExample, theme.Code)).Pad(10, 8).Card(),
		kit.Row(0, copyExample),
	)
	popup = kit.ShowPopupBelow(anchor, content.Pad(14, 12), 420)
}
