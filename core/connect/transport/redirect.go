package transport

import (
	"context"
	"fmt"
	"net/http"

	"a2adesk/core/base/limit"
)

// redirectError is a redirect that was not followed. Its text follows the address that redirected.
type redirectError string

func (e redirectError) Error() string { return string(e) }

type redirectKey struct{}

// OnRedirect returns a context whose requests go through prepare before they follow a redirect.
func OnRedirect(ctx context.Context, prepare func(next *http.Request) error) context.Context {
	return context.WithValue(ctx, redirectKey{}, prepare)
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	previous := via[len(via)-1]

	switch {
	case len(via) > limit.Redirects:
		return redirectError(fmt.Sprintf("redirects more than the limit of %d times", limit.Redirects))
	case previous.URL.Scheme == "https" && next.URL.Scheme != "https":
		return redirectError("redirects from https to " + MaskedURL(next.URL))
	case next.Method != first.Method:
		return redirectError("redirects to " + MaskedURL(next.URL) + " in a way that drops the message")
	}

	next.Header.Del("Referer") // It would reveal the previous request's query to the next host.

	prepare, _ := next.Context().Value(redirectKey{}).(func(*http.Request) error)
	if prepare == nil {
		return nil
	}

	return prepare(next)
}
