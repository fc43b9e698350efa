package host_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/hosttest"
)

func TestACardNamesTheTunnelThatItCameThrough(t *testing.T) {
	agent := hosttest.Agent()
	agent.Interfaces = host.AllInterfaces()
	server, err := host.Serve(host.Options{ListenConfig: host.ListenConfig{Names: []string{"tunnel.test"}}}, agent)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	for _, c := range []struct{ host, forwardedHost, forwardedProto, want string }{
		{"tunnel.test", "", "", `"http://tunnel.test/`},
		{"tunnel.test", "", "https", `"https://tunnel.test/`},
		{"tunnel.test", "", "https", `"wss://tunnel.test/`},
		{"localhost", "tunnel.test:8443", "https", `"https://tunnel.test:8443/`},
		{"localhost", "other.test", "https", `"` + server.URL(agent)},
		{"localhost", `tunnel.test:"`, "https", `"` + server.URL(agent)},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL(agent)+"/.well-known/agent.json", nil)
		request.Host = c.host
		request.Header = http.Header{"X-Forwarded-Host": {c.forwardedHost}, "X-Forwarded-Proto": {c.forwardedProto}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}

		served, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if !strings.Contains(string(served), c.want) {
			t.Errorf("%+v: got %s", c, served)
		}
	}
}
