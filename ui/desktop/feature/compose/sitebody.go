package compose

import (
	"context"
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/code"
	"a2adesk/ui/desktop/view/code/syntax"
)

// editBody lets the user edit the body before it is sent, since no two site agents want quite the same.
func (s *Sender) editBody(m *message) {
	c := s.composer
	agent, agentErr := c.host.Agent()

	loop.Go(func(context.Context) func() {
		if err := errors.Join(agentErr, m.addExtras()); err != nil {
			return func() { c.notice.report(err) }
		}

		m.extras = nil
		body, err := siteBody(agent, m.request)
		if err != nil {
			return func() { c.notice.report(err) }
		}

		return func() { s.showBody(m, body) }
	})
}

func (s *Sender) showBody(m *message, body string) {
	text := code.NewEditor(syntax.JSON, "").Rows(10, 22)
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
		m.request.Options.SiteBody = edited
		s.handOver(m)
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
func siteBody(agent workbench.Agent, req request.Request) (string, error) {
	prepared, err := request.Prepare(agent.Recipient(), req)
	if err != nil {
		return "", err
	}

	body, err := protocol.SiteBody(&prepared.Outgoing.Message, req.Options.Constraints)
	if err != nil {
		return "", err
	}

	return body.Indented(), nil
}
