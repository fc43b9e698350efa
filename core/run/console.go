package run

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// OpenConsole opens the WebSocket at the setup's address as a run, which records the frames in both
// directions until it is stopped.
func (m *Manager) OpenConsole(setup Setup, listener Listener) *Run {
	setup.Delivery = Console
	m.client.ProtectSecrets(setup.AgentKey(), setup.Target)

	r := m.createRun(setup, "Console", listener)
	onFrame := func(frame string) {
		r.record(timeline.Received, protocol.Console, frame)
	}

	r.startTurn(protocol.Console, noQuestion, func(ctx context.Context) *fault.Fault {
		defer r.setFrameSender(nil)

		captured := r.withCapture(ctx, protocol.Console, 0)
		err := m.client.Console(captured, setup.Target, r.setFrameSender, onFrame)
		return fault.From(err)
	})

	return r
}

// SendFrame sends a frame on a console. If the socket is still connecting, it waits.
func (r *Run) SendFrame(frame string) error {
	done := r.Done()

	for {
		if send := r.frameSender(); send != nil {
			r.record(timeline.Sent, protocol.Console, frame)
			return send(frame)
		}

		select {
		case <-r.wakeups:
		case <-done:
			return fault.New(fault.Usage, "The console is not connected").WithHint("The frame was not sent.")
		}
	}
}

func (r *Run) frameSender() func(frame string) error {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.sendFrame
}

func (r *Run) setFrameSender(send func(frame string) error) {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.sendFrame = send
	if send != nil {
		r.wake()
	}
}
