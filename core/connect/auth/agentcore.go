package auth

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"a2adesk/core/base/kv"
)

const (
	agentCoreService = "bedrock-agentcore"
	// sessionHeader picks the machine that Bedrock AgentCore sends a request to. Without it, each request gets a new
	// one, which knows nothing of the tasks so far.
	sessionHeader = "X-Amzn-Bedrock-AgentCore-Runtime-Session-Id"
)

const runtimeARNSyntax = `arn:(aws[a-z-]*):bedrock-agentcore:(` + regionSyntax + `):\d{12}:runtime/[\w-]+`

var (
	runtimeARNPattern  = regexp.MustCompile(`^` + runtimeARNSyntax + `$`)
	unescapedARNInPath = regexp.MustCompile(`/runtimes/(` + runtimeARNSyntax + `)/invocations`)
	runtimePathPattern = regexp.MustCompile(`/runtimes/arn:.+/invocations(/|$)`)
)

// ExpandRuntimeARN turns the ARN of an AgentCore runtime into its URL, and escapes one that was pasted into a URL.
// It returns any other text as it is.
func ExpandRuntimeARN(text string) string {
	if match := unescapedARNInPath.FindStringSubmatch(text); match != nil {
		return strings.Replace(text, match[1], url.QueryEscape(match[1]), 1)
	}

	match := runtimeARNPattern.FindStringSubmatch(text)
	if match == nil {
		return text
	}

	host := agentCoreService + "." + match[2] + ".amazonaws.com"
	if match[1] == "aws-cn" {
		host += ".cn"
	}

	return "https://" + host + "/runtimes/" + url.QueryEscape(text) + "/invocations/"
}

// isAgentCore reports whether an address is an AgentCore runtime's, which may be behind a proxy.
func isAgentCore(address *url.URL) bool {
	return impliedBy(address.String()).Service == agentCoreService || runtimePathPattern.MatchString(address.Path)
}

func (a *Account) sessionKey() string { return "session " + a.id }

// session returns the account's AgentCore session id, and makes one on first use. It is stored, so that a later
// command or the window finds the same tasks.
func (a *Account) session() string {
	a.sessionMu.Lock()
	defer a.sessionMu.Unlock()

	store := a.accounts.Profiles
	if a.sessionID == "" && store != nil {
		a.sessionID, _, _ = kv.Load[string](store, a.sessionKey()) // A damaged one is replaced.
	}
	if a.sessionID != "" {
		return a.sessionID
	}

	a.sessionID = uuid.NewString() // AgentCore wants at least 33 characters.
	if store != nil {
		_ = kv.Save(store, a.sessionKey(), a.sessionID) // It still serves this process.
	}

	return a.sessionID
}

// endSession has the next request start a new session.
func (a *Account) endSession() error {
	a.sessionMu.Lock()
	defer a.sessionMu.Unlock()

	a.sessionID = ""
	if a.accounts.Profiles == nil {
		return nil
	}

	return a.accounts.Profiles.Delete(a.sessionKey())
}
