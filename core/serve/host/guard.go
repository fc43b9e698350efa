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

	"a2adesk/core/serve/host/sdkfix"
)

// Guard checks credentials on every binding. An agent's public card, its keys and its Routes need none.
type Guard struct {
	// Identify returns who sent a request. Its error is either ErrNoCredentials or a message that tells the
	// caller what is wrong with their credentials. On a WebSocket it sees the upgrade, and then each call with
	// its service parameters.
	Identify func(*http.Request) (Caller, error)
	// Challenges are the WWW-Authenticate values of a 401, such as `Bearer realm="Billing"`.
	Challenges []string
	// RequiredScope, if set, returns the scope that a call needs, or "" for none. A caller who lacks it gets a 403.
	RequiredScope func(Call) string
}

// ErrNoCredentials is what Identify returns for a request without credentials.
var ErrNoCredentials = errors.New("this agent needs credentials; its card says how to sign in")

// Call is an operation that a caller asks for.
type Call struct {
	// Method is the operation's name in 1.0, such as "ListTasks", whatever the binding and version.
	Method string
	// Message is the message being sent, or nil for other operations.
	Message *a2a.Message
}

// Caller is someone whom a Guard has authenticated.
type Caller struct {
	Name   string
	Scopes []string
}

// HasScope reports whether the caller holds a scope. Everyone holds the empty scope.
func (c Caller) HasScope(scope string) bool {
	return scope == "" || slices.Contains(c.Scopes, scope)
}

// scopeAttribute is the attribute of the SDK's user that holds the scopes, separated by spaces.
const scopeAttribute = "scope"

// CallerOf returns who sent an executor its message. It returns the zero Caller if the agent has no Guard, or
// if the task is being resumed.
func CallerOf(request *a2asrv.ExecutorContext) Caller {
	if request.User == nil {
		return Caller{}
	}

	scopes, _ := request.User.Attributes[scopeAttribute].(string)
	return Caller{Name: request.User.Name, Scopes: strings.Fields(scopes)}
}

// authState travels in a request's context. It carries the result of Identify in to the SDK's handler, and a
// missing scope back out.
type authState struct {
	caller       Caller
	err          error
	missingScope atomic.Pointer[string]
}

type authStateKey struct{}

// authenticate identifies the caller, and returns the request with the result in its context.
func (g *Guard) authenticate(r *http.Request) (*authState, *http.Request) {
	caller, err := g.Identify(r)
	state := &authState{caller: caller, err: err}

	ctx := context.WithValue(r.Context(), authStateKey{}, state)
	return state, r.WithContext(ctx)
}

// identifyCaller identifies the caller but leaves any refusal to authorizeCalls. It is for bindings whose calls
// have no HTTP status of their own.
func (g *Guard) identifyCaller(next http.Handler) http.Handler {
	if g == nil {
		return next
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, r = g.authenticate(r)
		next.ServeHTTP(w, r)
	})
}

// requireCaller refuses a request with status 401 or 403, which the SDK's JSON-RPC handlers and streams never do.
func (g *Guard) requireCaller(next http.Handler) http.Handler {
	if g == nil {
		return next
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		state, r := g.authenticate(r)
		if state.err != nil {
			g.writeUnauthorized(w, r, state.err)
			return
		}

		refuseMissingScope := func(w http.ResponseWriter) bool {
			scope := state.missingScope.Load()
			if scope == nil {
				return false
			}

			g.writeForbidden(w, *scope)
			return true
		}
		sdkfix.ServeWithDelayedStatus(next, w, r, refuseMissingScope)
	})
}

// authorizeCalls passes on only the calls that the guard allows.
func (g *Guard) authorizeCalls(handler a2asrv.RequestHandler) a2asrv.RequestHandler {
	if g == nil {
		return handler
	}
	return intercept(handler, guardInterceptor{guard: g})
}

type guardInterceptor struct {
	a2asrv.PassthroughCallInterceptor
	guard *Guard
}

func (i guardInterceptor) Before(
	ctx context.Context,
	callCtx *a2asrv.CallContext,
	request *a2asrv.Request,
) (context.Context, any, error) {
	state, ok := ctx.Value(authStateKey{}).(*authState)
	if !ok {
		return ctx, nil, a2a.ErrUnauthenticated
	}
	if state.err != nil {
		return ctx, nil, fmt.Errorf("%w: %w", a2a.ErrUnauthenticated, state.err)
	}

	call := Call{Method: callCtx.Method()}
	if send, _ := request.Payload.(*a2a.SendMessageRequest); send != nil {
		call.Message = send.Message
	}

	if i.guard.RequiredScope != nil {
		if scope := i.guard.RequiredScope(call); !state.caller.HasScope(scope) {
			state.missingScope.Store(&scope)
			return ctx, nil, fmt.Errorf("%w: %s", a2a.ErrUnauthorized, missingScopeMessage(scope))
		}
	}

	attributes := map[string]any{scopeAttribute: strings.Join(state.caller.Scopes, " ")}
	callCtx.User = a2asrv.NewAuthenticatedUser(state.caller.Name, attributes)
	return ctx, nil, nil
}
