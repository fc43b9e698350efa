package auth

import (
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
)

// Credential is one value that goes with each request. It is typed, unless it has a Variable, a Command or OAuth.
type Credential struct {
	// Scheme is the card's name for it, if the card has one.
	Scheme string    `json:"scheme,omitempty"`
	Slot   card.Slot `json:"slot"`
	// Extra marks a custom header, or a key that came in the address. It stays when the way of signing in changes.
	Extra bool `json:"extra,omitempty"`
	// User makes the secret a password.
	User string `json:"user,omitempty"`
	// KeyAsUser has Basic send the secret as the user's name, with no password, as some services take a key.
	KeyAsUser bool `json:"keyAsUser,omitempty"`
	// Origin is that of the address that it was taken out of. It may go there, which says nothing of the others.
	Origin   string `json:"origin,omitempty"`
	Variable string `json:"variable,omitempty"`
	Command  string `json:"command,omitempty"`
	OAuth    *OAuth `json:"oauth,omitempty"`
	// Entry names its secrets in the keychain. It is empty if it has none there.
	Entry string `json:"entry,omitempty"`
	// Unkept is set if the keychain did not take them.
	Unkept bool `json:"unkept,omitempty"`

	held *held
}

// WithSecret returns the credential with a typed value or, for OAuth, the client's secret.
func (c Credential) WithSecret(text string) Credential {
	if c.Slot != card.BasicSlot {
		text = c.tidy(text)
	} else if c.KeyAsUser = text == "" && c.User != ""; c.KeyAsUser {
		text = c.User
		c.User = ""
	}

	c.Entry = ""
	c.held = newHeld(kept{Secret: text}, true)
	return c
}

// tidy takes off what comes along when a token is copied from a terminal, a .env file or a curl command.
func (c Credential) tidy(text string) string {
	text = strings.Trim(text, " \t\r\n\ufeff\u00a0")
	if len(text) > 1 && strings.ContainsAny(text[:1], `"'`) && text[0] == text[len(text)-1] && !c.Extra {
		text = text[1 : len(text)-1]
	}

	for _, lead := range []string{c.Slot.Name + map[bool]string{true: ":", false: "="}[c.Slot.In == card.InHeader], c.Slot.Prefix + " "} {
		if len(text) > len(lead) && strings.EqualFold(text[:len(lead)], lead) {
			text = strings.TrimSpace(text[len(lead):])
		}
	}

	return text
}

// Title says what it is, and never what it holds.
func (c Credential) Title() string {
	title := string(c.Slot.In) + " " + c.Slot.Name
	switch kind := c.Kind(); {
	case kind == card.OAuth:
		return "OAuth 2.0 (" + c.OAuth.Grant.Title() + ") as " + c.OAuth.ClientID
	case c.KeyAsUser:
		title = "Basic key"
	case kind == card.Basic:
		title = "Basic as " + c.User
	case kind == card.Token:
		title = c.Slot.Prefix + " token"
	case !c.Extra:
		title = "API key in " + title
	}

	switch {
	case c.Variable != "":
		return title + " from $" + c.Variable
	case c.Command != "":
		return title + " from a command"
	}

	return title
}

// Kind is that of the schemes which it would meet.
func (c Credential) Kind() card.SchemeKind {
	switch {
	case c.OAuth != nil:
		return card.OAuth
	case c.Slot == card.BasicSlot:
		return card.Basic
	case c.Slot.Prefix != "":
		return card.Token
	}
	return card.APIKey
}

func (c Credential) isTyped() bool { return c.Variable == "" && c.Command == "" && c.OAuth == nil }

func (c Credential) check() error {
	switch {
	case c.Slot.In != card.InHeader && c.Slot.In != card.InQuery && c.Slot.In != card.InCookie:
		return fault.New(fault.Usage, "A key goes in a header, the query or a cookie, not in %q", c.Slot.In)
	case c.Slot.Name == "" || c.Slot.In != card.InQuery && !httpguts.ValidHeaderFieldName(c.Slot.Name):
		return fault.New(fault.Usage, "%q cannot be the name of a %s", c.Slot.Name, c.Slot.In)
	case strings.Contains(c.User, ":"):
		return fault.New(fault.Usage, "A user name for Basic cannot hold a colon")
	case c.Variable != "" && !namesVariable(c.Variable): // It is not quoted, and must not be stored.
		return fault.New(fault.Usage, "That is not the name of an environment variable").WithHint("Give the name without a $, or the shell puts the token itself there.")
	}

	return nil
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// namesVariable also tells a name from a token that looks like one, since that is some variable's value.
func namesVariable(text string) bool {
	_, isSet := os.LookupEnv(text)
	return isSet || variableName.MatchString(text) && !slices.ContainsFunc(os.Environ(), func(pair string) bool { return strings.HasSuffix(pair, "="+text) })
}

// tellingParts returns what is to be masked of a custom header's value in what the agent says. "production" is not.
func (c Credential) tellingParts(value string) (parts []string) {
	if secret.IsCredential(c.Slot.Name) {
		_, token, _ := strings.Cut(value, " ")
		parts = []string{value, token}
	}

	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ' ' || r == ';' || r == ',' }) {
		if _, after, _ := strings.Cut(word, "="); strings.Trim(after, "=") != "" { // As in a cookie, and unlike base64.
			word = after
		}

		isPath := strings.Contains(word, "://") || strings.Contains(word, "/") && word == strings.ToLower(word)
		word = strings.Trim(word, `"`)
		if len(word) >= 12 && !isPath {
			parts = append(parts, word)
		}
	}

	return parts
}

// checkValue never quotes the value.
func (c Credential) checkValue(value string) error {
	switch {
	case value == "" && c.User == "":
		return fault.New(fault.Usage, "The %s is empty", c.Title())
	case strings.ContainsFunc(value, unicode.IsControl):
		return fault.New(fault.Usage, "The %s has a line break or a control character in it", c.Title())
	case strings.Contains(value, "••"):
		return fault.New(fault.Usage, "The %s is a mask, and not the secret itself", c.Title())
	}
	return nil
}

// Header reads a custom header, as "Name: value".
func Header(line string) (Credential, error) {
	name, value, found := strings.Cut(line, ":")
	c := Credential{Slot: card.Slot{In: card.InHeader, Name: strings.TrimSpace(name)}, Extra: true}
	if !found || c.check() != nil { // The line may be all secret.
		return c, fault.New(fault.Usage, "A custom header is written as Name: value")
	}
	return c.WithSecret(value), nil
}

// ExtractCredentials takes the credentials out of an address, so that it can be stored and shown.
func ExtractCredentials(address *url.URL) (plain *url.URL, found []Credential) {
	plain = new(*address)
	plain.User = nil
	if address.User != nil {
		password, _ := address.User.Password()
		found = append(found, Credential{Slot: card.BasicSlot, User: address.User.Username(), Origin: origin.Of(address)}.WithSecret(password))
	}

	plain.RawQuery = withoutParameters(address.RawQuery, func(name, value string) bool {
		if secret.IsCredential(name) && value != "" && value != secret.Masked {
			found = append(found, Credential{Slot: card.Slot{In: card.InQuery, Name: name}, Extra: true, Origin: origin.Of(address)}.WithSecret(value))
		}
		return secret.IsCredential(name)
	})

	return plain, found
}

// withoutParameters keeps the rest of a query as it was spelt. A + is kept too, since a key is likelier to have one than a space.
func withoutParameters(query string, drop func(name, value string) bool) string {
	var rest []string
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		if pair != "" && !drop(name, value) {
			rest = append(rest, pair)
		}
	}

	return strings.Join(rest, "&")
}
