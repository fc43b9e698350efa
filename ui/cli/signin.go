package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// signInFlags hold credentials for one command or, with `auth login`, for good.
type signInFlags struct {
	bearer, apiKey, basic, variable, command string
	scheme, keyPlace, cardKeys               string
	headers, origins                         []string
	trust                                    transport.Trust

	oauth              auth.OAuth
	flow, clientSecret string
	// signedIn is the OAuth credential, once there is one.
	signedIn *auth.Credential
}

// variables are the environment's stand-ins for flags. They are not the flags' defaults, which --help would print.
func (f *signInFlags) variables() map[string]*string {
	return map[string]*string{
		"A2ACLI_BEARER": &f.bearer, "A2ACLI_API_KEY": &f.apiKey, "A2ACLI_BASIC": &f.basic,
		"A2ACLI_CLIENT_ID": &f.oauth.ClientID, "A2ACLI_CLIENT_SECRET": &f.clientSecret,
	}
}

// register adds the flags. All but the usual ones are listed only in the help of `auth login`.
func (f *signInFlags) register(flags *pflag.FlagSet, listAll bool) {
	flags.StringVar(&f.bearer, "bearer", "", "send this bearer `token` (or A2ACLI_BEARER); more ways are in auth login --help")
	flags.StringVar(&f.apiKey, "api-key", "", "send this API `key` where the card says (or A2ACLI_API_KEY)")
	flags.StringArrayVar(&f.origins, "allow-origin", nil, "let the credentials also go to this `origin`")
	flags.BoolVar(&f.trust.Insecure, "insecure", false, "do not check the agent's certificate")
	more := pflag.NewFlagSet("", pflag.ContinueOnError)
	more.StringVar(&f.keyPlace, "api-key-in", "", "where the key goes, as header:NAME, query:NAME or cookie:NAME")
	more.StringVar(&f.basic, "basic", "", "send `USER:PASSWORD` by Basic (or A2ACLI_BASIC)")
	more.StringVar(&f.variable, "token-env", "", "take the token or key from this environment `variable`")
	more.StringVar(&f.command, "token-command", "", "take the token or key from what this `command` prints")
	more.StringArrayVarP(&f.headers, "svc-param", "H", nil, "add a header or gRPC metadata, as `NAME:VALUE`")
	more.StringVar(&f.scheme, "scheme", "", "the `name` of the card's scheme to use, if not the first that fits")
	more.StringVar(&f.oauth.ClientID, "client-id", "", "sign in by OAuth as this `client` (or A2ACLI_CLIENT_ID)")
	more.StringVar(&f.clientSecret, "client-secret", "", "the client's `secret` (or A2ACLI_CLIENT_SECRET)")
	more.StringVar(&f.flow, "flow", "", "code, device or client-credentials (default: the last if there is a secret, or else the card's first)")
	more.StringSliceVar(&f.oauth.Scopes, "scope", nil, "ask for this `scope`, in place of the card's")
	more.StringVar(&f.oauth.Discovery, "issuer", "", "the provider's issuer or discovery `URL`, in place of the card's")
	more.StringVar(&f.oauth.TokenURL, "token-url", "", "the token endpoint's `URL`, in place of the card's")
	more.StringVar(&f.oauth.AuthURL, "auth-url", "", "the `URL` of the authorization or device endpoint, with --token-url")
	more.StringVar(&f.oauth.Redirect, "redirect-url", "", "the loopback `URL` that the provider has on record (default: http://127.0.0.1:PORT/callback)")
	more.StringVar(&f.oauth.Audience, "audience", "", "the `API` that the token is for, if the provider asks")
	more.BoolVar(&f.oauth.IDToken, "id-token", false, "send the ID token in place of the access token")
	more.StringVar(&f.trust.Certificate, "cert", "", "the PEM `file` of a client certificate, for mutual TLS")
	more.StringVar(&f.trust.Key, "key", "", "the PEM `file` of its key, if that is not in the same one")
	more.StringVar(&f.trust.CA, "ca-cert", "", "the PEM `file` of a private certificate authority")
	more.StringVar(&f.cardKeys, "card-keys", "", "verify the card's signature with the keys in this JWK or PEM `file`")
	more.VisitAll(func(flag *pflag.Flag) { flag.Hidden = !listAll })
	flags.AddFlagSet(more)
}

// readEnvironment fills in from the environment, unless a flag has said who we are.
func (f *signInFlags) readEnvironment() {
	flagged := f.bearer+f.apiKey+f.basic+f.variable+f.command != ""
	byOAuth := f.oauth.ClientID != ""
	for name, value := range f.variables() {
		if !flagged && (!byOAuth || value == &f.clientSecret) {
			*value = cmp.Or(*value, os.Getenv(name))
		}
	}
}

func (f *signInFlags) hasCredentials() bool {
	return f.bearer+f.apiKey+f.basic+f.variable+f.command+f.oauth.ClientID != "" || f.headers != nil || f.trust.Certificate != ""
}

func (f *signInFlags) given() bool {
	return f.hasCredentials() || f.origins != nil || f.trust != transport.Trust{} || f.cardKeys+f.clientSecret != ""
}

// apply returns a profile with what the flags say. Without a card, it has all that does not depend on one.
func (f *signInFlags) apply(current *auth.Profile, c *card.Card) (auth.Profile, error) {
	p := current.Clone()
	credentials, err := f.credentials(c)
	if err != nil {
		return p, err
	}
	if slices.ContainsFunc(credentials, func(c auth.Credential) bool { return !c.Extra }) {
		p.Credentials = slices.DeleteFunc(p.Credentials, func(c auth.Credential) bool { return !c.Extra })
	}

	p.Put(credentials...)
	for _, text := range f.origins {
		address, err := client.ParseEndpoint(text, map[bool]card.Binding{true: card.WebSocket, false: card.GRPC}[strings.HasPrefix(text, "ws")])
		if err != nil {
			return p, fault.From(err).WithHint("An origin is like https://agent.example.com:8443.")
		}
		p.Allow(origin.Of(address))
	}

	p.Trust.Insecure = p.Trust.Insecure || f.trust.Insecure
	for to, path := range map[*string]string{&p.Trust.CA: f.trust.CA, &p.Trust.Certificate: f.trust.Certificate, &p.Trust.Key: f.trust.Key, &p.CardKeys: f.cardKeys} {
		if path != "" {
			*to, _ = filepath.Abs(path) // Reading it will say what is wrong.
		}
	}

	if f.trust.Certificate != "" && f.trust.Key == "" {
		p.Trust.Key = ""
	}

	return p, nil
}

// givesAll reports whether a profile says nothing of who we are but what the flags do.
func (f *signInFlags) givesAll(p *auth.Profile) bool {
	isKept := func(c auth.Credential) bool {
		return c.Entry != "" || c.Command+c.Variable != "" && f.command+f.variable == ""
	}
	return !slices.ContainsFunc(p.Credentials, isKept) && (p.Trust.Certificate == "" || f.trust.Certificate != "")
}

// Apply implements workbench.Credentials. It gives an agent the flags' credentials for this command. The user has given the origin of an
// endpoint, and of a card in a file, as surely as that of a URL.
func (in *invocation) Apply(ctx context.Context, ref client.Ref, c *card.Card, endpoint string) error {
	if !in.signIn.given() {
		return nil
	}

	account := in.client.Accounts.For(ref.Home())
	if in.unlent == nil {
		in.unlent, _ = account.Load() // One that is damaged is not needed.
	}

	p, err := in.signIn.apply(in.unlent, c)
	if err != nil {
		return err
	}
	if in.signIn.givesAll(&p) { // Those that were kept belong to where they were given.
		p.AllowGiven(endpoint)
	}
	if err := account.Lend(ctx, p); err != nil {
		return err
	}

	return in.client.CarryRef(ctx, ref, false)
}

// warnOfProfile says what the user must not miss about an agent's settings. The card may be nil.
func (in *invocation) warnOfProfile(home string, c *card.Card) {
	p, _ := in.client.Accounts.For(home).Load() // The first request reports it.
	if p.Trust.Insecure {
		in.warnOfInsecure(home)
	}

	for _, line := range p.Drift(cmp.Or(c, new(card.Card))) {
		in.warn("Warning: " + line)
	}
}

func (in *invocation) warnOfInsecure(home string) {
	in.warn("Warning: the certificate of " + home + " is not checked, so anyone on the way can pose as it.")
}

// signInHint is the command line's way forward from a fault that needs one.
func signInHint(f *fault.Fault) string {
	switch {
	case f.Code == fault.OriginNotAllowed:
		return "To agree, add --allow-origin " + human.ShellWord(f.Origin)
	case f.Origin != "":
		return "Add --ca-cert FILE, or --insecure to skip the check."
	case transport.MayWantCertificate(f):
		return "Give one with --cert FILE and --key FILE."
	case f.Code == fault.SignInNeeded:
		return "Add --bearer or --api-key, or see `a2adesk auth login --help`."
	}

	return ""
}
