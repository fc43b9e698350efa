package protocol

import (
	"net/http"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

// SiteTasksPath is the path, relative to a site agent's URL, at which it accepts tasks.
const SiteTasksPath = "/a2a/tasks"

// Site encodes the call by the convention of site agents.
func (c Call) Site() (Route, error) {
	task := SiteTasksPath + "/" + escapeSegment(c.TaskID)
	switch c.Operation {
	case Send:
		if c.RequestMetadata != "" {
			return Route{}, noPlaceOnSiteError("request metadata")
		}

		body, err := SiteBody(&c.Message, c.Constraints)
		route := Route{Method: http.MethodPost, Path: SiteTasksPath, Body: c.SiteBody}
		if route.Body == "" {
			route.Body = body.String()
		}
		return route, err
	case GetTask:
		return Route{Method: http.MethodGet, Path: task}, nil
	case GetResult:
		return Route{Method: http.MethodGet, Path: task + "/result"}, nil
	default:
		return Route{}, unsupportedError("A site agent", c.Operation)
	}
}

// SiteBody encodes a message as a site agent's task. Constraints is JSON, or empty.
func SiteBody(m *Message, constraints string) (*jsondoc.Value, error) {
	input, err := siteInput(m)
	if err != nil {
		return nil, err
	}

	metadata, _ := jsondoc.Parse(m.Metadata)
	parsedConstraints, _ := jsondoc.Parse(constraints)
	body := jsondoc.NewObject(
		jsondoc.Pair("capability", metadata.Get("skillId")),
		jsondoc.Pair("input", input),
		jsondoc.Pair("constraints", parsedConstraints),
	)

	if rest := metadata.With("skillId", nil); rest.Len() > 0 {
		body = body.With("metadata", rest)
	}
	if m.TaskID != "" {
		body = body.With("task_id", jsondoc.NewString(m.TaskID))
	}
	return body, nil
}

// siteInput merges a message's data and text into the single input that a site agent takes.
func siteInput(m *Message) (*jsondoc.Value, error) {
	var input *jsondoc.Value
	for _, part := range m.Parts {
		isSecondInput := part.Kind == DataPart && input != nil
		if part.Kind == FilePart || part.Kind == LinkPart || isSecondInput {
			return nil, fault.New(fault.Usage, "A site agent takes one input, and no files or URLs").
				WithHint("Nothing was sent.")
		}
		if part.Metadata != "" {
			return nil, noPlaceOnSiteError("a part's metadata")
		}
		if part.Kind == DataPart {
			input, _ = jsondoc.Parse(part.Content)
		}
	}
	if input == nil {
		input = jsondoc.NewObject()
	}

	text := m.Text()
	if text == "" {
		return input, nil
	}
	if input.Kind() != jsondoc.Object || input.Get("text") != nil {
		return nil, fault.New(fault.Usage, "A site agent takes one input, and this data leaves no place for the text").
			WithHint("Nothing was sent.")
	}
	return input.With("text", jsondoc.NewString(text)), nil
}

func noPlaceOnSiteError(what string) error {
	return fault.New(fault.Usage, "A site agent has no place for %s", what).
		WithHint("Nothing was sent. It does take the message's metadata.")
}

// decodeSiteRequest turns the body of a request to a site agent back into a message.
func decodeSiteRequest(request string) *Message {
	body, _ := jsondoc.Parse(request)
	input := body.Get("input")

	var part Part
	switch {
	case input.Len() == 1 && input.Get("text").Kind() == jsondoc.String:
		part = valuePart(input.Get("text"))
	case input != nil:
		part = valuePart(input)
	default:
		part = valueOrTextPart(body, request)
	}

	return &Message{FromUser: true, TaskID: body.Get("task_id").Text(), Parts: []Part{part}}
}

// valuePart makes a text part of a JSON string, and a data part of any other value.
func valuePart(value *jsondoc.Value) Part {
	return valueOrTextPart(value, "")
}

// valueOrTextPart is like valuePart, but uses the raw text if the value is absent or an empty string.
func valueOrTextPart(value *jsondoc.Value, raw string) Part {
	switch {
	case value != nil && value.Kind() != jsondoc.String:
		return Part{Kind: DataPart, Content: value.String()}
	case value.Str() != "":
		return Part{Kind: TextPart, Content: value.Str()}
	default:
		return Part{Kind: TextPart, Content: raw}
	}
}
