package client_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	a2apb "github.com/a2aproject/a2a-go/v2/a2apb/v1"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

func targetAt(address string, binding card.Binding) client.Target {
	return client.Target{Interface: card.Interface{URL: address, Binding: binding, Version: "1.0"}}
}

func getTask(t *testing.T, target client.Target) (protocol.Event, error) {
	t.Helper()
	return newClient(t).Task(t.Context(), target, protocol.Call{Operation: protocol.GetTask, TaskID: "t1"})
}

// grpcAgent answers every call with one compressed message, if there is one, and some headers.
func grpcAgent(t *testing.T, header http.Header, compressed []byte) client.Target {
	t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/grpc")
		for name := range header {
			w.Header().Set(name, header.Get(name))
		}

		if compressed != nil {
			prefix := transport.GRPCPrefix(len(compressed))
			prefix[0] = 1
			_, _ = w.Write(append(prefix, compressed...))
			w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
		}
	}))

	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	t.Cleanup(server.Close)

	return targetAt(server.URL, card.GRPC)
}

func compress[W io.WriteCloser](newWriter func(io.Writer) W, data []byte) []byte {
	var out bytes.Buffer
	writer := newWriter(&out)
	_, _ = writer.Write(data)
	_ = writer.Close()

	return out.Bytes()
}

func TestACompressedGRPCReplyIsRead(t *testing.T) {
	completed := &a2apb.TaskStatus{State: a2apb.TaskState_TASK_STATE_COMPLETED}
	task, _ := proto.Marshal(&a2apb.Task{Id: "t1", Status: completed})
	megabyte := compress(gzip.NewWriter, make([]byte, 1<<20))

	for _, c := range []struct {
		encoding string
		message  []byte
		want     string
	}{
		{"gzip", compress(gzip.NewWriter, task), "completed <nil>"},
		{"deflate", compress(zlib.NewWriter, task), "completed <nil>"},
		{"gzip", bytes.Repeat(megabyte, limit.Frame.Bytes>>20+1), "larger than the limit of 64 MiB"},
		{"gzip", task, "is not valid gzip"},
		{"zstd", task, `compressed as "zstd"`},
	} {
		got, err := getTask(t, grpcAgent(t, http.Header{"Grpc-Encoding": {c.encoding}}, c.message))
		if outcome := fmt.Sprint(got.Status.State, " ", err); !strings.Contains(outcome, c.want) {
			t.Errorf("%s: got %s, want %s", c.encoding, outcome, c.want)
		}
	}
}

func TestRefusedFieldsAreNamedOnEveryBinding(t *testing.T) {
	refusal, _ := status.New(codes.InvalidArgument, "Invalid").WithDetails(&errdetails.BadRequest{
		FieldViolations: []*errdetails.BadRequest_FieldViolation{
			{Field: "message.parts", Description: "At least one part"},
			{Description: "Too long"},
		},
	})
	encoded, _ := proto.Marshal(refusal.Proto())
	trailer := http.Header{"Grpc-Status": {"3"}, "Grpc-Status-Details-Bin": {base64.StdEncoding.EncodeToString(encoded)}}

	const details = `[{"@type":"type.googleapis.com/google.rpc.BadRequest","fieldViolations":[
		{"field":"message.parts","description":"At least one part"},{"description":"Too long"}]}]`
	agent := agenttest.Start(t, "", func(request agenttest.Request, reply agenttest.Reply) {
		if request.Method() != "" {
			reply.Respond(http.StatusOK, `{"jsonrpc":"2.0","id":"1","error":{"code":-32602,"data":`+details+`}}`)
			return
		}
		reply.Respond(http.StatusBadRequest, `{"error":{"code":400,"status":"INVALID_ARGUMENT","details":`+details+`}}`)
	})

	for _, target := range []client.Target{
		grpcAgent(t, trailer, nil),
		targetAt(agent.URL+"/rpc", card.JSONRPC),
		targetAt(agent.URL+"/rpc", card.REST),
	} {
		_, err := getTask(t, target)
		failure := fault.From(err)

		namesBoth := slices.Contains(failure.Details, "message.parts: At least one part") &&
			slices.Contains(failure.Details, "Too long")
		if failure.Code != protocol.InvalidParams || !namesBoth {
			t.Errorf("%s: got %+v", target.Binding, *failure)
		}
	}
}
