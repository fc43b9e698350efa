package client

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// deliverFunc takes frames that arrived together.
type deliverFunc = func(frames []string)

// Exchange sends a request and delivers the frames of the response as they arrive, whether it is one
// reply or a stream. They are not masked. The error is a *fault.Fault, or the cause of the context's end.
func (c *Client) Exchange(ctx context.Context, r Request, deliver func(frames []string)) error {
	if r.line == nil {
		c.Traffic.WatchPasswordFields(ctx, r.passwords)
	}

	err := c.sendSigned(ctx, r, func(ctx context.Context, r Request, recording recorder) error {
		return c.roundTrip(ctx, r, recording, deliver)
	})

	switch {
	case errors.Is(err, errWantsOtherMediaType):
		r = r.withOtherMediaType()
	case needsSubscribeByGet(r, err):
		r.Method = http.MethodGet
		r.Body = ""
	default:
		return err
	}

	return c.Exchange(ctx, r, deliver)
}

// needsSubscribeByGet reports whether a REST subscription failed in a way that GET may fix.
// The specification subscribes with POST, but its protobuf definition with GET.
func needsSubscribeByGet(r Request, err error) bool {
	if err == nil || r.Operation != protocol.Subscribe {
		return false
	}
	if r.Method != http.MethodPost || !strings.Contains(r.URL, ":subscribe") {
		return false
	}

	status := fault.From(err).WireCode
	return status == http.StatusNotFound || status == http.StatusMethodNotAllowed
}

// Probe is Exchange for a request that may upset the agent. On WebSocket it has a connection of its
// own, so that no other call is cut off or given its response.
func (c *Client) Probe(ctx context.Context, r Request, deliver func(frames []string)) error {
	if r.Kind == traffic.WebSocket {
		// Calls share a connection only if their headers are the same.
		requestID := uuid.NewString()
		r.Header = r.Header.Clone()
		r.Header.Set("X-Request-Id", requestID)
		defer c.sockets.drop(requestID)
	}

	return c.Exchange(ctx, r, deliver)
}

// roundTrip sends a signed request, and records and delivers the frames of its response.
func (c *Client) roundTrip(ctx context.Context, r Request, recording recorder, deliver deliverFunc) error {
	var signInDemand *fault.Fault
	var sendErr error

	read := func(forward deliverFunc) {
		isFirstBatch := true
		sendErr = c.send(ctx, r, recording, func(frames []string) {
			if isFirstBatch && len(frames) == 1 {
				signInDemand = signInDemandIn(frames[0])
			}
			isFirstBatch = false

			if r.Operation == protocol.GetPush || r.Operation == protocol.ListPush {
				c.protectPushTokens(ctx, frames)
			}

			if signInDemand != nil {
				recording.SetErrorBody([]byte(frames[0]))
			} else if len(frames) > 0 {
				forward(frames)
			}
		})
	}
	consume := func(frames []string) {
		recording.Received(frames...)
		deliver(frames)
	}

	if r.line == nil {
		readAhead(read, consume)
	} else {
		read(consume) // The other users keep the cores busy.
	}

	switch {
	case signInDemand != nil:
		return signInDemand
	case sendErr != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	default:
		return sendErr
	}
}

// readAhead has another goroutine read the next frames while these are being decoded.
func readAhead(read func(forward deliverFunc), consume deliverFunc) {
	batches := make(chan []string, 1)

	go func() {
		defer close(batches)
		read(func(frames []string) { batches <- slices.Clone(frames) })
	}()

	for frames := range batches {
		consume(frames)
	}
}

// send sends a request over its kind of connection.
func (c *Client) send(ctx context.Context, r Request, recording recorder, deliver deliverFunc) error {
	switch r.Kind {
	case traffic.GRPC:
		return sendGRPC(ctx, r, recording, deliver)
	case traffic.WebSocket:
		if r.line != nil {
			return r.line.sockets.send(ctx, r, recording, deliver)
		}
		return c.sockets.send(ctx, r, recording, deliver)
	default:
		return sendHTTP(ctx, r, recording, deliver)
	}
}

// maxSignInDemandBytes is the size of the largest frame that is checked for a demand to sign in.
const maxSignInDemandBytes = 4096

// signInDemandIn returns the fault in a frame that demands a sign-in, as the Go SDK sends one, or nil.
func signInDemandIn(frame string) *fault.Fault {
	if len(frame) > maxSignInDemandBytes || !strings.Contains(frame, `"error"`) {
		return nil
	}

	_, failure := protocol.ParseResult(frame)
	if !failure.NeedsSignIn() {
		return nil
	}

	return failure
}

// protectPushTokens masks the tokens in push configs, including those that this process did not make.
func (c *Client) protectPushTokens(ctx context.Context, frames []string) {
	for _, frame := range frames {
		result, _ := protocol.ParseResult(frame) // An error holds no configs.
		configs, _ := protocol.ReadPushConfigs(result, "")
		for _, config := range configs {
			c.Traffic.Protect(ctx, config.Token, config.Credentials)
		}
	}
}
