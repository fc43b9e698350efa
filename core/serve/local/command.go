package local

import (
	"runtime"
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

// Masked returns the spec with every value masked, in its command or URL, that is named like a credential.
func (s Spec) Masked() Spec {
	s.MCP = s.MCP.Masked()
	return s
}

// HasMaskedSecret reports whether the spec has a masked value, which must be typed again before it can be started.
func (s Spec) HasMaskedSecret() bool {
	return strings.Contains(FormatSource(s.MCP), secret.Masked)
}
