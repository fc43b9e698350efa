package transport

import (
	"bytes"
	"net/http"
	"strconv"
	"strings"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
)

// IsHTML reports whether a body is a web page, whatever its header says.
func IsHTML(body []byte) bool {
	isJSON := bytes.HasPrefix(body, []byte("{")) // Most bodies are, and sniffing tries many formats.
	return !isJSON && strings.HasPrefix(http.DetectContentType(body), "text/html")
}

// RetryAfter reads the Retry-After header, as seconds or as a date. It is zero only if there is none.
func RetryAfter(header http.Header) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))

	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, time.Millisecond)
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), time.Millisecond)
	}

	return 0
}

// ExplainResponse returns the fault for a response that is not the agent's answer, quoting the start of its body.
func ExplainResponse(response *http.Response, body []byte) *fault.Fault {
	status := response.Status
	if IsHTML(body) {
		status += " with an HTML page"
	}

	code := response.StatusCode
	failure := fault.New(fault.BadReply, "%s answered %s", MaskedURL(response.Request.URL), status)
	failure.WireCode = code
	failure.RetryAfter = RetryAfter(response.Header)

	switch {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		failure.Code = fault.SignInNeeded
		for _, challenge := range response.Header.Values("WWW-Authenticate") {
			failure.Details = append(failure.Details, "WWW-Authenticate: "+human.Line(challenge, 500))
		}
	case code == http.StatusProxyAuthRequired:
		failure.Hint = proxyHint
	case code == http.StatusTooManyRequests || code >= http.StatusInternalServerError:
		failure.Hint = "Try again later, or look in the agent's own log."
	case rejectsContent(code) && len(body) > 0 && !IsHTML(body):
		failure.Hint = "It refused the request, and its answer may say why."
	default:
		failure.Hint = "This may not be the agent's endpoint. Check the address in its card, or override it."
	}

	if text := strings.TrimSpace(string(body)); text != "" {
		failure.Details = append(failure.Details, human.Line(text, 2000))
	}

	return failure
}

// rejectsContent reports whether a status objects to what a request says, rather than to where it went.
func rejectsContent(status int) bool {
	return status == http.StatusBadRequest || status == http.StatusConflict || status == http.StatusUnprocessableEntity
}
