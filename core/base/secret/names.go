package secret

import (
	"net/url"
	"regexp"
	"strings"
)

var credentialName = regexp.MustCompile(`(?i)authorization|cookie|secret|passw|token` +
	`|(^|[-_]|api|app|auth|access|subscription)key$` +
	`|(^|[-_])(auth|jwt|pwd)$` +
	`|^(sig|signature|code)$`)

// IsCredential reports whether the name of a header or query parameter suggests a credential.
func IsCredential(name string) bool {
	if strings.EqualFold(name, "pageToken") || strings.EqualFold(name, "Sec-WebSocket-Key") {
		return false
	}
	return credentialName.MatchString(name)
}

// Header masks a header's value. For a credential it keeps only the scheme, such as "Bearer".
func (m Mask) Header(name, value string) string {
	if !IsCredential(name) {
		return m.Text(value)
	}

	scheme, _, hasScheme := strings.Cut(value, " ")
	if hasScheme && strings.HasSuffix(strings.ToLower(name), "authorization") {
		return scheme + " " + Masked
	}
	return Masked
}

// URL masks a URL, including any credential in its query.
func (m Mask) URL(address string) string {
	base, query, hasQuery := strings.Cut(m.Text(address), "?")
	if !hasQuery {
		return base
	}

	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		escapedName, _, _ := strings.Cut(pair, "=")
		name, _ := url.QueryUnescape(escapedName)
		if IsCredential(name) {
			pairs[i] = escapedName + "=" + Masked
		}
	}

	return base + "?" + strings.Join(pairs, "&")
}
