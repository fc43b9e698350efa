package protocol

import (
	"cmp"
	"strconv"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

// Call is one request, in no particular version or binding.
type Call struct {
	Operation Operation
	// Message and ReturnImmediately are for sending; TaskID is for the other operations.
	Message           Message
	ReturnImmediately bool
	TaskID            string
	Options
	// Push is the webhook that a message asks for, or the one that the call is about.
	Push   PushConfig
	Filter TaskFilter
}

// Options are a sender's wishes for the answer.
type Options struct {
	OutputModes []string `json:"outputModes,omitempty"`
	// HistoryLength is nil to leave it to the agent.
	HistoryLength *int `json:"historyLength,omitempty"`
	// Constraints and SiteBody are JSON, for site agents only. The second replaces the whole body.
	Constraints string `json:"-"`
	SiteBody    string `json:"-"`
}

// TaskFilter picks a page of tasks. Each zero field is left out.
type TaskFilter struct {
	ContextID string
	State     State
	After     time.Time
	PageSize  int
	PageToken string
	Artifacts bool
}

// JSONRPC encodes the call as a JSON-RPC request. WebSocket has the same.
func (c Call) JSONRPC(id string, version Version, tenant string) (string, error) {
	names := methods[c.Operation]
	method := map[Version]string{V10: names.v10, V03: names.v03, V01: names.v01}[version]
	if method == "" {
		return "", unsupported("A2A "+string(version), c.Operation)
	}

	e := encoder{version: version, partsKey: "parts"}
	e.open("")
	e.text("jsonrpc", "2.0")
	e.text("id", id)
	e.text("method", method)
	c.params(&e, "params", tenant)
	e.close()
	return string(e.out), nil
}

// GRPC returns the call's method, and its request in protobuf's JSON mapping.
func (c Call) GRPC(version Version, tenant string) (method, request string, err error) {
	method = "/lf.a2a.v1.A2AService/" + methods[c.Operation].v10
	if version != V10 {
		method = "/a2a.v1.A2AService/" + methods[c.Operation].grpc03
	}
	request, err = c.protoRequest(version, tenant, "parts")
	return method, request, err
}

// protoRequest takes the name that 0.3 gives a message's parts, on which its definitions disagree.
func (c Call) protoRequest(version Version, tenant, partsKey string) (string, error) {
	e := encoder{version: V10, partsKey: "parts"}
	if version != V10 {
		e = encoder{version: proto03, partsKey: partsKey}
		for _, part := range c.Message.Parts {
			if data, _ := jsondoc.Parse(part.Content); part.Kind == DataPart && data.Kind() != jsondoc.Object {
				return "", fault.New(fault.Usage, "This binding of A2A 0.3 carries only objects as data, not a JSON %s", data.Kind()).
					WithHint("Nothing was sent. Wrap it in an object, or use another interface.")
			}
		}
	}

	c.params(&e, "", tenant)
	return string(e.out), nil
}

func unsupported(who string, operation Operation) error {
	return fault.New(UnsupportedOperation, "%s has no %s", who, operation)
}

func (c Call) params(e *encoder, key, tenant string) {
	e.open(key)
	if e.version == V10 {
		e.text("tenant", tenant)
	}

	switch c.Operation {
	case Send, Stream:
		c.sendParams(e)
	case ListTasks:
		c.Filter.params(e)
		e.count("historyLength", c.HistoryLength)
	case CreatePush, GetPush, ListPush, DeletePush:
		c.pushParams(e)
	case GetExtendedCard:
	default:
		if e.version == proto03 {
			e.text("name", "tasks/"+c.TaskID)
		} else {
			e.text("id", c.TaskID)
		}

		if c.Operation == GetTask {
			e.count("historyLength", c.HistoryLength)
		}
	}

	e.close()
}

func (c Call) sendParams(e *encoder) {
	if e.version == V01 { // The client names the task.
		e.text("id", cmp.Or(c.Message.TaskID, c.Message.ID))
		e.text("sessionId", c.Message.ContextID)
		e.message("message", &c.Message)
		e.texts("acceptedOutputModes", c.OutputModes)
		e.count("historyLength", c.HistoryLength)
		e.pushConfig("pushNotification", c.Push)
		return
	}

	e.message("message", &c.Message)
	// 0.3 leaves open whether a call blocks unless it is told.
	saysBlocking := e.version != V10 && c.Operation == Send
	if !saysBlocking && !c.ReturnImmediately && c.OutputModes == nil && c.HistoryLength == nil && c.Push.URL == "" {
		return
	}

	e.open("configuration")
	e.texts("acceptedOutputModes", c.OutputModes)
	if len(c.OutputModes) == 0 && e.version == V03 {
		e.raw("acceptedOutputModes", "[]") // 0.2 requires it.
	}

	e.count("historyLength", c.HistoryLength)
	e.pushConfig(map[Version]string{V10: "taskPushNotificationConfig", V03: "pushNotificationConfig", proto03: "pushNotification"}[e.version], c.Push)
	if saysBlocking {
		e.raw("blocking", strconv.FormatBool(!c.ReturnImmediately))
	} else {
		e.flag("returnImmediately", c.ReturnImmediately)
	}

	e.close()
}

func (f TaskFilter) params(e *encoder) {
	state := protoNames[f.State]
	afterKey := "statusTimestampAfter"
	switch e.version {
	case V03:
		state = string(f.State)
	case proto03:
		afterKey = "lastUpdatedTime"
		if f.State == Canceled {
			state = statePrefix + "CANCELLED"
		}
	}

	e.text("contextId", f.ContextID)
	e.text("status", state)
	if !f.After.IsZero() {
		e.text(afterKey, f.After.UTC().Format(time.RFC3339Nano))
	}
	if f.PageSize != 0 {
		e.count("pageSize", &f.PageSize)
	}

	e.text("pageToken", f.PageToken)
	e.flag("includeArtifacts", f.Artifacts)
}
