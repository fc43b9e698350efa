package host

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"
	legacygrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v0"
	a2agrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v1"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"google.golang.org/grpc"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
)

func (a Agent) offersGRPC() bool { return a.offers(GRPC) || a.offers(LegacyGRPC) }

// checkOneGRPC exists because a gRPC address has no path to tell agents apart by.
func checkOneGRPC(agents []Agent) error {
	rivals := slices.DeleteFunc(slices.Clone(agents), func(a Agent) bool { return !a.offersGRPC() })
	if len(rivals) > 1 {
		return fault.New(fault.Internal, "%s and %s cannot both offer gRPC on one port", rivals[0].Name(), rivals[1].Name()).
			WithHint("Serve one of them on another port.")
	}
	return nil
}

func mountGRPC(mux *http.ServeMux, agent Agent, handler a2asrv.RequestHandler) {
	handler = &a2asrv.InterceptedHandler{Handler: handler, Interceptors: []a2asrv.CallInterceptor{plainData{}}, Logger: quiet}
	server := grpc.NewServer(grpc.MaxRecvMsgSize(limit.Frame.Bytes))
	if agent.offers(GRPC) {
		a2agrpc.NewHandler(handler).RegisterWith(server)
	}
	if agent.offers(LegacyGRPC) {
		legacygrpc.NewHandler(handler).RegisterWith(server)
	}

	for service := range server.GetServiceInfo() {
		mux.Handle("/"+service+"/", agent.Guard.identifying(server))
	}
}

// plainData rewrites data parts as the maps that the SDK can turn into protobuf, which raw JSON is
// not. It works on copies, since all who follow a task share its events.
type plainData struct {
	a2asrv.PassthroughCallInterceptor
}

func (plainData) After(_ context.Context, _ *a2asrv.CallContext, response *a2asrv.Response) error {
	switch payload := response.Payload.(type) {
	case *a2a.Message:
		response.Payload = plainMessage(payload)
	case *a2a.Task:
		response.Payload = plainTask(payload)
	case *a2a.TaskStatusUpdateEvent:
		response.Payload = edited(payload, func(e *a2a.TaskStatusUpdateEvent) { e.Status.Message = plainMessage(e.Status.Message) })
	case *a2a.TaskArtifactUpdateEvent:
		response.Payload = edited(payload, func(e *a2a.TaskArtifactUpdateEvent) { e.Artifact = plainArtifact(e.Artifact) })
	case *a2a.ListTasksResponse:
		response.Payload = edited(payload, func(page *a2a.ListTasksResponse) { page.Tasks = each(page.Tasks, plainTask) })
	}

	return nil
}

func plainTask(task *a2a.Task) *a2a.Task {
	return edited(task, func(t *a2a.Task) {
		t.Status.Message, t.History, t.Artifacts = plainMessage(t.Status.Message), each(t.History, plainMessage), each(t.Artifacts, plainArtifact)
	})
}

func plainMessage(message *a2a.Message) *a2a.Message {
	return edited(message, func(m *a2a.Message) { m.Parts = each(m.Parts, plainPart) })
}

func plainArtifact(artifact *a2a.Artifact) *a2a.Artifact {
	return edited(artifact, func(a *a2a.Artifact) { a.Parts = each(a.Parts, plainPart) })
}

// plainPart wraps data that is no object, or else one such part would fail every list that has its task.
func plainPart(part *a2a.Part) *a2a.Part {
	return edited(part, func(p *a2a.Part) {
		data, isData := p.Content.(a2a.Data)
		if !isData {
			return
		}

		var value any
		_ = json.Unmarshal(encode(data.Value), &value) // A number that is too large is left out.
		if _, isObject := value.(map[string]any); !isObject {
			value = map[string]any{"value": value}
		}

		p.Content = a2a.Data{Value: value}
	})
}

func edited[T any](original *T, edit func(*T)) *T {
	if original == nil {
		return nil
	}
	changed := *original
	edit(&changed)
	return &changed
}

func each[T any](items []T, change func(T) T) []T {
	changed := make([]T, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}
