package traffic

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/kv"
	"a2adesk/core/base/secret"
)

// These types follow HAR 1.2. Members that start with an underscore are browsers' extensions.
type (
	harLog struct {
		Version string     `json:"version"`
		Creator harCreator `json:"creator"`
		Entries []harEntry `json:"entries"`
	}

	harCreator struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}

	harEntry struct {
		Started  string             `json:"startedDateTime"`
		Time     float64            `json:"time"`
		Request  harRequest         `json:"request"`
		Response harResponse        `json:"response"`
		Cache    struct{}           `json:"cache"`
		Timings  map[string]float64 `json:"timings"`
		Comment  string             `json:"comment"`
		Messages []harMessage       `json:"_webSocketMessages,omitempty"`
	}

	harHead struct {
		HTTPVersion string   `json:"httpVersion"`
		Cookies     []Header `json:"cookies"`
		Headers     []Header `json:"headers"`
		HeadersSize int      `json:"headersSize"`
		BodySize    int      `json:"bodySize"`
	}

	harRequest struct {
		Method string `json:"method"`
		URL    string `json:"url"`
		harHead
		Query    []Header `json:"queryString"`
		PostData *harBody `json:"postData,omitempty"`
	}

	harResponse struct {
		Status     int    `json:"status"`
		StatusText string `json:"statusText"`
		harHead
		Content     harContent `json:"content"`
		RedirectURL string     `json:"redirectURL"`
		Error       string     `json:"_error,omitempty"`
	}

	harBody struct {
		MimeType string `json:"mimeType"`
		Text     string `json:"text"`
	}

	harContent struct {
		Size int `json:"size"`
		harBody
		Comment string `json:"comment,omitempty"`
	}

	harMessage struct {
		Type   string  `json:"type"`
		Time   float64 `json:"time"`
		Opcode int     `json:"opcode"`
		Data   string  `json:"data"`
	}
)

const (
	harTimeLayout = "2006-01-02T15:04:05.000Z07:00"
	// textOpcode marks a WebSocket message as text.
	textOpcode = 1
)

// HAR returns exchanges as an HTTP Archive. The version is this program's.
func HAR(records []Record, version string) (string, error) {
	log := harLog{
		Version: "1.2",
		Creator: harCreator{Name: "A2A Desk", Version: version},
		Entries: make([]harEntry, len(records)),
	}

	for i, record := range records {
		entry, err := record.harEntry()
		if err != nil {
			return "", err
		}

		log.Entries[i] = entry
	}

	data, err := kv.Marshal(map[string]harLog{"log": log})
	return string(data), err
}

func (r Record) harEntry() (harEntry, error) {
	requestBody, err := r.Bodies.Request()
	if err != nil {
		return harEntry{}, err
	}

	entry := harEntry{
		Started: r.Started.Format(harTimeLayout),
		Comment: strings.TrimSuffix(r.Title+": "+cmp.Or(r.Note, r.Relayed.Note()), ": "),
	}

	if r.Kind == WebSocket && requestBody != "" {
		entry.addMessage(r.Started, Frame{Sent: true, Data: requestBody})
		requestBody = ""
	}

	isEventStream := strings.HasPrefix(HeaderValue(r.ReplyHeaders, "Content-Type"), "text/event-stream")
	var responseBody strings.Builder
	err = r.EachFrame(func(frame Frame) {
		switch {
		case r.Kind == WebSocket:
			entry.addMessage(r.Started, frame)
		case isEventStream:
			responseBody.WriteString("data: " + strings.ReplaceAll(frame.Data, "\n", "\ndata: ") + "\n\n")
		case r.Kind == GRPC:
			responseBody.WriteString(frame.Data + "\n")
		default:
			responseBody.WriteString(frame.Data)
		}
	})
	if err != nil {
		return harEntry{}, err
	}

	entry.Request = r.harRequest(requestBody)
	entry.Response = r.harResponse(responseBody.String())
	if secret.IsMasked(entry.Response.Content.Text) {
		entry.Response.Content.Comment = "Secrets are masked, so this copy differs from what the agent sent."
	}

	entry.setTimings(r.Timing)
	return entry, nil
}

func (r Record) harRequest(body string) harRequest {
	request := harRequest{
		Method:  r.Method,
		URL:     r.URL,
		harHead: r.harHead(r.Headers, body),
		Query:   harQuery(r.URL),
	}

	if body != "" {
		request.PostData = &harBody{MimeType: HeaderValue(r.Headers, "Content-Type"), Text: body}
	}

	return request
}

func (r Record) harResponse(body string) harResponse {
	if body == "" {
		body = r.Page
	}

	response := harResponse{
		Status:     r.Status,
		StatusText: http.StatusText(r.Status),
		harHead:    r.harHead(slices.Concat(r.ReplyHeaders, r.Trailers), body),
		Content: harContent{
			Size:    len(body),
			harBody: harBody{MimeType: HeaderValue(r.ReplyHeaders, "Content-Type"), Text: body},
		},
	}

	if r.Fault != nil {
		response.Error = r.Fault.Message
	}

	return response
}

func (r Record) harHead(headers []Header, body string) harHead {
	return harHead{
		HTTPVersion: cmp.Or(r.Protocol, "HTTP/1.1"),
		Cookies:     []Header{},
		Headers:     nonNil(headers),
		HeadersSize: -1, // Unknown.
		BodySize:    len(body),
	}
}

func (e *harEntry) addMessage(started time.Time, frame Frame) {
	message := harMessage{
		Type:   "receive",
		Time:   float64(started.Add(frame.At).UnixMicro()) / 1e6,
		Opcode: textOpcode,
		Data:   frame.Data,
	}
	if frame.Sent {
		message.Type = "send"
	}

	e.Messages = append(e.Messages, message)
}

func (e *harEntry) setTimings(timing Timing) {
	dns := inMilliseconds(timing.DNS)
	connect := inMilliseconds(timing.Connect)
	ssl := inMilliseconds(timing.TLS)
	wait := inMilliseconds(timing.waiting())
	receive := inMilliseconds(timing.receiving())

	e.Time = dns + connect + ssl + wait + receive
	e.Timings = map[string]float64{
		"dns":     dns,
		"connect": connect + ssl, // HAR counts the TLS handshake as a part of connecting.
		"ssl":     ssl,
		"send":    0,
		"wait":    wait,
		"receive": receive,
	}
}

func harQuery(address string) []Header {
	_, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query) // It returns all that it could read.

	return nonNil(maskedHeaders(http.Header(values), nil))
}

// nonNil makes a list encode as [] rather than null, as HAR requires.
func nonNil(headers []Header) []Header {
	if headers == nil {
		return []Header{}
	}

	return headers
}
