package client

import (
	"errors"
	"net/http"
	"strings"

	"a2adesk/core/spec/protocol"
)

// a2aJSON is the media type that A2A 1.0.1 gives its REST binding. 1.0.0 gave application/json, and a card does not
// say which of them it follows. Requests go as application/json first, since some servers silently skip any other body.
const a2aJSON = "application/a2a+json"

// errWantsOtherMediaType is the cause of a refusal that came before the agent read the request.
var errWantsOtherMediaType = errors.New("the media type was refused")

// refusesMediaType reports whether a response objects to the request's own media type. 1.0.0 also answers 415 to
// a part of the wrong type, which another header would not cure.
func refusesMediaType(response *http.Response, body string) bool {
	if response.StatusCode != http.StatusUnsupportedMediaType && response.StatusCode != http.StatusNotAcceptable {
		return false
	}

	_, failure := protocol.ParseResult(body)
	mayBeAboutPart := failure != nil && failure.Code == protocol.ContentTypeNotSupported

	body = strings.ToLower(body)
	return !mayBeAboutPart || strings.Contains(body, "a2a+json") || strings.Contains(body, "content-type")
}

func (r Request) withOtherMediaType() Request {
	r.hasOtherMediaType = false
	r.Header = r.Header.Clone()

	for _, name := range []string{"Content-Type", "Accept"} {
		if r.Header.Get(name) == "application/json" {
			r.Header.Set(name, a2aJSON)
		}
	}

	return r
}
