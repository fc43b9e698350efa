package sdkfix

// The SDK's gRPC handlers can convert a data part to protobuf only if it is a plain map. Raw JSON fails, and so
// does data that is not an object. One such part would fail every list that includes its task.
//
// We decode raw JSON into maps, and wrap anything that is not an object as {"value": ...}.

import (
	"context"
	"encoding/json"

	"github.com/a2aproject/a2a-go/v2/a2a"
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
	switch payload := response.Payload.(type) {
	case *a2a.Message:
		response.Payload = messageForGRPC(payload)
	case *a2a.Task:
		response.Payload = taskForGRPC(payload)
	case *a2a.TaskStatusUpdateEvent:
		response.Payload = editCopy(payload, func(e *a2a.TaskStatusUpdateEvent) {
			e.Status.Message = messageForGRPC(e.Status.Message)
		})
	case *a2a.TaskArtifactUpdateEvent:
		response.Payload = editCopy(payload, func(e *a2a.TaskArtifactUpdateEvent) {
			e.Artifact = artifactForGRPC(e.Artifact)
		})
	case *a2a.ListTasksResponse:
		response.Payload = editCopy(payload, func(page *a2a.ListTasksResponse) {
			page.Tasks = mapSlice(page.Tasks, taskForGRPC)
		})
	}

	return nil
}

func taskForGRPC(task *a2a.Task) *a2a.Task {
	return editCopy(task, func(t *a2a.Task) {
		t.Status.Message = messageForGRPC(t.Status.Message)
		t.History = mapSlice(t.History, messageForGRPC)
		t.Artifacts = mapSlice(t.Artifacts, artifactForGRPC)
	})
}

func messageForGRPC(message *a2a.Message) *a2a.Message {
	return editCopy(message, func(m *a2a.Message) { m.Parts = mapSlice(m.Parts, partForGRPC) })
}

func artifactForGRPC(artifact *a2a.Artifact) *a2a.Artifact {
	return editCopy(artifact, func(a *a2a.Artifact) { a.Parts = mapSlice(a.Parts, partForGRPC) })
}

func partForGRPC(part *a2a.Part) *a2a.Part {
	return editCopy(part, func(p *a2a.Part) {
		data, isData := p.Content.(a2a.Data)
		if !isData {
			return
		}

		var value any
		_ = json.Unmarshal(wire.Encode(data.Value), &value) // A number that is too large is left out.
		if _, isObject := value.(map[string]any); !isObject {
			value = map[string]any{"value": value}
		}

		p.Content = a2a.Data{Value: value}
	})
}
