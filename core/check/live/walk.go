package live

import (
	"net/http"

	"a2adesk/core/spec/protocol"
)

// model names an object of the protocol's data model.
type model string

const (
	taskModel           model = "task"
	statusModel         model = "status"
	messageModel        model = "message"
	artifactModel       model = "artifact"
	partModel           model = "part"
	statusUpdateModel   model = "status update"
	artifactUpdateModel model = "artifact update"
	// noEvent stands where a stream has something of no known kind.
	noEvent model = "event"
)

type child struct {
	key    string
	model  model
	isList bool
}

// models has what each object must hold, what more it must in 0.3's JSON-RPC, and the objects in it.
var models = map[model]struct {
	required, requiredIfTagged []string
	children                   []child
}{
	taskModel: {[]string{"id", "status"}, []string{"contextId", "kind"}, []child{
		{"status", statusModel, false}, {"artifacts", artifactModel, true}, {"history", messageModel, true},
	}},
	statusModel:         {[]string{"state"}, nil, []child{{"message", messageModel, false}}},
	messageModel:        {[]string{"messageId", "role", "parts"}, []string{"kind"}, []child{{"parts", partModel, true}}},
	artifactModel:       {[]string{"artifactId", "parts"}, nil, []child{{"parts", partModel, true}}},
	partModel:           {nil, []string{"kind"}, nil},
	statusUpdateModel:   {[]string{"taskId", "contextId", "status"}, []string{"final"}, []child{{"status", statusModel, false}}},
	artifactUpdateModel: {[]string{"taskId", "contextId", "artifact"}, nil, []child{{"artifact", artifactModel, false}}},
}

// events has each kind of event, with the key that wraps it and the kind that tags it.
var events = map[protocol.EventKind]struct {
	model        model
	wrapper, tag string
}{
	protocol.TaskEvent:     {taskModel, "task", "task"},
	protocol.MessageEvent:  {messageModel, "message", "message"},
	protocol.StatusEvent:   {statusUpdateModel, "statusUpdate", "status-update"},
	protocol.ArtifactEvent: {artifactUpdateModel, "artifactUpdate", "artifact-update"},
}

// isTagged reports whether objects say their kind themselves, as in 0.3's JSON-RPC.
func (s *session) isTagged() bool { return s.isLegacy() && s.isEnveloped() }

// legacyAliases are other names that 0.3's protobuf definitions give a field.
var legacyAliases = map[string]string{"parts": "content", "message": "msg"}

func (s *session) field(object place, key string) place {
	if alias := object.child(legacyAliases[key]); s.isLegacy() && !s.isTagged() && alias.isSet() {
		return alias
	}
	return object.child(key)
}

// unwrap finds the one event in a payload. Unlike the decoder, it takes only the shape of the version.
func (s *session) unwrap(payload place) (protocol.EventKind, place) {
	found := protocol.Unreadable
	event := payload
	count := 0
	for kind, e := range events {
		if s.isTagged() && payload.Get("kind").Str() == e.tag {
			return kind, payload
		}

		if inner := s.field(payload, e.wrapper); !s.isTagged() && inner.isSet() {
			found = kind
			event = inner
			count = count + 1
		}
	}

	if count != 1 {
		return protocol.Unreadable, payload
	}

	return found, event
}

// walkAnswer visits the objects in an answer about a task. One to a spoilt message may repeat our own flaw.
func (s *session) walkAnswer(a *answer, visit func(model, place)) {
	for _, f := range a.frames {
		payload := a.payload(a.root(f))
		switch kind, event := s.unwrap(payload); {
		case a.malformed, a.wants != "", f.event.Fault != nil, a.exchange.Status >= http.StatusBadRequest:
		case a.Operation == protocol.GetTask, a.Operation == protocol.CancelTask:
			s.walk(taskModel, payload, visit)
		case kind != protocol.Unreadable && (a.Operation.Sends() || a.Operation.Streams()):
			s.walk(events[kind].model, event, visit)
		case a.Operation.Streams():
			visit(noEvent, payload)
		}
	}
}

func (s *session) walk(name model, at place, visit func(model, place)) {
	visit(name, at)
	for _, c := range models[name].children {
		if inner := s.field(at, c.key); c.isList {
			for _, item := range inner.items() {
				s.walk(c.model, item, visit)
			}
		} else if inner.isSet() {
			s.walk(c.model, inner, visit)
		}
	}
}
