package auth

import (
	"strings"

	"a2adesk/core/base/secret"
)

// minSecretWordLength keeps ordinary words in a cookie, such as "production", from being masked.
const minSecretWordLength = 12

// SecretsIn returns the parts of a header's value that are secrets, given that the header holds a credential.
func SecretsIn(value string) []string { return Credential{IsSecret: true}.secretParts(value) }

// secretParts returns the parts of a custom header's value that must be masked in what the agent says.
func (c Credential) secretParts(value string) []string {
	var parts []string
	isNamed := c.IsSecret || secret.IsCredential(c.Slot.Name)
	if isNamed {
		_, token, _ := strings.Cut(value, " ")
		parts = []string{value, token}
	}

	isSeparator := func(r rune) bool { return r == ' ' || r == ';' || r == ',' }
	for word := range strings.FieldsFuncSeq(value, isSeparator) {
		// Take the value of name=value, as in a cookie. The padding of base64 is not such a pair.
		if _, after, _ := strings.Cut(word, "="); strings.Trim(after, "=") != "" {
			word = after
		}

		word = strings.Trim(word, `"`)
		isSecret := secret.LooksGenerated(word) || (isNamed && len(word) >= minSecretWordLength)
		if isSecret && !looksLikePath(word) {
			parts = append(parts, word)
		}
	}

	return parts
}

// looksLikePath reports whether a word is a URL, or a lower-case path such as a media type.
func looksLikePath(word string) bool {
	if strings.Contains(word, "://") {
		return true
	}

	return strings.Contains(word, "/") && word == strings.ToLower(word)
}
