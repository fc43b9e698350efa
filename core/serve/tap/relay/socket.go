package relay

import (
	"io"
	"time"
)

func (s *http1Side) serveSocketAlone(*http1Exchange, error) bool { return false }

func (s *http1Side) serveSocket(*http1Exchange) {
	_ = s.caller.SetReadDeadline(time.Time{})

	link := s.link
	s.relay.work.Go(func() {
		_, _ = io.Copy(s.caller.Conn, link.in)
		s.caller.stopWriting()
	})
	_, _ = io.Copy(link.conn, s.caller.in)
}
