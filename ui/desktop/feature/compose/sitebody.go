package compose

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// editBody lets the user edit the body before it is sent, since no two site agents want quite the same.
func (c *Composer) editBody(req request.Request) {
	body, err := c.siteBody(req)
	if err != nil {
		c.report(err)
		return
	}

	text := kit.NewInput("").MultiLine(10, 22).Monospace()
	text.SetText(body)
	outcome := kit.Column(0)

	var dialog *kit.Popup
	send := func() {
		edited, err := request.ObjectText("The body", text.Text())
		if err == nil && edited == "" {
			err = fault.New(fault.Usage, "The body is empty")
		}
		if err != nil {
			outcome.Set(kit.ErrorNotice(err))
			return
		}

		dialog.Close()
		req.Options.SiteBody = edited
		c.dispatch(req)
	}

	title := kit.NewLabel("POST "+protocol.SiteTasksPath, theme.Heading)
	buttons := kit.Row(theme.Spacing,
		kit.Spacer(),
		kit.NewButton(kit.Secondary, "Cancel", func() { dialog.Close() }),
		kit.NewButton(kit.Primary, "Send this body", send),
	)

	dialog = kit.ShowDialog(kit.Column(12, title, text, outcome, buttons).Pad(20, 18), 620)
	dialog.HasUnsavedWork = func() bool { return true }
	dialog.OnSubmit = send
}

// siteBody returns, indented, the body that a request would have.
func (c *Composer) siteBody(req request.Request) (string, error) {
	agent, err := c.host.Agent()
	if err != nil {
		return "", err
	}

	prepared, err := request.Prepare(agent.Recipient(), req)
	if err != nil {
		return "", err
	}

	body, err := protocol.SiteBody(&prepared.Outgoing.Message, req.Options.Constraints)
	if err != nil {
		return "", err
	}

	indented := body.Indented()
	if len(indented) > kit.MaxEditableBytes {
		return "", fault.New(fault.Usage, "The body is too long to edit here").
			WithHint("`a2adesk send --body FILE` takes any length.")
	}

	return indented, nil
}
