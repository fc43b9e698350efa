package catalog

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// isCard is stricter than card.Resemblance, since in a reply a person with a name and skills is likelier than an agent.
func isCard(v *jsondoc.Value) bool {
	if v.Len() < 3 || text(v, "name") == "" {
		return false
	}
	hasSkills := field(v, "skills").Kind() == jsondoc.Array
	return len(field(v, "supportedInterfaces").Items()) > 0 && hasSkills ||
		text(v, "url") != "" && hasSkills && (field(v, "protocolVersion", "defaultInputModes") != nil || field(v, "capabilities").Kind() == jsondoc.Object)
}

var cardFile = regexp.MustCompile(`(?i)(^|[/._-])agent[-_]?card\.json$`)

// namesCard reports whether an address is spelt like a card's.
func namesCard(spelt string) bool {
	address, err := url.Parse(spelt)
	if err != nil || strings.Contains(address.Path, "/blob/") { // A code host's page about the file.
		return false
	}
	return card.BaseOf(address).Path != address.Path || cardFile.MatchString(address.Path)
}

// isPlaceholder reports whether a host only stands for one, as in an answer that explains A2A.
func isPlaceholder(host string) bool {
	host = "." + strings.ToLower(host)
	return strings.HasPrefix(host, ".your") && strings.ContainsAny(host, "-_") ||
		slices.ContainsFunc([]string{".example.com", ".example.org", ".example.net", ".example", ".invalid", ".yourdomain.com"},
			func(reserved string) bool { return strings.HasSuffix(host, reserved) })
}
