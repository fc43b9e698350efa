// Package traffic records what crosses the wire, and writes it out as text, as curl and as HAR.
package traffic

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/fault"
)

// Kind is how an exchange is carried.
type Kind string

// The kinds of exchange.
const (
	HTTP      Kind = "http"
	GRPC      Kind = "grpc"
	WebSocket Kind = "websocket"
	// Webhook is an incoming request.
	Webhook Kind = "webhook"
)

// DuplicateNote is the Note of a call to a webhook that is known to repeat an earlier one.
const DuplicateNote = "A duplicate, which was ignored"

// Timing is how long the steps of an exchange took. FirstByte and Total count from its start.
// The others are zero on a reused connection.
type Timing struct {
	DNS       time.Duration `json:"dns,omitempty"`
	Connect   time.Duration `json:"connect,omitempty"`
	TLS       time.Duration `json:"tls,omitempty"`
	FirstByte time.Duration `json:"firstByte,omitempty"`
	Total     time.Duration `json:"total,omitempty"`
}

// Exchange is a request and its response, without their bodies.
// Runs store it as JSON, and their checkpoints as gob, which depends on the names of its fields.
type Exchange struct {
	// Title says what it was for, such as "GetTask".
	Title   string    `json:"title"`
	Kind    Kind      `json:"kind"`
	Started time.Time `json:"started"`
	Method  string    `json:"method"`
	URL     string    `json:"url"`
	// On a WebSocket, the request's and the response's headers are those of the handshake.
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
	// Note says how a webhook's call was handled.
	Note  string       `json:"note,omitempty"`
	Fault *fault.Fault `json:"fault,omitempty"`
	// Error is set if the reply ended with one, whatever its status.
	Error *ReplyError `json:"error,omitempty"`
	// Relayed is set if a tap passed the exchange on for another program.
	Relayed *Relayed `json:"relayed,omitempty"`
}

// Relayed is what a tap knows of an exchange, beyond what was on the wire.
type Relayed struct {
	// CallerProcess and AgentProcess are the ids of the processes at its two ends. Each is zero if it is not known.
	CallerProcess int `json:"callerProcess,omitempty"`
	AgentProcess  int `json:"agentProcess,omitempty"`
	// Held is the time from the exchange's start until the tap began to pass it on. The agent cannot have had it sooner.
	Held time.Duration `json:"held,omitempty"`
	// IsWithheld is set if the agent never got it.
	IsWithheld bool `json:"withheld,omitempty"`
	// Injected describes the fault that the tap injected, such as "503" or "a delay of 2s".
	Injected string `json:"injected,omitempty"`
	// IsMocked is set if the tap answered from a recorded trace, or refused for want of a match.
	IsMocked bool `json:"mocked,omitempty"`
}

// Note says what the tap did to the exchange, or is empty if it only passed it on. The receiver may be nil.
func (r *Relayed) Note() string {
	switch {
	case r == nil || (r.Injected == "" && !r.IsMocked):
		return ""
	case r.Injected == "":
		return "Mocked by the tap"
	case r.IsMocked:
		return "Mocked by the tap, which also injected " + r.Injected
	default:
		return "Injected by the tap: " + r.Injected
	}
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
	// Frames returns up to count frames, starting at the index from.
	Frames(from, count int) ([]Frame, error)
}

// Record is an exchange with its bodies.
type Record struct {
	// ID is unique among the records of one list.
	ID int
	Exchange
	Bodies Bodies
}

// framesPerRead is how many frames EachFrame holds at a time.
const framesPerRead = 1000

// EachFrame visits the frames that the record counts, reading a few at a time.
func (r Record) EachFrame(visit func(Frame)) error {
	for from := 0; from < r.Frames; {
		frames, err := r.Bodies.Frames(from, min(r.Frames-from, framesPerRead))
		if err != nil {
			return err
		}
		if len(frames) == 0 {
			return nil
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
	grpcStatus := HeaderValue(slices.Concat(e.Trailers, e.ReplyHeaders), "grpc-status")

	switch {
	case grpcStatus == "0":
		return "OK"
	case grpcStatus != "":
		return "gRPC " + grpcStatus
	case e.Status != 0:
		return strconv.Itoa(e.Status)
	case e.Fault != nil:
		return "Failed"
	case e.Over:
		return "Done"
	default:
		return "Waiting"
	}
}

// StatusLine is the first line of the response, or empty if none came.
func (e *Exchange) StatusLine() string {
	if e.Status == 0 {
		return ""
	}

	line := fmt.Sprintf("%s %d %s", e.Protocol, e.Status, http.StatusText(e.Status))
	return strings.TrimSpace(line)
}

// ExplicitHeaders returns the request's headers without those that the connection writes for itself.
func (e *Exchange) ExplicitHeaders() []Header {
	return slices.DeleteFunc(slices.Clone(e.Headers), Header.isAutomatic)
}
