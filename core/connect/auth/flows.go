package auth

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/card"
)

func (p *provider) config(tokenURL string) *oauth2.Config {
	config := &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.secrets.Secret, Scopes: p.Scopes,
		Endpoint: oauth2.Endpoint{AuthURL: p.AuthURL, DeviceAuthURL: p.DeviceURL, TokenURL: tokenURL},
	}

	if config.ClientSecret == "" { // With a secret, the library tries both places for it.
		config.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return config
}

func (p *provider) options() []oauth2.AuthCodeOption {
	if p.Audience == "" {
		return nil
	}
	return []oauth2.AuthCodeOption{oauth2.SetAuthURLParam("audience", p.Audience)}
}

// signIn settles the endpoints, and gets the first token.
func (p *provider) signIn(ctx context.Context, before *Profile, prompt func(Prompt)) (*oauth2.Token, error) {
	p.ClientID = strings.TrimSpace(p.ClientID)
	if p.ClientID == "" {
		return nil, fault.New(fault.Usage, "OAuth needs a client id").WithHint("The provider gives one when a client is registered with it.")
	}
	if err := p.discover(ctx); err != nil {
		return nil, err
	}
	if err := p.checkEndpoints(before); err != nil {
		return nil, err
	}

	ctx = context.WithValue(ctx, oauth2.HTTPClient, p.httpClient())
	switch {
	case p.Grant == card.ClientCredentials:
		return p.renew(ctx)
	case prompt == nil:
		return nil, fault.New(fault.Usage, "The %s flow needs a person", p.Grant.Title()).WithHint("Use `a2adesk auth login`, or give the client's secret.")
	case p.Grant == card.DeviceCode:
		return p.finish(p.byDevice(ctx, prompt))
	}

	return p.finish(p.byBrowser(ctx, prompt))
}

// renew gets a token without the user.
func (p *provider) renew(ctx context.Context) (*oauth2.Token, error) {
	ctx = context.WithValue(ctx, oauth2.HTTPClient, p.httpClient())
	if p.Grant == card.ClientCredentials {
		config := clientcredentials.Config{ClientID: p.ClientID, ClientSecret: p.secrets.Secret, TokenURL: p.TokenURL, Scopes: p.Scopes}
		if p.Audience != "" {
			config.EndpointParams = url.Values{"audience": {p.Audience}}
		}
		return p.finish(config.Token(ctx))
	}

	if p.secrets.Token == nil || p.secrets.Token.RefreshToken == "" {
		return nil, fault.New(fault.SignInFailed, "The token has expired or was refused, and came with no refresh token").WithHint("Sign in again. Some providers give one for the scope offline_access.")
	}

	token, err := p.finish(p.config(cmp.Or(p.RefreshURL, p.TokenURL)).TokenSource(ctx, &oauth2.Token{RefreshToken: p.secrets.Token.RefreshToken}).Token())
	if why := fault.From(err); why != nil && why.Code == fault.SignInFailed {
		return nil, fault.New(why.Code, "The token could not be renewed. %s", why.Message).WithHint("Sign in again.")
	}

	return token, err
}

// finish keeps only what is needed of a token.
func (p *provider) finish(token *oauth2.Token, err error) (*oauth2.Token, error) {
	if err != nil {
		return nil, p.explain(err)
	}
	if !p.IDToken {
		return &oauth2.Token{AccessToken: token.AccessToken, RefreshToken: token.RefreshToken, Expiry: cmp.Or(token.Expiry, expiryOf(token.AccessToken))}, nil
	}

	identity, _ := token.Extra("id_token").(string)
	if identity == "" {
		return nil, fault.New(fault.SignInFailed, "The provider gave no ID token").WithHint("Ask for the scope openid.")
	}

	return &oauth2.Token{AccessToken: identity, RefreshToken: token.RefreshToken, Expiry: expiryOf(identity)}, nil
}

func (p *provider) byDevice(ctx context.Context, prompt func(Prompt)) (*oauth2.Token, error) {
	if _, err := p.address("device endpoint", p.DeviceURL); err != nil {
		return nil, err
	}

	config := p.config(p.TokenURL)
	options := p.options()
	config.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	if config.ClientSecret != "" { // Trying both would poll twice as often as is allowed.
		options = append(options, oauth2.SetAuthURLParam("client_secret", config.ClientSecret))
	}

	device, err := config.DeviceAuth(ctx, options...)
	if err != nil {
		return nil, err
	}

	page, err := p.address("page for the code", cmp.Or(device.VerificationURIComplete, device.VerificationURI))
	if err != nil {
		return nil, err
	}

	prompt(Prompt{URL: page.String(), Code: device.UserCode})
	token, err := config.DeviceAccessToken(ctx, device)
	if err != nil && ctx.Err() != nil {
		return nil, errGivenUp
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.SignInFailed, "The code expired before it was entered")
	}

	return token, err
}
