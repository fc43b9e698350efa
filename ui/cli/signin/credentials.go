package signin

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/variable"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// Credentials are what the flags and the environment give for one agent. They implement workbench.Credentials.
type Credentials struct {
	client *client.Client
	flags  Flags

	isExpanded bool
	// secrets are the values of the secret variables in the flags.
	secrets []string

	// stored is the account's profile before the flags were applied. It is nil until it has been read.
	stored *auth.Profile
	// oauth is nil until it is first needed. The flags are applied both before and after the card
	// is read, and reusing the credential makes its flow run only once.
	oauth *auth.Credential
}

// NewCredentials completes the parsed flags from the variables that getenv gives.
func NewCredentials(c *client.Client, flags *Flags, getenv func(string) string) *Credentials {
	return &Credentials{client: c, flags: flags.withEnvironment(getenv)}
}

// Given reports whether there is any credential or setting to apply.
func (c *Credentials) Given() bool {
	f := &c.flags
	hasSettings := f.origins != nil || f.trust != transport.TLSSettings{} || f.cardKeys != ""

	return f.HasCredentials() || f.clientSecret != "" || hasSettings
}

// IdentifyUser implements workbench.Credentials.
func (c *Credentials) IdentifyUser() bool { return c.flags.HasCredentials() }

// Expand puts variables into the headers and the literal credentials, the first time that it is called.
func (c *Credentials) Expand(variables *variable.Set) error {
	if c.isExpanded {
		return nil
	}
	c.isExpanded = true

	f := &c.flags
	expander := variables.Expander()

	f.headers = slices.Clone(f.headers)
	for i, line := range f.headers {
		f.headers[i] = expander.Text(line)
	}
	for _, value := range []*string{&f.bearer, &f.apiKey, &f.basic, &f.oauth.ClientID, &f.clientSecret} {
		*value = expander.Text(*value)
	}

	c.secrets = expander.Secrets()
	return expander.Err()
}

// ReadSecrets replaces each secret that is given as "-" with the text on stdin.
func (c *Credentials) ReadSecrets(stdin io.Reader) error {
	f := &c.flags
	for _, value := range []*string{&f.bearer, &f.apiKey, &f.basic, &f.oauth.ClientID, &f.clientSecret} {
		if *value != "-" {
			continue
		}

		data, err := limit.Token.ReadAll(stdin)
		text := strings.TrimPrefix(string(data), "\ufeff")
		*value = strings.TrimRight(text, "\r\n")
		if err != nil || *value == "" {
			return fault.New(fault.Usage, "No secret could be read from stdin")
		}
	}

	return nil
}

// Apply gives the agent's account the credentials for this command only. The endpoint is set if the user
// gave it, by a flag or in a card file, which approves its origin just as typing the agent's URL does.
func (c *Credentials) Apply(ctx context.Context, ref client.Ref, agentCard *card.Card, endpoint string) error {
	if !c.Given() {
		return nil
	}

	account := c.client.Accounts.For(ref.AccountID())
	profile, err := c.Profile(account, agentCard)
	if err != nil {
		return err
	}

	// Stored credentials go only to the origins that were approved for them.
	if !c.usesStoredCredentials(&profile) {
		profile.AllowUserEndpoint(endpoint)
	}

	if err := account.UseTemporarily(ctx, profile); err != nil {
		return err
	}

	return c.client.UseRefCredentials(ctx, ref, false)
}

// StoredProfile returns the account's profile as it was before any flag was applied.
func (c *Credentials) StoredProfile(account *auth.Account) *auth.Profile {
	if c.stored == nil {
		c.stored, _ = account.Load() // The flags take the place of a damaged profile.
	}

	return c.stored
}

// Profile returns the account's stored profile with the flags applied.
// If the card is nil, it leaves out whatever depends on the card.
func (c *Credentials) Profile(account *auth.Account, agentCard *card.Card) (auth.Profile, error) {
	profile := c.StoredProfile(account).Clone()

	credentials, err := c.forCard(agentCard)
	if err != nil {
		return profile, err
	}

	// A new sign-in replaces the stored one. Extra headers only add to it.
	isSignIn := func(credential auth.Credential) bool { return !credential.Extra }
	if slices.ContainsFunc(credentials, isSignIn) {
		profile.Credentials = slices.DeleteFunc(profile.Credentials, isSignIn)
	}
	for _, credential := range credentials {
		profile.Put(credential.MarkingSecrets(c.secrets))
	}

	if err := allowOrigins(&profile, c.flags.origins); err != nil {
		return profile, err
	}

	applyTrust(&profile.TLS, c.flags.trust)
	setPath(&profile.CardKeys, c.flags.cardKeys)

	return profile, nil
}

// forCard returns the credentials, each placed as the card says. The card may be nil.
func (c *Credentials) forCard(agentCard *card.Card) ([]auth.Credential, error) {
	f := &c.flags
	credentials, err := directCredentials(f, agentCard)
	if err != nil {
		return nil, err
	}

	if f.oauth.ClientID == "" && f.clientSecret != "" {
		return nil, fault.New(fault.Usage, "A client's secret needs --client-id")
	}

	knowsProvider := agentCard != nil || f.NamesProvider()
	if f.oauth.ClientID == "" || !knowsProvider {
		return credentials, nil
	}

	if c.oauth == nil {
		credential, err := oauthCredential(f, agentCard)
		if err != nil {
			return nil, err
		}
		c.oauth = &credential
	}

	return append(credentials, *c.oauth), nil
}

// usesStoredCredentials reports whether a profile has a credential that did not come from the flags.
func (c *Credentials) usesStoredCredentials(profile *auth.Profile) bool {
	for _, credential := range profile.Credentials {
		if c.isStored(credential) {
			return true
		}
	}

	return profile.TLS.Certificate != "" && c.flags.trust.Certificate == ""
}

func (c *Credentials) isStored(credential auth.Credential) bool {
	switch {
	case credential.AWS != nil:
		return !c.flags.usesAWS()
	case credential.Command != "" || credential.Variable != "":
		return !c.flags.hasTokenSource()
	default:
		return credential.Entry != ""
	}
}

func allowOrigins(profile *auth.Profile, origins []string) error {
	for _, text := range origins {
		approved, err := ParseOrigin(text)
		if err != nil {
			return err
		}
		profile.Allow(approved)
	}

	return nil
}

// ParseOrigin returns the origin of an address that the user has typed.
func ParseOrigin(text string) (string, error) {
	// ParseEndpoint accepts gRPC's and WebSocket's own URL schemes only if it is given such a binding.
	binding := card.GRPC
	if strings.HasPrefix(text, "ws") {
		binding = card.WebSocket
	}

	address, err := client.ParseEndpoint(text, binding)
	if err != nil {
		return "", fault.From(err).WithHint("An origin is like https://agent.example.com:8443.")
	}

	return origin.Of(address), nil
}

func applyTrust(trust *transport.TLSSettings, given transport.TLSSettings) {
	if given.Insecure {
		trust.Insecure = true
	}
	if given.Certificate != "" {
		trust.Key = "" // A stored key belongs to the stored certificate.
	}

	setPath(&trust.CA, given.CA)
	setPath(&trust.Certificate, given.Certificate)
	setPath(&trust.Key, given.Key)
}

// setPath stores the absolute form of a path, unless the path is empty.
func setPath(field *string, path string) {
	if path != "" {
		*field, _ = filepath.Abs(path) // Reading the file reports what is wrong.
	}
}
