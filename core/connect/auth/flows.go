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

// config leaves out the client's secret, which postForm adds.
func (p *provider) config(tokenURL string) *oauth2.Config {
	endpoint := oauth2.Endpoint{
		AuthURL:       p.AuthURL,
		DeviceAuthURL: p.DeviceURL,
		TokenURL:      tokenURL,
		AuthStyle:     oauth2.AuthStyleInParams,
	}

	return &oauth2.Config{ClientID: p.ClientID, Scopes: p.Scopes, Endpoint: endpoint}
}

func (p *provider) options() []oauth2.AuthCodeOption {
	if p.Audience == "" {
		return nil
	}

	return []oauth2.AuthCodeOption{oauth2.SetAuthURLParam("audience", p.Audience)}
}

// signIn discovers and checks the endpoints, and gets the first token. Previous is the profile being replaced.
func (p *provider) signIn(ctx context.Context, previous *Profile, prompt func(Prompt)) (*oauth2.Token, error) {
	p.ClientID = strings.TrimSpace(p.ClientID)
	if p.ClientID == "" {
		return nil, fault.New(fault.Usage, "OAuth needs a client id").
			WithHint("The provider gives one when a client is registered with it.")
	}

	if err := p.discover(ctx); err != nil {
		return nil, err
	}
	if err := p.checkEndpoints(previous); err != nil {
		return nil, err
	}

	defer func() { p.ClientAuth = p.clientAuth }()

	if p.Grant == card.ClientCredentials {
		return p.renew(ctx)
	}
	if prompt == nil {
		return nil, fault.New(fault.Usage, "The %s flow needs a person", p.Grant.Title()).
			WithHint("Use `a2adesk auth login`, or give the client's secret.")
	}

	runFlow := p.runBrowserFlow
	if p.Grant == card.DeviceCode {
		runFlow = p.runDeviceFlow
	}

	token, err := runFlow(p.withHTTPClient(ctx), prompt)
	if err != nil {
		return nil, p.explain(err)
	}

	return p.trimToken(token)
}

// renew gets a token without the user.
func (p *provider) renew(ctx context.Context) (*oauth2.Token, error) {
	ctx = p.withHTTPClient(ctx)
	if p.Grant == card.ClientCredentials {
		return p.runClientCredentialsFlow(ctx)
	}

	if p.secrets.Token == nil || p.secrets.Token.RefreshToken == "" {
		const message = "The token has expired or was refused, and came with no refresh token"
		return nil, fault.New(fault.SignInFailed, message).
			WithHint("Sign in again. Some providers give one for the scope offline_access.")
	}

	token, err := p.redeemRefreshToken(ctx)
	if failure := fault.From(err); failure != nil && failure.Code == fault.SignInFailed {
		return nil, fault.New(fault.SignInFailed, "The token could not be renewed. %s", failure.Message).
			WithHint("Sign in again.")
	}

	return token, err
}

func (p *provider) runClientCredentialsFlow(ctx context.Context) (*oauth2.Token, error) {
	config := clientcredentials.Config{
		ClientID:  p.ClientID,
		TokenURL:  p.TokenURL,
		Scopes:    p.Scopes,
		AuthStyle: oauth2.AuthStyleInParams,
	}
	if p.Audience != "" {
		config.EndpointParams = url.Values{"audience": {p.Audience}}
	}

	token, err := config.Token(ctx)
	if err != nil {
		return nil, p.explain(err)
	}

	return p.trimToken(token)
}

func (p *provider) redeemRefreshToken(ctx context.Context) (*oauth2.Token, error) {
	config := p.config(p.refreshURL())
	source := config.TokenSource(ctx, &oauth2.Token{RefreshToken: p.secrets.Token.RefreshToken})

	token, err := source.Token()
	if err != nil {
		return nil, p.explain(err)
	}

	return p.trimToken(token)
}

// trimToken keeps only what is needed of a token. Its AccessToken is whichever token the agent is sent.
func (p *provider) trimToken(token *oauth2.Token) (*oauth2.Token, error) {
	if !p.IDToken {
		expiry := cmp.Or(token.Expiry, jwtExpiry(token.AccessToken))
		return &oauth2.Token{AccessToken: token.AccessToken, RefreshToken: token.RefreshToken, Expiry: expiry}, nil
	}

	idToken, _ := token.Extra("id_token").(string)
	if idToken == "" {
		return nil, fault.New(fault.SignInFailed, "The provider gave no ID token").WithHint("Ask for the scope openid.")
	}

	return &oauth2.Token{AccessToken: idToken, RefreshToken: token.RefreshToken, Expiry: jwtExpiry(idToken)}, nil
}

func (p *provider) runDeviceFlow(ctx context.Context, prompt func(Prompt)) (*oauth2.Token, error) {
	if _, err := p.parseEndpoint("device endpoint", p.DeviceURL); err != nil {
		return nil, err
	}

	config := p.config(p.TokenURL)
	device, err := config.DeviceAuth(ctx, p.options()...)
	if err != nil {
		return nil, err
	}

	page, err := p.parseEndpoint("page for the code", cmp.Or(device.VerificationURIComplete, device.VerificationURI))
	if err != nil {
		return nil, err
	}

	prompt(Prompt{URL: page.String(), Code: device.UserCode})

	token, err := config.DeviceAccessToken(ctx, device)
	if err != nil && ctx.Err() != nil {
		return nil, errSignInCanceled
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.SignInFailed, "The code expired before it was entered")
	}

	return token, err
}
