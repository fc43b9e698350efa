package traffic

import (
	"context"
	"crypto/tls"
	"net/http/httptrace"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/secret"
)

// Trace returns a context under which the steps of a connection are timed, and the request's headers
// are recorded as they are written.
func (r *Recording) Trace(ctx context.Context) context.Context {
	var dns, connect, handshake time.Time
	var written []Header
	first := true // A redirect's headers are not the request's.
	// The transport calls from its own goroutines, even after the exchange is over.
	note := func(change func(e *Exchange)) {
		r.log.mu.Lock()
		defer r.log.mu.Unlock()

		if !r.record.Over {
			change(&r.record.Exchange)
		}
	}

	start := func(at *time.Time) { note(func(*Exchange) { *at = time.Now() }) }
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		DNSStart:             func(httptrace.DNSStartInfo) { start(&dns) },
		DNSDone:              func(httptrace.DNSDoneInfo) { note(func(e *Exchange) { e.Timing.DNS += time.Since(dns) }) },
		ConnectStart:         func(string, string) { start(&connect) },
		ConnectDone:          func(string, string, error) { note(func(e *Exchange) { e.Timing.Connect += time.Since(connect) }) },
		TLSHandshakeStart:    func() { start(&handshake) },
		TLSHandshakeDone:     func(tls.ConnectionState, error) { note(func(e *Exchange) { e.Timing.TLS += time.Since(handshake) }) },
		GotFirstResponseByte: func() { note(func(e *Exchange) { e.Timing.FirstByte = time.Since(e.Started) }) },
		WroteHeaderField: func(name string, values []string) {
			note(func(*Exchange) {
				for _, value := range values {
					if name == ":path" {
						value = r.hide().URL(value)
					} else if !secret.IsCredential(name) && slices.ContainsFunc(r.concealed, func(own string) bool { return strings.EqualFold(own, name) }) {
						value = secret.Masked
					}
					written = append(written, Header{name, r.hide().Header(name, value)})
				}
			})
		},
		WroteHeaders: func() {
			note(func(e *Exchange) {
				if first {
					e.Headers = written
					first = false
				}
			})
		},
	})
}
