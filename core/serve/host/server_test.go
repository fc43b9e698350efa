package host_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	a2apb "github.com/a2aproject/a2a-go/v2/a2apb/v1"
	"github.com/gorilla/websocket"
	"go.uber.org/goleak"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func say(text string) *a2a.SendMessageRequest { return official.NewRequest("", a2a.NewTextPart(text)) }

func TestOnlyOneAgentMayOfferGRPC(t *testing.T) {
	second := hosttest.Agent()
	second.Path = "second"
	second.Interfaces = []host.Interface{host.LegacyGRPC}
	if _, err := host.Start(0, nil, hosttest.Agent(), second); err == nil || !strings.Contains(err.Error(), "cannot both offer gRPC") {
		t.Errorf("got %v", err)
	}
}

func TestEveryInterfaceListsTheTasksOfAll(t *testing.T) {
	url := hosttest.Start(t)
	// Data that is no object is what the SDK's gRPC handler cannot send.
	id := official.Dial(t, url)[0].SendForTask(t, official.NewRequest("", a2a.NewDataPart([]any{1.0})), a2a.TaskStateCompleted).ID
	official.ForEachInterface(t, url, func(t *testing.T, c official.Client) {
		if c.Name == "JSONRPC 0.3" { // The SDK's client has no such call.
			_, reply := official.Fetch(t, http.MethodPost, url, `{"jsonrpc":"2.0","id":1,"method":"tasks/list"}`)
			if jsondoc.MustParse(reply).At("/result/tasks/0/id").Str() != string(id) {
				t.Errorf("got %s", reply)
			}
			return
		}

		page, err := c.ListTasks(t.Context(), &a2a.ListTasksRequest{IncludeArtifacts: true})
		if err != nil || len(page.Tasks) != 1 || page.Tasks[0].ID != id {
			t.Errorf("got %+v, %v", page, err)
		}
	})
}

func grpcStub(t *testing.T, url string, options ...grpc.DialOption) a2apb.A2AServiceClient {
	t.Helper()
	conn, err := grpc.NewClient(strings.Split(url, "/")[2], append(options, grpc.WithTransportCredentials(insecure.NewCredentials()))...)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = conn.Close() })
	return a2apb.NewA2AServiceClient(conn)
}

func TestAWebPageIsRefusedOnEveryBinding(t *testing.T) {
	url := hosttest.Start(t)
	for _, path := range []string{"", "/tasks", "/v1/tasks", "/ws"} {
		for _, header := range []string{"Host: rebound.test", "Origin: https://page.test"} {
			if code, _ := official.Fetch(t, http.MethodGet, url+path, "", header); code != http.StatusForbidden {
				t.Errorf("%s with %s: got %d", path, header, code)
			}
		}
	}

	_, err := grpcStub(t, url, grpc.WithAuthority("rebound.test")).ListTasks(t.Context(), &a2apb.ListTasksRequest{})
	if status.Code(err) != codes.PermissionDenied {
		t.Errorf("gRPC: got %v", err)
	}
}

func TestARequestPastTheLimitIsRefused(t *testing.T) {
	url := hosttest.Start(t)
	huge := strings.Repeat("a", limit.Frame.Bytes+1)
	if code, reply := official.Fetch(t, http.MethodPost, url, huge); code != http.StatusRequestEntityTooLarge {
		t.Errorf("JSON-RPC: got %d %s", code, reply)
	}
	if _, err := grpcStub(t, url).GetTask(t.Context(), &a2apb.GetTaskRequest{Id: huge}); status.Code(err) != codes.ResourceExhausted {
		t.Errorf("gRPC: got %v", err)
	}

	large := &a2apb.SendMessageRequest{Tenant: huge[:5<<20]}
	if _, err := grpcStub(t, url).SendMessage(t.Context(), large); status.Code(err) != codes.InvalidArgument {
		t.Errorf("gRPC, past only its own default limit: got %v", err)
	}

	// A frame's header is enough: final text, masked, of 64 MiB and one byte.
	ws := openSocket(t, url)
	if _, err := ws.NetConn().Write([]byte{0x81, 0xff, 0, 0, 0, 0, 4, 0, 0, 1, 0, 0, 0, 0}); err != nil {
		t.Fatal(err)
	}

	ws.ExpectClose(websocket.CloseMessageTooBig)
}

func TestClosingEndsEveryStreamAndTask(t *testing.T) {
	before := goleak.IgnoreCurrent()
	t.Cleanup(func() { goleak.VerifyNone(t, before) })

	agent := hosttest.Agent()
	agent.Executor = host.TurnFunc(func(ctx context.Context, turn *host.Turn) {
		turn.SendStatus(protocol.Working)
		<-ctx.Done()
	})

	server, err := host.Start(0, nil, agent)
	if err != nil {
		t.Fatal(err)
	}

	idle := openSocket(t, server.URL(agent))
	clients := official.Dial(t, server.URL(agent))
	opened := make(chan bool)
	ended := make(chan bool)
	for _, c := range clients {
		go func() {
			for event, err := range c.SendStreamingMessage(t.Context(), say("slow")) {
				if _, isTask := event.(*a2a.Task); isTask && err == nil {
					opened <- true
				}
			}
			ended <- true
		}()
	}

	await := func(signals chan bool) {
		for range clients {
			<-signals
		}
	}

	await(opened)
	if err := server.Close(); err != nil {
		t.Error(err)
	}

	await(ended)
	idle.ExpectClose(websocket.CloseGoingAway)
}
