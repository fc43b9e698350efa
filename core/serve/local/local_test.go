package local_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/local"
	"a2adesk/core/serve/mcp"
	"a2adesk/core/spec/card"
)

func specOf(t *testing.T, text string) local.Spec {
	t.Helper()
	source, err := local.ParseSource(text)
	if err != nil {
		t.Fatal(err)
	}
	return local.Spec{Kind: local.MCP, MCP: source}
}

func TestCredentialsAreNotStorable(t *testing.T) {
	for _, text := range []string{
		"server --token hunter2", "server --api-key=hunter2", "env GITHUB_TOKEN=hunter2 server", "docker run --env=API_KEY=hunter2 image",
		`remote --header "Authorization: Bearer hunter2"`, `remote "--header=X-Api-Key: hunter2"`, `server --config '{"apiKey":"hunter2"}'`,
		`sh -c "server --password hunter2"`, "server postgres://me:hunter2@db/x", "env DATABASE_URL=postgres://me:hunter2@db/x server",
		"server --secret https://vault.test/hunter2", "https://me:hunter2@mcp.test/mcp", "https://mcp.test/mcp?a=1&api_key=hunter2",
	} {
		spec := specOf(t, text)
		stored := spec.Masked()
		if got := local.FormatSource(stored.MCP); strings.Contains(got, "hunter2") || !stored.HasMaskedSecret() {
			t.Errorf("%s is stored as %s", text, got)
		}
		if !strings.Contains(local.FormatSource(spec.MCP), "hunter2") || spec.HasMaskedSecret() {
			t.Errorf("%s was changed in place", text)
		}
	}
}

func TestOtherCommandsAreStoredWhole(t *testing.T) {
	for _, text := range []string{
		"npx -y @modelcontextprotocol/server-everything", "node /srv/token-counter/main.js --port 80", "server --no-auth --verbose",
		"https://tokens.test:8443/@scope/mcp?page=1", `sh -c "token-counter serve"`,
	} {
		spec := specOf(t, text)
		if got := local.FormatSource(spec.Masked().MCP); got != local.FormatSource(spec.MCP) {
			t.Errorf("%s is stored as %s", text, got)
		}
	}
}

func TestACommandSurvivesBeingShownAndReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := append([]string{"server"}, rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("a é'\"\\$~*=\t\n")))).Draw(t, "words")...)
		text := local.FormatSource(mcp.Source{Command: words})
		if got, err := local.ParseSource(text); err != nil || !slices.Equal(got.Command, words) {
			t.Fatalf("%s is read as %q, %v", text, got.Command, err)
		}
	})

	for _, text := range []string{"", "  ", `server "open`} {
		if _, err := local.ParseSource(text); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

const signed = `{"name":"Old","url":"https://old.test/a2a","protocolVersion":"0.3.0","supportsAuthenticatedExtendedCard":true,"x-own":1.50,
	"capabilities":{"extensions":[{"uri":"urn:x","required":true}]},"signatures":[{"protected":"e30","signature":"AA"}],
	"securitySchemes":{"key":{"type":"apiKey","in":"header","name":"X-Key"}},"security":[{"key":[]}],"skills":[{"id":"s"}]}`

// fetch serves a mock, and asks it for its card with some headers.
func fetch(t *testing.T, address host.ListenConfig, hostName, origin string) (status int, body string) {
	t.Helper()
	spec := local.Spec{Kind: local.Mock, ListenConfig: address, Card: jsondoc.MustParse(signed)}
	agent, err := local.Start(t.Context(), spec, local.Options{Client: client.New("test")})
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = agent.Stop() })
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, agent.URL+card.WellKnownPaths[0], nil)
	request.Host = fmt.Sprint(hostName, ":", agent.Port)
	if origin != "" {
		request.Header.Set("Origin", origin)
	}

	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

func TestWebPagesAndForeignNamesAreRefused(t *testing.T) {
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"127.0.0.1", "", 200},
		{"localhost", "", 200},
		{"Mock.test", "", 200},
		{"other.test", "", 403},
		{"localhost.other.test", "", 403},
		{"127.0.0.1", "https://other.test", 403},
		{"127.0.0.1", "null", 403},
		{"localhost", "http://localhost:1", 403},
	} {
		if got, _ := fetch(t, host.ListenConfig{Names: []string{"mock.test"}}, c.host, c.origin); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestAMocksCardPromisesOnlyWhatTheMockDoes(t *testing.T) {
	_, body := fetch(t, host.ListenConfig{}, "127.0.0.1", "")
	served, err := card.Read(card.Source{Data: []byte(body)})
	if err != nil {
		t.Fatal(err)
	}

	doc := served.Doc
	if strings.Contains(body, "old.test") || len(served.Interfaces) != 4 || served.Extended || !served.Streaming || served.Extensions[0].Required ||
		doc.Get("signatures") != nil || doc.Get("x-own").String() != "1.50" || doc.At("/securitySchemes/key/name").Str() != "X-Key" {
		t.Error(body)
	}
}
