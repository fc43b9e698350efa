package client

import (
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/code"
	_ "google.golang.org/genproto/googleapis/rpc/errdetails" // Registers the types of a status's details.
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/grpcjson"
	"a2adesk/core/spec/protocol"
)

// sendGRPC uses the same HTTP client as the other bindings, so that gRPC has their limits, proxies and recording.
func sendGRPC(ctx context.Context, r Request, recording recorder, deliver deliverFunc) error {
	method, err := grpcjson.FindMethod(r.URL)
	if err != nil {
		return err
	}

	message, err := method.EncodeRequest(r.Body)
	if err != nil {
		return err
	}

	framed := requestBody{
		size: transport.GRPCPrefixSize + message.Len(),
		open: func() io.ReadCloser { return transport.GRPCBody(message) },
	}
	response, err := doHTTP(ctx, r, framed, recording)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	page, err := readGRPC(method, response, deliver)
	if page != nil {
		recording.SetErrorBody(page)
	}

	recording.SetTrailers(response.Trailer)
	return err
}

// readGRPC delivers the messages of a response. The page is a body that is not gRPC.
func readGRPC(method *grpcjson.Method, response *http.Response, deliver deliverFunc) (page []byte, err error) {
	if !transport.IsGRPC(response.Header) && response.Header.Get("Grpc-Status") == "" {
		body, _ := limit.Document.ReadAll(response.Body) // Even a part of it is useful evidence.
		return body, unexpectedResponse(response, body)
	}

	if err := transport.ReadMessages(response, method.DecodeReply, deliver); err != nil {
		return nil, unreadBody(response, err)
	}

	return nil, GRPCStatus(response)
}

// GRPCStatus returns the fault for the status of a response that has been read to its end, or nil if that is OK.
func GRPCStatus(response *http.Response) error {
	if response.Trailer.Get("Grpc-Status") == "" {
		return grpcError(response.Header) // A response with no messages may have its status in the headers.
	}

	return grpcError(response.Trailer)
}

// grpcError returns the fault for a call's status, or nil if that is OK.
func grpcError(trailer http.Header) error {
	number, err := strconv.Atoi(trailer.Get("Grpc-Status"))
	if err != nil {
		return fault.New(fault.Interrupted, "The gRPC call ended without a status")
	}

	statusCode := code.Code(number)
	if statusCode == code.Code_OK {
		return nil
	}

	name := statusCode.String()
	message := grpcMessage(trailer)
	details := protocol.ReadErrorDetails(grpcDetails(trailer))

	var failure *fault.Fault
	switch statusCode {
	case code.Code_UNAUTHENTICATED, code.Code_PERMISSION_DENIED:
		failure = protocol.NewAgentError(name+": "+message, 0, "", name)
	case code.Code_UNAVAILABLE, code.Code_CANCELLED, code.Code_DEADLINE_EXCEEDED, code.Code_RESOURCE_EXHAUSTED:
		failure = fault.New(fault.Interrupted, "%s: %s", name, message)
		failure.RetryAfter = transport.RetryAfter(trailer)
	default:
		failure = protocol.NewAgentError(message, 0, details.Reason, name).WithDetails("gRPC status " + name)
	}

	return failure.WithDetails(details.Lines...)
}

func grpcMessage(trailer http.Header) string {
	escaped := trailer.Get("Grpc-Message")
	if escaped == "" {
		return "The agent gave no reason"
	}

	message, err := url.PathUnescape(escaped)
	if err != nil {
		return escaped
	}

	return message
}

// grpcDetails returns a status's details as the JSON bindings have them. It leaves out those of unknown types.
func grpcDetails(trailer http.Header) *jsondoc.Value {
	encoded := strings.TrimRight(trailer.Get("Grpc-Status-Details-Bin"), "=")
	data, _ := base64.RawStdEncoding.DecodeString(encoded)

	var decoded status.Status
	_ = proto.Unmarshal(data, &decoded) // Broken details count as none.

	var details []string
	for _, detail := range decoded.GetDetails() {
		if json, err := protojson.Marshal(detail); err == nil {
			details = append(details, string(json))
		}
	}

	list, _ := jsondoc.Parse("[" + strings.Join(details, ",") + "]") // Details that nest too deeply count as none.
	return list
}
