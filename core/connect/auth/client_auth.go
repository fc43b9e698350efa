package auth

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// ClientAuth is a way to send the client's secret, by its name in a provider's metadata.
type ClientAuth string

const (
	secretInHeader ClientAuth = "client_secret_basic"
	secretInForm   ClientAuth = "client_secret_post"
)

// clientAuthMethods starts with the method that RFC 6749 requires of every provider.
var clientAuthMethods = []ClientAuth{secretInHeader, secretInForm}

// grantErrors are about what was asked for rather than who asked, so sending the secret another way cannot help.
var grantErrors = []string{
	"invalid_scope", "invalid_target", "invalid_grant", "unsupported_grant_type",
	"access_denied", "authorization_pending", "slow_down", "expired_token",
}

// postForm sends a request of package oauth2, with the resources and the client's secret. The library cannot add a
// parameter to a refresh or use Basic at the device endpoint, and its own second try hides the first one's error.
//
// A client is registered for one method, even if its provider has both. So if the client is refused, the other is
// tried. If that is refused too, the first refusal is the answer.
func (p *provider) postForm(request *http.Request) (*http.Response, error) {
	defer request.Body.Close()

	encoded, _ := io.ReadAll(request.Body) // The library has just encoded it, in memory.
	form, _ := url.ParseQuery(string(encoded))
	form["resource"] = p.Resources

	methods := p.clientAuth
	if len(methods) == 0 {
		methods = clientAuthMethods
	}

	first, isRefused, err := p.postWith(methods[0], request, form)
	if !isRefused || len(methods) == 1 || p.secrets.Secret == "" {
		return first, err
	}

	second, isRefused, err := p.postWith(methods[1], request, form)
	if isRefused || err != nil {
		return first, nil
	}

	p.clientAuth = []ClientAuth{methods[1], methods[0]}
	return second, nil
}

// postWith sends a form once, and reports whether the provider may have refused the client.
// The response's body is in memory, and need not be closed.
func (p *provider) postWith(
	method ClientAuth, original *http.Request, form url.Values,
) (response *http.Response, isRefused bool, err error) {
	request, err := p.authenticate(method, original, maps.Clone(form))
	if err != nil {
		return nil, false, err
	}

	response, err = p.send(request)
	if err != nil {
		return nil, false, err
	}
	defer response.Body.Close()

	body, err := limit.Document.ReadAll(response.Body)
	if err != nil {
		return nil, false, err
	}

	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, mayRefuseClient(response.StatusCode, body), nil
}

// authenticate returns a copy of a request, whose form has the client's id, with the secret added.
func (p *provider) authenticate(method ClientAuth, original *http.Request, form url.Values) (*http.Request, error) {
	clientSecret := p.secrets.Secret
	usesBasic := clientSecret != "" && method == secretInHeader
	if usesBasic {
		form.Del("client_id") // Some providers refuse a client that is named twice.
	} else if clientSecret != "" {
		form.Set("client_secret", clientSecret)
	}

	body := strings.NewReader(form.Encode())
	request, err := http.NewRequestWithContext(original.Context(), http.MethodPost, original.URL.String(), body)
	if err != nil {
		return nil, err
	}

	request.Header = original.Header.Clone()
	if usesBasic {
		request.SetBasicAuth(url.QueryEscape(p.ClientID), url.QueryEscape(clientSecret))
	}

	return request, nil
}

// mayRefuseClient is true of any error that is not known to mean something else, since not all say invalid_client.
func mayRefuseClient(status int, body []byte) bool {
	if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		return false
	}

	doc, _ := jsondoc.ParseFile(body)
	code := doc.Get("error").Str()
	if doc == nil {
		form, _ := url.ParseQuery(string(body)) // Some providers answer with a form.
		code = form.Get("error")
	}

	isError := code != "" || status >= http.StatusBadRequest
	return isError && !slices.Contains(grantErrors, code)
}
