package run

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Console opens the WebSocket at the setup's address as a run, which records each frame either way
// until it is stopped.
func (m *Manager) Console(setup Setup, listener Listener) *Run {
	setup.Delivery = Console
	m.client.Guard(setup.AgentKey(), setup.Target)
	r := m.open(setup, "Console", listener)
	r.begin(0, protocol.Console, func(ctx context.Context) *fault.Fault {
		defer r.setSender(nil)

		return fault.From(m.client.Console(r.tapped(ctx, protocol.Console, 0), setup.Target, r.setSender, func(frame string) {
			r.record(timeline.Received, protocol.Console, frame)
		}))
	})

	return r
}

func (r *Run) setSender(send func(frame string) error) {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.sendFrame = send
	if send != nil {
		r.wake()
	}
}

// SendFrame sends a frame on a console, once that is connected. It waits for the socket.
func (r *Run) SendFrame(frame string) error {
	for done := r.Done(); ; {
		r.mu.Lock()
		send := r.sendFrame
		r.mu.Unlock()

		if send != nil {
			r.record(timeline.Sent, protocol.Console, frame)
			return send(frame)
		}

		select {
		case <-r.changed:
		case <-done:
			return fault.New(fault.Usage, "The console is not connected").WithHint("The frame was not sent.")
		}
	}
}
