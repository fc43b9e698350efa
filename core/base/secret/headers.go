package secret

import (
	"net/url"
	"strings"
)

// Header masks a header's value.
func (m Mask) Header(name, value string) string {
	if !IsCredential(name) {
		return m.Text(value)
	}

	return MaskCredential(name, value)
}

// MaskCredential masks the value of a header that holds one. It keeps only the scheme, such as "Bearer".
func MaskCredential(name, value string) string {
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
