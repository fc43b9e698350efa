package trace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"

	"a2adesk/core/base/kv"
	"a2adesk/core/base/tracecontext"
)

// The numbers of OTLP's enumerations.
const (
	otlpServerSpan  = 2
	otlpClientSpan  = 3
	otlpErrorStatus = 2
)

const otlpScopeName = "a2adesk"

type otlpRequest struct {
	ResourceSpans []otlpResourceSpans `json:"resourceSpans"`
}

type otlpResourceSpans struct {
	Resource   otlpResource     `json:"resource"`
	ScopeSpans []otlpScopeSpans `json:"scopeSpans"`
}

type otlpResource struct {
	Attributes otlpAttributes `json:"attributes"`
}

type otlpScopeSpans struct {
	Scope otlpScope  `json:"scope"`
	Spans []otlpSpan `json:"spans"`
}

type otlpScope struct {
	Name string `json:"name"`
}

type otlpSpan struct {
	TraceID      string         `json:"traceId"`
	SpanID       string         `json:"spanId"`
	ParentSpanID string         `json:"parentSpanId,omitempty"`
	Name         string         `json:"name"`
	Kind         int            `json:"kind"`
	Start        int64          `json:"startTimeUnixNano,string"`
	End          int64          `json:"endTimeUnixNano,string"`
	Attributes   otlpAttributes `json:"attributes"`
	Links        []otlpLink     `json:"links,omitempty"`
	Events       []otlpEvent    `json:"events,omitempty"`
	Status       otlpStatus     `json:"status,omitzero"`
}

type otlpLink struct {
	TraceID string `json:"traceId"`
	SpanID  string `json:"spanId"`
}

type otlpEvent struct {
	Time       int64          `json:"timeUnixNano,string"`
	Name       string         `json:"name"`
	Attributes otlpAttributes `json:"attributes"`
}

type otlpStatus struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

type otlpAttributes []otlpAttribute

type otlpAttribute struct {
	Key   string    `json:"key"`
	Value otlpValue `json:"value"`
}

type otlpValue struct {
	String string `json:"stringValue,omitempty"`
	Int    string `json:"intValue,omitempty"`
	Bool   bool   `json:"boolValue,omitempty"`
}

// add leaves out a value that is empty or false.
func (a *otlpAttributes) add(key string, value otlpValue) {
	if value != (otlpValue{}) {
		*a = append(*a, otlpAttribute{Key: key, Value: value})
	}
}

func (a *otlpAttributes) addText(key, text string) { a.add(key, otlpValue{String: text}) }

// OTLP returns a trace as the JSON of an OTLP export request, with one span for each call.
func OTLP(t *Trace) string { return encodeOTLP(t, t.Calls) }

func encodeOTLP(t *Trace, calls []*Call) string {
	traceID := t.ExportedID()

	var request otlpRequest
	var agents []string

	for _, call := range calls {
		i := slices.Index(agents, call.Agent)
		if i < 0 {
			i = len(agents)
			agents = append(agents, call.Agent)
			request.ResourceSpans = append(request.ResourceSpans, newOTLPService(call.Agent))
		}

		scope := &request.ResourceSpans[i].ScopeSpans[0]
		scope.Spans = append(scope.Spans, newOTLPSpan(traceID, call))
	}

	data, _ := kv.Marshal(request) // Strings and numbers always encode.
	return string(data)
}

// ExportedID returns the trace's id in OTLP. That is the first that its calls carry, which the agents' own spans have.
func (t *Trace) ExportedID() ID {
	for _, call := range t.Calls {
		if call.Traceparent.TraceID != "" {
			return ID(call.Traceparent.TraceID)
		}
	}

	return t.ID
}

func newOTLPService(agent string) otlpResourceSpans {
	service := otlpResourceSpans{ScopeSpans: []otlpScopeSpans{{Scope: otlpScope{Name: otlpScopeName}}}}
	service.Resource.Attributes.addText("service.name", agent)

	return service
}

func newOTLPSpan(traceID ID, call *Call) otlpSpan {
	span := otlpSpan{
		TraceID:      string(traceID),
		SpanID:       spanIDOf(call),
		ParentSpanID: parentSpanIDOf(traceID, call),
		Name:         "invoke_agent " + call.Agent,
		Kind:         otlpServerSpan,
		Start:        call.Start.UnixNano(),
		End:          call.End.UnixNano(),
		Attributes:   otlpAttributesOf(call),
	}
	if call.ownsSpanID {
		span.Kind = otlpClientSpan
	}
	if named := call.Traceparent; !slices.Contains([]string{"", span.SpanID, span.ParentSpanID}, named.SpanID) {
		span.Links = []otlpLink{{TraceID: named.TraceID, SpanID: named.SpanID}}
	}
	if call.HasFailed() {
		span.Status = otlpStatus{Code: otlpErrorStatus, Message: call.Outcome}
	}

	for _, found := range call.Findings {
		event := otlpEvent{Time: span.Start, Name: "a2adesk.finding"}
		event.Attributes.addText("a2adesk.rule", found.Rule)
		event.Attributes.addText("a2adesk.message", found.Message)

		span.Events = append(span.Events, event)
	}

	return span
}

// spanIDOf returns the id that we sent for a call of our own, which the agent's spans name as their parent. Another
// caller's id is that of its own span, so the call gets one that is the same each time that it is exported.
func spanIDOf(call *Call) string {
	if call.ownsSpanID {
		return call.Traceparent.SpanID
	}

	sum := sha256.Sum256(fmt.Append(nil, call.Start.UnixNano(), " ", call.MessageID, " ", call.Agent))
	return hex.EncodeToString(sum[:tracecontext.SpanIDLength/2])
}

// parentSpanIDOf returns the parent call's span. A call that has none here goes under the span that its caller named,
// which another machine or the caller's own OpenTelemetry exports.
func parentSpanIDOf(traceID ID, call *Call) string {
	switch {
	case call.Parent != nil:
		return spanIDOf(call.Parent)
	case call.ownsSpanID:
		return call.servedSpanID
	case call.Traceparent.TraceID == string(traceID):
		return call.Traceparent.SpanID
	default:
		return ""
	}
}

// otlpAttributesOf leaves out what was said, as OpenTelemetry's conventions for agents do by default.
func otlpAttributesOf(call *Call) otlpAttributes {
	var all otlpAttributes

	all.addText("gen_ai.operation.name", "invoke_agent")
	all.addText("gen_ai.agent.name", call.Agent)
	all.addText("gen_ai.conversation.id", call.ContextID)

	all.addText("a2a.skill", call.Skill)
	all.addText("a2a.interface", call.Interface)
	all.addText("a2a.task.id", call.TaskID)
	all.addText("a2a.task.state", string(call.State))
	all.addText("a2a.message.id", call.MessageID)

	all.addText("a2adesk.run", call.Run.String())
	all.addText("a2adesk.caller", call.Caller)
	all.addText("a2adesk.link", call.DescribeLink())
	all.addText("a2adesk.injected", call.Injected)
	all.add("a2adesk.mocked", otlpValue{Bool: call.IsMocked})
	all.add("a2adesk.repeat", otlpValue{Bool: call.IsRepeat})
	all.add("a2adesk.open", otlpValue{Bool: call.IsOpen})
	all.add("a2adesk.events", otlpValue{Int: strconv.Itoa(call.Events)})

	if call.HasFailed() {
		all.addText("error.type", call.Outcome)
	}

	return all
}
