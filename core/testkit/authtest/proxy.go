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

const proxyLogin = "me:proxy-password"

// Proxy resolves every host under .test to this machine, and refuses any other.
type Proxy struct {
	URL string
	// Requests counts every request that it has received.
	Requests atomic.Int64

	transport http.Transport
}

// StartProxy serves a proxy that requires a password, and names it in the environment until the test ends.
func StartProxy(t testing.TB) *Proxy {
	t.Helper()

	p := new(Proxy)
	server := httptest.NewServer(http.HandlerFunc(p.serve))
	t.Cleanup(server.Close)
	t.Cleanup(p.transport.CloseIdleConnections)

	p.URL = server.URL
	UseProxy(t, strings.Replace(p.URL, "://", "://"+proxyLogin+"@", 1))

	return p
}

// UseProxy puts a proxy in the environment, in place of any that the machine has.
func UseProxy(t testing.TB, address string) {
	variables := map[string]string{"HTTP_PROXY": address, "HTTPS_PROXY": address, "NO_PROXY": ""}
	for name, value := range variables {
		t.Setenv(name, value)
		t.Setenv(strings.ToLower(name), value)
	}
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	p.Requests.Add(1)

	host, port, _ := net.SplitHostPort(r.Host)
	local := net.JoinHostPort("127.0.0.1", port)
	authorization := "Basic " + base64.StdEncoding.EncodeToString([]byte(proxyLogin))

	switch {
	case r.Header.Get("Proxy-Authorization") != authorization:
		w.WriteHeader(http.StatusProxyAuthRequired)
	case !strings.HasSuffix(host, ".test"):
		w.WriteHeader(http.StatusBadGateway)
	case r.Method == http.MethodConnect:
		tunnel(w, local)
	default:
		p.forward(w, r, local)
	}
}

func (p *Proxy) forward(w http.ResponseWriter, r *http.Request, hostPort string) {
	proxy := httputil.ReverseProxy{
		Transport: &p.transport,
		ErrorLog:  discardLog,
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Host = hostPort },
	}

	_ = http.NewResponseController(w).EnableFullDuplex()
	proxy.ServeHTTP(w, r)
}

func tunnel(w http.ResponseWriter, hostPort string) {
	server, err := net.Dial("tcp", hostPort)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer func() { _ = server.Close() }()

	client, fromClient, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}

	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(client, server)
		_ = client.Close()
	}()

	_, _ = io.Copy(server, fromClient)
}
