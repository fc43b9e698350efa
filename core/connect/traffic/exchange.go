// Package traffic records what crosses the wire, and writes it out as text, as curl and as HAR.
package traffic

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
)

// Kind is how an exchange is carried.
type Kind string

// The kinds of exchange.
const (
	HTTP      Kind = "http"
	GRPC      Kind = "grpc"
	WebSocket Kind = "websocket"
	// Webhook is a request that came to us.
	Webhook Kind = "webhook"
)

// Header is one line of headers.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Timing is how long the steps of an exchange took. FirstByte and Total count from its start, and
// the others are zero on a connection that was open already.
type Timing struct {
	DNS       time.Duration `json:"dns,omitempty"`
	Connect   time.Duration `json:"connect,omitempty"`
	TLS       time.Duration `json:"tls,omitempty"`
	FirstByte time.Duration `json:"firstByte,omitempty"`
	Total     time.Duration `json:"total,omitempty"`
}

// Exchange is a request and its answer, without their bodies. Runs store it as JSON.
type Exchange struct {
	// Title is what it was for, such as "GetTask".
	Title   string    `json:"title"`
	Kind    Kind      `json:"kind"`
	Started time.Time `json:"started"`
	Method  string    `json:"method"`
	URL     string    `json:"url"`
	// Headers and ReplyHeaders are the handshake's, on a WebSocket.
	Headers      []Header `json:"headers,omitempty"`
	Redirects    []string `json:"redirects,omitempty"`
	Protocol     string   `json:"protocol,omitempty"`
	Status       int      `json:"status,omitempty"`
	ReplyHeaders []Header `json:"replyHeaders,omitempty"`
	Trailers     []Header `json:"trailers,omitempty"`
	// Page is the start of a body that is not frames, such as a gateway's error.
	Page   string `json:"page,omitempty"`
	Frames int    `json:"frames,omitempty"`
	Bytes  int64  `json:"bytes,omitempty"`
	Timing Timing `json:"timing"`
	Over   bool   `json:"over,omitempty"`
	// Note says what was made of a webhook's call.
	Note  string       `json:"note,omitempty"`
	Fault *fault.Fault `json:"fault,omitempty"`
}

// Frame is one event of a stream, one message on a socket, or the whole of a plain reply.
type Frame struct {
	// At counts from the start of the exchange.
	At   time.Duration
	Sent bool
	Data string
}

// Bodies gives what an exchange carried. Its methods may read the store.
type Bodies interface {
	Request() (string, error)
	// Frames returns up to count frames from a position on.
	Frames(from, count int) ([]Frame, error)
}

// Record is an exchange with its bodies.
type Record struct {
	// ID tells it from the others in the same list.
	ID int
	Exchange
	Bodies Bodies
}

// EachFrame visits the frames that the record counts, reading a few at a time.
func (r Record) EachFrame(visit func(Frame)) error {
	for from := 0; from < r.Frames; {
		frames, err := r.Bodies.Frames(from, min(r.Frames-from, 1000))
		if len(frames) == 0 || err != nil {
			return err
		}

		for _, frame := range frames {
			visit(frame)
		}

		from += len(frames)
	}

	return nil
}

// Outcome is the status in a word or two, such as "200" or "gRPC 5".
func (e *Exchange) Outcome() string {
	switch status := Value(slices.Concat(e.Trailers, e.ReplyHeaders), "grpc-status"); {
	case status == "0":
		return "OK"
	case status != "":
		return "gRPC " + status
	case e.Status != 0:
		return strconv.Itoa(e.Status)
	case e.Fault != nil:
		return "Failed"
	case e.Over:
		return "Done"
	}

	return "Waiting"
}

// StatusLine is the first line of the answer, or empty if none came.
func (e *Exchange) StatusLine() string {
	if e.Status == 0 {
		return ""
	}
	return strings.TrimSpace(fmt.Sprintf("%s %d %s", e.Protocol, e.Status, http.StatusText(e.Status)))
}

// Value returns a header's first value.
func Value(headers []Header, name string) string {
	if i := slices.IndexFunc(headers, func(h Header) bool { return strings.EqualFold(h.Name, name) }); i >= 0 {
		return headers[i].Value
	}
	return ""
}

// Lines writes headers one to a line.
func Lines(headers []Header) string {
	lines := make([]string, len(headers))
	for i, h := range headers {
		lines[i] = h.Name + ": " + h.Value
	}
	return strings.Join(lines, "\n")
}

// ParseLines reads headers as Lines writes them.
func ParseLines(text string) (http.Header, error) {
	header := http.Header{}
	for line := range strings.Lines(text) {
		name, value, found := strings.Cut(strings.TrimSpace(line), ":")
		name = strings.TrimSpace(name)
		if !found && name == "" {
			continue
		}
		if !found || name == "" || strings.ContainsAny(name, " \t") {
			return nil, fault.New(fault.Usage, "%q is not a header", cmp.Or(name, strings.TrimSpace(line))).WithHint("Write one to a line, like Accept: application/json")
		}

		header.Add(name, strings.TrimSpace(value))
	}

	return header, nil
}

func headersOf(header http.Header, hide secret.Mask) (headers []Header) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			headers = append(headers, Header{name, hide.Header(name, value)})
		}
	}
	return headers
}

// automatic lists the headers that the connection writes for itself.
var automatic = []string{"host", "content-length", "transfer-encoding", "accept-encoding", "connection", "upgrade", "sec-websocket-key", "sec-websocket-version"}

// Chosen returns the request's headers without those that the connection writes for itself.
func (e *Exchange) Chosen() []Header {
	return slices.DeleteFunc(slices.Clone(e.Headers), func(h Header) bool {
		return strings.HasPrefix(h.Name, ":") || slices.Contains(automatic, strings.ToLower(h.Name))
	})
}
