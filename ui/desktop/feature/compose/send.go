package compose

import (
	"context"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// Order is a request that is ready to go.
type Order struct {
	// Skill is nil for a plain message.
	Skill    *card.Skill
	Delivery run.Delivery
	Webhook  webhook.Settings
	Options  protocol.Options
	run.Outgoing
}

// manner is how a request is sent.
type manner uint8

const (
	sendChecked manner = iota
	sendAnyway
	// sendEdited lets the user edit a site agent's body first.
	sendEdited
)

// Send checks the request, and sends it if it passes.
func (c *Composer) Send() { c.send(sendChecked) }

func (c *Composer) send(how manner) {
	e := c.editor()
	checks := how == sendChecked
	attached := slices.ContainsFunc(e.extras.Attachments, func(a agents.Attachment) bool { return strings.TrimSpace(a.Value) != "" })
	sendValue := func(data, typed *jsondoc.Value) { c.start(e, how, typed, e.skill.Input.Part(data)) }
	c.report(nil)

	switch {
	case e.mode == textMode && e.text.Text() == "" && attached:
		c.start(e, how, nil)
	case e.mode == textMode && e.text.Text() == "" && checks:
		c.report(fault.New(fault.Usage, "There is nothing to send yet"), kit.NewButton(kit.Link, "Send it empty", func() { c.send(sendAnyway) }))
		kit.Focus(e.text)
	case e.mode == textMode:
		c.start(e, how, nil, protocol.Part{Content: e.text.Text()})
	case e.mode == jsonMode:
		e.json.Check(func(value *jsondoc.Value) {
			if value == nil && strings.TrimSpace(e.json.Text()) == "" {
				c.report(fault.New(fault.Usage, "There is nothing to send yet").WithHint("Type a JSON value, such as {}."))
			} else if value != nil && (!checks || e.json.Problems == 0) {
				sendValue(value, value)
			}
		})
	case !checks:
		snapshot := e.form.Form.Snapshot()
		sendValue(snapshot.Data(), snapshot.Value)
	default:
		e.form.Submit(func(checked *form.Snapshot) { sendValue(checked.Data(), checked.Value) }, func(first kit.View) {
			c.scroll.Reveal(first)
			kit.Focus(first)
		})
	}
}

// start adds the extras to the main part, in the background since they may be files.
func (c *Composer) start(e *editor, how manner, value *jsondoc.Value, main ...protocol.Part) {
	order := Order{Delivery: c.options.delivery.chosen(), Outgoing: run.Outgoing{Message: protocol.Message{ContextID: c.options.contextID(), Parts: main}}}
	order.Protect(e.schema, value)
	if e.skill.ID != "" {
		order.Skill = &e.skill.Skill
	}

	var err error
	order.Webhook, err = c.options.delivery.settings()
	extras := e.extras
	skillID := e.skill.ID
	c.Flush()
	c.TypedSinceSend = false

	loop.Go(func(context.Context) func() {
		if err == nil {
			order.Options, err = extras.AddTo(&order.Message)
			order.ForSkill(skillID)
		}

		return func() {
			switch {
			case err != nil:
				c.options.unfold(true)
				c.report(err)
			case how == sendEdited:
				c.editBody(order)
			default:
				c.report(c.host.Send(order))
			}
		}
	})
}

// editBody lets the user reword the body, since no two sites want quite the same.
func (c *Composer) editBody(order Order) {
	body, err := protocol.SiteBody(&order.Message, order.Options.Constraints)
	if err == nil && len(body.Indented()) > kit.MaxEditable {
		err = fault.New(fault.Usage, "The body is too long to edit here").WithHint("`a2adesk send --body FILE` takes any length.")
	}

	c.report(err)
	if err != nil {
		return
	}

	text := kit.NewInput("").Lines(10, 22).Monospace()
	outcome := kit.Column(0)
	text.SetText(body.Indented())
	var dialog *kit.Popup

	send := func() {
		order.Options.SiteBody, err = run.ObjectText("The body", text.Text())
		if err == nil && order.Options.SiteBody == "" {
			err = fault.New(fault.Usage, "The body is empty")
		}

		outcome.Set(kit.Problem(err))
		if err == nil {
			dialog.Close()
			c.report(c.host.Send(order))
		}
	}

	dialog = kit.ShowDialog(kit.Column(12, kit.NewLabel("POST "+protocol.SiteTasks, theme.Heading), text, outcome, kit.Row(theme.Gap, kit.Spacer(),
		kit.NewButton(kit.Secondary, "Cancel", func() { dialog.Close() }), kit.NewButton(kit.Primary, "Send this body", send))).Pad(20, 18), 620)
	dialog.Keep = func() bool { return true }
	dialog.Submit = send
}
