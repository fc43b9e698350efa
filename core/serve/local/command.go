package local

import (
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/serve/mcp"
)

// ParseSource reads an MCP server's URL, or its command as a shell would split it.
func ParseSource(text string) (mcp.Source, error) {
	text = strings.TrimSpace(text)
	if IsURL(text) {
		return mcp.Source{URL: text}, nil
	}
	if runtime.GOOS == "windows" { // Its paths have backslashes.
		text = strings.ReplaceAll(text, `\`, `\\`)
	}

	words, err := shellquote.Split(text)
	if err != nil || len(words) == 0 {
		return mcp.Source{}, fault.New(fault.Usage, "Give the MCP server's URL, or its command with each quote closed")
	}

	return mcp.Source{Command: words}, nil
}

// IsURL tells an MCP server's address from its command.
func IsURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// SourceText is the reverse of ParseSource.
func SourceText(source mcp.Source) string { return source.URL + shellquote.Join(source.Command...) }

var (
	userInfo = regexp.MustCompile(`://[^/\s]*@`)
	// label is a name with a value after it: --name value, NAME=value, Name: value or "name": value.
	label = regexp.MustCompile(`([\w./?&@-]+)"?([=:\s])`)
)

// Storable returns the spec with a mask over whatever in its command or URL is named like a credential.
func (s Spec) Storable() Spec {
	words := slices.Clone(s.MCP.Command)
	for i, word := range words {
		words[i] = masked(word)
		if i > 0 && takesCredential(s.MCP.Command[i-1]) && !strings.HasPrefix(word, "-") {
			words[i] = secret.Masked
		}
	}

	s.MCP = mcp.Source{Command: words, URL: masked(s.MCP.URL)}
	return s
}

func takesCredential(flag string) bool {
	return strings.HasPrefix(flag, "-") && !strings.ContainsAny(flag, "=: ") && secret.IsCredential(flag)
}

// masked hides the rest of a word after a credential's name, since a word may be a whole script or header.
func masked(word string) string {
	for _, at := range label.FindAllStringSubmatchIndex(word, -1) {
		name := word[at[2]:at[3]]
		isSpaced := strings.TrimSpace(word[at[4]:at[5]]) == ""
		if !strings.ContainsAny(name, "/?&@") && (takesCredential(name) || !isSpaced && secret.IsCredential(name)) {
			word = word[:at[1]] + secret.Masked
			break
		}
	}
	return secret.Mask(nil).URL(userInfo.ReplaceAllLiteralString(word, "://"+secret.Masked+"@"))
}

// LacksSecret reports whether the spec cannot be started until what was masked is typed again.
func (s Spec) LacksSecret() bool { return strings.Contains(SourceText(s.MCP), secret.Masked) }
