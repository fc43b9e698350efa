package client

import (
	"net/url"
	"regexp"
	"strings"

	"a2adesk/core/spec/card"
)

var (
	// enginePath matches an engine of Vertex AI Agent Engine, or its endpoint. Group 1 is the engine.
	enginePath = regexp.MustCompile(`^(.*/reasoningEngines/[^/]+)(?:/a2a)?/?$`)
	// engineProject matches the start of such a path. A project has both a name and a number, and an engine's card
	// may use either, under any version of the API.
	engineProject = regexp.MustCompile(`^/v1\w*/projects/[^/]+(/locations/[^/]+/reasoningEngines/)`)
	// namedAgentPath matches the endpoints of Mastra and LangGraph. Its groups are the prefix and the agent's id.
	namedAgentPath = regexp.MustCompile(`^(.*)/a2a/([^/]+)/?$`)
)

// assistantParameter selects a card on a LangGraph server.
const assistantParameter = "assistant_id"

// platformCardURLs returns where Vertex AI Agent Engine and Mastra would serve the card of an endpoint.
func platformCardURLs(endpoint *url.URL) []*url.URL {
	if match := enginePath.FindStringSubmatch(endpoint.EscapedPath()); match != nil {
		return []*url.URL{withPath(endpoint, match[1]+"/a2a"+card.RESTCardPath)}
	}

	if match := namedAgentPath.FindStringSubmatch(endpoint.EscapedPath()); match != nil {
		folder := match[1] + "/.well-known/" + match[2]
		return []*url.URL{withPath(endpoint, folder+"/agent-card.json"), withPath(endpoint, folder+"/agent.json")}
	}

	return nil
}

// langGraphCardURLs returns where LangGraph would serve the card of an endpoint. Any other server would ignore
// the query, so these are tried after the plain paths.
func langGraphCardURLs(endpoint *url.URL) []*url.URL {
	match := namedAgentPath.FindStringSubmatch(endpoint.EscapedPath())
	if match == nil {
		return nil
	}

	id, _ := url.PathUnescape(match[2]) // It is part of an escaped path.
	address := withPath(endpoint, match[1]+card.WellKnownPaths[0])
	address.RawQuery = strings.TrimPrefix(address.RawQuery+"&"+assistantParameter+"="+url.QueryEscape(id), "&")

	return []*url.URL{address}
}

// withPath returns an address with another path, which is escaped.
func withPath(address *url.URL, path string) *url.URL {
	changed := *address
	changed.RawPath = path
	changed.Path, _ = url.PathUnescape(path)

	return &changed
}
