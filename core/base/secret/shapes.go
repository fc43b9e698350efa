package secret

import (
	"regexp"
	"strings"

	"a2adesk/core/base/variable"
)

const (
	// minTokenLength is the length of the shortest token that an issuer's prefix identifies.
	minTokenLength = 20
	// minOpaqueLength is the length below which a value with an ambiguous name is taken for a word or a code.
	minOpaqueLength = 8
	// maxWordLength is the length of the longest run of letters that is taken for a word.
	maxWordLength = 15
	// awsSignatureLength is the number of hexadecimal digits in an AWS signature.
	awsSignatureLength = 64
)

var (
	// issuedToken matches JWTs, and the tokens of well-known issuers that have a recognisable prefix.
	issuedToken = regexp.MustCompile(`^(?:` +
		`(?:sk-|[sr]k_live_|gh[opsur]_|github_pat_|glpat-|xox[abps]-|hf_|AIza|ya29\.)[\w.-]{20,}` +
		`|(?:AKIA|ASIA)[A-Z0-9]{16}` +
		`|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,}` +
		`)$`)
	// awsSignature follows "Signature" in an Authorization header. No mask can list each request's.
	awsSignature = regexp.MustCompile(`^=[0-9a-f]{64}`)
	// blockchainAddress is public, although agents that take payments call it a token.
	blockchainAddress = regexp.MustCompile(`^0x[0-9a-fA-F]{40}$`)
	longAlphanumeric  = regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	longBase64        = regexp.MustCompile(`^[A-Za-z0-9+/]{16,}={0,2}$`)
)

// IsIssuedToken reports whether a word is a JWT, or has the form of a well-known issuer's key.
func IsIssuedToken(word string) bool {
	return len(word) >= minTokenLength && issuedToken.MatchString(word)
}

// IsBlockchainAddress reports whether a value is a public address, whatever its field is called.
func IsBlockchainAddress(value string) bool { return blockchainAddress.MatchString(value) }

// LooksGenerated reports whether a word looks like a generated key, and not like a tenant, an address or a UUID.
func LooksGenerated(word string) bool {
	if strings.Contains(word, "@") {
		return false
	}

	for _, run := range longAlphanumeric.FindAllString(word, -1) {
		if !isPlainWord(run) && strings.ContainsFunc(run, isASCIILetter) && strings.ContainsFunc(run, isDigit) {
			return true
		}
	}

	hasMixedCase := word != strings.ToLower(word) && word != strings.ToUpper(word)
	hasDigitOrPadding := strings.ContainsAny(word, "0123456789=")

	return (hasMixedCase && hasDigitOrPadding && longBase64.MatchString(word)) || IsIssuedToken(word)
}

// isOpaque reports whether a value could be a credential, rather than a word, a phrase, a path or an address.
func isOpaque(value string) bool {
	if len(value) < minOpaqueLength || isPlainWord(value) || strings.ContainsAny(value, " \t\r\n") {
		return false
	}

	return value[0] != '/' && !strings.Contains(value, "://") && !IsBlockchainAddress(value)
}

// isPlainWord reports whether text is a short run of letters, in any script.
func isPlainWord(text string) bool {
	letters := 0
	for _, char := range text {
		if char < 0x80 && !isASCIILetter(char) {
			return false
		}
		letters++
	}

	return letters <= maxWordLength
}

func isDigit(char rune) bool { return char >= '0' && char <= '9' }

func isASCIILetter(char rune) bool {
	lower := char | 0x20
	return lower >= 'a' && lower <= 'z'
}

func isAlphanumeric(char byte) bool { return isDigit(rune(char)) || isASCIILetter(rune(char)) }

var schemes = []string{"bearer ", "basic ", "token ", "apikey ", "dpop "}

// schemeLength returns the length of the HTTP authentication scheme that starts a value, with its space, or zero.
func schemeLength(value string) int {
	for _, scheme := range schemes {
		if len(value) > len(scheme) && strings.EqualFold(value[:len(scheme)], scheme) {
			return len(scheme)
		}
	}

	return 0
}

// credentialIn returns where the credential is in the value of a field, if the field's name suggests one.
func credentialIn(kind nameKind, value string) (found span, ok bool) {
	if kind < ambiguousName {
		return span{}, false
	}

	start := schemeLength(value)
	credential := value[start:]
	if strings.TrimSpace(credential) == "" || credential == Masked || variable.Alone(credential) != "" {
		return span{}, false
	}

	return span{start: start, end: len(value)}, kind == certainName || isOpaque(credential)
}
