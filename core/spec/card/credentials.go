package card

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
)

// everyValue looks through the whole document, known fields or not, for credentials and repeated keys.
func (j *judge) everyValue() {
	j.try(ruleCredential, ruleRepeatedKey)
	var path []string
	var visit func(name string, v *jsondoc.Value)

	into := func(key, name string, v *jsondoc.Value) {
		path = append(path, key)
		visit(name, v)
		path = path[:len(path)-1]
	}

	visit = func(name string, v *jsondoc.Value) {
		if found := credentialsIn(name, v.Str()); len(found) > 0 {
			for _, credential := range found {
				j.secrets = append(j.secrets, credential.text)
			}
			if !j.cut[ruleCredential.ID] {
				j.report(ruleCredential, jsondoc.Child("", path...), "This looks like %s", found[0].what)
			}
		}

		for i, item := range v.Items() {
			into(strconv.Itoa(i), "", item)
		}

		for _, m := range v.Members() {
			if v.Get(m.Key) != m.Value && !j.cut[ruleRepeatedKey.ID] {
				j.report(ruleRepeatedKey, jsondoc.Child(jsondoc.Child("", path...), m.Key), "The key %q is here more than once", human.Line(m.Key, 60))
			}

			if m.Key == "default" || m.Key == "const" || m.Key == "value" { // These speak for the field that they are in.
				into(m.Key, name, m.Value)
			} else {
				into(m.Key, m.Key, m.Value)
			}
		}
	}

	visit("", j.card.Doc)
}

// credential is a secret, with what kind it seems to be.
type credential struct{ text, what string }

var (
	// issuedToken matches the tokens that well-known issuers make easy to recognise, and JWTs.
	issuedToken = regexp.MustCompile(`^(?:(?:sk-|[sr]k_live_|gh[opsur]_|github_pat_|glpat-|xox[abps]-|hf_|AIza|ya29\.)[\w.-]{20,}|(?:AKIA|ASIA)[A-Z0-9]{16}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,})$`)
	// placeholder matches what stands in for a credential, or names where one is kept.
	placeholder = regexp.MustCompile(`(?i:your|example|sample|demo|dummy|placeholder|change.?me|redacted|xxxx|\.\.\.|[<{$*…•])|^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$|^(env|vault|secret|arn):|^/`)
	// chainAddress is public, though cards that take payments call it a token.
	chainAddress = regexp.MustCompile(`^0x[0-9a-fA-F]{40}$`)
)

const shortestToken = 20

// credentialsIn finds the credentials in a text. Name is that of its field.
func credentialsIn(name, text string) (found []credential) {
	if len(text) < len("secret") {
		return nil
	}
	if _, key, isKey := strings.Cut(text, "PRIVATE KEY-----"); isKey && len(key) > 100 {
		return []credential{{text, "a private key"}}
	}
	if value := strings.TrimPrefix(strings.TrimPrefix(text, "Bearer "), "Basic "); isSecretValue(name, value) {
		found = append(found, credential{value, "a credential, by its name and its value"})
	}

	if strings.Contains(text, "://") && strings.Contains(text, "@") || strings.Contains(text, "?") && strings.Contains(text, "=") {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`", r) }) {
			found = append(found, credentialsInURL(word)...)
		}
	}

	if len(text) >= shortestToken {
		for word := range strings.FieldsFuncSeq(text, endsToken) {
			word = strings.TrimRight(word, ".")
			if len(word) >= shortestToken && issuedToken.MatchString(word) && looksRandom(word) {
				found = append(found, credential{word, "an API key or a token"})
			}
		}
	}

	return found
}

func endsToken(r rune) bool {
	return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && r != '_' && r != '-' && r != '.'
}

// userInfo matches a password, or a user name long enough to be a token, with the signs around it.
// Without them, masking a short password would garble every message.
var userInfo = regexp.MustCompile(`://[^/?#@:]*(:[^/?#]+@)|:/(/\w{20,}@)`)

func credentialsInURL(address string) (found []credential) {
	if parts := userInfo.FindStringSubmatch(address); parts != nil && !placeholder.MatchString((parts[1] + parts[2])[1:]) {
		found = append(found, credential{parts[1] + parts[2], "a password in a URL"})
	}

	_, query, _ := strings.Cut(address, "?")
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == '#' }) {
		spelt, value, _ := strings.Cut(pair, "=")
		if name, _ := url.QueryUnescape(spelt); len(value) >= 8 && secret.IsCredential(name) && looksRandom(value) {
			found = append(found, credential{value, "a credential in a URL's query, as " + human.Line(name, 40)})
		}
	}

	return found
}

// isSecretValue goes by the end of a field's name, since tokenUrl and apiKeyHeader only describe one.
func isSecretValue(name, value string) bool {
	if name == "" || strings.ContainsAny(value, " \n") || strings.Contains(value, "://") {
		return false
	}

	name = strings.ToLower(name)
	endsIn := func(ends ...string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(name, end) })
	}
	switch {
	case endsIn("password", "passwd", "secret", "passphrase"):
		return looksRandom(value)
	case endsIn("apikey", "api_key", "api-key", "accesskey", "access_key", "privatekey", "private_key", "secretkey", "secret_key", "token", "authorization", "credential", "credentials"):
		return len(value) >= 12 && looksRandom(value) && !endsIn("pagetoken", "page_token") && !chainAddress.MatchString(value)
	}

	return false
}

// looksRandom tells a real credential from a word, and from a stand-in such as YOUR_KEY.
func looksRandom(text string) bool {
	return (strings.ContainsAny(text, "0123456789") || len(text) >= shortestToken && !strings.ContainsAny(text[5:], "-_.")) && !placeholder.MatchString(text)
}
