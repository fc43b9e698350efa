package client_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

func newClient(t *testing.T) *client.Client {
	t.Helper()
	c := client.New("test")
	t.Cleanup(c.Close)
	return c
}

// socketAgent serves a WebSocket, and tells talk how many connections came before.
func socketAgent(t *testing.T, subprotocol string, talk func(conn *websocket.Conn, earlier int)) client.Target {
	t.Helper()
	var connections atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := (&websocket.Upgrader{Subprotocols: []string{subprotocol}}).Upgrade(w, r, nil)
		if err != nil || r.Header.Get("A2A-Version") != "1.0" {
			t.Errorf("%v, with %v", err, r.Header)
			return
		}
		defer conn.Close()

		talk(conn, int(connections.Add(1))-1)
	}))

	t.Cleanup(server.Close)
	return client.Target{Interface: card.Interface{URL: "ws" + server.URL[4:], Binding: card.WebSocket, Version: "1.0"}}
}

func next(conn *websocket.Conn) *jsondoc.Value {
	_, data, _ := conn.ReadMessage()
	request, _ := jsondoc.ParseFile(data)
	return request
}

func say(conn *websocket.Conn, format string, args ...any) {
	_ = conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, args...))
}

func exchange(
	ctx context.Context, c *client.Client, target client.Target,
	operation protocol.Operation, id string, onFrames func(),
) (frames []string, err error) {
	request, _ := target.Encode(protocol.Call{Operation: operation, TaskID: id})
	err = c.Exchange(ctx, request, func(more []string) {
		frames = append(frames, more...)
		onFrames()
	})
	return frames, err
}

func TestOneSocketCarriesManyStreams(t *testing.T) {
	const streams, steps = 8, 200
	target := socketAgent(t, client.Subprotocol, func(conn *websocket.Conn, _ int) {
		var requests []*jsondoc.Value
		for range streams { // All are open on this one connection before any is answered.
			requests = append(requests, next(conn))
		}

		for step := range steps {
			for _, request := range requests {
				say(conn, `{"result":"%s %d","id":%s}`, request.At("/params/id").Str(), step, request.Get("id"))
			}
		}

		for _, request := range requests {
			say(conn, `{"method":"ws/StreamEnd","params":{"id":%s}}`, request.Get("id"))
		}

		next(conn)
	})

	c := newClient(t)
	var all sync.WaitGroup
	for i := range streams {
		all.Go(func() {
			frames, err := exchange(t.Context(), c, target, protocol.Subscribe, fmt.Sprint("t", i), func() {})
			for step, frame := range frames {
				if !strings.Contains(frame, fmt.Sprintf(`"t%d %d"`, i, step)) {
					t.Errorf("stream %d got %s as frame %d", i, frame, step)
				}
			}

			if err != nil || len(frames) != steps {
				t.Errorf("%d frames, %v", len(frames), err)
			}
		})
	}

	all.Wait()
}

func TestADeadSocketIsNoticedAndMadeAgain(t *testing.T) {
	defer func(usual time.Duration) { transport.PingInterval = usual }(transport.PingInterval)

	transport.PingInterval = 150 * time.Millisecond
	cancelled := make(chan string, 1)
	release := make(chan struct{})
	defer close(release)

	target := socketAgent(t, client.Subprotocol, func(conn *websocket.Conn, earlier int) {
		request := next(conn)
		if earlier == 0 {
			<-release // It reads no more, and so answers no ping.
			return
		}

		said := make(chan struct{})
		time.AfterFunc(3*transport.PingInterval, func() { // Silent, but alive.
			defer close(said)
			say(conn, "[DONE]")
		})

		cancelled <- strings.Replace(next(conn).String(), request.Get("id").String(), "ID", 1)
		<-said // A connection has one writer at a time.
		say(conn, `{"id":%s,"result":"late"}`, request.Get("id"))
		say(conn, `{"id":%s,"error":{"code":-32001}}`, next(conn).Get("id"))
		next(conn)
	})

	c := newClient(t)
	_, err := exchange(t.Context(), c, target, protocol.Subscribe, "t", func() {})
	if !strings.Contains(fmt.Sprint(err), "stopped answering pings") || !fault.From(err).Transient() {
		t.Errorf("got %v", err)
	}

	ctx, hangUp := context.WithCancel(t.Context())
	frames, _ := exchange(ctx, c, target, protocol.Subscribe, "t", hangUp)
	if len(frames) != 1 || <-cancelled != `{"jsonrpc":"2.0","method":"ws/CancelStream","params":{"id":ID}}` {
		t.Errorf("got %q", frames)
	}

	frames, err = exchange(t.Context(), c, target, protocol.Subscribe, "t", func() {})
	if err != nil || len(frames) != 1 || !strings.Contains(frames[0], "-32001") {
		t.Errorf("got %q, %v", frames, err)
	}
}

func TestASocketOfAnotherKindIsSentNothing(t *testing.T) {
	received := make(chan *jsondoc.Value, 1)
	target := socketAgent(t, "chat", func(conn *websocket.Conn, _ int) { received <- next(conn) })

	_, err := exchange(t.Context(), newClient(t), target, protocol.GetTask, "t", func() {})
	if fault.From(err).Code != client.NotA2ASocket || <-received != nil {
		t.Errorf("got %v", err)
	}
}

func TestGRPCFailuresAreNamed(t *testing.T) {
	for want, answer := range map[string]func(http.ResponseWriter){
		"502 Bad Gateway": func(w http.ResponseWriter) {
			w.Header().Del("Content-Type")
			w.WriteHeader(http.StatusBadGateway)
		},
		"without a status": func(w http.ResponseWriter) { _, _ = w.Write(transport.GRPCPrefix(0)) },
		"limit of 64 MiB":  func(w http.ResponseWriter) { _, _ = w.Write([]byte{0, 0x7f, 0, 0, 0}) },
		"closed from the":  func(w http.ResponseWriter) { _, _ = w.Write([]byte{0, 0, 0, 0, 9}) },
		"UNAUTHENTICATED: who?": func(w http.ResponseWriter) {
			w.Header().Set("Grpc-Status", "16")
			w.Header().Set("Grpc-Message", "who%3F")
		},
	} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/grpc")
			answer(w)
		}))

		server.Config.Protocols = new(http.Protocols)
		server.Config.Protocols.SetUnencryptedHTTP2(true)
		server.Start()
		target := client.Target{Interface: card.Interface{URL: server.URL, Binding: card.GRPC, Version: "1.0"}}
		if _, err := exchange(t.Context(), newClient(t), target, protocol.GetTask, "t", func() {}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}

		server.CloseClientConnections()
		server.Close()
	}
}

func TestAReadWaitsAsItIsAskedButACancelDoesNot(t *testing.T) {
	busy := func(r agenttest.Reply) {
		r.Header().Set("Retry-After", time.Now().UTC().Format(http.TimeFormat))
		r.Respond(503, "")
	}

	agent := agenttest.Start(t, "", agenttest.Script(busy, func(r agenttest.Reply) { r.Result(agenttest.Task("WORKING")) }, busy))
	c := newClient(t)
	target := client.Target{Interface: card.Interface{URL: agent.URL, Binding: card.JSONRPC, Version: "1.0"}}
	task, err := c.Task(t.Context(), target, protocol.Call{Operation: protocol.GetTask})
	_, refused := c.Task(t.Context(), target, protocol.Call{Operation: protocol.CancelTask})
	if err != nil || task.Status.State != protocol.Working || refused == nil || agent.Calls() != "GetTask, GetTask, CancelTask" {
		t.Errorf("%v, %v after %s", err, refused, agent.Calls())
	}
}

func TestAddressesOfEveryBinding(t *testing.T) {
	for text, want := range map[string]string{
		"GRPC localhost:50051": "http://localhost:50051", "GRPC a.example:443": "https://a.example:443", "GRPC 10.0.0.1:443": "https://10.0.0.1:443",
		"GRPC grpc://a.example:1": "http://a.example:1", "GRPC dns:///a.example:1": "https://a.example:1",
		"WEBSOCKET https://a.example/ws": "wss://a.example/ws", "WEBSOCKET  localhost:1/ws ": "ws://localhost:1/ws",
	} {
		binding, address, _ := strings.Cut(text, " ")
		if got, err := client.ParseEndpoint(address, card.Binding(binding)); fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}
