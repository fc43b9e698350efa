package client

// This file has what can be done about a card whose address or version is wrong.

import (
	"fmt"
	"net/http"
	"net/url"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

var rulePlainOnTLSPort = finding.Rule{
	ID:       "interface-lacks-tls",
	Severity: finding.Warning,
	Fix:      "Give the address with TLS in the card.",
}

// secureSchemes maps each scheme to its form with TLS.
var secureSchemes = map[string]string{"http": "https", "ws": "wss"}

// withCardsTLS turns TLS on for an endpoint on the very port that served the card with TLS, and says so.
func withCardsTLS(c *card.Card, endpoint *url.URL) (*url.URL, []finding.Finding) {
	served := parseOrEmpty(c.URL)
	secure := *endpoint
	secure.Scheme = secureSchemes[endpoint.Scheme]

	// With no port of its own, the endpoint is on port 80.
	if secure.Scheme == "" || served.Scheme != "https" || endpoint.Port() == "" || !isSameHost(&secure, served) {
		return endpoint, nil
	}

	const format = "The card says %s://%s, but that port served the card over https, so %s is used"
	message := fmt.Sprintf(format, endpoint.Scheme, endpoint.Host, secure.Scheme)

	return &secure, []finding.Finding{rulePlainOnTLSPort.At("", message)}
}

// AtCardOrigin returns the target's address moved to the origin that served the card, or "" if it is there already.
func (t Target) AtCardOrigin(cardURL string) string {
	address := parseOrEmpty(t.URL)
	served := parseOrEmpty(cardURL)
	if address.Host == "" || served.Host == "" {
		return ""
	}

	moved := card.MoveToOrigin(address, t.Binding, served)
	if moved.Scheme == address.Scheme && moved.Host == address.Host {
		return ""
	}

	return moved.String()
}

// OtherVersion returns the version to try after a failure that a wrong version in the card would explain, or "".
func (t Target) OtherVersion(failure *fault.Fault) string {
	isMissingRoute := t.Binding == card.REST && failure.Code == fault.BadReply &&
		(failure.WireCode == http.StatusNotFound || failure.WireCode == http.StatusMethodNotAllowed)
	wasNotUnderstood := failure.Code == protocol.MethodNotFound || failure.Code == protocol.InvalidRequest

	switch {
	case t.Binding == card.Site:
		return ""
	case !isMissingRoute && !wasNotUnderstood && failure.Code != protocol.VersionNotSupported:
		return ""
	case t.Dialect() == protocol.V03:
		return string(protocol.V10)
	case t.Dialect() == protocol.V10 && t.Version != string(protocol.V10) && failure.Code == protocol.VersionNotSupported:
		return string(protocol.V10)
	default:
		return string(protocol.V03)
	}
}
