package host

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	legacy "github.com/a2aproject/a2a-go/a2a"
	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/kv"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/protocol"
)

// envelope is any JSON-RPC object. Its members stay raw, so that an id keeps its digits.
type envelope struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

const rpcVersion = "2.0"

type errorCode int

const (
	parseError          errorCode = -32700
	invalidRequest      errorCode = -32600
	invalidParams       errorCode = -32602
	versionNotSupported errorCode = -32009
)

func encode[T any](value T) json.RawMessage {
	encoded, _ := kv.Marshal(value) // All of it was decoded from JSON, or made here.
	return encoded
}

// or stands in for a member that was left out.
func or(member json.RawMessage, fallback string) json.RawMessage {
	if member == nil {
		return json.RawMessage(fallback)
	}
	return member
}

func failure(id json.RawMessage, code errorCode, message string) envelope {
	return envelope{JSONRPC: rpcVersion, ID: or(id, "null"), Error: encode(map[string]any{"code": code, "message": message})}
}

// newRPCHandler serves both versions of JSON-RPC at one address.
func newRPCHandler(agent Agent, handler a2asrv.RequestHandler, extended extendedCard) http.HandlerFunc {
	handlers := map[Interface]http.Handler{
		JSONRPC:       extended.overRPC(a2a.Version, a2asrv.NewJSONRPCHandler(handler)),
		LegacyJSONRPC: extended.overRPC(a2av0.Version, a2av0.NewJSONRPCHandler(handler)),
	}

	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.Header().Set("Allow", http.MethodPost)
			http.Error(w, "JSON-RPC requests are sent with POST.", http.StatusMethodNotAllowed)
			return
		}

		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, "The request was cut short, or is "+(&limit.Error{Size: limit.Frame}).Error()+".", http.StatusRequestEntityTooLarge)
			return
		}

		var call envelope
		_ = json.Unmarshal(body, &call) // The SDK reports what is wrong with it.
		version := string(versionOf(r))
		wanted := JSONRPC
		if strings.HasPrefix(version, "0.") {
			wanted = LegacyJSONRPC
		}

		w.Header().Set("Content-Type", "application/json") // The SDK's 0.3 handler leaves it off errors.
		r.Body = io.NopCloser(bytes.NewReader(body))
		switch {
		case !agent.offers(wanted):
			_, _ = w.Write(encode(failure(call.ID, versionNotSupported, "This agent does not speak version "+version+" of the protocol")))
		case wanted == LegacyJSONRPC && call.Method == "tasks/list":
			_, _ = w.Write(encode(listLegacyTasks(r.Context(), handler, call)))
		case protocol.OperationNamed(call.Method) == protocol.DeletePush:
			withResult(handlers[wanted], map[Interface]string{JSONRPC: "{}", LegacyJSONRPC: "null"}[wanted], w, r)
		default:
			handlers[wanted].ServeHTTP(w, r)
		}
	}
}

// withResult exists because the SDK answers a deletion with neither a result nor an error.
func withResult(sdk http.Handler, empty string, w http.ResponseWriter, r *http.Request) {
	replies := &replyWriter{header: http.Header{}, onReply: func(reply envelope) {
		if reply.Error == nil {
			reply.Result = or(reply.Result, empty)
		}
		_, _ = w.Write(encode(reply))
	}}

	sdk.ServeHTTP(replies, r)
	replies.Flush()
}

// listLegacyTasks fills a gap: the SDK lists tasks in 0.3 over REST and gRPC only.
func listLegacyTasks(ctx context.Context, handler a2asrv.RequestHandler, call envelope) envelope {
	var query legacy.ListTasksRequest
	if err := json.Unmarshal(or(call.Params, "{}"), &query); err != nil {
		return failure(call.ID, invalidParams, err.Error())
	}

	page, err := handler.ListTasks(ctx, a2av0.ToV1ListTasksRequest(&query))
	if err != nil { // Tasks are listed from memory, so only the query can be at fault. A guard words its own refusal.
		return failure(call.ID, invalidParams, err.Error())
	}
	return envelope{JSONRPC: rpcVersion, ID: or(call.ID, "null"), Result: encode(a2av0.FromV1ListTasksResponse(page))}
}
