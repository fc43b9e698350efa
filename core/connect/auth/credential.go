package auth

import (
	"encoding/base64"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/card"
)

// Credential is one value that goes with each request.
// The value comes from Variable, Command or OAuth if one is set. Otherwise it is a literal that the user typed.
// With AWS, the value is the keys that sign the request, from Command or else from the standard variables.
type Credential struct {
	// Scheme is the card's name for it, if the card has one.
	Scheme string    `json:"scheme,omitempty"`
	Slot   card.Slot `json:"slot"`
	// Extra marks a custom header, or a key that came in the address. It stays when the way of signing in changes.
	Extra bool `json:"extra,omitempty"`
	// User is the user name for Basic. The secret is then the password.
	User string `json:"user,omitempty"`
	// KeyAsUser makes Basic send the secret as the user name, with no password. Some services take a key that way.
	KeyAsUser bool `json:"keyAsUser,omitempty"`
	// Origin is that of the address which the credential was extracted from. The credential may be sent there,
	// but that does not approve the origin for the account's other credentials.
	Origin   string `json:"origin,omitempty"`
	Variable string `json:"variable,omitempty"`
	Command  string `json:"command,omitempty"`
	OAuth    *OAuth `json:"oauth,omitempty"`
	AWS      *AWS   `json:"aws,omitempty"`
	// IsSecret marks a custom header that holds a secret, whatever its name and its shape.
	IsSecret bool `json:"secret,omitempty"`
	// Entry names its secrets in the keychain. It is empty if it has none there.
	Entry string `json:"entry,omitempty"`
	// NotInKeychain is set if its secrets could not be saved there.
	NotInKeychain bool `json:"unkept,omitempty"`

	cache *secretCache
}

// ParseHeader parses a custom header, written as "Name: value".
func ParseHeader(line string) (Credential, error) {
	name, value, hasColon := strings.Cut(line, ":")
	slot := card.Slot{In: card.InHeader, Name: strings.TrimSpace(name)}
	c := Credential{Slot: slot, Extra: true}

	if !hasColon || c.validate() != nil {
		// The message does not quote the line, which may be all secret.
		return c, fault.New(fault.Usage, "A custom header is written as Name: value")
	}

	return c.WithSecret(value), nil
}

// WithSecret returns the credential with a literal value or, for OAuth, the client's secret.
func (c Credential) WithSecret(text string) Credential {
	if c.Slot == card.BasicSlot {
		c.KeyAsUser = text == "" && c.User != ""
		if c.KeyAsUser {
			text = c.User
			c.User = ""
		}
	} else {
		text = c.cleanValue(text)
	}

	c.Entry = ""
	c.cache = newLoadedCache(secretSet{Secret: text})
	return c
}

// MarkingSecrets returns the credential, marked if it is a custom header that holds one of some secrets.
func (c Credential) MarkingSecrets(secrets []string) Credential {
	if c.Extra {
		held, _ := c.cache.get() // It has just been typed.
		c.IsSecret = slices.ContainsFunc(secrets, func(each string) bool { return strings.Contains(held.Secret, each) })
	}

	return c
}

// PlainHeader returns the value of a custom header that was given for one command, and holds no secret.
func (c Credential) PlainHeader() (value string, isPlain bool) {
	isTypedHeader := c.Extra && c.Slot.In == card.InHeader && c.isLiteral() && c.Entry == "" && !c.NotInKeychain
	if !isTypedHeader || c.cache == nil {
		return "", false
	}

	held, isLoaded := c.cache.get()
	if !isLoaded || c.secretParts(held.Secret) != nil {
		return "", false
	}

	return held.Secret, true
}

// cleanValue removes what comes along when a token is copied from a terminal, a .env file or a curl command.
func (c Credential) cleanValue(text string) string {
	text = strings.Trim(text, " \t\r\n\ufeff\u00a0")
	if !c.Extra && isQuoted(text) {
		text = text[1 : len(text)-1]
	}

	separator := "="
	if c.Slot.In == card.InHeader {
		separator = ":"
	}

	text = trimLabel(text, c.Slot.Name+separator)
	return trimLabel(text, c.Slot.Prefix+" ")
}

func isQuoted(text string) bool {
	if len(text) < 2 {
		return false
	}

	quote := text[0]
	return (quote == '"' || quote == '\'') && text[len(text)-1] == quote
}

// trimLabel removes a leading label in any case, unless nothing follows it.
func trimLabel(text, label string) string {
	if len(text) <= len(label) || !strings.EqualFold(text[:len(label)], label) {
		return text
	}

	return strings.TrimSpace(text[len(label):])
}

// encodeValue returns a value as it is sent.
func (c Credential) encodeValue(value string) string {
	switch {
	case c.AWS != nil:
		return "Credential=" + decodeAWSKeys(value).id // Seal replaces it with the whole signature.
	case c.KeyAsUser:
		return base64.StdEncoding.EncodeToString([]byte(value + ":"))
	case c.Slot == card.BasicSlot:
		return base64.StdEncoding.EncodeToString([]byte(c.User + ":" + value))
	default:
		return value
	}
}

// Title describes the credential. It never includes the secret.
func (c Credential) Title() string {
	kind := c.Kind()
	title := string(c.Slot.In) + " " + c.Slot.Name

	switch {
	case kind == card.OAuth:
		return "OAuth 2.0 (" + c.OAuth.Grant.Title() + ") as " + c.OAuth.ClientID
	case kind == AWSSignature:
		title = c.AWS.title()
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
	case kind == AWSSignature:
		return title + " from $" + keyIDVariable
	default:
		return title
	}
}

// Kind is the kind of security scheme that the credential satisfies.
func (c Credential) Kind() card.SchemeKind {
	switch {
	case c.OAuth != nil:
		return card.OAuth
	case c.AWS != nil:
		return AWSSignature
	case c.Slot == card.BasicSlot:
		return card.Basic
	case c.Slot.Prefix != "":
		return card.Token
	default:
		return card.APIKey
	}
}

// SharesSlot reports whether two credentials go in the same place, so that only one of them can be sent.
func (c Credential) SharesSlot(other Credential) bool {
	return c.Slot.In == other.Slot.In && strings.EqualFold(c.Slot.Name, other.Slot.Name)
}

// isExternal reports whether the value comes from an environment variable or a command.
func (c Credential) isExternal() bool {
	return c.Variable != "" || c.Command != "" || c.AWS != nil
}

// isLiteral reports whether the user typed the value itself.
func (c Credential) isLiteral() bool {
	return !c.isExternal() && c.OAuth == nil
}

// needsEntry reports whether the credential has secrets that are yet to be saved in the keychain.
func (c Credential) needsEntry() bool {
	return c.Entry == "" && !c.isExternal()
}

// validate checks the credential's settings, but not its value.
func (c Credential) validate() error {
	in := c.Slot.In
	name := c.Slot.Name

	switch {
	case in != card.InHeader && in != card.InQuery && in != card.InCookie:
		return fault.New(fault.Usage, "A key goes in a header, the query or a cookie, not in %q", in)
	case name == "" || (in != card.InQuery && !httpguts.ValidHeaderFieldName(name)):
		return fault.New(fault.Usage, "%q cannot be the name of a %s", name, in)
	case strings.Contains(c.User, ":"):
		return fault.New(fault.Usage, "A user name for Basic cannot hold a colon")
	case c.Variable != "" && !isVariableName(c.Variable):
		// It may be the token itself, which must be neither quoted nor stored.
		return fault.New(fault.Usage, "That is not the name of an environment variable").
			WithHint("Give the name without a $, or the shell puts the token itself there.")
	case c.AWS != nil:
		return c.AWS.validate()
	}

	return nil
}

// validateValue checks a value. Its error never quotes the value.
func (c Credential) validateValue(value string) error {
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

var variableNamePattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// isVariableName reports whether a text names an environment variable, set or not.
// A token that looks like a name is recognised by being some variable's value.
func isVariableName(text string) bool {
	if _, isSet := os.LookupEnv(text); isSet {
		return true
	}

	hasValue := func(assignment string) bool { return strings.HasSuffix(assignment, "="+text) }
	return variableNamePattern.MatchString(text) && !slices.ContainsFunc(os.Environ(), hasValue)
}
