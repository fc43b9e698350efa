package secret

import (
	"crypto/rand"
	"regexp"
	"strings"
)

// tokenPrefix lets every mask recognize our tokens, even those made before a restart. It starts
// with a rare character, since every frame is searched for it.
const tokenPrefix = "~a2adesk_token_"

var tokenPattern = regexp.MustCompile(tokenPrefix + `[A-Z2-7]+`)

// NewToken returns a token that cannot be guessed.
func NewToken() string { return tokenPrefix + rand.Text() }

func maskTokens(text string) string {
	if !strings.Contains(text, tokenPrefix) {
		return text
	}
	return tokenPattern.ReplaceAllLiteralString(text, Masked)
}
