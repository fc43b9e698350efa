package card

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

var (
	cardFileName = regexp.MustCompile(`^(agent|card|.*agent[-_.]?card.*|.*[-_.]card)\.json$`)
	// otherFileName matches the files that tools name, some of which have a name and skills or capabilities.
	otherFileName = regexp.MustCompile(`^(package|package-lock|composer|manifest|plugin|[jt]sconfig.*|\._.*)\.json$`)
	cardKey       = regexp.MustCompile(`(?i)["']?\b(name|skills|capabilities|supported_?Interfaces)["']`)
)

// IsMeantAsCard tells the cards in a folder from its other JSON files. A card that is damaged is still one, and so is
// any file with a card's usual name.
func IsMeantAsCard(path string, data []byte) bool {
	name := strings.ToLower(filepath.Base(path))
	if otherFileName.MatchString(name) {
		return false
	}
	if cardFileName.MatchString(name) {
		return true
	}

	text, _ := jsondoc.DecodeText(data) // What cannot be decoded is taken as empty.
	doc, err := jsondoc.Parse(text)
	if err != nil {
		return strings.TrimSpace(text) == "" || cardKey.MatchString(text)
	}

	// Settings and manifests often have a name, a version and a description, so those prove nothing.
	hasCardField := func(scope node) bool {
		return scope.hasAny("capabilities", "protocolVersion", "preferredTransport", "agentName", "defaultOutputModes") ||
			scope.hasAny("url", "endpoint") && scope.hasAny("description")
	}

	confidence := Detect(doc)
	return confidence == DefinitelyCard ||
		confidence == MaybeCard && slices.ContainsFunc(scopesOf(findRoot(doc)), hasCardField)
}
