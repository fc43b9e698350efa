package auth

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/transport"
)

const (
	openIDPath = "/.well-known/openid-configuration"
	oauthPath  = "/.well-known/oauth-authorization-server"
	// optionalMetadataTimeout bounds the wait for metadata that a sign-in can do without.
	optionalMetadataTimeout = 5 * time.Second
)

// discover reads the provider's OpenID Connect or RFC 8414 metadata, and fills in the missing endpoints.
func (p *provider) discover(ctx context.Context) error {
	if p.Discovery == "" {
		return nil
	}

	if p.hasEndpoints() {
		ctx, cancel := context.WithTimeout(ctx, optionalMetadataTimeout)
		defer cancel()

		if doc, err := p.findMetadata(ctx); err == nil && doc.Get("token_endpoint").Str() == p.TokenURL {
			p.useMetadata(doc)
		}
		return nil
	}

	doc, err := p.findMetadata(ctx)
	if err != nil {
		return err
	}

	p.TokenURL = cmp.Or(p.TokenURL, doc.Get("token_endpoint").Str())
	p.AuthURL = cmp.Or(p.AuthURL, doc.Get("authorization_endpoint").Str())
	p.DeviceURL = cmp.Or(p.DeviceURL, doc.Get("device_authorization_endpoint").Str())
	p.useMetadata(doc)

	return nil
}

// useMetadata notes what the metadata says besides the endpoints.
func (p *provider) useMetadata(doc *jsondoc.Value) {
	p.issuer = doc.Get("issuer").Str()
	p.promisesIssuer = doc.Get("authorization_response_iss_parameter_supported").IsTrue()

	stated := doc.Get("token_endpoint_auth_methods_supported").Items()
	isUnstated := func(method ClientAuth) bool { return jsondoc.Index(stated, jsondoc.NewString(string(method))) < 0 }
	p.clientAuth = slices.DeleteFunc(slices.Clone(clientAuthMethods), isUnstated)
}

// findMetadata returns the first document that has a token endpoint and the right issuer.
func (p *provider) findMetadata(ctx context.Context) (*jsondoc.Value, error) {
	given, err := p.parseEndpoint("issuer", p.Discovery)
	if err != nil {
		return nil, err
	}

	var wrongIssuer error
	var failures []string

	for _, address := range metadataURLs(given) {
		doc, err := p.fetchMetadata(ctx, address)
		if err != nil && fault.From(err).Code != fault.SignInFailed {
			return nil, err // The other addresses are on the same host.
		}
		if err != nil {
			failures = append(failures, err.Error())
			continue
		}

		err = p.checkIssuer(given, doc.Get("issuer").Str())
		if err == nil {
			return doc, nil
		}
		wrongIssuer = cmp.Or(wrongIssuer, err)
	}

	if wrongIssuer != nil {
		return nil, wrongIssuer
	}

	return nil, fault.New(fault.SignInFailed, "%s", failures[0]).
		WithDetails(failures[1:]...).
		WithHint("Check the provider's issuer.")
}

func isMetadataURL(address *url.URL) bool {
	return strings.Contains(address.Path, "/.well-known/")
}

// metadataURLs lists where an issuer's metadata may be. OpenID Connect puts its well-known path after the issuer's
// own, and RFC 8414 before it. Some providers mix the two.
func metadataURLs(given *url.URL) []*url.URL {
	if isMetadataURL(given) {
		return []*url.URL{given}
	}

	addresses := []*url.URL{given.JoinPath(openIDPath)}

	root := &url.URL{Scheme: given.Scheme, Host: given.Host, RawQuery: given.RawQuery}
	if path := strings.Trim(given.EscapedPath(), "/"); path != "" {
		addresses = append(addresses, root.JoinPath(oauthPath, path), root.JoinPath(openIDPath, path))
	}

	return append(addresses, given.JoinPath(oauthPath))
}

func (p *provider) fetchMetadata(ctx context.Context, address *url.URL) (*jsondoc.Value, error) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil) // The address is valid.
	response, err := p.httpClient().Do(request)
	if err != nil {
		return nil, p.explain(err)
	}
	defer response.Body.Close()

	body, _ := limit.Document.ReadAll(response.Body) // A body that is cut short does not parse.
	doc, _ := jsondoc.ParseFile(body)

	if doc.Get("token_endpoint").Str() == "" {
		shown := transport.MaskedURL(address)
		return nil, fault.New(fault.SignInFailed, "%s answered %s, with no token endpoint", shown, response.Status)
	}

	return doc, nil
}

// checkIssuer refuses metadata that speaks for another issuer (RFC 8414 §3.3). The document's own URL does not tell
// the issuer's path, so in that case only the origin is compared, and the user may approve another.
func (p *provider) checkIssuer(given *url.URL, stated string) error {
	if stated == "" {
		return nil
	}

	const format = "The metadata of %s is for another issuer, %s"
	mismatch := fault.New(fault.SignInFailed, format, transport.MaskedURL(given), human.Line(stated, 200))

	if !isMetadataURL(given) {
		if matchesIssuer(stated, given.String()) {
			return nil
		}
		return mismatch.WithHint("If that is the provider you mean, give its issuer, or the metadata's own URL.")
	}

	address, err := url.Parse(stated)
	if err != nil || address.Host == "" {
		return mismatch
	}

	statedOrigin := origin.Of(address)
	if statedOrigin == origin.Of(given) || slices.Contains(p.profile.Origins, statedOrigin) {
		return nil
	}

	return originNotAllowed(statedOrigin, mismatch.Message)
}

// matchesIssuer compares issuers, apart from a final slash. Microsoft Entra's metadata for several tenants has a
// placeholder, which stands for one segment of the path.
func matchesIssuer(stated, actual string) bool {
	pattern := regexp.QuoteMeta(strings.TrimSuffix(stated, "/"))
	pattern = strings.Replace(pattern, `/\{tenantid\}`, `/[^/]+`, 1)

	matched, _ := regexp.MatchString("^"+pattern+"/?$", actual) // Text that is not UTF-8 matches nothing.
	return matched
}

// checkCallbackIssuer refuses a callback from another provider than the one that the browser was sent to (RFC 9207).
// Without metadata, there is no issuer to compare it with.
func (p *provider) checkCallbackIssuer(callback url.Values) error {
	actual := callback.Get("iss")

	switch {
	case p.issuer == "":
		return nil
	case actual != "" && !matchesIssuer(p.issuer, actual):
		const format = "The browser came back from the issuer %s, and not from %s"
		return fault.New(fault.SignInFailed, format, human.Line(actual, 200), human.Line(p.issuer, 200))
	case actual == "" && p.promisesIssuer && callback.Has("code"):
		return fault.New(fault.SignInFailed, "The browser came back without the iss that the metadata promises")
	default:
		return nil
	}
}
