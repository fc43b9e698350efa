package shell

import (
	"a2adesk/core/run"
	"a2adesk/core/run/request"
)

// ShowRun opens a run as a list does.
func (s *Shell) ShowRun(id run.ID) {
	summary, _ := s.bench.Runs.Get(id)
	s.showRun(summary)
}

// SendTurn sends a request on the page on screen, as the other side of a split does.
func (s *Shell) SendTurn(req request.Request) { s.shownAgent().sendTurn(req) }

// WatchSends sets the hook of the page on screen.
func (s *Shell) WatchSends(onSend func(request.Request)) { s.shownAgent().onSend = onSend }
