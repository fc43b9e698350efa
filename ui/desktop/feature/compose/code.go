package compose

import (
	"context"
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/workbench/snippet"
	"a2adesk/ui/desktop/view/snippetview"
)

// ShowCode shows what is written as a program. If the box is empty, as it is after a send, it shows the last request.
func (s *Sender) ShowCode() {
	c := s.composer
	e := c.editor()
	newest := c.Outbox.conversation.Newest()

	switch {
	case e.mode != textMode || e.text.Text() != "" || e.hasAttachment():
		s.send(sendAsCode)
	case newest != nil:
		snippetview.ShowRun(c.bench, newest.ID, func(err error) { c.notice.report(err) })
	default:
		c.notice.report(fault.New(fault.Usage, "There is nothing to copy yet").WithHint("Type a message first."))
	}
}

// showCodeOf leaves out the conversation on screen, because a program is meant to be run again and again.
func (s *Sender) showCodeOf(m *message) {
	c := s.composer
	agent, agentErr := c.host.Agent()
	m.request.SkipValidation = false

	load := func(ctx context.Context) (snippet.Source, error) {
		if err := errors.Join(agentErr, m.addExtras()); err != nil {
			return snippet.Source{}, err
		}

		return c.bench.CodeSource(ctx, agent, m.request, m.extras.FilePaths())
	}

	snippetview.Show(load, func(err error) { c.notice.report(err) })
}
