package host_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
)

// startEcho serves an agent that gives back a message's parts, on every interface.
func startEcho(t *testing.T) (url string) {
	t.Helper()
	agent := hosttest.Agent()
	agent.Executor = host.TurnFunc(func(_ context.Context, turn *host.Turn) {
		turn.SendArtifact(protocol.Artifact{Parts: turn.Message.Parts})
		turn.SendStatus(protocol.Completed)
	})

	server, err := host.Start(0, nil, agent)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	return server.URL(agent)
}

var largeList = "[" + strings.Repeat(`1.5,"é\"",null,{"a":[true,{}]},`, 2000) + "0]"

func dataPartOf(text string) *a2a.Part {
	var value any
	_ = json.Unmarshal([]byte(text), &value)
	return a2a.NewDataPart(value)
}

func hasData(part *a2a.Part, want string) bool {
	encoded, _ := json.Marshal(part.Data())
	return jsondoc.Equal(jsondoc.MustParse(string(encoded)), jsondoc.MustParse(want))
}

func TestLargeDataComesBackOnEveryInterface(t *testing.T) {
	objects := []string{
		`{"list":` + largeList + `}`,
		`{"data":` + largeList + `,"value":1}`,
		`{"value":{"data":{"data":` + largeList + `}}}`,
	}

	official.ForEachInterface(t, startEcho(t), func(t *testing.T, c official.Client) {
		sent := objects
		if !strings.HasPrefix(c.Name, "GRPC") { // There, anything but an object comes back wrapped.
			sent = append([]string{largeList, jsondoc.NewString(largeList).String()}, objects...)
		}

		for _, data := range sent {
			request := official.NewRequest("", a2a.NewTextPart("first"), dataPartOf(data))
			task := c.SendForTask(t, request, a2a.TaskStateCompleted)
			stored, err := c.GetTask(c.Context(t), &a2a.GetTaskRequest{ID: task.ID})
			if err != nil {
				t.Fatal(err)
			}

			copies := [][]*a2a.Part{task.Artifacts[0].Parts, stored.Artifacts[0].Parts, task.History[0].Parts}
			for _, parts := range copies {
				if !hasData(parts[1], data) {
					t.Errorf("%.30s came back as %.100s", data, fmt.Sprint(parts[1].Data()))
				}
			}
		}
	})
}

func TestLargeDataReachesWebhooks(t *testing.T) {
	data := `{"list":` + largeList + `}`
	official.ForEachInterface(t, startEcho(t), func(t *testing.T, c official.Client) {
		bodies := make(chan string, 10)
		webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			bodies <- string(body)
		}))
		defer webhook.Close()

		request := official.NewRequest("", dataPartOf(data))
		request.Config = &a2a.SendMessageConfig{PushConfig: &a2a.PushConfig{URL: webhook.URL}}
		c.SendForTask(t, request, a2a.TaskStateCompleted)

		pushed := jsondoc.MustParse(<-bodies)
		if !c.Legacy {
			pushed = pushed.Get("task")
		}
		if got := pushed.At("/history/0/parts/0/data"); !jsondoc.Equal(got, jsondoc.MustParse(data)) {
			t.Errorf("got %.200s", pushed)
		}
	})
}

func sendData(t *testing.T, url, data string) (reply string) {
	t.Helper()
	body := `{"jsonrpc":"2.0","id":1,"method":"message/send","params":{"message":{"kind":"message","messageId":"1",` +
		`"role":"user","parts":[{"kind":"data","data":` + data + `}]},"configuration":{"blocking":true}}}`
	_, reply = official.Fetch(t, http.MethodPost, url, body)
	return reply
}

func TestLargeDataIsNeverDecoded(t *testing.T) {
	url := startEcho(t)
	data := `{"z":9007199254740993,"a":[` + strings.Repeat("1,", 1<<20) + "1.50]}"

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	reply := sendData(t, url, data)
	runtime.ReadMemStats(&after)

	if copies := strings.Count(reply, data); copies != 2 {
		t.Errorf("the reply has the data %d times: %.200s", copies, reply)
	}
	if allocations := after.Mallocs - before.Mallocs; allocations > 100_000 {
		t.Errorf("a million values took %d allocations", allocations)
	}
}

func TestLargeDataThatIsTooDeepIsRefused(t *testing.T) {
	data := `{"a":` + strings.Repeat("[", 300) + largeList + strings.Repeat("]", 300) + "}"
	if reply := sendData(t, startEcho(t), data); !strings.Contains(reply, "limit of 256 levels") {
		t.Errorf("got %.200s", reply)
	}
}
