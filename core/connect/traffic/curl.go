package traffic

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/grpcjson"
)

// maxArgumentBytes is well under the 128 KiB that Linux allows.
const maxArgumentBytes = 32 << 10

// Curl returns a POSIX shell command that makes the same request. For a WebSocket, it makes the handshake.
func (r Record) Curl() (string, error) {
	body, err := r.Bodies.Request()
	if err != nil {
		return "", err
	}

	address := r.URL
	headers := r.ExplicitHeaders()
	command := "curl --globoff --path-as-is --no-buffer"

	switch r.Kind {
	case GRPC:
		body, err = grpcBody(r.URL, body)
		if err != nil {
			return "", err
		}
		command += " --http2-prior-knowledge --output -"
	case WebSocket:
		address = "http" + strings.TrimPrefix(address, "ws")
		body = ""
		headers = append(headers, handshakeHeaders()...)
		command += " --http1.1 --include"
	case HTTP, Webhook:
	}

	if len(r.Redirects) > 0 {
		command += " --location"
	}
	if r.Method != http.MethodGet || body != "" {
		command += " -X " + human.ShellQuote(r.Method)
	}

	lines := []string{command, "--url " + human.ShellQuote(address)}
	for _, header := range headers {
		lines = append(lines, "-H "+human.ShellQuote(header.Name+": "+header.Value))
	}

	switch {
	case !fitsInArgument(body):
		lines[0] = "printf -- '" + printfFormat(body) + "' |\n" + command
		lines = append(lines, "--data-binary @-")
	case body != "":
		lines = append(lines, "--data-raw "+human.ShellQuote(body))
	}

	return strings.Join(lines, " \\\n  "), nil
}

func handshakeHeaders() []Header {
	key := base64.StdEncoding.EncodeToString([]byte(rand.Text()[:16]))

	return []Header{
		{"Connection", "Upgrade"},
		{"Upgrade", "websocket"},
		{"Sec-WebSocket-Version", "13"},
		{"Sec-WebSocket-Key", key},
	}
}

// fitsInArgument reports whether a body is short and printable enough to be pasted as an argument.
func fitsInArgument(body string) bool {
	return len(body) <= maxArgumentBytes && utf8.ValidString(body) && human.Visible(body) == body
}

func grpcBody(address, json string) (string, error) {
	path, _, _ := strings.Cut(address, "?")
	method, err := grpcjson.FindMethod(path)
	if err != nil {
		return "", err
	}

	message, err := method.EncodeRequest(json)
	if err != nil {
		return "", err
	}

	body, err := io.ReadAll(transport.GRPCBody(message))
	return string(body), err
}

// printfFormat escapes any bytes into printable ASCII, so that pasting them cannot control a terminal.
func printfFormat(body string) string {
	var out strings.Builder
	for _, c := range []byte(body) {
		isPrintable := c >= ' ' && c < unicode.MaxASCII
		isSpecial := c == '\'' || c == '\\' || c == '%'
		if isPrintable && !isSpecial {
			out.WriteByte(c)
		} else {
			fmt.Fprintf(&out, `\%03o`, c)
		}
	}

	return out.String()
}
