package traffic

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
)

// Header is one header line.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// automaticHeaders are those that the connection writes for itself.
var automaticHeaders = []string{
	"host", "content-length", "transfer-encoding", "accept-encoding",
	"connection", "upgrade", "sec-websocket-key", "sec-websocket-version",
}

func (h Header) isAutomatic() bool {
	isPseudoHeader := strings.HasPrefix(h.Name, ":")
	return isPseudoHeader || slices.Contains(automaticHeaders, strings.ToLower(h.Name))
}

// HeaderValue returns a header's first value.
func HeaderValue(headers []Header, name string) string {
	for _, header := range headers {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}

	return ""
}

// HeaderValues returns all of a header's values.
func HeaderValues(headers []Header, name string) []string {
	var values []string
	for _, header := range headers {
		if strings.EqualFold(header.Name, name) {
			values = append(values, header.Value)
		}
	}

	return values
}

// FormatHeaders formats headers, one to a line.
func FormatHeaders(headers []Header) string {
	lines := make([]string, len(headers))
	for i, header := range headers {
		lines[i] = header.Name + ": " + header.Value
	}

	return strings.Join(lines, "\n")
}

// ParseHeaders reads headers that are written one to a line.
func ParseHeaders(text string) (http.Header, error) {
	header := http.Header{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}

		name, value, hasColon := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		if name == "" {
			return nil, notAHeader(line)
		}
		if !hasColon || strings.ContainsAny(name, " \t") {
			return nil, notAHeader(name)
		}

		header.Add(name, strings.TrimSpace(value))
	}

	return header, nil
}

func notAHeader(text string) error {
	return fault.New(fault.Usage, "%q is not a header", text).
		WithHint("Write one to a line, like Accept: application/json")
}

// maskedHeaders lists headers in the order of their names, with their secrets masked.
func maskedHeaders(header http.Header, mask secret.Mask) []Header {
	var headers []Header
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			headers = append(headers, Header{Name: name, Value: mask.Header(name, value)})
		}
	}

	return headers
}
