package client

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/grpcjson"
	"a2adesk/core/spec/protocol"
)

// overGRPC goes through the one HTTP client, so that gRPC has the same limits, proxies and record as the rest.
func (c *Client) overGRPC(ctx context.Context, r Request, recording *traffic.Recording, deliver func(frames []string)) error {
	method, err := grpcjson.Find(r.URL)
	if err != nil {
		return err
	}

	message, err := method.Request(r.Body)
	if err != nil {
		return err
	}

	response, err := do(ctx, r, string(transport.GRPCBody(message)), recording)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	if !transport.IsGRPC(response.Header) && response.Header.Get("Grpc-Status") == "" {
		body, _ := limit.Document.ReadAll(response.Body) // What there is of it is evidence enough.
		return refuse(response, body, recording)
	}

	if err := transport.ReadMessages(response.Body, method.Reply, deliver); err != nil {
		return transport.Explain(response.Request.URL, err)
	}

	recording.Trailed(response.Trailer)
	if response.Trailer.Get("Grpc-Status") == "" {
		return grpcOutcome(response.Header) // An answer with no messages may be all headers.
	}

	return grpcOutcome(response.Trailer)
}

func grpcOutcome(trailer http.Header) error {
	number, err := strconv.Atoi(trailer.Get("Grpc-Status"))
	if err != nil {
		return fault.New(fault.Interrupted, "The gRPC call ended without a status")
	}

	outcome := code.Code(number)
	message, err := url.PathUnescape(trailer.Get("Grpc-Message"))
	if err != nil {
		message = trailer.Get("Grpc-Message")
	}

	message = cmp.Or(message, "The agent gave no reason")
	switch outcome {
	case code.Code_OK:
		return nil
	case code.Code_UNAUTHENTICATED, code.Code_PERMISSION_DENIED:
		return protocol.Refusal(outcome.String()+": "+message, 0, "", outcome.String())
	case code.Code_UNAVAILABLE, code.Code_CANCELLED, code.Code_DEADLINE_EXCEEDED, code.Code_RESOURCE_EXHAUSTED:
		why := fault.New(fault.Interrupted, "%s: %s", outcome, message)
		why.RetryAfter = transport.RetryAfter(trailer)
		return why
	default:
		return protocol.Refusal(message, 0, grpcReason(trailer), outcome.String()).WithDetails("gRPC status " + outcome.String())
	}
}

// grpcReason returns A2A's name for the error, if the status has details that give it.
func grpcReason(trailer http.Header) string {
	var details status.Status
	data, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(trailer.Get("Grpc-Status-Details-Bin"), "="))
	_ = proto.Unmarshal(data, &details) // Broken details are no details.

	for _, detail := range details.GetDetails() {
		if info := new(errdetails.ErrorInfo); detail.UnmarshalTo(info) == nil {
			return info.GetReason()
		}
	}
	return ""
}
