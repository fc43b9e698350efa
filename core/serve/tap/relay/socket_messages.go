package relay

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/tap/relay/wsframe"
	"a2adesk/core/spec/protocol"
)

// callerMessages handles what a caller sends on a socket.
type callerMessages struct{ *socket }

// Holds implements wsframe.Handler. The director sees a call before the agent does.
func (ws callerMessages) Holds() bool { return ws.opening.endpoint != nil }

func (ws callerMessages) Flushed() {}

func (ws callerMessages) Message(message wsframe.Message) {
	call := ws.begin(message)
	if call == nil {
		ws.toAgent.Pass(message)
		return
	}

	plan := call.plan
	if plan.Delay == 0 && !plan.Hangs && plan.Reply == nil && ws.agent != nil {
		ws.toAgent.Pass(message)
		return
	}

	ws.toAgent.Withhold(message)
	ws.plans.Go(func() { ws.carryOut(call, message) })
}

// begin returns the call that a message begins, or nil if it needs no answer or is not observed.
func (ws callerMessages) begin(message wsframe.Message) *socketCall {
	x := ws.opening
	if x.endpoint == nil {
		return nil
	}

	frame := protocol.ReadSocketFrame(message.Text)
	if frame.Notification == protocol.CancelStream {
		ws.cancel(frame.ID)
	}

	// A socket without A2A's subprotocol may speak something else, so nothing on it is a malformed call.
	request := protocol.RecognizeJSONRPC(message.Text)
	isA2A := ws.handshake.Header.Get("Sec-WebSocket-Protocol") == client.Subprotocol
	if request.Operation == 0 && (!isA2A || strings.HasPrefix(frame.Notification, "ws/")) {
		return nil
	}

	call := &socketCall{
		Call:    x.newCall(request, message.Text),
		request: request,
		id:      frame.ID,
		ended:   make(chan struct{}),
	}
	call.Started = time.Now()
	call.URL = strings.Replace(call.URL, "http", "ws", 1)

	if message.IsHeld && message.Err == nil {
		call.plan, call.observation = x.relay.direct(call.Call)
	} else {
		call.observation = x.relay.observe(call.Call, Plan{})
	}
	if message.Err != nil {
		call.observation.Hole(unreadRequest(message.Err))
	}

	ws.locked(func() { ws.add(call) })
	return call
}

func (ws callerMessages) cancel(id string) {
	ws.locked(func() {
		for _, call := range slices.Clone(ws.calls[id]) {
			if call.Operation.IsStreaming() {
				ws.end(call, errHungUp)
			}
		}
	})
}

func (ws callerMessages) Control(opcode wsframe.Opcode, payload []byte) {
	if opcode == wsframe.Close {
		ws.noteClosing(errHungUp)
	}

	switch {
	case ws.agent != nil:
	case opcode == wsframe.Ping:
		ws.toCaller.Send(wsframe.Pong, string(payload))
	case opcode == wsframe.Close:
		ws.close(payload)
	}
}

var tryAgainLater = websocket.FormatCloseMessage(websocket.CloseTryAgainLater, "The agent was down")

// close closes a socket that has no agent.
func (ws *socket) close(payload []byte) {
	ws.noteClosing(ws.unreachable)
	ws.toCaller.Send(wsframe.Close, string(payload))
	ws.opening.conn.stopWriting()
}

// agentMessages handles what the agent sends on a socket.
type agentMessages struct{ *socket }

func (ws agentMessages) Holds() (holds bool) {
	ws.locked(func() { holds = ws.changing > 0 })
	return holds
}

func (ws agentMessages) Flushed() { ws.locked(ws.report) }

func (ws agentMessages) Message(message wsframe.Message) {
	frame := protocol.ReadSocketFrame(message.Text)
	if message.Err != nil {
		ws.toCaller.Pass(message)
		ws.locked(func() { ws.noteHole(frame, message.Err) })
		return
	}

	var call *socketCall
	var wasCut, isCutDue bool
	ws.locked(func() {
		wasCut = ws.closing == errCut
		call = ws.find(frame)
		isCutDue = call != nil && call.isCutDue()
	})

	switch {
	case wasCut:
	case call == nil || call.plan.Reply != nil:
		ws.toCaller.Pass(message)
	case isCutDue:
		ws.cut()
	default:
		ws.passAnswer(call, message, frame)
	}
}

func (ws agentMessages) passAnswer(call *socketCall, message wsframe.Message, frame protocol.SocketFrame) {
	if rewritten := ws.rewriteCard(call, message.Text); message.IsHeld && rewritten != message.Text {
		ws.toCaller.Withhold(message)
		ws.toCaller.Send(wsframe.Text, rewritten)
	} else {
		ws.toCaller.Pass(message)
	}

	text := message.Text
	isStreamEnd := frame.Notification == protocol.StreamEnd
	if isStreamEnd {
		text = ""
	}

	isOnlyReply := frame.ID == call.id && !call.Operation.IsStreaming()
	isCutDue := false
	ws.locked(func() {
		ws.noteFrame(call, text, isStreamEnd || frame.IsError || isOnlyReply)
		isCutDue = call.isCutDue()
	})

	if isCutDue {
		ws.cut()
	}
}

// noteHole marks the call that an unreadable message belongs to, or else every call that it could.
func (ws agentMessages) noteHole(frame protocol.SocketFrame, err error) {
	calls := ws.openCalls()
	if frame.HasID {
		calls = slices.Clone(ws.calls[frame.ID])
	}

	for _, call := range calls {
		ws.reportFrames(call)
		call.observation.Hole(fault.New(fault.BadReply, "A message from the agent could not be recorded: %v", err))

		if len(calls) == 1 && !call.Operation.IsStreaming() {
			ws.noteFrame(call, "", true)
		}
	}
}

func (ws agentMessages) Control(opcode wsframe.Opcode, payload []byte) {
	if opcode != wsframe.Close {
		return
	}

	closeErr := &websocket.CloseError{Code: websocket.CloseNoStatusReceived}
	if len(payload) >= 2 {
		closeErr = &websocket.CloseError{Code: int(binary.BigEndian.Uint16(payload)), Text: string(payload[2:])}
	}

	ws.noteClosing(transport.ExplainClose(ws.opening.to.address(), closeErr))
}
