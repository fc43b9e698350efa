package auth

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// OAuth is the settings for getting a token. Its endpoints are pinned at sign-in, whatever the card says later.
type OAuth struct {
	card.Flow
	ClientID string `json:"clientId"`
	// UserProvided is set if the endpoints came from the user, rather than from the card.
	UserProvided bool `json:"typed,omitempty"`
	// RedirectURL is the loopback URL that is registered with the provider, if the provider does not accept any port.
	RedirectURL string `json:"redirectUrl,omitempty"`
	// Audience is the API that the token is for, which some providers want to be told.
	Audience string `json:"audience,omitempty"`
	// Resources are the same by RFC 8707, as URIs.
	Resources []string `json:"resources,omitempty"`
	// ClientAuth lists the ways to send the client's secret, the likeliest first. It is empty if that is not known.
	ClientAuth []ClientAuth `json:"clientAuth,omitempty"`
	// IDToken sends the agent the ID token in place of the access token.
	IDToken bool `json:"idToken,omitempty"`
}

func (o *OAuth) refreshURL() string {
	return cmp.Or(o.RefreshURL, o.TokenURL)
}

// hasEndpoints reports whether every endpoint that the grant needs is known.
func (o *OAuth) hasEndpoints() bool {
	if o.TokenURL == "" {
		return false
	}

	switch o.Grant {
	case card.AuthorizationCode:
		return o.AuthURL != ""
	case card.DeviceCode:
		return o.DeviceURL != ""
	case card.ClientCredentials:
		return true
	default:
		return false
	}
}

// changedEndpoint returns the token endpoint or issuer that a card's flow has in place of the pinned one, or "".
func (o *OAuth) changedEndpoint(flow card.Flow) string {
	switch {
	case flow.Grant != o.Grant:
		return ""
	case flow.TokenURL != "" && flow.TokenURL != o.TokenURL:
		return flow.TokenURL
	case flow.Discovery != o.Discovery:
		return flow.Discovery
	default:
		return ""
	}
}

// provider talks to an OAuth provider. Its traffic is not recorded, since nearly all of it is secret.
type provider struct {
	*OAuth
	accounts *Accounts
	profile  *Profile
	secrets  secretSet

	// clientAuth is what is known of the settings' ClientAuth by now. Only a sign-in may change the settings.
	clientAuth []ClientAuth
	// issuer is from the metadata, if that was read. promisesIssuer is set if every callback names it.
	issuer         string
	promisesIssuer bool
}

func (a *Account) newProvider(profile *Profile, settings *OAuth, secrets secretSet) *provider {
	return &provider{
		OAuth:      settings,
		accounts:   a.accounts,
		profile:    profile,
		secrets:    secrets,
		clientAuth: settings.ClientAuth,
	}
}

// RoundTrip sends a request to the provider.
func (p *provider) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodPost {
		return p.postForm(request)
	}

	return p.send(request)
}

// send follows no redirect to another origin.
func (p *provider) send(request *http.Request) (*http.Response, error) {
	client, err := p.accounts.clientFor(p.tlsSettingsFor(request.URL))
	if err != nil {
		return nil, err
	}

	ctx := transport.OnRedirect(request.Context(), func(next *http.Request) error {
		destination := origin.Of(next.URL)
		if destination == origin.Of(request.URL) {
			return nil
		}

		source := transport.MaskedURL(request.URL)
		return fault.New(fault.SignInFailed, "%s redirects to %s, which was not followed", source, destination)
	})

	return client.Do(request.Clone(ctx))
}

// tlsSettingsFor presents the client certificate, and skips verification, only for the agent's own host
// or an approved origin.
func (p *provider) tlsSettingsFor(address *url.URL) transport.TLSSettings {
	agent, _ := url.Parse(p.profile.AccountOrigin())
	isApproved := p.profile.CheckDestination(address) == nil
	if isApproved || strings.EqualFold(agent.Hostname(), address.Hostname()) {
		return p.profile.TLS
	}

	return transport.TLSSettings{CA: p.profile.TLS.CA}
}

func (p *provider) httpClient() *http.Client {
	return &http.Client{Transport: p, Timeout: limit.ConnectTimeout}
}

// withHTTPClient returns a context under which package oauth2 sends its requests through RoundTrip.
func (p *provider) withHTTPClient(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, p.httpClient())
}

// parseEndpoint parses one of the provider's addresses, which the messages call by name.
// An address that is reached unencrypted over the network needs the user's approval.
func (p *provider) parseEndpoint(name, text string) (*url.URL, error) {
	if text == "" {
		return nil, fault.New(fault.Usage, "The %s flow has no %s", p.Grant.Title(), name).
			WithHint("Give it, or the provider's issuer, or choose another flow.")
	}

	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return nil, fault.New(fault.Usage, "The %s %q is not an http or https URL", name, human.Line(text, 200))
	}

	if IsSecure(address) {
		return address, nil
	}
	if refusal := p.profile.CheckDestination(address); refusal != nil {
		return nil, refusal
	}

	return address, nil
}

// checkEndpoints checks each endpoint that is sent the client's secret.
func (p *provider) checkEndpoints(previous *Profile) error {
	pinned := previous.oauthOrigins()

	if err := p.checkEndpoint("token endpoint", p.TokenURL, pinned); err != nil {
		return err
	}
	if err := p.checkEndpoint("token endpoint", p.refreshURL(), pinned); err != nil {
		return err
	}
	if p.Grant == card.DeviceCode && p.DeviceURL != "" {
		return p.checkEndpoint("device endpoint", p.DeviceURL, pinned)
	}

	return nil
}

// checkEndpoint refuses an endpoint that has moved since the last sign-in, unless the user approves it in this one.
// That includes a move to the agent's own origin, because the agent must not get the client's secret.
func (p *provider) checkEndpoint(name, text string, pinned []string) error {
	address, err := p.parseEndpoint(name, text)
	if err != nil {
		return err
	}
	if len(pinned) == 0 || p.UserProvided {
		return nil
	}

	current := origin.Of(address)
	if slices.Contains(pinned, current) || slices.Contains(p.profile.justApproved, current) {
		return nil
	}

	return originNotAllowed(current, "The "+name+" has moved from "+pinned[0]+" to "+current)
}

// oauthOrigins lists the origins of the profile's token, refresh and device endpoints.
func (p *Profile) oauthOrigins() []string {
	var origins []string
	for _, c := range p.Credentials {
		if c.OAuth == nil {
			continue
		}

		for _, endpoint := range []string{c.OAuth.TokenURL, c.OAuth.RefreshURL, c.OAuth.DeviceURL} {
			if address, err := url.Parse(endpoint); err == nil && address.Host != "" {
				origins = append(origins, origin.Of(address))
			}
		}
	}

	return origins
}

// explain turns an error into a fault. It masks the secrets, since the provider may quote what it was sent.
func (p *provider) explain(err error) error {
	failure := fault.From(err)
	rejection, isRejection := errors.AsType[*oauth2.RetrieveError](err)

	switch {
	case isRejection:
		failure = explainRejection(rejection)
	case failure.Code == fault.Interrupted:
		// Interrupted would tell the caller that its message may have reached the agent.
		failure = fault.New(fault.Unreachable, "%s", failure.Message)
	case failure.Code == fault.Internal:
		reason := strings.TrimPrefix(failure.Message, "oauth2: ")
		failure = fault.New(fault.SignInFailed, "Signing in failed: %s", reason)
	}

	mask := secret.Mask(nil).With(p.secrets.values()...)
	return mask.Error(failure)
}

func explainRejection(rejection *oauth2.RetrieveError) *fault.Fault {
	reason := strings.Trim(rejection.ErrorCode+": "+rejection.ErrorDescription, ": ")
	if reason == "" {
		reason = rejection.Response.Status
	}

	code := fault.SignInFailed
	if rejection.Response.StatusCode >= http.StatusInternalServerError {
		code = fault.Unreachable // This is transient, so a task that is being followed tries again.
	}

	return fault.New(code, "The provider refused: %s", reason)
}
