// Package official calls hosted agents with the Go SDK's clients, so that tests of the server do not
// depend on this program's own client.
package official

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	legacygrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v0"
	a2agrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"a2adesk/core/base/limit"
	"a2adesk/core/spec/card"
)

// Client calls one interface of an agent.
type Client struct {
	*a2aclient.Client
	// Name is the binding and version, such as "GRPC 1.0".
	Name string
	// Legacy is set if the version is 0.3.
	Legacy bool

	params a2aclient.ServiceParams
}

// WithHeader returns a client that sends one header, such as a credential.
func (c Client) WithHeader(header, value string) Client {
	c.params = a2aclient.ServiceParams{strings.ToLower(header): {value}}
	return c
}

// Context returns a context that adds the header from WithHeader to a call of the SDK's own methods.
func (c Client) Context(t *testing.T) context.Context {
	return a2aclient.AttachServiceParams(t.Context(), c.params)
}

// Dial returns a client for each interface on the card of the agent at a URL.
func Dial(t *testing.T, url string) []Client {
	t.Helper()

	resolver := agentcard.Resolver{Client: http.DefaultClient, CardParser: a2av0.NewAgentCardParser()}
	agentCard, err := resolver.Resolve(t.Context(), url+card.WellKnownPaths[0])
	if err != nil {
		t.Fatal(err)
	}

	var clients []Client
	for _, iface := range agentCard.SupportedInterfaces {
		clients = append(clients, dialInterface(t, iface))
	}
	return clients
}

func dialInterface(t *testing.T, iface *a2a.AgentInterface) Client {
	t.Helper()

	grpcOptions := []grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(limit.Frame.Bytes)),
	}
	options := []a2aclient.FactoryOption{
		a2agrpc.WithGRPCTransport(grpcOptions...),
		legacygrpc.WithGRPCTransport(grpcOptions...),
		a2av0.WithJSONRPCTransport(a2av0.JSONRPCTransportConfig{}),
		a2av0.WithRESTTransport(a2av0.RESTTransportConfig{}),
	}

	binding := string(iface.ProtocolBinding)
	if iface.ProtocolBinding == socketBinding {
		binding = "WEBSOCKET"
		iface.ProtocolBinding = a2a.TransportProtocolJSONRPC
		options = append(options, a2aclient.WithJSONRPCTransport(&http.Client{Transport: socketTransport{}}))
	}

	client, err := a2aclient.NewFromEndpoints(t.Context(), []*a2a.AgentInterface{iface}, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Destroy() })

	return Client{
		Client: client,
		Name:   binding + " " + string(iface.ProtocolVersion),
		Legacy: iface.ProtocolVersion == a2av0.Version,
	}
}

// ForEachInterface runs a subtest on every interface of the agent at a URL.
func ForEachInterface(t *testing.T, url string, test func(*testing.T, Client)) {
	t.Helper()
	for _, client := range Dial(t, url) {
		t.Run(client.Name, func(t *testing.T) { test(t, client) })
	}
}

// NewRequest returns a request that sends a user's message. It continues a task if the id is not empty.
func NewRequest(taskID a2a.TaskID, parts ...*a2a.Part) *a2a.SendMessageRequest {
	message := a2a.NewMessage(a2a.MessageRoleUser, parts...)
	message.TaskID = taskID
	return &a2a.SendMessageRequest{Message: message}
}

// SendForTask sends a message, and fails the test unless a task comes back in the wanted state.
func (c Client) SendForTask(t *testing.T, request *a2a.SendMessageRequest, want a2a.TaskState) *a2a.Task {
	t.Helper()

	result, err := c.SendMessage(c.Context(t), request)
	task, _ := result.(*a2a.Task)
	if task == nil || task.Status.State != want {
		t.Fatalf("got %+v, %v; want a task in %s", result, err, want)
	}
	return task
}

// Stream sends a message, and returns all the events.
func (c Client) Stream(t *testing.T, request *a2a.SendMessageRequest) []a2a.Event {
	t.Helper()

	var events []a2a.Event
	for event, err := range c.SendStreamingMessage(c.Context(t), request) {
		if err != nil {
			t.Fatal(err)
		}
		events = append(events, event)
	}
	return events
}
