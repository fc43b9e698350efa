package mcp

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
)

// connectTimeout is how long a server has to start and list its tools. A tool call has no time limit.
var connectTimeout = limit.ConnectTimeout

// The versions of MCP that a link can ask for.
const (
	// handshakeVersion is the last version that opens with initialize.
	handshakeVersion = "2025-11-25"
	// newestVersion lets the SDK choose its newest.
	newestVersion = ""
)

// link carries one session, over a child process or HTTP. Each kind has a default way to connect and a fallback.
type link interface {
	// open returns the transport, and the version of MCP to ask for. The link calls abort if it later finds that
	// the session cannot continue.
	open(fallback bool, abort context.CancelCauseFunc) (transport sdk.Transport, version string, err error)
	// wasDeclined reports whether a failure to connect means that the server declined this way of connecting,
	// so that the other way may succeed.
	wasDeclined(err error) bool
	// close shuts the link down, and waits for that. It may be called more than once.
	close()
	// explain turns a failure into a fault. opened says whether the server had opened a session.
	explain(cause error, opened bool) *fault.Fault
}

// dial opens a session and reads its tools. The session ends, at the latest, when the bridge is stopped.
func (b *Bridge) dial(ctx context.Context) (*session, *catalog, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()

	s, tools, declined, err := b.dialOnce(ctx, false)
	if !declined {
		return s, tools, err
	}

	s, tools, declined, fallbackErr := b.dialOnce(ctx, true)
	if declined {
		return nil, nil, err // The first error is the more informative.
	}
	return s, tools, fallbackErr
}

func (b *Bridge) dialOnce(ctx context.Context, fallback bool) (s *session, tools *catalog, declined bool, err error) {
	s = newSession(b.ctx, b.newLink())
	stopWatching := context.AfterFunc(ctx, func() { s.abort(contextFault(ctx)) })

	if err = s.connect(fallback); err != nil {
		declined = s.link.wasDeclined(err)
	} else {
		tools, err = s.listTools(s.ctx)
	}

	inTime := stopWatching()
	if inTime && err == nil {
		return s, tools, false, nil
	}

	if ctx.Err() != nil {
		err = contextFault(ctx)
	}
	s.abort(err)
	return nil, nil, declined, s.close()
}

func (b *Bridge) newLink() link {
	if b.source.URL != "" {
		return newRemoteLink(b.source, b.client)
	}
	return &childLink{command: b.source.Command, mask: b.mask()}
}

// contextFault explains why the context of a dial ended.
func contextFault(ctx context.Context) *fault.Fault {
	if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fault.New(fault.Stopped, "Connecting to the MCP server was cancelled")
	}

	seconds := connectTimeout.Seconds()
	return fault.New(fault.Timeout, "The MCP server did not answer in time (the limit is %g s)", seconds).
		WithHint("Check that it speaks MCP there. If it installs itself on first use, run it once by hand.")
}

// isRPCError reports whether err holds a JSON-RPC error.
func isRPCError(err error) bool {
	_, ok := errors.AsType[*jsonrpc.Error](err)
	return ok
}
