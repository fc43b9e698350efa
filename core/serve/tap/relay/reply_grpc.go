package relay

import (
	"bufio"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/grpcjson"
	"a2adesk/core/spec/protocol"
)

func newGRPCResponse() *http.Response {
	response := newResponse(http.StatusOK, "application/grpc", "")
	response.Proto = "HTTP/2.0"
	response.Header.Del("Content-Length")

	return response
}

// grpcErrorResponse returns a response with no messages, which has its status in its headers.
func grpcErrorResponse(wireErr protocol.WireError) *http.Response {
	response := newGRPCResponse()
	maps.Copy(response.Header, grpcStatus(wireErr))

	return response
}

func grpcStatus(wireErr protocol.WireError) http.Header {
	number := code.Code_value[wireErr.Status]
	trailer := http.Header{
		"Grpc-Status":  {strconv.Itoa(int(number))},
		"Grpc-Message": {strings.ReplaceAll(url.PathEscape(wireErr.Message), "%20", " ")},
	}
	if wireErr.Reason == "" {
		return trailer
	}

	// Neither can fail with valid UTF-8.
	info, _ := anypb.New(&errdetails.ErrorInfo{Reason: wireErr.Reason, Domain: protocol.ErrorDomain})
	message := strings.ToValidUTF8(wireErr.Message, "\ufffd")
	details, _ := proto.Marshal(&status.Status{Code: number, Message: message, Details: []*anypb.Any{info}})

	trailer.Set("Grpc-Status-Details-Bin", base64.RawStdEncoding.EncodeToString(details))
	return trailer
}

func (x *exchange) grpcReply(reply *Reply) *http.Response {
	method, _ := grpcjson.FindMethod(x.to.path) // An unknown method refuses to encode.

	var messages []Frame
	for _, frame := range reply.Frames {
		message, err := method.EncodeReply(frame.Text)
		if err != nil {
			return grpcErrorResponse(unusableFrame(err))
		}

		var framed strings.Builder
		out := bufio.NewWriter(&framed)
		_, _ = out.Write(transport.GRPCPrefix(message.Len())) // A builder takes everything.
		message.Write(out)
		_ = out.Flush()

		messages = append(messages, Frame{After: frame.After, Until: frame.Until, Text: framed.String()})
	}

	trailer := http.Header{"Grpc-Status": {"0"}}
	if wireErr, ok := reply.wireError(); ok {
		trailer = grpcStatus(wireErr)
	}

	response := newGRPCResponse()
	if len(messages) == 0 {
		maps.Copy(response.Header, trailer)
		return response
	}

	response.Trailer = trailer
	x.setPacedBody(response, messages)
	return response
}
