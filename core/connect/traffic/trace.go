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
	t := &tracer{recording: r}
	timing := &r.record.Timing
	var dnsStart, connectStart, tlsStart time.Time

	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		DNSStart:             func(httptrace.DNSStartInfo) { t.startStep(&dnsStart) },
		DNSDone:              func(httptrace.DNSDoneInfo) { t.endStep(&dnsStart, &timing.DNS) },
		ConnectStart:         func(string, string) { t.startStep(&connectStart) },
		ConnectDone:          func(string, string, error) { t.endStep(&connectStart, &timing.Connect) },
		TLSHandshakeStart:    func() { t.startStep(&tlsStart) },
		TLSHandshakeDone:     func(tls.ConnectionState, error) { t.endStep(&tlsStart, &timing.TLS) },
		GotFirstResponseByte: t.gotFirstByte,
		WroteHeaderField:     t.wroteHeaderField,
		WroteHeaders:         t.wroteHeaders,
	})
}

// tracer passes what the transport reports on to a recording. The log's lock guards its fields.
type tracer struct {
	recording *Recording
	headers   []Header
	// headersRecorded keeps the headers of a redirect from replacing the request's.
	headersRecorded bool
}

// update makes a change unless the exchange is over. The transport calls from its own goroutines, even after that.
func (t *tracer) update(change func(*Exchange)) {
	r := t.recording
	r.log.mu.Lock()
	defer r.log.mu.Unlock()

	if !r.record.Over {
		change(&r.record.Exchange)
	}
}

func (t *tracer) startStep(start *time.Time) {
	t.update(func(*Exchange) { *start = time.Now() })
}

func (t *tracer) endStep(start *time.Time, total *time.Duration) {
	t.update(func(*Exchange) { *total += time.Since(*start) })
}

func (t *tracer) gotFirstByte() {
	t.update(func(e *Exchange) { e.Timing.FirstByte = time.Since(e.Started) })
}

func (t *tracer) wroteHeaderField(name string, values []string) {
	t.update(func(*Exchange) {
		for _, value := range values {
			t.headers = append(t.headers, Header{Name: name, Value: t.recording.maskHeader(name, value)})
		}
	})
}

func (t *tracer) wroteHeaders() {
	t.update(func(e *Exchange) {
		if !t.headersRecorded {
			e.Headers = t.headers
			t.headersRecorded = true
		}
	})
}

func (r *Recording) maskHeader(name, value string) string {
	isSameName := func(other string) bool { return strings.EqualFold(other, name) }

	switch {
	case name == ":path":
		value = r.mask().URL(value)
	case !secret.IsCredential(name) && slices.ContainsFunc(r.secretHeaders, isSameName):
		value = secret.Masked
	}

	return r.mask().Header(name, value)
}
