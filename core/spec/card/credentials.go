package card

import (
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
)

// valueScanner searches a whole document, including unknown fields, for credentials and repeated keys.
type valueScanner struct {
	*findingSet
	// path has the keys that lead to the current value.
	path    []string
	secrets []string
}

// scanValues reports a document's credentials and repeated keys, and returns the credentials.
func scanValues(findings *findingSet, doc *jsondoc.Value) (secrets []string) {
	s := valueScanner{findingSet: findings}
	s.markChecked(ruleCredential, ruleRepeatedKey)
	s.scan("", doc)
	return s.secrets
}

func (s *valueScanner) scan(fieldName string, v *jsondoc.Value) {
	credentials := findCredentials(fieldName, v.Str())
	for _, found := range credentials {
		s.secrets = append(s.secrets, found.text)
	}
	if len(credentials) > 0 && !s.isTruncated(ruleCredential) {
		s.report(ruleCredential, s.pointer(), "This looks like %s", credentials[0].description)
	}

	for i, item := range v.Items() {
		s.scanChild(strconv.Itoa(i), "", item)
	}

	for _, m := range v.Members() {
		isOverridden := v.Get(m.Key) != m.Value
		if isOverridden && !s.isTruncated(ruleRepeatedKey) {
			pointer := jsondoc.Child(s.pointer(), m.Key)
			s.report(ruleRepeatedKey, pointer, "The key %q is here more than once", human.Line(m.Key, 60))
		}

		switch m.Key {
		case "default", "const", "value": // These hold a value of the enclosing field.
			s.scanChild(m.Key, fieldName, m.Value)
		default:
			s.scanChild(m.Key, m.Key, m.Value)
		}
	}
}

func (s *valueScanner) scanChild(key, fieldName string, v *jsondoc.Value) {
	s.path = append(s.path, key)
	s.scan(fieldName, v)
	s.path = s.path[:len(s.path)-1]
}

func (s *valueScanner) pointer() string {
	return jsondoc.Child("", s.path...)
}

// credential is a secret that was found in a card.
type credential struct {
	text string
	// description says what kind of secret it seems to be.
	description string
}

var (
	// placeholder matches text that stands in for a credential, or names where one is kept.
	placeholder = regexp.MustCompile(
		`(?i:your|example|sample|demo|dummy|placeholder|change.?me|redacted|xxxx|\.\.\.|[<{$*…•])` +
			`|^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$` +
			`|^(env|vault|secret|arn):` +
			`|^/`)
	// userInfo matches a password in a URL, or a user name that is long enough to be a token. It captures the
	// punctuation around them too, because masking a short password without it would garble every message.
	userInfo = regexp.MustCompile(`://[^/?#@:]*(:[^/?#]+@)|:/(/\w{20,}@)`)
)

const (
	minCredentialLength = 6
	minTokenLength      = 20
)

// findCredentials finds the credentials in the text of a field.
func findCredentials(fieldName, text string) []credential {
	if len(text) < minCredentialLength {
		return nil
	}
	if _, key, isKey := strings.Cut(text, "PRIVATE KEY-----"); isKey && len(key) > 100 {
		return []credential{{text: text, description: "a private key"}}
	}

	var found []credential
	value := strings.TrimPrefix(strings.TrimPrefix(text, "Bearer "), "Basic ")
	if isSecretField(fieldName, value) {
		found = append(found, credential{text: value, description: "a credential, by its name and its value"})
	}

	mayHaveUserInfo := strings.Contains(text, "://") && strings.Contains(text, "@")
	mayHaveQuery := strings.Contains(text, "?") && strings.Contains(text, "=")
	if mayHaveUserInfo || mayHaveQuery {
		for word := range strings.FieldsFuncSeq(text, endsURL) {
			found = append(found, findCredentialsInURL(word)...)
		}
	}

	if len(text) >= minTokenLength {
		for word := range strings.FieldsFuncSeq(text, endsToken) {
			word = strings.TrimRight(word, ".")
			if secret.IsIssuedToken(word) && looksRandom(word) {
				found = append(found, credential{text: word, description: "an API key or a token"})
			}
		}
	}

	return found
}

func endsURL(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("\"'`", r)
}

func endsToken(r rune) bool {
	switch {
	case r >= 'a' && r <= 'z', r >= 'A' && r <= 'Z', r >= '0' && r <= '9':
		return false
	default:
		return r != '_' && r != '-' && r != '.'
	}
}

func endsQueryParam(r rune) bool { return r == '&' || r == '#' }

func findCredentialsInURL(address string) []credential {
	var found []credential
	if match := userInfo.FindStringSubmatch(address); match != nil {
		text := cmp.Or(match[1], match[2])
		if !placeholder.MatchString(text[1:]) {
			found = append(found, credential{text: text, description: "a password in a URL"})
		}
	}

	_, query, _ := strings.Cut(address, "?")
	for param := range strings.FieldsFuncSeq(query, endsQueryParam) {
		escapedName, value, _ := strings.Cut(param, "=")
		name, _ := url.QueryUnescape(escapedName)
		if len(value) >= 8 && secret.IsCredential(name) && looksRandom(value) {
			description := "a credential in a URL's query, as " + human.Line(name, 40)
			found = append(found, credential{text: value, description: description})
		}
	}

	return found
}

var (
	passwordSuffixes = []string{"password", "passwd", "secret", "passphrase"}
	tokenSuffixes    = []string{
		"apikey", "api_key", "api-key", "accesskey", "access_key", "privatekey", "private_key",
		"secretkey", "secret_key", "token", "authorization", "credential", "credentials",
	}
	pageTokenSuffixes = []string{"pagetoken", "page_token"}
)

// isSecretField reports whether a field holds a secret. It looks only at the end of the name, because fields
// such as tokenUrl and apiKeyHeader only describe one.
func isSecretField(name, value string) bool {
	if name == "" || strings.ContainsAny(value, " \n") || strings.Contains(value, "://") {
		return false
	}

	name = strings.ToLower(name)
	switch {
	case hasAnySuffix(name, passwordSuffixes):
		return looksRandom(value)
	case hasAnySuffix(name, tokenSuffixes) && !hasAnySuffix(name, pageTokenSuffixes):
		return len(value) >= 12 && looksRandom(value) && !secret.IsBlockchainAddress(value)
	default:
		return false
	}
}

func hasAnySuffix(text string, suffixes []string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

// looksRandom tells a real credential from a word, and from a placeholder such as YOUR_KEY.
func looksRandom(text string) bool {
	const prefixLength = 5 // A separator is normal in a prefix such as "sk-".

	hasDigit := strings.ContainsAny(text, "0123456789")
	isOneLongWord := len(text) >= minTokenLength && !strings.ContainsAny(text[prefixLength:], "-_.")
	return (hasDigit || isOneLongWord) && !placeholder.MatchString(text)
}
