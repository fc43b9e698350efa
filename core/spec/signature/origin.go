package signature

import (
	"net/url"
	"strings"

	"a2adesk/core/base/human"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func isWeb(u *url.URL) bool { return defaultPorts[u.Scheme] != "" && u.Hostname() != "" }

// originOf words an origin for the user.
func originOf(u *url.URL) string {
	if u.Host == "" {
		return "a " + human.Line(u.Scheme, 20) + ": address"
	}
	host := strings.TrimSuffix(strings.ToLower(u.Host), ":"+defaultPorts[u.Scheme])
	return human.Line(strings.TrimPrefix(u.Scheme+"://"+host, "://"), 300)
}

// describe leaves out the query, which a relative address can inherit from the card's, credentials and all.
func describe(u *url.URL) string { return originOf(u) + human.Line(u.EscapedPath(), 120) }
