package secret

import (
	"net/url"
	"regexp"
	"strings"
)

var credentialName = regexp.MustCompile(`(?i)authorization|cookie|secret|passw|token|(^|[-_]|api|app|auth|access|subscription)key$|(^|[-_])(auth|jwt|pwd)$|^(sig|signature|code)$`)

// IsCredential reports whether a header or a query parameter is named like one.
func IsCredential(name string) bool {
	return credentialName.MatchString(name) && !strings.EqualFold(name, "pageToken") && !strings.EqualFold(name, "Sec-WebSocket-Key")
}

// Header masks a header's value. Of a credential it leaves only the scheme, such as "Bearer".
func (m Mask) Header(name, value string) string {
	if !IsCredential(name) {
		return m.Text(value)
	}
	if scheme, _, hasScheme := strings.Cut(value, " "); hasScheme && strings.HasSuffix(strings.ToLower(name), "authorization") {
		return scheme + " " + Masked
	}
	return Masked
}

// URL masks an address, with any credential in its query.
func (m Mask) URL(address string) string {
	base, query, hasQuery := strings.Cut(m.Text(address), "?")
	if !hasQuery {
		return base
	}

	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		spelt, _, _ := strings.Cut(pair, "=")
		if name, _ := url.QueryUnescape(spelt); IsCredential(name) {
			pairs[i] = spelt + "=" + Masked
		}
	}

	return base + "?" + strings.Join(pairs, "&")
}
