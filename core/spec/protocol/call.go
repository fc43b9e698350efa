package protocol

import (
	"cmp"
	"strconv"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/frozen"
	"a2adesk/core/base/tracecontext"
)

// Call is one request, independent of version and binding.
type Call struct {
	// Trace is sent as headers, or as what stands in for them.
	Trace tracecontext.Headers

	Operation Operation
	// Message, RequestMetadata and ReturnImmediately are for sending; TaskID is for the other operations.
	Message Message
	// RequestMetadata is a JSON object that goes beside the message, or empty.
	RequestMetadata   string
	ReturnImmediately bool
	TaskID            string
	Options
	// Push is the webhook that a message asks for, or the one that the call is about.
	Push   PushConfig
	Filter TaskFilter
}

// Options are the sender's preferences for the response.
type Options struct {
	OutputModes []string `json:"outputModes,omitempty"`
	// HistoryLength is nil to leave it to the agent.
	HistoryLength *int `json:"historyLength,omitempty"`
	// FileBytes matters only on 0.3's REST and gRPC bindings, where a file is not sent without it.
	FileBytes FileBytes `json:"fileBytes,omitempty"`
	// Constraints is JSON, for site agents only.
	Constraints string `json:"-"`
	// SiteBody is JSON that replaces the whole body of a request to a site agent.
	SiteBody string `json:"-"`
}

// TaskFilter selects a page of tasks. Zero fields are left out of the request.
type TaskFilter struct {
	ContextID string
	State     State
	After     time.Time
	PageSize  int
	PageToken string
	Artifacts bool
}

// JSONRPC encodes the call as a JSON-RPC request.
func (c Call) JSONRPC(id string, version Version, tenant string) (string, error) {
	c.Trace = tracecontext.Headers{}
	return c.WebSocket(id, version, tenant)
}

// WebSocket is JSONRPC with the call's own headers in the request.
func (c Call) WebSocket(id string, version Version, tenant string) (string, error) {
	method := c.Operation.jsonRPCMethod(version)
	if method == "" {
		return "", unsupportedError("A2A "+string(version), c.Operation)
	}

	e := encoder{version: version, partsKey: "parts"}
	e.beginObject("")
	e.writeString("jsonrpc", "2.0")
	e.writeString("id", id)
	e.writeString("method", method)
	c.writeParams(&e, "params", tenant)

	if c.Trace.Parent != "" {
		e.beginObject(ServiceParams)
		for name, value := range c.Trace.Each {
			e.writeString(name, value)
		}
		e.endObject()
	}
	e.endObject()
	return frozen.String(e.out), nil
}

// GRPC returns the call's method, and its request in protobuf's JSON mapping.
func (c Call) GRPC(version Version, tenant string) (method, request string, err error) {
	if version == V10 {
		method = grpcService10 + methods[c.Operation].v10
	} else {
		method = grpcService03 + methods[c.Operation].grpc03
	}

	request, err = c.protoJSON(version, tenant, "parts")
	return method, request, err
}

// protoJSON encodes the request in protobuf's JSON mapping. The definitions of 0.3 disagree on the name of
// a message's parts, so the caller gives it as legacyPartsKey.
func (c Call) protoJSON(version Version, tenant, legacyPartsKey string) (string, error) {
	e := encoder{version: V10, partsKey: "parts"}
	if version != V10 {
		var err error
		c.Message, err = c.legacyProtoMessage()
		if err != nil {
			return "", err
		}
		e = encoder{version: proto03, partsKey: legacyPartsKey}
	}

	c.writeParams(&e, "", tenant)
	return frozen.String(e.out), nil
}

func unsupportedError(subject string, operation Operation) error {
	return fault.New(UnsupportedOperation, "%s has no %s", subject, operation)
}

func (c Call) writeParams(e *encoder, key, tenant string) {
	e.beginObject(key)
	if e.version == V10 {
		e.writeString("tenant", tenant)
	}

	switch c.Operation {
	case Send, Stream:
		c.writeSendParams(e)
		e.writeRaw("metadata", c.RequestMetadata)
	case ListTasks:
		c.Filter.writeParams(e)
		e.writeInt("historyLength", c.HistoryLength)
	case CreatePush, GetPush, ListPush, DeletePush:
		c.writePushParams(e)
	case GetExtendedCard: // It has no parameters.
	default:
		c.writeTaskParams(e)
	}

	e.endObject()
}

func (c Call) writeTaskParams(e *encoder) {
	if e.version == proto03 {
		e.writeString("name", "tasks/"+c.TaskID)
	} else {
		e.writeString("id", c.TaskID)
	}

	if c.Operation == GetTask {
		e.writeInt("historyLength", c.HistoryLength)
	}
}

func (c Call) writeSendParams(e *encoder) {
	if e.version == V01 {
		taskID := cmp.Or(c.Message.TaskID, c.Message.ID) // In 0.1 the client chooses a new task's id.
		e.writeString("id", taskID)
		e.writeString("sessionId", c.Message.ContextID)
		e.writeMessage("message", &c.Message)
		e.writeStrings("acceptedOutputModes", c.OutputModes)
		e.writeInt("historyLength", c.HistoryLength)
		e.writePushConfig("pushNotification", c.Push)
		return
	}

	e.writeMessage("message", &c.Message)

	// 0.3 does not define whether a call blocks by default, so we always say.
	needsBlocking := e.version != V10 && c.Operation == Send
	hasOptions := c.ReturnImmediately || c.OutputModes != nil || c.HistoryLength != nil || c.Push.URL != ""
	if !needsBlocking && !hasOptions {
		return
	}

	e.beginObject("configuration")
	e.writeStrings("acceptedOutputModes", c.OutputModes)
	if len(c.OutputModes) == 0 && e.version == V03 {
		e.writeRaw("acceptedOutputModes", "[]") // 0.2 requires it.
	}

	e.writeInt("historyLength", c.HistoryLength)
	e.writePushConfig(pushConfigKeys[e.version], c.Push)
	if needsBlocking {
		e.writeRaw("blocking", strconv.FormatBool(!c.ReturnImmediately))
	} else {
		e.writeFlag("returnImmediately", c.ReturnImmediately)
	}
	e.endObject()
}

// pushConfigKeys has the key of the push config in a message's configuration.
var pushConfigKeys = map[Version]string{
	V10:     "taskPushNotificationConfig",
	V03:     "pushNotificationConfig",
	proto03: "pushNotification",
}

func (f TaskFilter) writeParams(e *encoder) {
	afterKey := "statusTimestampAfter"
	if e.version == proto03 {
		afterKey = "lastUpdatedTime"
	}

	e.writeString("contextId", f.ContextID)
	e.writeString("status", e.stateName(f.State))
	if !f.After.IsZero() {
		e.writeString(afterKey, f.After.UTC().Format(time.RFC3339Nano))
	}
	if f.PageSize != 0 {
		e.writeInt("pageSize", &f.PageSize)
	}
	e.writeString("pageToken", f.PageToken)
	e.writeFlag("includeArtifacts", f.Artifacts)
}
