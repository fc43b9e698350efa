package card

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
)

var (
	cardFileNames = []string{"agent.json", "card.json", "*agent?card*", "*agentcard*", "*-card.json", "*[._]card.json"}
	// otherFileNames are those that tools give. Some of these files have a name, and skills or capabilities.
	otherFileNames = []string{
		"package.json", "package-lock.json", "composer.json", "manifest.json", "plugin.json", "[jt]sconfig*", "._*",
	}
	// cardKeys are looked for in what is not valid JSON, in which they may be in single quotes.
	cardKeys = []string{`name"`, `name'`, `skills"`, `skills'`, `capabilities"`, `Interfaces"`}
)

// IsMeantAsCard tells the cards in a folder from its other JSON files. A card that is damaged is still one, and so is
// any file with a card's usual name.
func IsMeantAsCard(file string, data []byte) bool {
	isNamed := func(pattern string) bool {
		matches, _ := path.Match(pattern, strings.ToLower(filepath.Base(file))) // The patterns are well formed.
		return matches
	}

	if slices.ContainsFunc(otherFileNames, isNamed) {
		return false
	}
	if slices.ContainsFunc(cardFileNames, isNamed) {
		return true
	}

	text, _ := jsondoc.DecodeText(data) // What cannot be decoded is taken as empty.
	doc, err := jsondoc.Parse(text)
	if err != nil {
		hasKey := func(key string) bool { return strings.Contains(text, key) }
		return strings.TrimSpace(text) == "" || slices.ContainsFunc(cardKeys, hasKey)
	}

	// Settings and manifests often have a name, a version and a description, so those prove nothing.
	hasCardField := func(scope node) bool {
		return scope.hasAny("capabilities", "protocolVersion", "preferredTransport") ||
			scope.hasAny("agentName", "defaultOutputModes") ||
			scope.hasAny("url", "endpoint") && scope.hasAny("description")
	}

	confidence := Detect(doc)
	return confidence == DefinitelyCard ||
		confidence == MaybeCard && slices.ContainsFunc(scopesOf(findRoot(doc)), hasCardField)
}
