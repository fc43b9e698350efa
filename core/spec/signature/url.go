package signature

import (
	"net/url"
	"strings"

	"a2adesk/core/base/human"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func isHTTP(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// displayOrigin formats a URL's origin for the user.
func displayOrigin(u *url.URL) string {
	if u.Host == "" {
		return "a " + human.Line(u.Scheme, 20) + ": address"
	}

	text := strings.TrimSuffix(strings.ToLower(u.Host), ":"+defaultPorts[u.Scheme])
	if u.Scheme != "" {
		text = u.Scheme + "://" + text
	}
	return human.Line(text, 300)
}

// displayURL formats a URL without its query. A relative URL can inherit the card's query, which may hold credentials.
func displayURL(u *url.URL) string {
	return displayOrigin(u) + human.Line(u.EscapedPath(), 120)
}
