package relay_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

// cardWith returns a 1.0 card. Each interface is a binding and an address, with a space between them.
func cardWith(interfaces ...string) string {
	var items []string
	for _, text := range interfaces {
		binding, address, _ := strings.Cut(text, " ")
		items = append(items, fmt.Sprintf(`{"url":%q,"protocolBinding":%q,"protocolVersion":"1.0"}`, address, binding))
	}

	return `{"name":"Stand-in","skills":[],"supportedInterfaces":[` + strings.Join(items, ",") + `]}`
}

const (
	cardPath   = "/.well-known/agent-card.json"
	sendBody   = `{"jsonrpc":"2.0","id":7,"method":"SendMessage","params":{}}`
	streamBody = `{"jsonrpc":"2.0","id":7,"method":"SendStreamingMessage","params":{}}`
	okResponse = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"
	streamHead = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
)

func chunk(text string) string { return fmt.Sprintf("%x\r\n%s\r\n", len(text), text) }

// wire is one end of a connection, on which a test writes the bytes itself.
type wire struct {
	*net.TCPConn
	t  failer
	in *bufio.Reader
}

func newWire(t failer, conn net.Conn) wire {
	must(t, conn.SetDeadline(time.Now().Add(patience)))
	return wire{TCPConn: conn.(*net.TCPConn), t: t, in: bufio.NewReader(conn)}
}

func (w wire) send(text string) {
	w.t.Helper()

	_, err := io.WriteString(w, text)
	must(w.t, err)
}

// expect reads as many bytes as a text has, and compares them with it.
func (w wire) expect(want string) {
	w.t.Helper()

	got := make([]byte, len(want))
	n, err := io.ReadFull(w.in, got)
	if string(got[:n]) != want {
		w.t.Fatalf("got %.2000q, %v\nwant %.2000q", got[:n], err, want)
	}
}

func (w wire) expectEnd() {
	w.t.Helper()

	if rest, err := io.ReadAll(w.in); len(rest) > 0 || err != nil {
		w.t.Fatalf("got %q, %v; want the end", rest, err)
	}
}

func (w wire) readRequest() {
	w.t.Helper()

	request, err := http.ReadRequest(w.in)
	must(w.t, err)
	_, err = io.ReadAll(request.Body)
	must(w.t, err)
}

func (w wire) readResponse() (status int, body string) {
	w.t.Helper()

	response, err := http.ReadResponse(w.in, nil)
	must(w.t, err)
	defer response.Body.Close()

	content, err := io.ReadAll(response.Body)
	must(w.t, err)
	return response.StatusCode, string(content)
}

func (w wire) hangUp() { _ = w.Close() }

// rawAgent is a port whose connections a test answers itself.
type rawAgent struct {
	*net.TCPListener
	host string
}

func listenRaw(t testing.TB) rawAgent {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })

	return rawAgent{TCPListener: listener.(*net.TCPListener), host: listener.Addr().String()}
}

func (a rawAgent) accept(t failer) wire {
	t.Helper()

	must(t, a.SetDeadline(time.Now().Add(patience)))
	conn, err := a.Accept()
	must(t, err)

	return newWire(t, conn)
}

// expectNoCaller shows that nothing has connected, by being the first to.
func (a rawAgent) expectNoCaller(t failer) {
	t.Helper()

	own, err := net.Dial("tcp", a.host)
	must(t, err)
	defer own.Close()

	first := a.accept(t)
	defer first.hangUp()

	if first.RemoteAddr().String() != own.LocalAddr().String() {
		t.Fatalf("%s was called", a.host)
	}
}

// tapRaw taps an agent under /agent that has JSON-RPC at /agent/rpc, and REST and a WebSocket beside it.
func tapRaw(t testing.TB) (*tap, rawAgent) {
	agent := listenRaw(t)
	base := agent.host + "/agent"
	text := cardWith("JSONRPC http://"+base+"/rpc", "HTTP+JSON http://"+base+"/rest", "WEBSOCKET ws://"+base+"/ws")

	return startTapFor(t, newClient(t), storedCard(t, text, "http://"+base+cardPath)), agent
}

func (p *tap) host() string { return strings.TrimPrefix(p.URL, "http://") }

func (p *tap) dial(t failer) wire {
	conn, err := net.Dial("tcp", p.host())
	must(t, err)

	return newWire(t, conn)
}

func post(host, path, body string, headers ...string) string {
	headers = append(headers, fmt.Sprintf("Content-Length: %d", len(body)))
	return "POST " + path + " HTTP/1.1\r\nHost: " + host + "\r\n" + strings.Join(headers, "\r\n") + "\r\n\r\n" + body
}

// open sends a call, and returns both ends once the agent has it.
func (p *tap) open(t *testing.T, agent rawAgent, body string) (caller, server wire) {
	t.Helper()

	caller = p.dial(t)
	t.Cleanup(caller.hangUp)
	caller.send(post(p.host(), "/agent/rpc", body))

	server = agent.accept(t)
	t.Cleanup(server.hangUp)
	server.expect(post(agent.host, "/agent/rpc", body))

	return caller, server
}
