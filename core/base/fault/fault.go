// Package fault describes a failure so that both front ends can show its cause and a next step.
package fault

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Code classifies a fault. The values follow the A2A CLI specification, in which the code of a protocol
// error is its name, such as TaskNotFoundError.
type Code string

// The codes of faults that are not protocol errors.
const (
	Usage        Code = "A2ACLI_ERR_USAGE"
	CardNotFound Code = "A2ACLI_ERR_CARD_NOT_FOUND"
	CardInvalid  Code = "A2ACLI_ERR_CARD_INVALID"
	Unreachable  Code = "A2ACLI_ERR_UNREACHABLE"
	SignInNeeded Code = "A2ACLI_ERR_CREDENTIALS_MISSING"
	SignInFailed Code = "A2ACLI_ERR_AUTH_FAILED"
	// OriginNotAllowed means that a credential would have gone to an origin that the user has not approved.
	OriginNotAllowed Code = "A2ADESK_ERR_ORIGIN_NOT_ALLOWED"
	Timeout          Code = "A2ACLI_ERR_TIMEOUT"
	Internal         Code = "A2ACLI_ERR_INTERNAL"
	Interrupted      Code = "A2ADESK_ERR_INTERRUPTED"
	Stopped          Code = "A2ADESK_ERR_STOPPED"
	BadReply         Code = "A2ADESK_ERR_BAD_REPLY"
	Storage          Code = "A2ADESK_ERR_STORAGE"
	// AgentFailed means that an agent's framework reported an error, and left its task unfinished.
	AgentFailed Code = "A2ADESK_ERR_AGENT_FAILED"
)

// Fault is an error with a code and a hint about what to do next. Runs store it as JSON.
type Fault struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// Details are lines of evidence, such as each address tried or the body of an error page.
	Details []string `json:"details,omitempty"`
	// WireCode is the JSON-RPC error code or the HTTP status, if there was one.
	WireCode int `json:"a2aCode,omitempty"`
	// Origin is set if an origin was not allowed, or if its certificate is not trusted.
	Origin string `json:"origin,omitempty"`
	// Cause is the underlying error, for callers that need more than the message.
	Cause error `json:"-"`
	// RetryAfter is how long the other side asked us to wait, if it did.
	RetryAfter time.Duration `json:"-"`
	// Unsent is set if the request is known not to have left, so that another address may be tried.
	Unsent bool `json:"-"`
	// InFlight is set if credentials ran out during the request, so that the agent may have acted on it.
	InFlight bool `json:"-"`
}

// New makes a fault whose message is formatted as by fmt.Sprintf.
func New(code Code, format string, args ...any) *Fault {
	return &Fault{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithHint sets the next step.
func (f *Fault) WithHint(hint string) *Fault {
	f.Hint = hint
	return f
}

// WithDetails adds lines of evidence.
func (f *Fault) WithDetails(lines ...string) *Fault {
	f.Details = append(f.Details, lines...)
	return f
}

// Transient reports whether a later retry may succeed.
func (f *Fault) Transient() bool {
	switch f.Code {
	case Unreachable, Interrupted, Timeout:
		return true
	case BadReply:
		return f.WireCode == http.StatusRequestTimeout ||
			f.WireCode == http.StatusTooManyRequests ||
			f.WireCode >= http.StatusInternalServerError
	default:
		return false
	}
}

// NeedsSignIn reports whether the user has to sign in, or change the sign-in settings.
func (f *Fault) NeedsSignIn() bool {
	if f == nil {
		return false
	}
	return f.Code == SignInNeeded || f.Code == SignInFailed || f.Origin != ""
}

func (f *Fault) Error() string { return f.Message }

func (f *Fault) Unwrap() error { return f.Cause }

// WithCause sets the cause.
func (f *Fault) WithCause(cause error) *Fault {
	f.Cause = cause
	return f
}

// From returns the fault in err's chain, or else wraps err as an internal one. Nil stays nil.
func From(err error) *Fault {
	if err == nil {
		return nil
	}
	if f, ok := errors.AsType[*Fault](err); ok {
		return f
	}
	return &Fault{Code: Internal, Message: err.Error()}
}
