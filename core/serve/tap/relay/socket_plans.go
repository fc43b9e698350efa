package relay

import (
	"cmp"
	"slices"
	"time"

	"a2adesk/core/serve/tap/relay/wsframe"
	"a2adesk/core/spec/protocol"
)

// carryOut carries out the plan of a call whose message has been withheld. It runs on a goroutine of its own, so that
// the socket's other calls go on.
func (ws *socket) carryOut(call *socketCall, message wsframe.Message) {
	if call.plan.Hangs || !call.wait(call.plan.Delay) {
		return
	}

	switch {
	case call.plan.Reply != nil:
		ws.reply(call, call.plan.Reply)
	case ws.agent != nil:
		ws.toAgent.PassLate(message)
	default:
		ws.refuse(call)
	}
}

// wait reports whether the call is still open after a time.
func (c *socketCall) wait(pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return !c.hasEnded()
	case <-c.ended:
		return false
	}
}

func (ws *socket) reply(call *socketCall, reply *Reply) {
	frames := slices.Clone(reply.Frames)
	if wireErr, ok := reply.wireError(); ok {
		frames = append(frames, Frame{Text: wireErr.JSONRPC("", call.Target.Dialect())})
	}

	isEnded := false
	for i := 0; i < len(frames) && !call.isCutDue(); i++ {
		if !frames[i].await(call.wait) {
			return
		}

		frame := withID(frames[i].Text, call.request.ID)
		isEnded = protocol.ReadSocketFrame(frame).IsError || !call.Operation.IsStreaming()
		ws.toCaller.Send(wsframe.Text, ws.rewriteCard(call, frame))

		ws.locked(func() {
			ws.noteFrame(call, frame, isEnded && i == len(frames)-1)
			ws.report()
		})
	}

	if call.isCutDue() {
		ws.cut()
		return
	}

	if !isEnded {
		ws.toCaller.Send(wsframe.Text, protocol.SocketNotification(protocol.StreamEnd, cmp.Or(call.request.ID, "null")))
		ws.locked(func() { ws.end(call, nil) })
	}
}

// refuse answers a call that nothing else will, on a socket that has no agent.
func (ws *socket) refuse(call *socketCall) {
	ws.toCaller.Send(wsframe.Text, unreachableError(ws.unreachable).JSONRPC(call.request.ID, call.Target.Dialect()))
	ws.locked(func() { ws.end(call, ws.unreachable) })

	// The agent may be back by now, and the caller's next connection would reach it.
	if !ws.opening.relay.hasMocks() {
		ws.close(tryAgainLater)
	}
}

// rewriteCard returns a frame as the caller is to get it.
func (ws *socket) rewriteCard(call *socketCall, frame string) string {
	if call.Operation != protocol.GetExtendedCard {
		return frame
	}

	return cmp.Or(string(ws.opening.relay.rewriteCard([]byte(frame), ws.opening.ownAddress())), frame)
}
