package traffic

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/grpcjson"
)

// longestArgument is well under the 128 KiB that Linux allows.
const longestArgument = 32 << 10

// Curl returns a command for a POSIX shell that makes the same request. Of a WebSocket, that is the handshake.
func (r Record) Curl() (string, error) {
	body, err := r.Bodies.Request()
	if err != nil {
		return "", err
	}

	address := r.URL
	headers := r.Chosen()
	words := []string{"curl --globoff --path-as-is --no-buffer"}
	switch r.Kind {
	case GRPC:
		body, err = grpcBody(r.URL, body)
		if err != nil {
			return "", err
		}
		words[0] += " --http2-prior-knowledge --output -"
	case WebSocket:
		address = "http" + strings.TrimPrefix(address, "ws")
		body = ""
		words[0] = words[0] + " --http1.1 --include"
		headers = append(headers, Header{"Connection", "Upgrade"}, Header{"Upgrade", "websocket"},
			Header{"Sec-WebSocket-Version", "13"}, Header{"Sec-WebSocket-Key", base64.StdEncoding.EncodeToString([]byte(rand.Text()[:16]))})
	case HTTP, Webhook:
	}

	if len(r.Redirects) > 0 {
		words[0] += " --location"
	}
	if r.Method != http.MethodGet || body != "" {
		words[0] += " -X " + human.ShellWord(r.Method)
	}

	words = append(words, "--url "+human.ShellWord(address))
	for _, h := range headers {
		words = append(words, "-H "+human.ShellWord(h.Name+": "+h.Value))
	}

	switch {
	case len(body) > longestArgument || !utf8.ValidString(body) || human.Visible(body) != body:
		words[0], words = "printf -- '"+printfFormat(body)+"' |\n"+words[0], append(words, "--data-binary @-")
	case body != "":
		words = append(words, "--data-raw "+human.ShellWord(body))
	}

	return strings.Join(words, " \\\n  "), nil
}

func grpcBody(address, json string) (string, error) {
	path, _, _ := strings.Cut(address, "?")
	method, err := grpcjson.Find(path)
	if err != nil {
		return "", err
	}

	message, err := method.Request(json)
	return string(transport.GRPCBody(message)), err
}

// printfFormat spells any bytes in printable ASCII, so that pasting them cannot steer a terminal.
func printfFormat(body string) string {
	var out strings.Builder
	for _, c := range []byte(body) {
		if c < ' ' || c >= unicode.MaxASCII || c == '\'' || c == '\\' || c == '%' {
			fmt.Fprintf(&out, `\%03o`, c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}
