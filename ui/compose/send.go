package compose

import (
	"strings"

	"a2adesk/core/card"
	"a2adesk/core/fault"
	"a2adesk/core/form"
	"a2adesk/core/jsondoc"
	"a2adesk/core/protocol"
	"a2adesk/core/run"
	"a2adesk/ui/kit"
)

// Send checks the request, and sends it if it passes.
func (c *Composer) Send() { c.send(false) }

func (c *Composer) send(anyway bool) {
	e := c.editor()
	c.report(nil)
	switch {
	case e.mode == textMode && e.text.Text() == "" && !anyway:
		c.report(fault.New(fault.Usage, "There is nothing to send yet"), kit.NewButton(kit.Link, "Send it empty", func() { c.send(true) }))
		kit.Focus(e.text)
	case e.mode == textMode:
		c.start(e, protocol.Part{Content: e.text.Text()}, nil)
	case e.mode == jsonMode:
		e.json.check(func(value *jsondoc.Value) {
			if value == nil && strings.TrimSpace(e.json.text()) == "" {
				c.report(fault.New(fault.Usage, "There is nothing to send yet").WithHint("Type a JSON value, such as {}."))
			} else if value != nil && (anyway || e.json.problems == 0) {
				c.start(e, e.skill.Input.Part(value), value)
			}
		})
	case anyway:
		c.sendForm(e, e.form.Form.Snapshot())
	default:
		e.form.Submit(func(checked *form.Snapshot) { c.sendForm(e, checked) }, func(first kit.View) {
			c.scroll.Reveal(first)
			kit.Focus(first)
		})
	}
}

func (c *Composer) sendForm(e *editor, snapshot *form.Snapshot) {
	c.start(e, e.skill.Input.Part(snapshot.Data()), snapshot.Value)
}

func (c *Composer) start(e *editor, part protocol.Part, value *jsondoc.Value) {
	out := run.Outgoing{Message: protocol.Message{ContextID: c.options.contextID()}}
	out.Add(part)
	out.Protect(e.schema, value)
	var skill *card.Skill
	if e.skill.ID != "" {
		skill = &e.skill.Skill
		out.ForSkill(skill.ID)
	}
	c.Flush()
	c.TypedSinceSend = false
	c.report(c.host.Send(skill, c.options.delivery(), out))
}
