package secret

import (
	"slices"
	"strings"
	"unicode"
)

// nameKind says how strongly a name suggests that its value is a credential.
type nameKind uint8

const (
	ordinaryName nameKind = iota
	// transportName is a credential in a header, a URL or a flag, but is an everyday word in data, as "key" is.
	transportName
	// ambiguousName is a credential in data too, unless its value is plainly something else. A "token" may be a coin.
	ambiguousName
	certainName
)

// These match the end of a name, with its separators removed, because tokenUrl and apiKeyHeader only describe one.
var (
	certainEndings = []string{
		"password", "passwd", "passphrase", "passcode",
		"apikey", "appkey", "authkey", "accesskey", "accountkey", "privatekey", "secretkey", "signingkey",
		"subscriptionkey", "encryptionkey", "licensekey", "masterkey",
		"apisecret", "appsecret", "clientsecret",
		"accesstoken", "apitoken", "authtoken", "bearertoken", "refreshtoken", "sessiontoken",
	}
	ambiguousEndings = []string{"token", "secret", "authorization", "credential", "credentials", "cookie"}
	transportEndings = []string{"signature", "sessionid", "sessid"}

	ordinaryEndings = []string{
		"pagetoken", "nexttoken", "continuationtoken", "cursortoken", "paginationtoken", "synctoken",
		"idempotencytoken", "idempotencykey", "partitionkey", "sortkey", "cachekey", "routingkey", "publickey",
		"secwebsocketkey", "maxtoken",
	}
)

// These match whole words of a name.
var (
	ambiguousLastWords = []string{"auth", "jwt", "bearer", "pwd"}
	transportLastWords = []string{"key", "sig", "pass", "pat"}
	// transportWords match anywhere, as in X-Token-Value, unless a describing word ends the name.
	transportWords      = []string{"token", "secret", "password", "authorization", "cookie"}
	describingLastWords = []string{"type", "url", "uri", "endpoint", "count", "limit", "budget", "name", "file", "expiry"}
)

// IsCredential reports whether the name of a header, a query parameter, a flag or a variable suggests a credential.
func IsCredential(name string) bool { return kindOfName(name) != ordinaryName }

func kindOfName(name string) nameKind {
	words := splitWords(name)
	if len(words) == 0 {
		return ordinaryName
	}

	joined := strings.Join(words, "")
	last := words[len(words)-1]
	hasTransportWord := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(transportWords, word) })

	switch {
	case endsWithAny(joined, ordinaryEndings):
		return ordinaryName
	case endsWithAny(joined, certainEndings):
		return certainName
	case endsWithAny(joined, ambiguousEndings), slices.Contains(ambiguousLastWords, last):
		return ambiguousName
	case endsWithAny(joined, transportEndings), slices.Contains(transportLastWords, last), joined == "code":
		return transportName
	case hasTransportWord && !slices.Contains(describingLastWords, last):
		return transportName
	default:
		return ordinaryName
	}
}

// splitWords splits a name in camelCase, snake_case or kebab-case into lower-case words. Digits separate words.
func splitWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, char := range name {
		if unicode.IsUpper(char) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(char))
		previous = char
	}

	return strings.FieldsFunc(spaced.String(), func(char rune) bool { return !unicode.IsLetter(char) })
}

func endsWithAny(text string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}
