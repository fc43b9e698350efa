package protocol

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// Route is a call as an HTTP request, relative to an agent's URL.
type Route struct {
	Method string
	// Path is escaped.
	Path  string
	Query url.Values
	Body  string
}

// escapeSegment escapes an id for a path, in which a colon would start a verb and ".." would mean the parent.
func escapeSegment(id string) string {
	if strings.Trim(id, ".") == "" {
		return strings.Repeat("%2E", len(id))
	}
	return strings.ReplaceAll(url.PathEscape(id), ":", "%3A")
}

// pathParams lists the parameters that the path carries.
var pathParams = []string{"id", "taskId", "name", "parent"}

// REST encodes the call for the HTTP+JSON binding.
func (c Call) REST(version Version, tenant string) (Route, error) {
	route := c.restEndpoint(version)
	if version != V10 {
		route.Path = "/v1" + route.Path
	} else if tenant != "" {
		route.Path = "/" + escapeSegment(tenant) + route.Path
	}

	params, err := c.protoJSON(version, "", "content")
	if err != nil {
		return route, err
	}
	if route.Method == http.MethodPost {
		route.Body = params
		return route, nil
	}

	route.Query = url.Values{}
	for _, m := range jsondoc.MustParse(params).Members() {
		if !slices.Contains(pathParams, m.Key) {
			route.Query.Set(m.Key, m.Value.Text())
		}
	}
	return route, nil
}

// restEndpoint returns the call's method and its path, without the version or tenant prefix.
func (c Call) restEndpoint(version Version) Route {
	task := "/tasks/" + escapeSegment(c.TaskID)
	configs := task + "/pushNotificationConfigs"
	config := configs + "/" + escapeSegment(c.Push.ID)

	switch c.Operation {
	case Send:
		return Route{Method: http.MethodPost, Path: "/message:send"}
	case Stream:
		return Route{Method: http.MethodPost, Path: "/message:stream"}
	case GetTask:
		return Route{Method: http.MethodGet, Path: task}
	case CancelTask:
		return Route{Method: http.MethodPost, Path: task + ":cancel"}
	case Subscribe:
		return Route{Method: http.MethodPost, Path: task + ":subscribe"}
	case ListTasks:
		return Route{Method: http.MethodGet, Path: "/tasks"}
	case CreatePush:
		return Route{Method: http.MethodPost, Path: configs}
	case GetPush:
		return Route{Method: http.MethodGet, Path: config}
	case ListPush:
		return Route{Method: http.MethodGet, Path: configs}
	case DeletePush:
		return Route{Method: http.MethodDelete, Path: config}
	case GetExtendedCard:
		if version == V10 {
			return Route{Method: http.MethodGet, Path: "/extendedAgentCard"}
		}
		return Route{Method: http.MethodGet, Path: "/card"}
	default:
		return Route{}
	}
}
