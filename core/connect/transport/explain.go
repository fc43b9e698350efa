package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
)

// Explain words why a request to an address failed, with a next step.
func Explain(address *url.URL, err error) *fault.Fault {
	host := address.Host
	if why, ok := errors.AsType[*fault.Fault](err); ok {
		return why
	}

	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
		if last, _ := url.Parse(wrapped.URL); last != nil && last.Host != "" && last.Host != host {
			further := Explain(last, err)
			return fault.New(fault.BadReply, "%s redirects elsewhere: %s", Shown(address), further.Message).WithHint(further.Hint)
		}
	}

	if redirect, ok := errors.AsType[redirectError](err); ok {
		return fault.New(fault.BadReply, "%s %s", Shown(address), redirect).WithHint("Use the address that it should lead to.")
	}
	if tooLarge, ok := errors.AsType[*limit.Error](err); ok {
		return fault.New(fault.BadReply, "The answer from %s is %v", host, tooLarge)
	}
	if proxy, ok := errors.AsType[*net.OpError](err); ok && proxy.Op == proxyConnect {
		return unreachable(proxyHint, "The proxy for %s could not be reached: %v", host, proxy.Err)
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return unreachable("Check the spelling, and your network or VPN.", "The host %s could not be found", dns.Name)
	}

	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		why := unreachable("If it has a private certificate authority, give that to this agent.", "The certificate of %s is not trusted: %v", host, certificate.Err)
		why.Origin = origin.Of(address)
		return why
	}

	if _, alert, isAlert := strings.Cut(err.Error(), "remote error: tls: "); isAlert && strings.Contains(alert, "certificate") {
		return wantsCertificate(host, alert)
	}

	return explainConnection(host, err)
}

func unreachable(hint, format string, args ...any) *fault.Fault {
	return fault.New(fault.Unreachable, format, args...).WithHint(hint)
}

func explainConnection(host string, err error) *fault.Fault {
	timeout, _ := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errPrivate):
		return unreachable("", "%s was not called: %v", host, errPrivate)
	case errors.Is(err, http.ErrSchemeMismatch):
		return unreachable("Start the address with http://.", "%s speaks plain HTTP, not HTTPS", host)
	case strings.Contains(err.Error(), "refused"): // Windows has its own error number for it.
		return unreachable("Check that the agent is running, and that the port is right.", "%s refused the connection", host)
	case errors.Is(err, context.DeadlineExceeded), timeout != nil && timeout.Timeout():
		return unreachable("Check the address, and any firewall on the way.", "%s did not answer in time", host)
	}

	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op != "read" && dial.Op != "write" {
		return unreachable("Check the address and your network.", "%s could not be reached: %v", host, dial.Err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it was closed from the other end")
	}

	return fault.New(fault.Interrupted, "The connection to %s broke: %v", host, err).WithHint("Look in the agent's own log.")
}

// Shown returns an address with any credential in it masked.
func Shown(address *url.URL) string { return secret.Mask(nil).URL(address.Redacted()) }

// IsHTML reports whether a body is a web page, whatever its header says.
func IsHTML(body []byte) bool { return strings.HasPrefix(http.DetectContentType(body), "text/html") }

// RetryAfter reads the header of that name, as seconds or as a date. It is zero if there is none.
func RetryAfter(header http.Header) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, time.Millisecond)
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(time.Until(when), time.Millisecond)
	}
	return 0
}

// Refusal words a response that is not the agent's answer, with the start of its body.
func Refusal(response *http.Response, body []byte) *fault.Fault {
	what := response.Status
	if IsHTML(body) {
		what += " with an HTML page"
	}

	f := fault.New(fault.BadReply, "%s answered %s", Shown(response.Request.URL), what)
	f.WireCode = response.StatusCode
	f.RetryAfter = RetryAfter(response.Header)

	switch code := response.StatusCode; {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		f.Code = fault.SignInNeeded
		for _, challenge := range response.Header.Values("WWW-Authenticate") {
			f.Details = append(f.Details, "WWW-Authenticate: "+human.Line(challenge, 500))
		}
	case code == http.StatusProxyAuthRequired:
		f.Hint = proxyHint
	case code == http.StatusTooManyRequests || code >= 500:
		f.Hint = "Try again later, or look in the agent's own log."
	case (code == http.StatusBadRequest || code == http.StatusConflict || code == http.StatusUnprocessableEntity) && len(body) > 0 && !IsHTML(body):
		f.Hint = "It refused the request, and its answer may say why."
	default:
		f.Hint = "This may not be the agent's endpoint. Check the address in its card, or override it."
	}

	if text := strings.TrimSpace(string(body)); text != "" {
		f.Details = append(f.Details, human.Line(text, 2000))
	}

	return f
}
