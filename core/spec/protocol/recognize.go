package protocol

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// Request is what another program's request asks for.
type Request struct {
	// Operation is zero if the request is not A2A, or is too malformed to tell.
	Operation Operation
	// Versions are those in which the request could have been written, newest first.
	Versions []Version
	// TaskID is the task that a call other than a message is about.
	TaskID string
	// ID is the JSON of a JSON-RPC request's id, or empty.
	ID string
}

// dialects lists the versions, newest first.
var dialects = []Version{V10, V03, V01}

// requestReaders saves making a reader, which costs more than reading a small request.
var requestReaders = sync.Pool{New: func() any { return new(jsondoc.Reader) }}

// RecognizeJSONRPC recognises a request on the JSON-RPC or the WebSocket binding.
func RecognizeJSONRPC(body string) Request {
	json := requestReaders.Get().(*jsondoc.Reader)
	if len(body) <= limit.KeptBuffer { // A reader keeps its last text.
		defer requestReaders.Put(json)
	}

	json.Reset(strings.TrimPrefix(body, "\ufeff"))
	if json.Peek() != jsondoc.Object {
		return Request{}
	}

	var id, method, params string
	for key := range json.Members {
		switch key {
		case "id":
			id = json.Raw()
		case "method":
			method = json.Text()
		case "params":
			params = json.Raw()
		default:
			json.Raw()
		}
	}
	if json.Finish() != nil {
		return Request{}
	}

	operation := OperationForMethod(method)
	if operation == 0 || operation.isOnlyForDisplay() {
		return Request{ID: id}
	}

	request := Request{Operation: operation, TaskID: taskIDIn(operation, params), ID: id}
	for _, version := range dialects {
		if operation.jsonRPCMethod(version) == method {
			request.Versions = append(request.Versions, version)
		}
	}

	return request
}

// taskIDIn returns the task that an operation's parameters name, in any version.
func taskIDIn(operation Operation, params string) string {
	if operation.SendsMessage() || operation == ListTasks || operation == GetExtendedCard {
		return ""
	}

	object, _ := jsondoc.Parse(params)
	if name := firstPresent(object, "parent", "name").Str(); name != "" { // As 0.3's protobuf has it.
		id, _, _ := strings.Cut(strings.TrimPrefix(name, "tasks/"), "/pushNotificationConfigs")
		return id
	}

	return firstPresent(object, "taskId", "task_id", "id").Text()
}

// The gRPC services of each version, as they begin a path.
const (
	grpcService10 = "/lf.a2a.v1.A2AService/"
	grpcService03 = "/a2a.v1.A2AService/"
)

// GRPCVersion returns the version of the A2A service that a gRPC path is under, or "" if it is another service.
func GRPCVersion(path string) Version {
	switch {
	case strings.HasPrefix(path, grpcService10):
		return V10
	case strings.HasPrefix(path, grpcService03):
		return V03
	default:
		return ""
	}
}

// RecognizeGRPC recognises a request by its path, and its message in protobuf's JSON mapping.
func RecognizeGRPC(path, message string) Request {
	request := Request{Versions: []Version{GRPCVersion(path)}}

	for index, names := range methods {
		operation := Operation(index)
		isMethod := path == grpcService10+names.v10 || path == grpcService03+names.grpc03
		if isMethod && names.grpc03 != "" {
			request.Operation = operation
			request.TaskID = taskIDIn(operation, message)
		}
	}

	return request
}

// restResources are the first segments of the REST binding's paths, without their verbs.
var restResources = []string{"message", "tasks", "extendedAgentCard", "card"}

// restOperations has the operation for each method and path, in which * stands for an id.
var restOperations = map[string]Operation{
	"POST message:send":                        Send,
	"POST message:stream":                      Stream,
	"GET tasks":                                ListTasks,
	"GET tasks/*":                              GetTask,
	"POST tasks/*:cancel":                      CancelTask,
	"POST tasks/*:subscribe":                   Subscribe,
	"GET tasks/*:subscribe":                    Subscribe,
	"POST tasks/*/pushNotificationConfigs":     CreatePush,
	"GET tasks/*/pushNotificationConfigs":      ListPush,
	"GET tasks/*/pushNotificationConfigs/*":    GetPush,
	"DELETE tasks/*/pushNotificationConfigs/*": DeletePush,
	"GET extendedAgentCard":                    GetExtendedCard,
	"GET card":                                 GetExtendedCard,
}

// RecognizeREST recognises a request by its escaped path, relative to the interface's URL. IsA2A is set if the path
// is among the binding's resources, even if no operation has that method or verb.
func RecognizeREST(method, path string) (request Request, isA2A bool) {
	segments := strings.Split(strings.Trim(path, "/"), "/")
	isResource := func(segment string) bool {
		name, _, _ := strings.Cut(strings.Replace(segment, "%3A", ":", 1), ":")
		return slices.Contains(restResources, name)
	}

	// One segment may come first: 0.3's "v1", or a tenant.
	start := slices.IndexFunc(segments, isResource)
	if start < 0 || start > 1 {
		return Request{}, false
	}

	request.Versions = []Version{V10}
	if start == 1 && segments[0] == "v1" {
		request.Versions = []Version{V03}
	}

	segments = segments[start:]
	segments[0] = strings.Replace(segments[0], "%3A", ":", 1)
	if len(segments) > 1 {
		request.TaskID, segments[1] = splitTaskSegment(segments[1])
	}
	if len(segments) > 3 {
		segments[3] = "*"
	}

	request.Operation = restOperations[method+" "+strings.Join(segments, "/")]
	return request, true
}

// splitTaskSegment returns the id in a segment, and the segment with * in its place. An id may have a colon too.
func splitTaskSegment(segment string) (id, pattern string) {
	for _, verb := range []string{":cancel", ":subscribe"} {
		if escaped, found := strings.CutSuffix(segment, verb); found {
			return unescapeSegment(escaped), "*" + verb
		}
	}

	return unescapeSegment(segment), "*"
}

func unescapeSegment(escaped string) string {
	segment, _ := url.PathUnescape(escaped)
	return cmp.Or(segment, escaped)
}

// RecognizeSite is RecognizeREST for a path that is relative to a site's root.
func RecognizeSite(method, path string) (request Request, isA2A bool) {
	rest, isA2A := strings.CutPrefix(strings.TrimSuffix(path, "/")+"/", SiteTasksPath+"/")
	if !isA2A {
		return Request{}, false
	}

	escapedID, rest, _ := strings.Cut(rest, "/")
	request.TaskID = unescapeSegment(escapedID)

	switch {
	case method == http.MethodPost && escapedID == "":
		request.Operation = Send
	case method != http.MethodGet || escapedID == "":
	case rest == "":
		request.Operation = GetTask
	case rest == "result/":
		request.Operation = GetResult
	}

	return request, true
}
