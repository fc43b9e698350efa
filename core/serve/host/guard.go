package host

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

// Guard checks credentials on every binding. An agent's public card, its keys and its Routes stay open.
type Guard struct {
	// Identify says who sent a request. Its error is ErrNoCredentials, or else tells the caller what is
	// wrong with theirs. On a WebSocket it sees the upgrade, and then each call with its service parameters.
	Identify func(*http.Request) (Caller, error)
	// Challenges are the WWW-Authenticate values of a 401, such as `Bearer realm="Billing"`.
	Challenges []string
	// Scope, if set, returns the scope that a call needs, or "" for none. A caller who lacks it gets a 403.
	Scope func(Call) string
}

// ErrNoCredentials is how Identify reports a request that has none.
var ErrNoCredentials = errors.New("this agent needs credentials; its card says how to sign in")

// Call is an operation that a caller asks for.
type Call struct {
	// Method is its name in 1.0, such as "ListTasks", whatever the binding and version.
	Method string
	// Message is what is being sent, if anything.
	Message *a2a.Message
}

// Caller is someone whom a Guard has let in.
type Caller struct {
	Name   string
	Scopes []string
}

// Has reports whether the caller holds a scope. Everyone holds the empty one.
func (c Caller) Has(scope string) bool { return scope == "" || slices.Contains(c.Scopes, scope) }

const scopeAttribute = "scope"

// CallerOf returns who sent an executor its message. That is no one if the agent has no Guard, or is resuming.
func CallerOf(request *a2asrv.ExecutorContext) Caller {
	if request.User == nil {
		return Caller{}
	}
	scopes, _ := request.User.Attributes[scopeAttribute].(string)
	return Caller{request.User.Name, strings.Fields(scopes)}
}

// visit carries a request's identity in to the SDK's handler, and a missing scope back out.
type visit struct {
	caller  Caller
	failure error
	lacks   atomic.Pointer[string]
}

type visitKey struct{}

func (g *Guard) visit(r *http.Request) (*visit, *http.Request) {
	v := new(visit)
	v.caller, v.failure = g.Identify(r)
	return v, r.WithContext(context.WithValue(r.Context(), visitKey{}, v))
}

// identifying leaves refusals to the handler, for a binding whose calls have no HTTP status of their own.
func (g *Guard) identifying(next http.Handler) http.Handler {
	if g == nil {
		return next
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, r = g.visit(r)
		next.ServeHTTP(w, r)
	})
}

// requiring refuses with an HTTP status, which the SDK's JSON-RPC handlers and its streams never do.
func (g *Guard) requiring(next http.Handler) http.Handler {
	if g == nil {
		return next
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v, r := g.visit(r)
		if v.failure != nil {
			g.challenge(w, r, v.failure)
			return
		}

		held := &heldWriter{ResponseWriter: w, guard: g, visit: v}
		next.ServeHTTP(held, r)
		held.release()
	})
}

// checking passes on only the calls that the guard allows.
func (g *Guard) checking(handler a2asrv.RequestHandler) a2asrv.RequestHandler {
	if g == nil {
		return handler
	}
	return &a2asrv.InterceptedHandler{Handler: handler, Interceptors: []a2asrv.CallInterceptor{checker{guard: g}}, Logger: quiet}
}

type checker struct {
	a2asrv.PassthroughCallInterceptor
	guard *Guard
}

func (c checker) Before(ctx context.Context, from *a2asrv.CallContext, request *a2asrv.Request) (context.Context, any, error) {
	v, identified := ctx.Value(visitKey{}).(*visit)
	if !identified {
		return ctx, nil, a2a.ErrUnauthenticated
	}
	if v.failure != nil {
		return ctx, nil, fmt.Errorf("%w: %w", a2a.ErrUnauthenticated, v.failure)
	}

	call := Call{Method: from.Method()}
	if send, isSend := request.Payload.(*a2a.SendMessageRequest); isSend && send != nil {
		call.Message = send.Message
	}

	if c.guard.Scope != nil {
		if scope := c.guard.Scope(call); !v.caller.Has(scope) {
			v.lacks.Store(&scope)
			return ctx, nil, fmt.Errorf("%w: %s", a2a.ErrUnauthorized, lacking(scope))
		}
	}

	from.User = a2asrv.NewAuthenticatedUser(v.caller.Name, map[string]any{scopeAttribute: strings.Join(v.caller.Scopes, " ")})
	return ctx, nil, nil
}

func lacking(scope string) string { return "this needs the scope " + scope }
