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
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
)

// OAuth is how a token is got. Its endpoints are pinned at sign-in, whatever the card says later.
type OAuth struct {
	card.Flow
	ClientID string `json:"clientId"`
	// Typed is set if the user gave the endpoints, rather than the card.
	Typed bool `json:"typed,omitempty"`
	// Redirect is the loopback URL that the provider has on record, if it does not accept any port.
	Redirect string `json:"redirectUrl,omitempty"`
	// Audience is the API that the token is for, which some providers want to be told.
	Audience string `json:"audience,omitempty"`
	// IDToken has the agent sent the ID token, in place of the access token.
	IDToken bool `json:"idToken,omitempty"`
}

// provider talks to an OAuth provider. None of it is recorded, since nearly all of it is secret.
type provider struct {
	*OAuth
	accounts *Accounts
	profile  *Profile
	secrets  kept
}

func (a *Account) provider(p *Profile, settings *OAuth, secrets kept) *provider {
	return &provider{settings, a.all, p, secrets}
}

// RoundTrip gives the agent's certificate, and its skipping of checks, only to the agent's own host or an agreed origin.
func (p *provider) RoundTrip(request *http.Request) (*http.Response, error) {
	trust := p.profile.Trust
	if home, _ := url.Parse(p.profile.HomeOrigin()); p.profile.Refusal(request.URL) != nil && !strings.EqualFold(home.Hostname(), request.URL.Hostname()) {
		trust = transport.Trust{CA: trust.CA}
	}

	client, err := p.accounts.clientFor(trust)
	if err != nil {
		return nil, err
	}

	return client.Do(request.Clone(transport.OnRedirect(request.Context(), func(next *http.Request) error {
		if origin.Of(next.URL) == origin.Of(request.URL) {
			return nil
		}
		return fault.New(fault.SignInFailed, "%s redirects to %s, which was not followed", transport.Shown(request.URL), origin.Of(next.URL))
	})))
}

func (p *provider) httpClient() *http.Client {
	return &http.Client{Transport: p, Timeout: limit.Connect}
}

// address reads one of the provider's, which must not be open to the network unless the user has agreed.
func (p *provider) address(what, text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	switch {
	case text == "":
		return nil, fault.New(fault.Usage, "The %s flow has no %s", p.Grant.Title(), what).WithHint("Give it, or the provider's issuer, or choose another flow.")
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, fault.New(fault.Usage, "The %s %q is not an http or https URL", what, human.Line(text, 200))
	case !IsPrivate(address) && p.profile.Refusal(address) != nil:
		return nil, p.profile.Refusal(address)
	}

	return address, nil
}

// discover fills in the endpoints that are missing, from OpenID Connect's or RFC 8414's document.
func (p *provider) discover(ctx context.Context) error {
	if p.Discovery == "" || p.TokenURL != "" && map[card.Grant]string{card.AuthorizationCode: p.AuthURL, card.DeviceCode: p.DeviceURL, card.ClientCredentials: p.TokenURL}[p.Grant] != "" {
		return nil
	}

	address, err := p.address("issuer", p.Discovery)
	if err != nil {
		return err
	}
	if !strings.Contains(address.Path, "/.well-known/") {
		address = address.JoinPath(".well-known/openid-configuration")
	}

	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil) // The address has been read.
	response, err := p.httpClient().Do(request)
	if err != nil {
		return p.explain(err)
	}
	defer response.Body.Close()

	body, _ := limit.Document.ReadAll(response.Body) // What is cut short does not parse.
	doc, _ := jsondoc.ParseFile(body)
	if doc.Get("token_endpoint").Str() == "" {
		return fault.New(fault.SignInFailed, "%s answered %s, with no token endpoint", transport.Shown(address), response.Status).WithHint("Check the provider's issuer.")
	}

	p.TokenURL, p.AuthURL = cmp.Or(p.TokenURL, doc.Get("token_endpoint").Str()), cmp.Or(p.AuthURL, doc.Get("authorization_endpoint").Str())
	p.DeviceURL = cmp.Or(p.DeviceURL, doc.Get("device_authorization_endpoint").Str())
	return nil
}

// checkEndpoints refuses a token endpoint that has moved since the last sign-in, unless the user agrees now.
// That it has moved to the agent's own origin is no comfort: the agent is not to have the client's secret.
func (p *provider) checkEndpoints(before *Profile) error {
	var pinned []string
	for _, c := range before.Credentials {
		if c.OAuth == nil {
			continue
		}

		for _, text := range []string{c.OAuth.TokenURL, c.OAuth.RefreshURL, c.OAuth.DeviceURL} {
			if old, err := url.Parse(text); err == nil && old.Host != "" {
				pinned = append(pinned, origin.Of(old))
			}
		}
	}

	endpoints := [][2]string{{"token endpoint", p.TokenURL}, {"token endpoint", cmp.Or(p.RefreshURL, p.TokenURL)}}
	if p.Grant == card.DeviceCode && p.DeviceURL != "" { // It is sent the client's secret too.
		endpoints = append(endpoints, [2]string{"device endpoint", p.DeviceURL})
	}

	for _, endpoint := range endpoints {
		address, err := p.address(endpoint[0], endpoint[1])
		if err != nil {
			return err
		}
		if site := origin.Of(address); pinned != nil && !p.Typed && !slices.Contains(slices.Concat(pinned, p.profile.agreed), site) {
			return notAllowed(site, "The "+endpoint[0]+" has moved from "+pinned[0]+" to "+site)
		}
	}

	return nil
}

// explain words a failure, which may quote what was sent.
func (p *provider) explain(err error) error {
	why := fault.From(err)
	switch refused, _ := errors.AsType[*oauth2.RetrieveError](err); {
	case why == nil:
		return nil
	case refused != nil:
		reason := cmp.Or(strings.Trim(refused.ErrorCode+": "+refused.ErrorDescription, ": "), refused.Response.Status)
		why = fault.New(fault.SignInFailed, "The provider refused: %s", reason)
		if refused.Response.StatusCode >= 500 {
			why.Code = fault.Unreachable // A task that is being followed then tries again.
		}
	case why.Code == fault.Interrupted: // Which would mean that a message may have gone.
		why = fault.New(fault.Unreachable, "%s", why.Message)
	case why.Code == fault.Internal:
		why = fault.New(fault.SignInFailed, "Signing in failed: %s", strings.TrimPrefix(why.Message, "oauth2: "))
	}

	return secret.Mask(nil).With(p.secrets.secrets()...).Error(why)
}
