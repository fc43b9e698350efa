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

// ParseSource reads an MCP server's URL, or its command, which it splits into words as a shell would.
func ParseSource(text string) (mcp.Source, error) {
	text = strings.TrimSpace(text)
	if IsURL(text) {
		return mcp.Source{URL: text}, nil
	}

	if runtime.GOOS == "windows" {
		text = strings.ReplaceAll(text, `\`, `\\`) // There, a backslash is part of a path and not an escape.
	}

	words, err := shellquote.Split(text)
	if err != nil || len(words) == 0 {
		return mcp.Source{}, fault.New(fault.Usage, "Give the MCP server's URL, or its command with each quote closed")
	}
	return mcp.Source{Command: words}, nil
}

// IsURL reports whether text is an MCP server's URL rather than its command.
func IsURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// FormatSource is the reverse of ParseSource.
func FormatSource(source mcp.Source) string {
	command := shellquote.Join(source.Command...)
	return source.URL + command // A valid source has only one of the two.
}

var (
	userInfoPattern = regexp.MustCompile(`://[^/\s]*@`)
	// namedValuePattern matches a name and the separator before its value: --name value, NAME=value, Name: value
	// or "name": value.
	namedValuePattern = regexp.MustCompile(`([\w./?&@-]+)"?([=:\s])`)
)

// Masked returns the spec with every value masked, in its command or URL, that is named like a credential.
func (s Spec) Masked() Spec {
	command := slices.Clone(s.MCP.Command)
	for i, word := range s.MCP.Command {
		followsCredentialFlag := i > 0 && isCredentialFlag(s.MCP.Command[i-1])
		if followsCredentialFlag && !strings.HasPrefix(word, "-") {
			command[i] = secret.Masked
		} else {
			command[i] = maskWord(word)
		}
	}

	s.MCP = mcp.Source{Command: command, URL: maskWord(s.MCP.URL)}
	return s
}

// HasMaskedSecret reports whether the spec has a masked value, which must be typed again before it can be started.
func (s Spec) HasMaskedSecret() bool {
	return strings.Contains(FormatSource(s.MCP), secret.Masked)
}

// isCredentialFlag reports whether a word is a flag, such as --token, that is followed by a credential.
func isCredentialFlag(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "=: ") && secret.IsCredential(word)
}

// maskWord masks the credentials in a URL, or in one word of a command.
func maskWord(word string) string {
	word = maskAfterCredentialName(word)
	word = userInfoPattern.ReplaceAllLiteralString(word, "://"+secret.Masked+"@")
	return secret.Mask(nil).URL(word)
}

// maskAfterCredentialName masks everything after the first name of a credential. The end of the value cannot be
// found, because the word may be a whole script or header.
func maskAfterCredentialName(word string) string {
	for _, match := range namedValuePattern.FindAllStringSubmatchIndex(word, -1) {
		name := word[match[2]:match[3]]
		separator := word[match[4]:match[5]]
		valueStart := match[1]

		if strings.ContainsAny(name, "/?&@") {
			continue // It is part of a path or a URL.
		}

		isAssignment := separator == "=" || separator == ":"
		if isCredentialFlag(name) || (isAssignment && secret.IsCredential(name)) {
			return word[:valueStart] + secret.Masked
		}
	}
	return word
}
