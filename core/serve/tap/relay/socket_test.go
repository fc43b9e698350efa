package relay_test

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/serve/tap/relay/wsframe"
	"a2adesk/core/spec/protocol"
)

const socketAccepted = "HTTP/1.1 101 Switching\r\nupgrade: websocket\r\nconnection: upgrade\r\n" +
	"sec-websocket-protocol: a2a.v1\r\nsec-websocket-extensions: permessage-deflate\r\n\r\n"

func socketRequest(host string) string {
	return "GET /agent/ws HTTP/1.1\r\nHost: " + host + "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n" +
		"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Protocol: other, a2a.v1\r\n\r\n"
}

func (p *tap) openSocket(t failer, agent rawAgent) (caller, server wire) {
	caller = p.dial(t)
	caller.send(socketRequest(p.host()))

	server = agent.accept(t)
	server.expect(socketRequest(agent.host))
	server.send(socketAccepted)
	caller.expect(socketAccepted)

	return caller, server
}

// pass sends bytes from one end, and expects them at the other.
func pass(from, to wire, text string) {
	from.t.Helper()

	from.sendInPieces([]string{text})
	to.expect(text)
}

func fromCaller(text string) string { return string(wsframe.Encode(wsframe.Text, text, true)) }
func fromAgent(text string) string  { return string(wsframe.Encode(wsframe.Text, text, false)) }

func rpcCall(id int, method string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{"id":"t"}}`, id, method)
}

func rpcResult(id int, result string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":%q}`, id, result)
}

// deflater compresses each message with the help of those before it.
type deflater struct {
	out    bytes.Buffer
	writer *flate.Writer
}

// frames returns a message in as many fragments as split gives.
func (d *deflater) frames(text string, isMasked bool, split func(string) []string) (frames string) {
	if d != nil {
		if d.writer == nil {
			d.writer, _ = flate.NewWriter(&d.out, flate.BestCompression)
		}

		d.out.Reset()
		_, _ = d.writer.Write([]byte(text))
		_ = d.writer.Flush()
		text = strings.TrimSuffix(d.out.String(), "\x00\x00\xff\xff")
	}

	pieces := split(text)
	for i, piece := range pieces {
		frame := wsframe.Encode(wsframe.Continuation, piece, isMasked)
		if i == 0 {
			frame[0] |= byte(wsframe.Text)
		}
		if i == 0 && d != nil {
			frame[0] |= 0x40
		}
		if i < len(pieces)-1 {
			frame[0] &^= 0x80
		}

		frames += string(frame)
	}

	return frames
}

func whole(text string) []string { return []string{text} }

func TestASocketsBytesPassAndItsCallsAreToldApart(t *testing.T) {
	p, agent := tapRaw(t)

	rapid.Check(t, func(t *rapid.T) {
		caller, server := p.openSocket(t, agent)
		defer caller.hangUp()
		defer server.hangUp()

		var up, down *deflater
		if rapid.Bool().Draw(t, "compressed") {
			up = new(deflater)
			down = new(deflater)
		}
		split := func(text string) []string { return splitAnywhere(t, text) }

		want := make([][]string, rapid.IntRange(1, 4).Draw(t, "calls"))
		for id := range want {
			pass(caller, server, up.frames(rpcCall(id, "SubscribeToTask"), true, split))
			pass(caller, server, string(wsframe.Encode(wsframe.Ping, "?", true)))
		}

		for _, id := range rapid.SliceOfN(rapid.IntRange(0, len(want)-1), 0, 10).Draw(t, "order") {
			frame := rpcResult(id, strings.Repeat("é", rapid.SampledFrom([]int{0, 50, 40_000}).Draw(t, "size")))
			want[id] = append(want[id], frame)
			pass(server, caller, down.frames(frame, false, split)+string(wsframe.Encode(wsframe.Pong, "?", false)))
		}

		for id := range want {
			end := protocol.SocketNotification(protocol.StreamEnd, fmt.Sprint(id))
			pass(server, caller, down.frames(end, false, split))

			got := p.next(t)
			if got.Body != rpcCall(id, "SubscribeToTask") || got.TaskID != "t" || !slices.Equal(got.frames, want[id]) {
				t.Fatalf("call %d was seen as %s, with %d frames and %v", id, got.Body, len(got.frames), got.holes)
			}
		}
	})
}

func TestHowASocketEndsIsPassedOnAndObserved(t *testing.T) {
	p, agent := tapRaw(t)
	closing := func(code string, isMasked bool) string { return string(wsframe.Encode(wsframe.Close, code, isMasked)) }

	tests := map[fault.Code]func(caller, server wire){
		fault.SignInNeeded: func(caller, server wire) {
			pass(server, caller, closing("\x0f\xa1expired", false))
			pass(caller, server, closing("\x0f\xa1", true))
		},
		fault.Stopped:     func(caller, server wire) { pass(caller, server, closing("\x03\xe9", true)) },
		fault.Interrupted: func(caller, server wire) { pass(server, caller, fromAgent("cut off")[:5]) },
	}

	for code, end := range tests {
		caller, server := p.openSocket(t, agent)
		pass(caller, server, fromCaller(rpcCall(1, "SubscribeToTask")))
		pass(server, caller, fromAgent(rpcResult(1, "first")))

		end(caller, server)
		server.hangUp()
		caller.expectEnd()
		caller.hangUp()
		p.next(t).expect(t, code, rpcResult(1, "first"))
	}
}

func TestMalformedAndLargeMessagesPassOnASocket(t *testing.T) {
	tooLarge := lowerFrameLimit(t)
	p, agent := tapRaw(t)
	caller, server := p.openSocket(t, agent)
	defer caller.hangUp()
	defer server.hangUp()

	const parseError = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700}}`
	pass(caller, server, fromCaller("{"))
	pass(server, caller, fromAgent(parseError))
	p.next(t).expect(t, "", parseError)

	pass(caller, server, fromCaller(rpcResult(2, tooLarge)))
	pass(server, caller, fromAgent(rpcResult(2, tooLarge)))
	if got := p.next(t); len(got.holes) != 2 || got.frames != nil {
		t.Errorf("the holes are %v", got.holes)
	}

	pass(caller, server, fromCaller(rpcCall(3, "GetTask")))
	pass(server, caller, fromAgent(rpcResult(3, "")))
	p.next(t).expect(t, "", rpcResult(3, ""))
}

// The agent never gets the first call, so the second must not reach it as a reference to that one.
func TestAWithheldCallLeavesACompressedSocketUsable(t *testing.T) {
	p, agent := tapRaw(t)
	caller, server := p.openSocket(t, agent)
	defer caller.hangUp()
	defer server.hangUp()

	up := new(deflater)
	p.planNext(replyWith(relay.Reply{Frames: []relay.Frame{{Text: rpcResult(99, "mock")}}}))
	caller.send(up.frames(rpcCall(1, "GetTask"), true, whole))
	caller.expect(fromAgent(rpcResult(1, "mock")))

	second := rpcCall(2, "GetTask")
	caller.send(up.frames(second, true, whole))
	server.expect(fromCaller(second)[:2])

	masked := make([]byte, 4+len(second))
	_, err := io.ReadFull(server.in, masked)
	must(t, err)

	for i := range second {
		if masked[4+i]^masked[i%4] != second[i] {
			t.Fatalf("the agent got %q", masked)
		}
	}
}

func TestARefusedHandshakeIsPassedOnAndObserved(t *testing.T) {
	const refusal = "HTTP/1.1 401 Unauthorized\r\nContent-Length: 2\r\n\r\nno"
	p, agent := tapRaw(t)
	caller := p.dial(t)
	defer caller.hangUp()
	caller.send(socketRequest(p.host()))

	server := agent.accept(t)
	defer server.hangUp()
	server.readRequest()
	pass(server, caller, refusal)

	if got := p.next(t); got.response.Status != http.StatusUnauthorized || got.faultCode() != fault.SignInNeeded {
		t.Errorf("saw %d and %v", got.response.Status, got.ending.Fault)
	}
}
