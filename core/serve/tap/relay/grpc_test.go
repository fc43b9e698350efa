package relay_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/protocol"
)

const (
	getTaskPath = "/lf.a2a.v1.A2AService/GetTask"
	// taskRequest and taskReply both have the id "t1", in field 2 and in field 1.
	taskRequest = "\x12\x02t1"
	taskReply   = "\x0a\x02t1"
)

func framed(message string) string { return string(transport.GRPCPrefix(len(message))) + message }

func framedGzip(message string) string { return "\x01" + framed(gzipped(message)[0])[1:] }

// tapGRPC taps a server of HTTP/2, with TLS or without.
func tapGRPC(t *testing.T, hasTLS bool, handler http.HandlerFunc) *tap {
	server := httptest.NewUnstartedServer(handler)
	t.Cleanup(server.Close)
	c := newClient(t)

	if hasTLS {
		server.EnableHTTP2 = true
		server.StartTLS()
		trust(t, c, server, "", auth.Profile{})
	} else {
		server.Config.Protocols = onlyH2C()
		server.Start()
	}

	return startTapFor(t, c, storedCard(t, cardWith("GRPC "+server.URL), ""))
}

func onlyH2C() *http.Protocols {
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)

	return protocols
}

func startGRPC(ctx context.Context, t *testing.T, url string, body io.Reader, header http.Header) *http.Response {
	t.Helper()

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, body)
	must(t, err)
	request.Header = http.Header{"Content-Type": {"application/grpc"}, "Te": {"trailers"}, "User-Agent": nil}
	for name, values := range header {
		request.Header[name] = values
	}

	caller := &http.Transport{Protocols: onlyH2C(), DisableCompression: true}
	response, err := caller.RoundTrip(request)
	must(t, err)
	t.Cleanup(caller.CloseIdleConnections)

	return response
}

func TestGRPCPassesAsItIs(t *testing.T) {
	type passed struct {
		Header  http.Header
		Body    string
		Trailer http.Header
	}

	for _, hasTLS := range []bool{false, true} {
		reply := passed{
			Header: http.Header{
				"Content-Type": {"application/grpc+proto"}, "Grpc-Encoding": {"gzip"}, "X-A": {"1", "2"},
			},
			Body:    framedGzip(taskReply) + framed("\xff"),
			Trailer: http.Header{"Grpc-Status": {"5"}, "Grpc-Message": {"gone%21"}, "X-B-Bin": {"AA"}},
		}

		requests := make(chan passed, 1)
		p := tapGRPC(t, hasTLS, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			requests <- passed{Header: r.Header, Body: string(body)}

			w.Header()["Date"] = nil
			for name, values := range reply.Header {
				w.Header()[name] = values
			}
			_, _ = io.WriteString(w, reply.Body)
			w.(http.Flusher).Flush()

			for name, values := range reply.Trailer {
				w.Header()[http.TrailerPrefix+name] = values
			}
		})

		sent := passed{Body: framedGzip(taskRequest), Header: http.Header{
			"Content-Type": {"application/grpc"}, "Te": {"trailers"}, "Grpc-Encoding": {"gzip"}, "Grpc-Timeout": {"9S"},
		}}
		ofUnknownLength := io.MultiReader(strings.NewReader(sent.Body))
		response := startGRPC(t.Context(), t, p.URL+getTaskPath, ofUnknownLength, sent.Header)
		body, err := io.ReadAll(response.Body)
		must(t, err)
		must(t, response.Body.Close())

		got := []passed{receive(t, requests), {response.Header, string(body), response.Trailer}}
		if diff := cmp.Diff([]passed{sent, reply}, got); diff != "" {
			t.Error(diff)
		}

		call := p.next(t)
		call.expect(t, protocol.TaskNotFound, `{"id":"t1"}`, "Not a protobuf message of the expected type: /w==")
		if call.Operation != protocol.GetTask || call.TaskID != "t1" || call.Body != `{"id":"t1"}` {
			t.Errorf("saw %s of %q in %s", call.Operation, call.TaskID, call.Body)
		}
	}
}

func TestAGRPCStatusThatComesAloneStaysAlone(t *testing.T) {
	p := tapGRPC(t, false, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set("Grpc-Status", "12")
		w.Header()["Content-Length"] = nil
	})

	response := startGRPC(t.Context(), t, p.URL+"/lf.a2a.v1.A2AService/Nothing", strings.NewReader(framed("")), nil)
	defer response.Body.Close()

	// With no Content-Length, only a stream that ends with its headers has a length.
	isAlone := response.ContentLength == 0 && response.Header["Content-Length"] == nil
	if !isAlone || response.Header.Get("Grpc-Status") != "12" {
		t.Errorf("got %v, with the length %d", response.Header, response.ContentLength)
	}
	if got := p.next(t); got.Operation != 0 || got.faultCode() != protocol.MethodNotFound {
		t.Errorf("saw %v, which ended with %v", got.Operation, got.ending.Fault)
	}
}

// echoGRPC sends back each piece of a request as it comes, and tells how the request ended.
func echoGRPC(ended chan<- error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/grpc")

		for buffer := make([]byte, 100); ; {
			n, err := r.Body.Read(buffer)
			if err != nil {
				ended <- err
				w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
				return
			}
			if bytes.Contains(buffer[:n], []byte("break")) {
				panic(http.ErrAbortHandler)
			}

			_, _ = w.Write(buffer[:n])
			w.(http.Flusher).Flush()
		}
	}
}

func TestGRPCStreamsEndAsTheyDid(t *testing.T) {
	ended := make(chan error, 1)
	p := tapGRPC(t, false, echoGRPC(ended))

	// The caller's stream is still open when its first message comes back.
	open := func(ctx context.Context, path string) (io.WriteCloser, io.ReadCloser) {
		body, send := io.Pipe()
		first := io.MultiReader(strings.NewReader(framed(taskReply)), body)
		response := startGRPC(ctx, t, p.URL+path, struct {
			io.Reader
			io.Closer
		}{first, body}, nil)
		t.Cleanup(func() { _ = response.Body.Close() })

		_, err := io.ReadFull(response.Body, make([]byte, len(framed(taskReply))))
		must(t, err)
		return send, response.Body
	}

	for _, path := range []string{"/grpc.health.v1.Health/Watch", getTaskPath} {
		send, answer := open(t.Context(), path)
		must(t, send.Close())

		if _, err := io.ReadAll(answer); err != nil || !errors.Is(receive(t, ended), io.EOF) {
			t.Errorf("a half-closed stream ended with %v", err)
		}
	}
	p.next(t).expect(t, "", `{"id":"t1"}`)

	_, answer := open(t.Context(), getTaskPath)
	must(t, answer.Close())
	if err := receive(t, ended); errors.Is(err, io.EOF) {
		t.Error("a cancel reached the agent as the end of the request")
	}
	p.next(t).expect(t, fault.Stopped, `{"id":"t1"}`)

	send, answer := open(t.Context(), getTaskPath)
	_, _ = io.WriteString(send, "break")
	if _, err := io.ReadAll(answer); err == nil {
		t.Error("a broken stream reached the caller as a clean end")
	}
	p.next(t).expect(t, fault.Interrupted, `{"id":"t1"}`)
}
