package host_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
)

func openSocket(t *testing.T, url string) official.Socket {
	t.Helper()
	return official.OpenSocket(t, url+"/ws?A2A-Version=1.0", "a2a.v1")
}

func call(id, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":%s}`, id, method, params)
}

func sendParams(text string) string {
	return fmt.Sprintf(`{"message":{"messageId":"m","role":"ROLE_USER","parts":[{"text":%q}]}}`, text)
}

// readUntil skips the messages that have nothing at a pointer.
func readUntil(ws official.Socket, pointer string) *jsondoc.Value {
	for {
		if message := ws.ReadNext(); message.At(pointer) != nil {
			return message
		}
	}
}

func TestTheUpgradeNeedsTheSubprotocolAndTheVersion(t *testing.T) {
	url := hosttest.Start(t)
	for header, missing := range map[string]string{"A2A-Version: 1.0": "subprotocol a2a.v1", "Sec-WebSocket-Protocol: a2a.v1": "A2A-Version"} {
		code, reply := official.Fetch(t, http.MethodGet, url+"/ws", "", header)
		if code != http.StatusBadRequest || !strings.Contains(reply, missing) {
			t.Errorf("only %s: got %d %s", header, code, reply)
		}
	}

	if got := openSocket(t, url).Subprotocol(); got != "a2a.v1" {
		t.Errorf("got the subprotocol %q", got)
	}
}

func TestCallsShareASocketAndAStreamStopsWithoutItsTask(t *testing.T) {
	const large = "9007199254740993"
	ws := openSocket(t, hosttest.Start(t))
	ws.Send(call(large, "SendStreamingMessage", sendParams("slow")))
	first := ws.ReadNext()
	if first.Get("id").String() != large {
		t.Errorf("got %s", first)
	}

	task := first.At("/result/task/id").String()
	readUntil(ws, "/result/statusUpdate")

	ws.Send(call(large, "ListTasks", "{}"))
	if got := readUntil(ws, "/error"); got.At("/error/code").String() != "-32600" {
		t.Errorf("an id in flight: got %s", got)
	}

	ws.Send(call(`"`+large+`"`, "SendStreamingMessage", sendParams("hello")))
	if got := readUntil(ws, "/method"); got.At("/params/id").Str() != large {
		t.Errorf("a second stream: got %s", got)
	}

	ws.Send(`{"jsonrpc":"2.0","method":"ws/CancelStream","params":{"id":` + large + `}}`)
	if got := readUntil(ws, "/method").String(); got != `{"jsonrpc":"2.0","method":"ws/StreamEnd","params":{"id":`+large+`}}` {
		t.Errorf("cancelling: got %s", got)
	}

	ws.Send(call(large, "GetTask", `{"id":`+task+`}`))
	if got := ws.ReadNext(); got.At("/result/status/state").Str() != "TASK_STATE_WORKING" {
		t.Errorf("afterwards: got %s", got)
	}

	ws.Send(call("2", "DeleteTaskPushNotificationConfig", `{"id":"none","taskId":`+task+`}`))
	if got := ws.ReadNext().String(); got != `{"jsonrpc":"2.0","id":2,"result":{}}` {
		t.Errorf("deleting: got %s", got)
	}
}

func TestABadMessageGetsOneErrorAndTheSocketStaysOpen(t *testing.T) {
	ws := openSocket(t, hosttest.Start(t))
	for _, c := range []struct{ message, want string }{
		{`{"jsonrpc":`, "null -32700"},
		{`[` + call("1", "ListTasks", "{}") + `]`, "null -32600"},
		{call("null", "ListTasks", "{}"), "null -32600"},
		{`{"jsonrpc":"1.0","id":2,"method":"ListTasks"}`, "2 -32600"},
		{call("3", "ws/Authenticate", "{}"), "3 -32601"},
		{call("4", "SendMessage", "{}"), "4 -32602"},
		{call("5", "SubscribeToTask", `{"id":"none"}`), "5 -32001"},
		{`{"jsonrpc":"2.0","id":6,"method":"GetExtendedAgentCard"}`, "6 -32004"},
		{call("7", "ListTasks", `{},"serviceParams":{"a2a-version":"0.3"}`), "7 -32009"},
		{call("8", "ListTasks", `{},"serviceParams":{"x":"1","X":"2"}`), "8 -32600"},
		{call("9", "ListTasks", `{},"serviceParams":{"x":1}`), "9 -32600"},
	} {
		ws.Send(`{"jsonrpc":"2.0","method":"ws/CancelStream","params":7}`)
		ws.Send(`{"jsonrpc":"2.0","method":"ws/Unknown"}`)
		ws.Send(c.message)
		if got := ws.ReadNext(); fmt.Sprint(got.Get("id"), got.At("/error/code")) != c.want {
			t.Errorf("%s: got %s", c.message, got)
		}
	}
}

func TestAMessageThatIsNotTextClosesTheSocket(t *testing.T) {
	url := hosttest.Start(t)
	for kind, code := range map[int]int{
		websocket.BinaryMessage: websocket.CloseUnsupportedData,
		websocket.TextMessage:   websocket.CloseInvalidFramePayloadData,
	} {
		ws := openSocket(t, url)
		if err := ws.WriteMessage(kind, []byte{0xff}); err != nil {
			t.Fatal(err)
		}
		ws.ExpectClose(code)
	}
}
