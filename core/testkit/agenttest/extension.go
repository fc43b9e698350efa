package agenttest

import (
	"fmt"
	"net/http"
	"strings"
)

// RequiringExtension returns a card with one skill, that marks an extension as required.
func RequiringExtension(uri string) string {
	capabilities := fmt.Sprintf(`"capabilities":{"extensions":[{"uri":%q,"required":true}],`, uri)
	return strings.Replace(WithSkill(""), `"capabilities":{`, capabilities, 1)
}

// DemandExtension completes the calls that ask for an extension, and refuses the rest.
func DemandExtension(uri string) func(Request, Reply) {
	return func(request Request, reply Reply) {
		if request.Header.Get("A2A-Extensions") == uri {
			CompleteAtOnce(request, reply)
			return
		}

		reply.Respond(http.StatusOK, `{"jsonrpc":"2.0","id":"1","error":{"code":-32008,"message":"Extension needed"}}`)
	}
}
