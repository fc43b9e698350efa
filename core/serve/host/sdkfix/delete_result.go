package sdkfix

// The SDK answers the deletion of a push configuration with neither a result nor an error, which is not valid
// JSON-RPC.
//
// We add the empty result: {} in 1.0, and null in 0.3.

import (
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"

	"a2adesk/core/serve/host/wire"
)

// AddDeleteResult wraps the SDK's JSON-RPC handler of a version. Give it only deletions.
func AddDeleteResult(version a2a.ProtocolVersion, sdk http.Handler) http.Handler {
	emptyResult := "{}"
	if version == a2av0.Version {
		emptyResult = "null"
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		wire.CaptureReplies(sdk, r, func(reply wire.Envelope) {
			if reply.Error == nil {
				reply.Result = wire.OrDefault(reply.Result, emptyResult)
			}
			wire.WriteReply(w, reply)
		})
	})
}
