package relay

import (
	"bytes"
	"context"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/tap/relay/peer"
	"a2adesk/core/spec/grpcjson"
)

// http2Start begins a connection in HTTP/2 without TLS, as gRPC uses it.
const http2Start = "PRI "

// http2Side serves the connections in HTTP/2, and passes their requests on in HTTP/2.
type http2Side struct {
	relay  *Relay
	server *http.Server
	agent  *http.Transport
	// agentConns has the newest connection to each of the agent's addresses.
	agentConns sync.Map
}

// http2Caller is a connection with what is known of its processes.
type http2Caller struct {
	*callerConn
	// agentProcesses has the process of each upstream, until a call to that fails.
	agentProcesses sync.Map
}

type callerKey struct{}

func newHTTP2Side(r *Relay) *http2Side {
	const maxStreams = 10_000 // The agent's own limit is the one that counts.

	s := &http2Side{relay: r}
	s.agent = r.transport.BareHTTP2(func(conn net.Conn) error {
		s.agentConns.Store(conn.RemoteAddr().String(), conn)
		return r.refuseSelf(conn)
	})

	s.server = &http.Server{
		Handler:     s,
		Protocols:   new(http.Protocols),
		HTTP2:       &http.HTTP2Config{MaxConcurrentStreams: maxStreams},
		ErrorLog:    log.New(io.Discard, "", 0),
		BaseContext: func(net.Listener) context.Context { return r.ctx },
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, callerKey{}, conn)
		},
	}
	s.server.Protocols.SetUnencryptedHTTP2(true)

	return s
}

// take hands a connection to the server, which closes it.
func (s *http2Side) take(caller *callerConn) {
	listener := &oneConnListener{conn: &http2Caller{callerConn: caller}, address: caller.LocalAddr()}
	_ = s.server.Serve(listener) // It returns as soon as it has taken the connection.

	if listener.conn != nil || s.relay.ctx.Err() != nil {
		drop(caller)
	}
}

func (s *http2Side) dropAgentConns() {
	s.agent.CloseIdleConnections()
	for _, conn := range s.agentConns.Range {
		drop(conn.(net.Conn))
	}
}

func (s *http2Side) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if !s.relay.beginWork() {
		panic(http.ErrAbortHandler)
	}
	defer s.relay.work.Done()

	x := &exchange{
		relay:     s.relay,
		caller:    http2Writer{ResponseWriter: w, ctx: request.Context()},
		started:   time.Now(),
		method:    request.Method,
		authority: request.Host,
		header:    request.Header,
		isGRPC:    transport.IsGRPC(request.Header),
	}

	if isWhole := s.serve(x, request); !isWhole {
		panic(http.ErrAbortHandler) // This is how a handler resets its stream.
	}
}

func (s *http2Side) serve(x *exchange, request *http.Request) (isWhole bool) {
	if refusal := x.route(request.RequestURI); refusal != nil {
		return x.send(refusal)
	}

	caller := request.Context().Value(callerKey{}).(*http2Caller)
	held := new(bytes.Buffer)
	if x.endpoint != nil {
		x.ends = caller.processes(x.to.upstream)
		x.begin(readHTTP2Body(x, io.TeeReader(request.Body, held)))
	}

	if hasEnded, isWhole := x.holdsBack(); hasEnded {
		return isWhole
	}

	// The call to the agent is cancelled only once it is known why.
	ctx, cancel := context.WithCancel(s.relay.ctx)
	defer cancel()
	stopWatching := context.AfterFunc(request.Context(), func() {
		x.hasHungUp.Store(true)
		cancel()
	})
	defer stopWatching()

	x.held.Store(int64(time.Since(x.started)))
	response, err := s.agent.RoundTrip(requestForAgent(x, request, held).WithContext(ctx))
	if err != nil {
		caller.agentProcesses.Delete(x.to.upstream)
		x.hasHungUp.Store(request.Context().Err() != nil)
		return x.answerFailure(err)
	}
	defer response.Body.Close()

	if len(response.Trailer) > 0 { // The transport has taken the header that announces them.
		response.Header["Trailer"] = slices.Sorted(maps.Keys(response.Trailer))
	}
	if transport.IsGRPC(response.Header) && response.Header["Grpc-Status"] == nil { // It follows even an empty body.
		response.ContentLength = -1
	}
	return x.answer(response)
}

// readHTTP2Body reads only the first message of a gRPC call, whose caller need not have ended its stream.
func readHTTP2Body(x *exchange, body io.Reader) (string, error) {
	if !x.isGRPC {
		return readRequestText(body, x.header)
	}

	message, err := readGRPCMessage(body, x.header)
	if err != nil {
		return "", err
	}

	method, _ := grpcjson.FindMethod(x.to.path) // An unknown method's message has only unknown fields.
	return method.DecodeRequest(message), nil
}

func (c *http2Caller) processes(to *upstream) processes {
	agent, isKnown := c.agentProcesses.Load(to)
	if !isKnown {
		agent = to.server.Process()
		c.agentProcesses.Store(to, agent)
	}

	return processes{caller: c.peer.Process(), agent: agent.(*peer.Process)}
}

// requestForAgent returns a request whose body cannot be read twice, so that the transport never sends it again.
func requestForAgent(x *exchange, request *http.Request, held *bytes.Buffer) *http.Request {
	header := maps.Clone(request.Header)
	for _, name := range proxyHeaders {
		delete(header, name)
	}
	if x.carriesCard() {
		for _, name := range encodingHeaders {
			delete(header, name)
		}
	}
	if header["User-Agent"] == nil {
		header["User-Agent"] = nil // Or the transport would add its own.
	}

	address := x.to.address()
	address.ForceQuery = x.to.query == "?"

	passed := &http.Request{
		Method:        request.Method,
		URL:           address,
		Header:        header,
		ContentLength: request.ContentLength,
		Trailer:       request.Trailer,
	}
	if request.ContentLength != 0 {
		passed.Body = requestBody{Reader: io.MultiReader(held, request.Body), Closer: request.Body}
	}

	return passed
}

// requestBody is closed by the transport to end a read that is waiting for the caller.
type requestBody struct {
	io.Reader
	io.Closer
}

// oneConnListener gives a server one connection.
type oneConnListener struct {
	conn    net.Conn
	address net.Addr
}

func (l *oneConnListener) Accept() (net.Conn, error) {
	conn := l.conn
	l.conn = nil

	if conn == nil {
		return nil, net.ErrClosed
	}
	return conn, nil
}

func (l *oneConnListener) Close() error   { return nil }
func (l *oneConnListener) Addr() net.Addr { return l.address }
