package sdkfix

// In 0.3, the SDK lists tasks over REST and gRPC, but not over JSON-RPC.
//
// We answer tasks/list ourselves.

import (
	"context"
	"encoding/json"

	legacy "github.com/a2aproject/a2a-go/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/serve/host/wire"
)

// ListLegacyTasks returns the reply to a 0.3 tasks/list call.
func ListLegacyTasks(ctx context.Context, handler a2asrv.RequestHandler, call wire.Envelope) wire.Envelope {
	var query legacy.ListTasksRequest
	if err := json.Unmarshal(wire.OrDefault(call.Params, "{}"), &query); err != nil {
		return wire.ErrorReply(call.ID, wire.InvalidParams, err.Error())
	}

	page, err := handler.ListTasks(ctx, a2av0.ToV1ListTasksRequest(&query))
	if err != nil {
		// Tasks are listed from memory, so only the query can be wrong. If a guard refused the call, it replaces
		// this reply with its own.
		return wire.ErrorReply(call.ID, wire.InvalidParams, err.Error())
	}

	return wire.ResultReply(call.ID, wire.Encode(a2av0.FromV1ListTasksResponse(page)))
}
