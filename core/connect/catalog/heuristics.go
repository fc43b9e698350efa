package catalog

import (
	"net/url"
	"regexp"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// isCard is stricter than card.Detect, since in a reply an object with a name and skills is likelier to be
// a person than an agent.
func isCard(v *jsondoc.Value) bool {
	if v.Len() < 3 || fieldText(v, "name") == "" || field(v, "skills").Kind() != jsondoc.Array {
		return false
	}

	if len(field(v, "supportedInterfaces").Items()) > 0 {
		return true
	}

	hasProtocolFields := field(v, "protocolVersion", "defaultInputModes") != nil
	hasCapabilities := field(v, "capabilities").Kind() == jsondoc.Object

	return fieldText(v, "url") != "" && (hasProtocolFields || hasCapabilities)
}

var cardFilePattern = regexp.MustCompile(`(?i)(^|[/._-])agent[-_]?card\.json$`)

func looksLikeCardURL(rawURL string) bool {
	address, err := url.Parse(rawURL)
	if err != nil {
		return false
	}
	if strings.Contains(address.Path, "/blob/") { // A code host's page about the file.
		return false
	}

	hasCardPath := card.BaseURL(address).Path != address.Path
	return hasCardPath || cardFilePattern.MatchString(address.Path)
}

var placeholderDomains = []string{
	".example.com", ".example.org", ".example.net", ".example", ".invalid", ".yourdomain.com",
}

// isPlaceholder reports whether a host is only an example, as in an answer that explains A2A.
func isPlaceholder(host string) bool {
	host = "." + strings.ToLower(host)
	if strings.HasPrefix(host, ".your") && strings.ContainsAny(host, "-_") { // Such as your-agent.com.
		return true
	}

	for _, domain := range placeholderDomains {
		if strings.HasSuffix(host, domain) {
			return true
		}
	}

	return false
}
