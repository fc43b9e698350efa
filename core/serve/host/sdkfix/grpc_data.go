package sdkfix

// The SDK's gRPC handlers can convert a data part to protobuf only if it is a plain map. Raw JSON fails, and so
// does data that is not an object. One such part would fail every list that includes its task.
//
// We decode raw JSON into maps, and wrap anything that is not an object as {"value": ...}.

import (
	"context"
	"encoding/json"

	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/serve/host/wire"
)

// ConvertDataForGRPC returns an interceptor that rewrites the data parts of replies as plain maps.
func ConvertDataForGRPC() a2asrv.CallInterceptor {
	return grpcDataInterceptor{}
}

type grpcDataInterceptor struct {
	a2asrv.PassthroughCallInterceptor
}

func (grpcDataInterceptor) After(_ context.Context, _ *a2asrv.CallContext, response *a2asrv.Response) error {
	response.Payload = dataMapper(plainObject).payload(response.Payload)
	return nil
}

func plainObject(data any) any {
	var value any
	_ = json.Unmarshal(wire.Encode(data), &value) // A number that is too large is left out.
	if _, isObject := value.(map[string]any); !isObject {
		return map[string]any{"value": value}
	}
	return value
}
