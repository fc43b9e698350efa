package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
)

// grace is how long a server gets at each step of being stopped.
const grace = time.Second

// errExpired means that a request was not taken, since the server has forgotten the session.
var errExpired = errors.New("the MCP server no longer knows the session")

// session is one connection to a server, from its start to its loss.
type session struct {
	link   link
	peer   *sdk.ClientSession
	ledger ledger
	// stale signals that the tools have changed.
	stale chan struct{}

	life context.Context
	lose context.CancelCauseFunc
	// close clears a lost session away, and returns why it was lost.
	close func() *fault.Fault
}

func newSession(life context.Context, over link) *session {
	s := &session{link: over, stale: make(chan struct{}, 1)}
	s.life, s.lose = context.WithCancelCause(life)
	s.close = sync.OnceValue(s.shut)
	return s
}

func (s *session) shut() *fault.Fault {
	cause := context.Cause(s.life)
	wanted := cause == context.Canceled //nolint:errorlint // Only the bridge's own end gives it bare.
	if s.peer != nil {
		// Closing would drop the cancellations, and leave a remote server's tools running.
		for deadline := time.Now().Add(grace); wanted && !s.ledger.quiet() && time.Now().Before(deadline); {
			time.Sleep(5 * time.Millisecond)
		}
		impatient := time.AfterFunc(grace, s.link.end)
		_ = s.peer.Close() // Saying goodbye is a courtesy.
		impatient.Stop()
	}

	s.link.end()
	if wanted {
		return stopped()
	}

	return s.link.explain(cause, s.peer != nil)
}

// call runs a tool, and returns its result as the server spelt it. Updates holds the latest progress.
func (s *session) call(ctx context.Context, tool string, arguments *jsondoc.Value, updates chan string) (*jsondoc.Value, error) {
	return s.request(ctx, updates, func(ctx context.Context, meta sdk.Meta) (sdk.Result, error) {
		return s.peer.CallTool(ctx, &sdk.CallToolParams{Meta: meta, Name: tool, Arguments: arguments})
	})
}

// request prefers the result in the ledger to the SDK's, which also passes content of a type that the SDK refuses.
func (s *session) request(ctx context.Context, updates chan string, send func(context.Context, sdk.Meta) (sdk.Result, error)) (*jsondoc.Value, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()

	token := s.ledger.open(updates)
	decoded, err := send(ctx, sdk.Meta{"progressToken": token})
	sent, text := s.ledger.settle(token, ctx.Err() != nil && errors.Is(err, ctx.Err()))
	if text == "" && err == nil { // It came from the SDK's cache.
		encoded, _ := json.Marshal(map[string]sdk.Result{"result": decoded}) // It was JSON before.
		text = string(encoded)
	}

	if text != "" {
		return resultOf(text)
	}

	expired := !sent && errors.Is(errors.Join(err, context.Cause(s.life)), sdk.ErrSessionMissing)
	if s.life.Err() == nil && !expired {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if _, alone := errors.AsType[*jsonrpc.Error](err); alone && !errors.Is(err, sdk.ErrConnectionClosed) {
			return nil, s.link.explain(err, true) // HTTP can refuse one request and carry the others.
		}
	}

	s.lose(err)
	if expired {
		return nil, errExpired
	}

	return nil, s.close()
}

func resultOf(text string) (*jsondoc.Value, error) {
	reply, err := jsondoc.Parse(text)
	switch refusal := reply.Get("error"); {
	case err != nil:
		return nil, fault.New(fault.BadReply, "The MCP server's answer cannot be read: %v", err)
	case refusal != nil:
		return nil, fault.New(fault.BadReply, "The request to the MCP server failed: %s", human.Line(refusal.Get("message").Text(), maxWords))
	case reply.At("/result/resultType").Str() == "input_required":
		return nil, fault.New(fault.BadReply, "The MCP server asks for input of its own, which the bridge does not pass on")
	}

	return reply.Get("result"), nil
}

// maxWords is how many characters of a server's own words go into a fault.
const maxWords = 2000
