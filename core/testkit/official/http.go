package official

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// Fetch makes a plain HTTP request with headers such as "Host: example.test", and returns the status and body.
func Fetch(t *testing.T, method, url, body string, headers ...string) (status int, reply string) {
	t.Helper()
	status, _, reply = FetchWithHeaders(t, method, url, body, headers...)
	return status, reply
}

// FetchWithHeaders is like Fetch, but also returns the response's headers. It follows no redirect.
func FetchWithHeaders(
	t *testing.T,
	method, url, body string,
	headers ...string,
) (status int, header http.Header, reply string) {
	t.Helper()

	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}

	for _, line := range headers {
		name, value, _ := strings.Cut(line, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")

	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}

	return response.StatusCode, response.Header, string(data)
}
