package live

import (
	"net/http"

	"a2adesk/core/spec/protocol"
)

// objectType names an object of the protocol's data model, as findings spell it.
type objectType string

const (
	taskType           objectType = "task"
	statusType         objectType = "status"
	messageType        objectType = "message"
	artifactType       objectType = "artifact"
	partType           objectType = "part"
	statusUpdateType   objectType = "status update"
	artifactUpdateType objectType = "artifact update"
	// unknownEventType is an item of a stream that is no known kind of event.
	unknownEventType objectType = "event"
)

type objectShape struct {
	required []string
	// requiredIfTagged are the further fields that 0.3's JSON-RPC requires.
	requiredIfTagged []string
	children         []childField
}

// childField is a field that holds another object of the data model, or a list of them.
type childField struct {
	key    string
	typ    objectType
	isList bool
}

var objectShapes = map[objectType]objectShape{
	taskType: {
		required:         []string{"id", "status"},
		requiredIfTagged: []string{"contextId", "kind"},
		children: []childField{
			{key: "status", typ: statusType},
			{key: "artifacts", typ: artifactType, isList: true},
			{key: "history", typ: messageType, isList: true},
		},
	},
	statusType: {
		required: []string{"state"},
		children: []childField{{key: "message", typ: messageType}},
	},
	messageType: {
		required:         []string{"messageId", "role", "parts"},
		requiredIfTagged: []string{"kind"},
		children:         []childField{{key: "parts", typ: partType, isList: true}},
	},
	artifactType: {
		required: []string{"artifactId", "parts"},
		children: []childField{{key: "parts", typ: partType, isList: true}},
	},
	partType: {
		requiredIfTagged: []string{"kind"},
	},
	statusUpdateType: {
		required:         []string{"taskId", "contextId", "status"},
		requiredIfTagged: []string{"final"},
		children:         []childField{{key: "status", typ: statusType}},
	},
	artifactUpdateType: {
		required: []string{"taskId", "contextId", "artifact"},
		children: []childField{{key: "artifact", typ: artifactType}},
	},
}

// eventShape says how one kind of event is marked: by the key that wraps it or, in 0.3's JSON-RPC, by its "kind".
type eventShape struct {
	typ        objectType
	wrapperKey string
	kindTag    string
}

var eventShapes = map[protocol.EventKind]eventShape{
	protocol.TaskEvent:     {typ: taskType, wrapperKey: "task", kindTag: "task"},
	protocol.MessageEvent:  {typ: messageType, wrapperKey: "message", kindTag: "message"},
	protocol.StatusEvent:   {typ: statusUpdateType, wrapperKey: "statusUpdate", kindTag: "status-update"},
	protocol.ArtifactEvent: {typ: artifactUpdateType, wrapperKey: "artifactUpdate", kindTag: "artifact-update"},
}

// legacyAliases are the other names that 0.3's protobuf definitions give some fields.
var legacyAliases = map[string]string{"parts": "content", "message": "msg"}

// fieldOrAlias returns a field of an object, preferring its alias on 0.3's REST and gRPC.
func fieldOrAlias(s *session, object node, key string) node {
	if s.isLegacy() && !s.usesKindTags() {
		if alias := object.child(legacyAliases[key]); alias.isSet() {
			return alias
		}
	}
	return object.child(key)
}

// unwrapEvent finds the one event in a payload. Unlike the decoder, it accepts only the shape of the session's version.
func unwrapEvent(s *session, payload node) (protocol.EventKind, node) {
	if s.usesKindTags() {
		for kind, shape := range eventShapes {
			if payload.Get("kind").Str() == shape.kindTag {
				return kind, payload
			}
		}
		return protocol.Unreadable, payload
	}

	var foundKind protocol.EventKind
	var event node
	count := 0
	for kind, shape := range eventShapes {
		if wrapped := fieldOrAlias(s, payload, shape.wrapperKey); wrapped.isSet() {
			foundKind = kind
			event = wrapped
			count++
		}
	}

	if count != 1 {
		return protocol.Unreadable, payload
	}

	return foundKind, event
}

// walkResponse visits the objects in a response about a task. It skips the response to a deliberately invalid
// call, which may echo our own flaw.
func walkResponse(s *session, resp *response, visit func(objectType, node)) {
	if resp.malformed || resp.wantError != "" || resp.exchange.Status >= http.StatusBadRequest {
		return
	}

	operation := resp.Operation
	for _, f := range resp.frames {
		if f.event.Fault != nil {
			continue
		}

		payload := resp.payload(resp.frameNode(f))
		kind, event := unwrapEvent(s, payload)

		switch {
		case operation == protocol.GetTask || operation == protocol.CancelTask:
			walkObject(s, taskType, payload, visit)
		case kind != protocol.Unreadable && (operation.SendsMessage() || operation.IsStreaming()):
			walkObject(s, eventShapes[kind].typ, event, visit)
		case operation.IsStreaming():
			visit(unknownEventType, payload)
		}
	}
}

func walkObject(s *session, typ objectType, object node, visit func(objectType, node)) {
	visit(typ, object)

	for _, child := range objectShapes[typ].children {
		field := fieldOrAlias(s, object, child.key)
		if child.isList {
			for _, item := range field.items() {
				walkObject(s, child.typ, item, visit)
			}
		} else if field.isSet() {
			walkObject(s, child.typ, field, visit)
		}
	}
}
