package run

import (
	"slices"
	"strings"

	"a2adesk/core/base/tracecontext"
	"a2adesk/core/connect/auth"
	"a2adesk/core/spec/card"
)

// withTrace gives a setup a new trace, unless it is a step's, which has its team's. It may be the copy of an old setup.
func (s Setup) withTrace() Setup {
	if s.Team == (TeamLink{}) {
		s.Trace = tracecontext.NewSender("")
	}

	return s
}

// beginCall gives the message that is about to be sent a span of its own.
func (r *Run) beginCall() {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.traceHeaders = r.Setup.Trace.NewCall()
}

// currentTraceHeaders returns those of the last message, which its polls and subscriptions carry too.
// There are none if the user gives a traceparent of their own.
func (r *Run) currentTraceHeaders() tracecontext.Headers {
	if r.hasUsersTraceparent() {
		return tracecontext.Headers{}
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	if r.traceHeaders.Parent == "" { // This process has sent no message on the run.
		r.traceHeaders = r.Setup.Trace.NewCall()
	}

	return r.traceHeaders
}

func (r *Run) hasUsersTraceparent() bool {
	account := r.manager.client.Accounts.For(r.Setup.Target.AccountID)

	// Elsewhere the user's header replaces ours in any case. Here ours would win, so a stale profile will not do.
	if r.Setup.Target.Binding == card.WebSocket && !r.manager.isQuiet() {
		_, _ = account.Load() // The call itself reports the error.
	}

	isTraceparent := func(c auth.Credential) bool { return strings.EqualFold(c.Slot.Name, tracecontext.ParentHeader) }
	return slices.ContainsFunc(account.Profile().Credentials, isTraceparent)
}
