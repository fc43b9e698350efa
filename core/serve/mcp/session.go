package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// gracePeriod is how long a server gets at each step of being stopped.
var gracePeriod = time.Second

// maxQuoteLength is how many characters of a server's own message go into a fault.
const maxQuoteLength = 2000

// errSessionExpired means that the server did not accept a request, because it has forgotten the session.
var errSessionExpired = errors.New("the MCP server no longer knows the session")

// session is one connection to a server.
type session struct {
	link link
	// client is nil until the server has opened the session.
	client  *sdk.ClientSession
	tracker *requestTracker
	// toolsChanged is signalled when the server says that its tools have changed.
	toolsChanged chan struct{}

	// ctx ends when the session is aborted or the bridge is stopped.
	ctx   context.Context
	abort context.CancelCauseFunc
	// close frees a session whose context has ended, and returns why it ended. It may be called more than once.
	close func() *fault.Fault
}

func newSession(bridgeCtx context.Context, link link) *session {
	s := &session{link: link, tracker: newRequestTracker(), toolsChanged: make(chan struct{}, 1)}
	s.ctx, s.abort = context.WithCancelCause(bridgeCtx)
	s.close = sync.OnceValue(s.shutDown)
	return s
}

func (s *session) connect(fallback bool) error {
	transport, version, err := s.link.open(fallback, s.abort)
	if err != nil {
		return err
	}

	// Some steps of the SDK's Connect ignore the context, but closing the link interrupts them.
	stopWatching := context.AfterFunc(s.ctx, s.link.close)
	defer stopWatching()

	logged := &sdk.LoggingTransport{Transport: transport, Writer: s.tracker}
	s.client, err = s.newSDKClient().Connect(s.ctx, logged, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		return err
	}

	go func() {
		waitErr := s.client.Wait()
		s.abort(errors.Join(sdk.ErrConnectionClosed, waitErr))
	}()
	return nil
}

func (s *session) newSDKClient() *sdk.Client {
	identity := &sdk.Implementation{Name: "a2adesk", Title: "A2A Desk", Version: "1"}

	return sdk.NewClient(identity, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{}, // The default would offer roots.
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) {
			select {
			case s.toolsChanged <- struct{}{}:
			default:
			}
		},
		ProgressNotificationHandler: func(_ context.Context, request *sdk.ProgressNotificationClientRequest) {
			s.tracker.reportProgress(request.Params)
		},
	})
}

func (s *session) shutDown() *fault.Fault {
	cause := context.Cause(s.ctx)
	bridgeStopped := cause == context.Canceled //nolint:errorlint // Only stopping the bridge gives it unwrapped.
	opened := s.client != nil

	if opened {
		if bridgeStopped {
			s.waitForCancellations()
		}

		forceClose := time.AfterFunc(gracePeriod, s.link.close)
		_ = s.client.Close() // Closing the session cleanly is only a courtesy to the server.
		forceClose.Stop()
	}
	s.link.close()

	if bridgeStopped {
		return stoppedFault()
	}
	return s.link.explain(cause, opened)
}

// waitForCancellations gives the SDK time to cancel the open requests. Closing at once would drop those messages,
// and leave a remote server's tools running.
func (s *session) waitForCancellations() {
	deadline := time.Now().Add(gracePeriod)
	for !s.tracker.isIdle() && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
	}
}

// callTool runs a tool, and returns its result exactly as the server wrote it. The channel holds the latest progress.
func (s *session) callTool(
	ctx context.Context,
	tool string,
	arguments *jsondoc.Value,
	progress chan string,
) (*jsondoc.Value, error) {
	return s.request(ctx, progress, func(ctx context.Context, meta sdk.Meta) (sdk.Result, error) {
		return s.client.CallTool(ctx, &sdk.CallToolParams{Meta: meta, Name: tool, Arguments: arguments})
	})
}

// sendFunc makes one call of the SDK, with the given metadata.
type sendFunc func(context.Context, sdk.Meta) (sdk.Result, error)

// request makes a call and returns its result. It prefers the tracker's raw reply to the SDK's decoded one, which
// also lets through content of a type that the SDK refuses.
func (s *session) request(ctx context.Context, progress chan string, send sendFunc) (*jsondoc.Value, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	stopWatching := context.AfterFunc(s.ctx, cancel)
	defer stopWatching()

	token := s.tracker.begin(progress)
	decoded, err := send(ctx, sdk.Meta{"progressToken": token})
	cancelled := ctx.Err() != nil && errors.Is(err, ctx.Err())
	sent, reply := s.tracker.finish(token, cancelled)

	if reply == "" && err == nil {
		// The result came from the SDK's cache. It was decoded from JSON, so it can be encoded.
		encoded, _ := json.Marshal(map[string]sdk.Result{"result": decoded})
		reply = string(encoded)
	}

	if reply == "" {
		return nil, s.handleRequestError(ctx, err, sent)
	}
	return parseReply(reply)
}

// handleRequestError returns the error for a request that got no reply. It aborts the session unless the failure
// affects only that request.
func (s *session) handleRequestError(ctx context.Context, err error, sent bool) error {
	isForgotten := errors.Is(err, sdk.ErrSessionMissing) || errors.Is(context.Cause(s.ctx), sdk.ErrSessionMissing)
	if isForgotten && !sent {
		s.abort(err)
		return errSessionExpired
	}

	if s.ctx.Err() == nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if isRPCError(err) && !errors.Is(err, sdk.ErrConnectionClosed) {
			return s.link.explain(err, true) // HTTP can refuse one request and still carry the others.
		}
	}

	s.abort(err)
	return s.close()
}

// parseReply returns the result in a JSON-RPC reply.
func parseReply(text string) (*jsondoc.Value, error) {
	reply, err := jsondoc.Parse(text)
	if err != nil {
		return nil, fault.New(fault.BadReply, "The MCP server's answer cannot be read: %v", err)
	}

	if rpcError := reply.Get("error"); rpcError != nil {
		reason := human.Line(rpcError.Get("message").Text(), maxQuoteLength)
		return nil, fault.New(fault.BadReply, "The request to the MCP server failed: %s", reason)
	}

	if reply.At("/result/resultType").Str() == "input_required" {
		return nil, fault.New(fault.BadReply,
			"The MCP server asks for input of its own, which the bridge does not pass on")
	}
	return reply.Get("result"), nil
}
