package live_test

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/live"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
)

// call is a request on its way through the proxy.
type call struct {
	*http.Request
	// name is the JSON-RPC method, or else the HTTP method and the path.
	name string
	body *jsondoc.Value
	// status and reply are the head of the answer, and sent counts its frames.
	status int
	reply  http.Header
	sent   int
}

// twist is what a proxy does to the calls whose name has some text in it.
type twist struct {
	on      string
	request func(*call)
	head    func(*call)
	// frame returns what to send in place of a frame, or nil for nothing.
	frame func(*call, *jsondoc.Value) *jsondoc.Value
	// after comes once all is sent.
	after func(*call)
}

// proxy serves an agent's JSON-RPC, REST and card, with twists. It returns the agent's address there.
func proxy(t *testing.T, agentURL string, twists ...twist) string {
	t.Helper()
	agent, _ := url.Parse(agentURL)
	transport := &http.Transport{DisableKeepAlives: true}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		c := &call{Request: r}
		c.body, _ = jsondoc.Parse(string(raw))
		c.name = cmp.Or(c.body.Get("method").Str(), r.Method+" "+r.URL.Path)
		var chosen twist

		for _, candidate := range twists {
			if strings.Contains(c.name, candidate.on) {
				chosen = candidate
			}
		}

		c.apply(chosen.request)
		if c.body != nil {
			raw = []byte(c.body.String())
		}

		onward, _ := http.NewRequestWithContext(r.Context(), r.Method, "http://"+agent.Host+r.URL.RequestURI(), strings.NewReader(string(raw)))
		onward.Header = r.Header
		response, err := transport.RoundTrip(onward)
		if err != nil {
			return
		}
		defer response.Body.Close()

		c.relay(w, response, chosen)
	}))

	t.Cleanup(server.Close)
	return server.URL + agent.Path
}

func (c *call) apply(step func(*call)) {
	if step != nil {
		step(c)
	}
}

func (c *call) relay(w http.ResponseWriter, response *http.Response, with twist) {
	c.status = response.StatusCode
	c.reply = w.Header()
	maps.Copy(c.reply, response.Header)
	c.reply.Del("Content-Length")
	c.apply(with.head)
	w.WriteHeader(c.status)

	send := func(format, text string) {
		frame, _ := jsondoc.Parse(text)
		if with.frame != nil {
			frame = with.frame(c, frame)
		}

		c.sent++
		if frame != nil {
			_, _ = fmt.Fprintf(w, format, frame)
			_ = http.NewResponseController(w).Flush()
		}
	}

	if response.Header.Get("Content-Type") != "text/event-stream" {
		body, _ := io.ReadAll(response.Body)
		send("%s", string(body))
	}

	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if data, isData := strings.CutPrefix(lines.Text(), "data:"); isData && c.reply.Get("Content-Type") == "text/event-stream" {
			send("data: %s\n\n", data)
		} else if isData && c.sent == 0 {
			send("%s", data)
		}
	}

	c.apply(with.after)
}

// checkAt checks the card's interfaces of some bindings, in their newest version, at the card's own origin.
func (u *tester) checkAt(options live.Options, bindings ...card.Binding) *report {
	u.Helper()
	for _, binding := range bindings {
		target, err := client.ChooseTarget(u.found.Card, client.Preference{Binding: binding})
		if err != nil {
			u.Fatal(err)
		}
		target.URL = cmp.Or(target.AtCardOrigin(u.found.Source.URL), target.URL)
		options.Targets = append(options.Targets, target)
	}

	return u.check(options)
}

// put sets a member of an object that is there. Given no JSON, it takes the member out.
func put(doc *jsondoc.Value, pointer, json string) *jsondoc.Value {
	cut := strings.LastIndexByte(pointer, '/')
	parent := doc.At(pointer[:cut])
	if parent == nil {
		return doc
	}

	value, _ := jsondoc.Parse(json)
	return doc.Edit(map[string]*jsondoc.Value{pointer[:cut]: parent.With(pointer[cut+1:], value)})
}

func replying(on, pointer, json string) []twist {
	return []twist{{on: on, frame: func(_ *call, frame *jsondoc.Value) *jsondoc.Value { return put(frame, pointer, json) }}}
}

func asking(on, pointer, json string) []twist {
	return []twist{{on: on, request: func(c *call) { c.body = put(c.body, pointer, json) }}}
}

func heading(on, name, value string) []twist {
	return []twist{{on: on, head: func(c *call) { c.reply.Set(name, value) }}}
}

func answering(on string, status int) []twist {
	return []twist{{on: on, head: func(c *call) { c.status = status }}}
}

// mistaking has the agent give an internal error in place of another.
func mistaking(code string) []twist {
	return []twist{{frame: func(_ *call, frame *jsondoc.Value) *jsondoc.Value {
		if frame.At("/error/code").Text() == code {
			return put(frame, "/error", `{"code": -32603, "message": "Oops"}`)
		}
		return frame
	}}}
}

// dropping has the agent's streams lack the frame at a position.
func dropping(on string, position int) []twist {
	return []twist{{on: on, frame: func(c *call, frame *jsondoc.Value) *jsondoc.Value {
		if c.sent == position {
			return nil
		}
		return frame
	}}}
}

const theCard = "agent-card.json"

func declaring(pointer, json string) []twist { return replying(theCard, pointer, json) }
