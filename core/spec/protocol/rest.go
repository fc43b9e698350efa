package protocol

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// Route is a call as an HTTP request under an agent's address. Its path is escaped.
type Route struct {
	Method, Path string
	Query        url.Values
	Body         string
}

// segment escapes an id for a path, where a colon would start a verb and dots could climb.
func segment(id string) string {
	if strings.Trim(id, ".") == "" {
		return strings.Repeat("%2E", len(id))
	}
	return strings.ReplaceAll(url.PathEscape(id), ":", "%3A")
}

// inPath lists the parameters that the path carries.
var inPath = []string{"id", "taskId", "name", "parent"}

// REST encodes the call for the HTTP+JSON binding.
func (c Call) REST(version Version, tenant string) (Route, error) {
	task := "/tasks/" + segment(c.TaskID)
	configs := task + "/pushNotificationConfigs"
	route := map[Operation]Route{
		Send:       {Method: http.MethodPost, Path: "/message:send"},
		Stream:     {Method: http.MethodPost, Path: "/message:stream"},
		GetTask:    {Method: http.MethodGet, Path: task},
		CancelTask: {Method: http.MethodPost, Path: task + ":cancel"},
		Subscribe:  {Method: http.MethodPost, Path: task + ":subscribe"},
		ListTasks:  {Method: http.MethodGet, Path: "/tasks"},
		CreatePush: {Method: http.MethodPost, Path: configs},
		GetPush:    {Method: http.MethodGet, Path: configs + "/" + segment(c.Push.ID)},
		ListPush:   {Method: http.MethodGet, Path: configs},
		DeletePush: {Method: http.MethodDelete, Path: configs + "/" + segment(c.Push.ID)},

		GetExtendedCard: {Method: http.MethodGet, Path: map[bool]string{true: "/extendedAgentCard", false: "/card"}[version == V10]},
	}[c.Operation]

	if version != V10 {
		route.Path = "/v1" + route.Path
	} else if tenant != "" {
		route.Path = "/" + segment(tenant) + route.Path
	}

	body, err := c.protoRequest(version, "", "content")
	if route.Method == http.MethodPost || err != nil {
		route.Body = body
		return route, err
	}

	route.Query = url.Values{}
	for _, m := range jsondoc.MustParse(body).Members() {
		if !slices.Contains(inPath, m.Key) {
			route.Query.Set(m.Key, m.Value.Text())
		}
	}

	return route, nil
}
