//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
)

const tunnelName = "tunnel.example.com"

// copilotStudio calls an agent as the recipe's sources describe. It shares no code with our client.
type copilotStudio struct {
	*testing.T
	client   *http.Client
	endpoint string
}

func (c copilotStudio) call(method, path, body string) *jsondoc.Value {
	c.Helper()
	request, _ := http.NewRequestWithContext(c.Context(), method, c.endpoint+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response, err := c.client.Do(request)
	if err != nil {
		c.Fatal(err)
	}
	defer response.Body.Close()

	data, _ := io.ReadAll(response.Body)
	value, err := jsondoc.ParseFile(data)
	if response.StatusCode != http.StatusOK || err != nil {
		c.Fatalf("%s %s answered %s: %s", method, request.URL, response.Status, data)
	}

	return value
}

// say sends a turn of a conversation whose id it chose itself, with the chat so far and no version.
func (c copilotStudio) say(conversation, text string) *jsondoc.Value {
	c.Helper()
	return c.call(http.MethodPost, "", fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":"message/send","params":{"message":{
		"kind":"message","role":"user","messageId":%[1]q,"contextId":%q,"parts":[{"kind":"text","text":%q}],
		"metadata":{"copilotstudio.microsoft.com/a2a/chathistory":[{"HasValue":true,"Value":[
			{"From":"","Locale":"en-GB","Text":%[3]q,"Timestamp":"2031-01-12T09:30:00.000Z"}]}]}}}}`, rand.Text(), conversation, text))
}

// connect reads the card, which must name an address, and holds a conversation of two turns.
func (c copilotStudio) connect(address string) {
	c.Helper()
	card := c.call(http.MethodGet, "/.well-known/agent.json", "")
	if card.Get("name").Str() != "Hotels" || card.Get("description").Str() == "" || card.Get("url").Str() != address {
		c.Errorf("%s has the card %s", address, card)
	}

	conversation := rand.Text()
	for _, text := range []string{"Two nights in Lisbon from tomorrow", "And three nights in Seattle from tomorrow"} {
		reply := c.say(conversation, text)
		task := reply.Get("result")
		isCompleted := task.At("/status/state").Str() == "completed"
		if !isCompleted || task.Get("contextId").Str() != conversation || task.At("/artifacts/0") == nil {
			c.Errorf("%s answered %q with %s", address, text, reply)
		}
	}
}

// tunnel ends TLS and passes requests on, with the public name in Host or only in X-Forwarded-Host.
func tunnel(t *testing.T, to *url.URL, keepsHost bool) *httptest.Server {
	server := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: to.Scheme, Host: to.Host})
		r.Out.Header.Set("X-Forwarded-Proto", "https")
		if keepsHost {
			r.Out.Host = tunnelName
		} else {
			r.Out.Header.Set("X-Forwarded-Host", tunnelName)
		}
	}})

	t.Cleanup(server.Close)
	return server
}

func TestTheCopilotStudioRecipe(t *testing.T) {
	reader := newReader(t)
	reader.follow("an-agent-for-copilot-studio")
	agent, _ := url.Parse(reader.served)
	reader.follow("connecting-before-the-agent-exists")
	mock, _ := url.Parse(reader.served)
	if *agent == *mock {
		t.Fatalf("the recipe should serve an agent and then a mock, and served only %q", mock)
	}

	hotels := agent.JoinPath("..", "hotels").String()
	copilotStudio{t, http.DefaultClient, hotels}.connect(hotels)
	for _, keepsHost := range []bool{true, false} {
		public := tunnel(t, mock, keepsHost)
		copilotStudio{t, public.Client(), public.URL + mock.Path}.connect("https://" + tunnelName + mock.Path)
	}
}
