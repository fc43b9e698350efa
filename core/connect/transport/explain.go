package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
)

// Explain turns the error of a request to an address into a fault with a next step.
func Explain(address *url.URL, err error) *fault.Fault {
	host := address.Host
	if known, ok := errors.AsType[*fault.Fault](err); ok {
		return known
	}

	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err

		last, _ := url.Parse(urlErr.URL)
		if last != nil && last.Host != "" && last.Host != host {
			cause := Explain(last, err)
			return fault.New(fault.BadReply, "%s redirects elsewhere: %s", MaskedURL(address), cause.Message).
				WithHint(cause.Hint)
		}
	}

	if redirect, ok := errors.AsType[redirectError](err); ok {
		return fault.New(fault.BadReply, "%s %s", MaskedURL(address), redirect).
			WithHint("Use the address that it should lead to.")
	}

	if tooLarge, ok := errors.AsType[*limit.Error](err); ok {
		return fault.New(fault.BadReply, "The answer from %s is %v", host, tooLarge)
	}

	if opErr, ok := errors.AsType[*net.OpError](err); ok && opErr.Op == proxyConnectOp {
		return unreachable("The proxy for %s could not be reached: %v", host, opErr.Err).WithHint(proxyHint)
	}

	if dnsErr, ok := errors.AsType[*net.DNSError](err); ok {
		return unreachable("The host %s could not be found", dnsErr.Name).
			WithHint("Check the spelling, and your network or VPN.")
	}

	if certificateErr, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		failure := unreachable("The certificate of %s is not trusted: %v", host, certificateErr.Err)
		failure.Hint = "If it has a private certificate authority, give that to this agent."
		failure.Origin = origin.Of(address)
		return failure
	}

	_, alert, isAlert := strings.Cut(err.Error(), "remote error: tls: ")
	if isAlert && strings.Contains(alert, "certificate") {
		return certificateRequired(host, alert)
	}

	return explainConnection(host, err)
}

func unreachable(format string, args ...any) *fault.Fault {
	return fault.New(fault.Unreachable, format, args...)
}

func explainConnection(host string, err error) *fault.Fault {
	switch {
	case errors.Is(err, errPrivate):
		return unreachable("%s was not called: %v", host, errPrivate)
	case errors.Is(err, http.ErrSchemeMismatch):
		return unreachable("%s speaks plain HTTP, not HTTPS", host).
			WithHint("Start the address with http://.")
	case strings.Contains(err.Error(), "refused"): // By text, because Windows has its own error number for it.
		return unreachable("%s refused the connection", host).
			WithHint("Check that the agent is running, and that the port is right.")
	case isTimeout(err):
		return unreachable("%s did not answer in time", host).
			WithHint("Check the address, and any firewall on the way.")
	}

	if opErr, ok := errors.AsType[*net.OpError](err); ok && opErr.Op != "read" && opErr.Op != "write" {
		return unreachable("%s could not be reached: %v", host, opErr.Err).
			WithHint("Check the address and your network.")
	}

	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it was closed from the other end")
	}

	return fault.New(fault.Interrupted, "The connection to %s broke: %v", host, err).
		WithHint("Look in the agent's own log.")
}

func isTimeout(err error) bool {
	if errors.Is(err, context.DeadlineExceeded) {
		return true
	}

	netErr, ok := errors.AsType[net.Error](err)
	return ok && netErr.Timeout()
}

// MaskedURL returns an address with any credential in it masked.
func MaskedURL(address *url.URL) string {
	return secret.Mask(nil).URL(address.Redacted())
}
