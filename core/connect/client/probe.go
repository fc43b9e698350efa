package client

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"a2adesk/core/connect/traffic"
)

// Unsigned returns the request as someone would send it who has not signed in.
func (r Request) Unsigned() Request {
	r.anonymous = true
	return r
}

// Probe is Exchange for a request that may upset the agent. On WebSocket it has a connection of its
// own, so that no other call is cut off or given its answer.
func (c *Client) Probe(ctx context.Context, r Request, deliver func(frames []string)) error {
	if r.Kind == traffic.WebSocket {
		mark := uuid.NewString()
		r.Header = r.Header.Clone()
		r.Header.Set("X-Request-Id", mark) // Calls share a connection only if their headers are the same.
		defer c.sockets.drop(mark)
	}
	return c.Exchange(ctx, r, deliver)
}

// drop closes and forgets the connection that has a mark among its headers. Its one call must be over.
func (s *sockets) drop(mark string) {
	var marked *link
	s.mu.Lock()
	for key, slot := range s.open {
		if strings.Contains(key, mark) {
			marked = slot.link
			delete(s.open, key)
		}
	}
	s.mu.Unlock()

	if marked != nil {
		marked.close()
	}
}
