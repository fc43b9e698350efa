package relay_test

import (
	"errors"
	"io"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/protocol"
)

func (s *seen) expect(t *testing.T, code fault.Code, frames ...string) {
	t.Helper()

	if s.faultCode() != code || !slices.Equal(s.frames, frames) {
		const format = "ended with %q (%v) after %.200q; want %q after %q"
		t.Errorf(format, s.faultCode(), s.ending.Fault, s.frames, code, frames)
	}
}

func TestEachPiecePassesBeforeTheNextIsSent(t *testing.T) {
	plain := []string{"data: {", "}\n\n", "data: []\n\n"}
	streams := map[string][]string{"identity": plain, "gzip": gzipped(plain...)}

	for encoding, pieces := range streams {
		t.Run(encoding, func(t *testing.T) {
			p, agent := tapRaw(t)
			caller, server := p.open(t, agent, streamBody)

			sent := []string{strings.Replace(streamHead, "\r\n", "\r\nContent-Encoding: "+encoding+"\r\n", 1)}
			for _, piece := range pieces {
				sent = append(sent, chunk(piece))
			}

			for _, piece := range append(sent, "0\r\nX-Sum: 1\r\n\r\n") {
				server.send(piece)
				caller.expect(piece)
			}

			got := p.next(t)
			got.expect(t, "", "{}", "[]")
			if got.ending.Trailer.Get("X-Sum") != "1" {
				t.Errorf("the trailers are %v", got.ending.Trailer)
			}
		})
	}
}

func TestACallerThatStopsWritingGetsItsAnswer(t *testing.T) {
	p, agent := tapRaw(t)
	caller, server := p.open(t, agent, sendBody)

	must(t, caller.CloseWrite())
	server.expectEnd()
	server.send(okResponse)

	caller.expect(okResponse)
	caller.expectEnd()
	p.next(t).expect(t, "", "{}")
}

func TestACallerThatHangsUpCancelsTheCall(t *testing.T) {
	p, agent := tapRaw(t)
	caller, server := p.open(t, agent, streamBody)

	server.send(streamHead + chunk("data: {}\n\n"))
	caller.expect(streamHead + chunk("data: {}\n\n"))
	caller.hangUp()

	server.expectEnd()
	server.hangUp()
	p.next(t).expect(t, fault.Stopped, "{}")
}

func TestAnAgentThatBreaksOffBreaksTheCallersStream(t *testing.T) {
	p, agent := tapRaw(t)
	caller, server := p.open(t, agent, streamBody)

	server.send(streamHead + chunk("data: {}\n\n"))
	server.hangUp()

	caller.expect(streamHead + chunk("data: {}\n\n"))
	caller.expectEnd()
	p.next(t).expect(t, fault.Interrupted, "{}")
}

func TestABodyThatLastsUntilCloseEndsAsItDid(t *testing.T) {
	const response = "HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: {}\n\n"
	p, agent := tapRaw(t)

	caller, server := p.open(t, agent, streamBody)
	server.send(response)
	server.hangUp()
	caller.expect(response)
	caller.expectEnd()
	p.next(t).expect(t, "", "{}")

	caller, server = p.open(t, agent, streamBody)
	server.send(response)
	caller.expect(response)
	must(t, server.SetLinger(0))
	server.hangUp()

	if _, err := caller.in.ReadByte(); err == nil || errors.Is(err, io.EOF) {
		t.Errorf("a reset reached the caller as %v", err)
	}
	p.next(t).expect(t, fault.Interrupted, "{}")
}

func TestACallIsNeverSentTwice(t *testing.T) {
	p, agent := tapRaw(t)
	caller, server := p.open(t, agent, sendBody)
	server.send(okResponse)
	caller.expect(okResponse)
	p.next(t)

	// A GET on a connection that has been used is what net/http would send again.
	caller.send("GET /agent/rest/tasks/t HTTP/1.1\r\nHost: " + p.host() + "\r\n\r\n")
	server.readRequest()
	server.hangUp()

	if status, body := caller.readResponse(); status != http.StatusBadGateway || !strings.Contains(body, "broke") {
		t.Errorf("got %d %s", status, body)
	}
	p.next(t).expect(t, fault.Interrupted)
	agent.expectNoCaller(t)
}

func TestAConnectionThatTheAgentHasClosedIsReplaced(t *testing.T) {
	p, agent := tapRaw(t)
	caller, server := p.open(t, agent, sendBody)
	server.send(okResponse)
	caller.expect(okResponse)

	must(t, server.CloseWrite())
	server.expectEnd()

	caller.send(post(p.host(), "/agent/rpc", sendBody))
	server = agent.accept(t)
	defer server.hangUp()

	server.readRequest()
	server.send(okResponse)
	caller.expect(okResponse)
}

func TestPipelinedCallsAndContinue(t *testing.T) {
	p, agent := tapRaw(t)
	caller := p.dial(t)
	defer caller.hangUp()

	first := post(p.host(), "/agent/rpc", sendBody, "Expect: 100-continue")
	caller.send(strings.TrimSuffix(first, sendBody))
	caller.expect("HTTP/1.1 100 Continue\r\n\r\n")
	caller.send(sendBody + post(p.host(), "/agent/rpc", streamBody))

	server := agent.accept(t)
	defer server.hangUp()

	server.expect(post(agent.host, "/agent/rpc", sendBody, "Expect: 100-continue"))
	server.send("HTTP/1.1 100 Continue\r\n\r\n" + okResponse)
	server.expect(post(agent.host, "/agent/rpc", streamBody))
	server.send(okResponse)
	caller.expect(okResponse + okResponse)
}

func TestOnlyCallsAreObserved(t *testing.T) {
	p, agent := tapRaw(t)
	caller, server := p.open(t, agent, "not JSON")
	server.send(okResponse)
	caller.expect(okResponse)

	if got := p.next(t); got.Operation != 0 || got.Body != "not JSON" {
		t.Errorf("a malformed call was seen as %v %q", got.Operation, got.Body)
	}

	lines := []string{"GET /agent/health", "GET /agent/rpc", "OPTIONS /agent/rpc", "GET /agent/rest/tasks/t%3A1"}
	for _, line := range lines {
		caller.send(line + " HTTP/1.1\r\nHost: " + p.host() + "\r\n\r\n")
		server.expect(line + " HTTP/1.1\r\nHost: " + agent.host + "\r\n\r\n")
		server.send(okResponse)
		caller.expect(okResponse)
	}

	got := p.next(t)
	if got.Operation != protocol.GetTask || got.TaskID != "t:1" {
		t.Errorf("saw %s %s", got.Method, got.URL)
	}
	if runtime.GOOS == "linux" && (got.CallerProcess != os.Getpid() || got.AgentProcess != os.Getpid()) {
		t.Errorf("the processes are %d and %d, and this is %d", got.CallerProcess, got.AgentProcess, os.Getpid())
	}
}

func TestAnUpgradeToHTTP2IsDeclined(t *testing.T) {
	p, agent := tapRaw(t)
	caller := p.dial(t)
	defer caller.hangUp()

	upgrade := []string{"Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: AA"}
	caller.send(post(p.host(), "/agent/rpc", sendBody, append(upgrade, "Proxy-Authorization: Basic eA==")...))

	server := agent.accept(t)
	defer server.hangUp()
	server.expect(post(agent.host, "/agent/rpc", sendBody))
}

// lowerFrameLimit must come before the tap is started.
func lowerFrameLimit(t *testing.T) (tooLarge string) {
	usual := limit.Frame
	limit.Frame.Bytes = 1 << 20
	t.Cleanup(func() { limit.Frame = usual })

	return strings.Repeat("x", 3<<20)
}

func TestWhatCannotBeReadPassesWithAHole(t *testing.T) {
	tooLarge := lowerFrameLimit(t)
	sized := func(header, body string) string {
		_, rest, _ := strings.Cut(post("", "", body, header), "Host: \r\n")
		return "HTTP/1.1 200 OK\r\n" + rest
	}

	tests := map[string]struct {
		body     string
		response string
		frames   []string
	}{
		"large request":    {body: tooLarge, response: okResponse, frames: []string{"{}"}},
		"large reply":      {body: sendBody, response: sized("X: y", tooLarge)},
		"large when plain": {body: sendBody, response: sized("Content-Encoding: gzip", gzipped(tooLarge)[0])},
		"brotli":           {body: sendBody, response: sized("Content-Encoding: br", "\x1b\x00")},
		"not gzip":         {body: sendBody, response: sized("Content-Encoding: gzip", "this is no such thing")},
		"large event": {
			body:     streamBody,
			response: streamHead + chunk("data: 1\n\ndata: "+tooLarge+"\n\ndata: 3\n\n") + "0\r\n\r\n",
			frames:   []string{"1", "3"},
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			p, agent := tapRaw(t)
			caller := p.dial(t)
			defer caller.hangUp()
			caller.sendInPieces([]string{post(p.host(), "/agent/rpc", test.body)})

			server := agent.accept(t)
			defer server.hangUp()
			server.expect(post(agent.host, "/agent/rpc", test.body))
			server.sendInPieces([]string{test.response})
			caller.expect(test.response)

			got := p.next(t)
			got.expect(t, "", test.frames...)
			if len(got.holes) != 1 {
				t.Errorf("the holes are %v", got.holes)
			}
		})
	}
}

func TestBrokenFramingReachesTheCallerAsItIs(t *testing.T) {
	response := streamHead + chunk("data: {}\n\n") + "no size\r\nand more"
	p, agent := tapRaw(t)
	caller, server := p.open(t, agent, streamBody)

	server.send(response)
	caller.expect(response)
	server.hangUp()
	caller.expectEnd()
	p.next(t).expect(t, fault.BadReply, "{}")
}

func TestClosingTheRelayEndsItsCalls(t *testing.T) {
	p, agent := tapRaw(t)
	caller, server := p.open(t, agent, streamBody)

	must(t, p.Close())
	if len(p.ended) != 1 {
		t.Fatal("Close did not wait for the call")
	}

	p.next(t).expect(t, fault.Interrupted)
	caller.expectEnd()
	server.expectEnd()
}
