// Package signin has the command line's sign-in flags, and turns them into an account's credentials.
package signin

import (
	"slices"

	"github.com/spf13/pflag"

	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/transport"
)

// Flags are the sign-in flags. They apply to one command, unless `auth login` stores them.
type Flags struct {
	bearer       string
	apiKey       string
	apiKeyIn     string
	basic        string
	tokenEnv     string
	tokenCommand string
	headers      []string
	scheme       string

	oauth        auth.OAuth
	flow         string
	clientSecret string

	aws         bool
	awsCommand  string
	awsSettings auth.AWS

	origins  []string
	trust    transport.TLSSettings
	cardKeys string
}

// Register adds the flags to a set. Only the common ones are listed in the help.
func (f *Flags) Register(flags *pflag.FlagSet) {
	f.registerCommon(flags)

	advanced := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.registerAdvanced(advanced)
	advanced.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	flags.AddFlagSet(advanced)
}

// RegisterVisible adds the flags to a set, and lists all of them in the help.
func (f *Flags) RegisterVisible(flags *pflag.FlagSet) {
	f.registerCommon(flags)
	f.registerAdvanced(flags)
}

func (f *Flags) registerCommon(flags *pflag.FlagSet) {
	flags.StringVar(&f.bearer, "bearer", "",
		"send this bearer `token` (or A2ACLI_BEARER); more ways are in auth login --help")
	flags.StringVar(&f.apiKey, "api-key", "", "send this API `key` where the card says (or A2ACLI_API_KEY)")
	flags.StringArrayVar(&f.origins, "allow-origin", nil, "let the credentials also go to this `origin`")
	flags.BoolVar(&f.trust.Insecure, "insecure", false, "do not check the agent's certificate")
}

func (f *Flags) registerAdvanced(flags *pflag.FlagSet) {
	flags.StringVar(&f.apiKeyIn, "api-key-in", "", "where the key goes, as header:NAME, query:NAME or cookie:NAME")
	flags.StringVar(&f.basic, "basic", "", "send `USER:PASSWORD` by Basic (or A2ACLI_BASIC)")
	flags.StringVar(&f.tokenEnv, "token-env", "", "take the token or key from this environment `variable`")
	flags.StringVar(&f.tokenCommand, "token-command", "", "take the token or key from what this `command` prints")
	flags.StringArrayVarP(&f.headers, "svc-param", "H", nil, "add a header or gRPC metadata, as `NAME:VALUE`")
	flags.StringVar(&f.scheme, "scheme", "", "the `name` of the card's scheme to use, if not the first that fits")

	flags.StringVar(&f.oauth.ClientID, "client-id", "", "sign in by OAuth as this `client` (or A2ACLI_CLIENT_ID)")
	flags.StringVar(&f.clientSecret, "client-secret", "", "the client's `secret` (or A2ACLI_CLIENT_SECRET)")
	flags.StringVar(&f.flow, "flow", "",
		"code, device or client-credentials (default: the last if there is a secret, or else the card's first)")
	flags.StringSliceVar(&f.oauth.Scopes, "scope", nil, "ask for this `scope`, in place of the card's")
	flags.StringVar(&f.oauth.Discovery, "issuer", "",
		"the provider's issuer or discovery `URL`, in place of the card's")
	flags.StringVar(&f.oauth.TokenURL, "token-url", "", "the token endpoint's `URL`, in place of the card's")
	flags.StringVar(&f.oauth.AuthURL, "auth-url", "",
		"the `URL` of the authorization or device endpoint, with --token-url")
	flags.StringVar(&f.oauth.RedirectURL, "redirect-url", "",
		"the loopback `URL` that the provider has on record (default: http://127.0.0.1:PORT/callback)")
	flags.StringVar(&f.oauth.Audience, "audience", "", "the `API` that the token is for, if the provider asks")
	flags.StringArrayVar(&f.oauth.Resources, "resource", nil, "the `URI` of the API that the token is for (RFC 8707)")
	flags.BoolVar(&f.oauth.IDToken, "id-token", false, "send the ID token in place of the access token")

	flags.BoolVar(&f.aws, "aws", false, "sign with AWS Signature V4, with the keys in AWS_ACCESS_KEY_ID and the like")
	flags.StringVar(&f.awsCommand, "aws-command", "",
		"sign with the AWS keys that this `command` prints, such as aws configure export-credentials")
	flags.StringVar(&f.awsSettings.Region, "aws-region", "",
		"sign for this `region` (default: the address's, or AWS_REGION)")
	flags.StringVar(&f.awsSettings.Service, "aws-service", "",
		"sign for this `service` (default: the address's, or bedrock-agentcore)")

	flags.StringVar(&f.trust.Certificate, "cert", "", "the PEM `file` of a client certificate, for mutual TLS")
	flags.StringVar(&f.trust.Key, "key", "", "the PEM `file` of its key, if that is not in the same one")
	flags.StringVar(&f.trust.CA, "ca-cert", "", "the PEM `file` of a private certificate authority")
	flags.StringVar(&f.cardKeys, "card-keys", "", "verify the card's signature with the keys in this JWK or PEM `file`")
}

// HasCredentials reports whether a flag gives a credential, as opposed to a setting such as --insecure.
func (f *Flags) HasCredentials() bool {
	return f.hasDirectCredential() || f.oauth.ClientID != "" || f.headers != nil || f.trust.Certificate != ""
}

// NamesProvider reports whether the flags give the OAuth provider's address, in place of the card's.
func (f *Flags) NamesProvider() bool {
	return f.oauth.TokenURL != "" || f.oauth.Discovery != ""
}

// hasDirectCredential reports whether a flag gives a token, key or password, which needs no OAuth flow.
func (f *Flags) hasDirectCredential() bool {
	return f.bearer != "" || f.apiKey != "" || f.basic != "" || f.hasTokenSource() || f.usesAWS()
}

func (f *Flags) hasTokenSource() bool {
	return f.tokenEnv != "" || f.tokenCommand != ""
}

// ReadsVariable reports whether NewCredentials reads the variable of the flag with a name.
func ReadsVariable(flagName string) bool {
	return slices.Contains([]string{"bearer", "api-key", "basic", "client-id", "client-secret"}, flagName)
}

// withEnvironment returns a copy that is completed from the environment, unless a flag already identifies the user.
// The variables are not the flags' defaults, because --help would print those.
func (f *Flags) withEnvironment(getenv func(string) string) Flags {
	completed := *f
	if f.hasDirectCredential() {
		return completed
	}

	if f.clientSecret == "" {
		completed.clientSecret = getenv("A2ACLI_CLIENT_SECRET")
	}
	if f.oauth.ClientID == "" {
		completed.bearer = getenv("A2ACLI_BEARER")
		completed.apiKey = getenv("A2ACLI_API_KEY")
		completed.basic = getenv("A2ACLI_BASIC")
		completed.oauth.ClientID = getenv("A2ACLI_CLIENT_ID")
	}

	return completed
}
