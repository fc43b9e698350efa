package authtest

import (
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync/atomic"
	"testing"
)

// Proxy takes each host under .test for this machine, and knows no other.
type Proxy struct {
	URL string
	// Requests counts all that it was asked.
	Requests atomic.Int64
}

// StartProxy serves a proxy that wants a password, and names it in the environment until the test ends.
func StartProxy(t testing.TB) *Proxy {
	t.Helper()
	const login = "me:proxy-password"
	p := new(Proxy)
	transport := new(http.Transport)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.Requests.Add(1)
		name, port, _ := net.SplitHostPort(r.Host)
		switch local := net.JoinHostPort("127.0.0.1", port); {
		case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte(login)):
			w.WriteHeader(http.StatusProxyAuthRequired)
		case !strings.HasSuffix(name, ".test"):
			w.WriteHeader(http.StatusBadGateway)
		case r.Method == http.MethodConnect:
			tunnel(w, local)
		default:
			relay := httputil.ReverseProxy{Transport: transport, ErrorLog: quiet, Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Host = local }}
			_ = http.NewResponseController(w).EnableFullDuplex()
			relay.ServeHTTP(w, r)
		}
	}))

	t.Cleanup(server.Close)
	t.Cleanup(transport.CloseIdleConnections)
	p.URL = server.URL
	UseProxy(t, strings.Replace(p.URL, "://", "://"+login+"@", 1))
	return p
}

// UseProxy puts a proxy in the environment, in place of any that the machine has.
func UseProxy(t testing.TB, address string) {
	for name, value := range map[string]string{"HTTP_PROXY": address, "HTTPS_PROXY": address, "NO_PROXY": ""} {
		t.Setenv(name, value)
		t.Setenv(strings.ToLower(name), value)
	}
}

func tunnel(w http.ResponseWriter, hostPort string) {
	far, err := net.Dial("tcp", hostPort)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer func() { _ = far.Close() }()

	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}

	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(near, far)
		_ = near.Close()
	}()

	_, _ = io.Copy(far, buffered)
}
