package traffic

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/kv"
)

// These follow HAR 1.2. Members that start with an underscore are the extensions that browsers use.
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
	}
	harMessage struct {
		Type   string  `json:"type"`
		Time   float64 `json:"time"`
		Opcode int     `json:"opcode"`
		Data   string  `json:"data"`
	}
)

// HAR returns exchanges as an HTTP Archive. The version is this program's.
func HAR(records []Record, version string) (string, error) {
	log := harLog{"1.2", harCreator{"A2A Desk", version}, make([]harEntry, len(records))}
	for i, record := range records {
		var err error
		log.Entries[i], err = record.harEntry()
		if err != nil {
			return "", err
		}
	}

	data, err := kv.Marshal(map[string]harLog{"log": log})
	return string(data), err
}

func (r Record) harEntry() (harEntry, error) {
	request, err := r.Bodies.Request()
	if err != nil {
		return harEntry{}, err
	}

	entry := harEntry{Started: r.Started.Format("2006-01-02T15:04:05.000Z07:00"), Comment: strings.TrimSuffix(r.Title+": "+r.Note, ": ")}
	if r.Kind == WebSocket && request != "" {
		entry.addMessage(r.Started, Frame{Sent: true, Data: request})
		request = ""
	}

	replyType := Value(r.ReplyHeaders, "Content-Type")
	var reply strings.Builder
	err = r.EachFrame(func(f Frame) {
		switch {
		case r.Kind == WebSocket:
			entry.addMessage(r.Started, f)
		case strings.HasPrefix(replyType, "text/event-stream"):
			reply.WriteString("data: " + strings.ReplaceAll(f.Data, "\n", "\ndata: ") + "\n\n")
		case r.Kind == GRPC:
			reply.WriteString(f.Data + "\n")
		default:
			reply.WriteString(f.Data)
		}
	})

	content := cmp.Or(reply.String(), r.Page)

	head := func(headers []Header, body string) harHead {
		return harHead{cmp.Or(r.Protocol, "HTTP/1.1"), []Header{}, append([]Header{}, headers...), -1, len(body)}
	}
	entry.Request = harRequest{Method: r.Method, URL: r.URL, harHead: head(r.Headers, request), Query: queryOf(r.URL)}
	if request != "" {
		entry.Request.PostData = &harBody{Value(r.Headers, "Content-Type"), request}
	}

	entry.Response = harResponse{
		Status: r.Status, StatusText: http.StatusText(r.Status), harHead: head(slices.Concat(r.ReplyHeaders, r.Trailers), content),
		Content: harContent{len(content), harBody{replyType, content}},
	}

	if r.Fault != nil {
		entry.Response.Error = r.Fault.Message
	}

	var took []float64
	for _, step := range r.Timing.Steps() {
		took = append(took, step.Took.Seconds()*1000)
		entry.Time = entry.Time + step.Took.Seconds()*1000
	}

	entry.Timings = map[string]float64{"dns": took[0], "connect": took[1] + took[2], "ssl": took[2], "send": 0, "wait": took[3], "receive": took[4]}
	return entry, err
}

func (e *harEntry) addMessage(started time.Time, f Frame) {
	message := harMessage{"receive", float64(started.Add(f.At).UnixMicro()) / 1e6, 1, f.Data}
	if f.Sent {
		message.Type = "send"
	}
	e.Messages = append(e.Messages, message)
}

func queryOf(address string) []Header {
	_, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query) // It returns all that it could read.
	return append([]Header{}, headersOf(http.Header(values), nil)...)
}
