package compose

import (
	"context"
	"errors"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// sendMode is how a request is sent.
type sendMode uint8

const (
	sendChecked sendMode = iota
	sendAnyway
	// sendMasks also sends text that looks like a mask, once the user has been told of it.
	sendMasks
	// sendEdited lets the user edit a site agent's body first.
	sendEdited
)

// Send checks the request, and sends it if it passes.
func (c *Composer) Send() { c.send(sendChecked) }

func (c *Composer) send(how sendMode) {
	err := c.metadata.check()
	c.report(err)
	if err != nil {
		return
	}

	switch e := c.editor(); e.mode {
	case textMode:
		c.sendText(e, how)
	case jsonMode:
		c.sendJSON(e, how)
	default:
		c.sendForm(e, how)
	}
}

func (c *Composer) sendText(e *editor, how sendMode) {
	text := e.text.Text()
	hasAttachment := slices.ContainsFunc(e.extras.Attachments, func(a agents.Attachment) bool { return !a.IsBlank() })

	switch {
	case text == "" && hasAttachment:
		c.start(e, how)
	case text == "" && how == sendChecked:
		sendEmpty := kit.NewButton(kit.Link, "Send it empty", func() { c.send(sendAnyway) })
		c.report(fault.New(fault.Usage, "There is nothing to send yet"), sendEmpty)
		kit.Focus(e.text)
	default:
		c.start(e, how, request.TextPart(text))
	}
}

func (c *Composer) sendJSON(e *editor, how sendMode) {
	if strings.TrimSpace(e.json.Text()) == "" {
		c.report(fault.New(fault.Usage, "There is nothing to send yet").WithHint("Type a JSON value, such as {}."))
		return
	}

	e.json.Check(func(value *jsondoc.Value) {
		if value != nil && (how != sendChecked || e.json.ProblemCount == 0) {
			c.start(e, how, e.dataPart(value))
		}
	})
}

func (c *Composer) sendForm(e *editor, how sendMode) {
	send := func(filled *form.Snapshot) { c.start(e, how, e.dataPart(filled.Data())) }
	if how != sendChecked {
		send(e.form.Form.Snapshot())
		return
	}

	e.form.Submit(send, func(firstProblem kit.View) {
		c.scroll.Reveal(firstProblem)
		kit.Focus(firstProblem)
	})
}

// dataPart's media type says which of the skill's input schemas the data follows.
func (e *editor) dataPart(data *jsondoc.Value) protocol.Part {
	part := request.DataPart(data)
	part.MediaType = e.skill.key.mediaType

	return part
}

// start adds the extras to the main part, in the background since they may be files, and goes on to send.
func (c *Composer) start(e *editor, how sendMode, main ...protocol.Part) {
	req := request.Request{
		Skill:          e.skill.ID,
		NoSkill:        e.skill.ID == "",
		Parts:          main,
		SkipValidation: how != sendChecked,
		AllowMasks:     how == sendMasks,
		ContextID:      c.options.contextID(),
		Delivery:       c.options.delivery.selected(),
	}
	extras := e.extras

	c.SaveDraft()
	c.TypedSinceSend = false

	loop.Go(func(context.Context) func() {
		err := extras.AddTo(&req)

		return func() {
			switch {
			case err != nil:
				c.reportInOptions(err)
			case how == sendEdited:
				c.editBody(req)
			default:
				c.dispatch(req)
			}
		}
	})
}

// reportInOptions shows an error whose cause is among the options, and unfolds them.
func (c *Composer) reportInOptions(err error) {
	c.options.setOpen(true)
	c.report(err)
}

// dispatch has the workbench send a request, and shows its run.
func (c *Composer) dispatch(req request.Request) {
	webhook, err := c.options.delivery.webhookSettings()
	if err != nil {
		c.reportInOptions(err)
		return
	}

	agent, err := c.host.Agent()
	if err != nil {
		c.report(err)
		return
	}

	loop.Go(func(ctx context.Context) func() {
		if req.Delivery == run.Push {
			if err := c.bench.UseWebhook(agent, webhook); err != nil {
				return func() { c.report(err) }
			}
		}

		started, err := c.bench.Send(ctx, agent, req, nil)
		if err != nil {
			return func() { c.reportUnsent(err) }
		}

		return func() { c.host.ShowRun(started) }
	})
}

func (c *Composer) reportUnsent(err error) {
	invalid, isInvalid := errors.AsType[*request.InvalidData](err)

	switch {
	case isInvalid && invalid.HasMask:
		c.report(err, kit.NewButton(kit.Link, "Send it as it is", func() { c.send(sendMasks) }))
	case isInvalid:
		c.report(err, kit.NewButton(kit.Link, "Send anyway", func() { c.send(sendAnyway) }))
	default:
		c.report(err)
	}
}
