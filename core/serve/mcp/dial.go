package mcp

import (
	"context"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/transport"
)

// patience is how long a server has to start and list its tools. A tool itself may take any time.
var patience = limit.Connect

// handshakeVersion is the last version of MCP that opens with initialize.
const handshakeVersion = "2025-11-25"

// link is what carries one session: a child process, or HTTP. Each kind has a usual way and a fallback.
type link interface {
	// open returns the transport, and the version to ask for, where "" is the newest.
	// The link calls lose if it finds that the session cannot go on.
	open(fallback bool, lose context.CancelCauseFunc) (transport sdk.Transport, version string, err error)
	// declined reports whether a failure to connect is one that the fallback may get past.
	declined(err error) bool
	// end cuts the link, and waits for that. It may be called again.
	end()
	// explain words a failure. Opened is whether the server had got as far as opening a session.
	explain(cause error, opened bool) *fault.Fault
}

// dial opens a session that lasts no longer than life, and reads its tools.
func dial(ctx, life context.Context, source Source, http *transport.Client) (*session, *catalog, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	attempt := func(fallback bool) (s *session, tools *catalog, declined bool, err error) {
		var over link = &child{command: source.Command}
		if source.URL != "" {
			over = newRemote(source.URL, http)
		}

		s = newSession(life, over)
		keep := context.AfterFunc(ctx, func() { s.lose(interruption(ctx)) })
		if err = s.connect(fallback); err != nil {
			declined = over.declined(err)
		} else {
			tools, err = s.list(s.life)
		}

		if keep() && err == nil {
			return s, tools, false, nil
		}
		if ctx.Err() != nil {
			err = interruption(ctx)
		}

		s.lose(err)
		return nil, nil, declined, s.close()
	}

	s, tools, declined, err := attempt(false)
	if !declined {
		return s, tools, err
	}

	s, tools, declined, second := attempt(true)
	if declined {
		return nil, nil, err // The usual way's refusal says more.
	}

	return s, tools, second
}

func interruption(ctx context.Context) *fault.Fault {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "The MCP server did not answer in time (the limit is %g s)", patience.Seconds()).
			WithHint("Check that it speaks MCP there. If it installs itself on first use, run it once by hand.")
	}
	return fault.New(fault.Stopped, "Connecting to the MCP server was cancelled")
}

func (s *session) connect(fallback bool) error {
	transport, version, err := s.link.open(fallback, s.lose)
	if err != nil {
		return err
	}

	client := sdk.NewClient(&sdk.Implementation{Name: "a2adesk", Title: "A2A Desk", Version: "1"}, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{}, // The default offers roots.
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) {
			select {
			case s.stale <- struct{}{}:
			default:
			}
		},
		ProgressNotificationHandler: func(_ context.Context, request *sdk.ProgressNotificationClientRequest) {
			s.ledger.progress(request.Params)
		},
	})

	logged := &sdk.LoggingTransport{Transport: transport, Writer: &s.ledger}
	defer context.AfterFunc(s.life, s.link.end)() // Not all of the SDK's connecting heeds a context.

	s.peer, err = client.Connect(s.life, logged, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err == nil {
		go func() { s.lose(errors.Join(sdk.ErrConnectionClosed, s.peer.Wait())) }()
	}

	return err
}
