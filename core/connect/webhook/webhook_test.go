package webhook

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/traffic"
)

// The receiver only reads these addresses. The tests call nothing but the receiver's own port.
const (
	localAgent  = "http://127.0.0.1:1"
	remoteAgent = "https://agent.test/a2a"
	tunnelURL   = "https://tunnel.test/base"
)

// testHook is a hook with the calls that it has passed on.
type testHook struct {
	*Hook

	mu    sync.Mutex
	calls []Call
}

func newTestReceiver(t *testing.T) *Receiver {
	t.Helper()
	receiver := NewReceiver(new(traffic.Log))
	t.Cleanup(receiver.Close)

	return receiver
}

func openHook(t *testing.T, receiver *Receiver) *testHook {
	t.Helper()
	h := new(testHook)

	hook, err := receiver.Open("agent", localAgent, func(call Call) {
		h.mu.Lock()
		defer h.mu.Unlock()

		h.calls = append(h.calls, call)
	})
	if err != nil {
		t.Fatal(err)
	}

	h.Hook = hook
	return h
}

func (h *testHook) received() []Call {
	h.mu.Lock()
	defer h.mu.Unlock()

	return slices.Clone(h.calls)
}

func (h *testHook) onlyCall(t *testing.T) Call {
	t.Helper()
	calls := h.received()
	if len(calls) != 1 {
		t.Fatalf("got %d calls, want 1", len(calls))
	}

	return calls[0]
}

func (h *testHook) acceptedBodies() []string {
	var bodies []string
	for _, call := range h.received() {
		if call.Accepted {
			bodies = append(bodies, call.Body)
		}
	}

	return bodies
}

func (h *testHook) tokenHeader() http.Header {
	return http.Header{"Authorization": {"Bearer " + h.Config.Token}}
}

// notify posts a body as the agent would, and expects a status.
func (h *testHook) notify(t *testing.T, body string, wantStatus int) {
	t.Helper()
	post(t, h.Config.URL, h.tokenHeader(), body, wantStatus)
}

// deliver posts a body with a delivery id.
func (h *testHook) deliver(t *testing.T, id, body string) {
	t.Helper()
	header := h.tokenHeader()
	header.Set("Idempotency-Key", id)
	post(t, h.Config.URL, header, body, http.StatusOK)
}

var httpClient = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// post may be called from any goroutine.
func post(t *testing.T, address string, header http.Header, body string, wantStatus int) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(body))
	if err != nil {
		t.Error(err)
		return
	}
	request.Header = header

	response, err := httpClient.Do(request)
	if err != nil {
		t.Error(err)
		return
	}
	defer response.Body.Close()

	if response.StatusCode != wantStatus {
		t.Errorf("got status %d, want %d", response.StatusCode, wantStatus)
	}
}

func listenOn(t *testing.T, address string) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })

	return listener
}

func portOf(listener net.Listener) uint16 {
	return uint16(listener.Addr().(*net.TCPAddr).Port)
}

func freePort(t *testing.T) uint16 {
	t.Helper()
	listener := listenOn(t, "127.0.0.1:0")
	defer listener.Close()

	return portOf(listener)
}

func hostOf(t *testing.T, hook *testHook) string {
	t.Helper()
	address, err := url.Parse(hook.Config.URL)
	if err != nil {
		t.Fatal(err)
	}

	return address.Host
}

func TestTheTokenIsAcceptedWhereverAnSDKPutsIt(t *testing.T) {
	for _, c := range []struct{ header, prefix string }{
		{"A2A-Notification-Token", ""},
		{"X-A2A-Notification-Token", ""},
		{"Authorization", "Bearer "},
		{"Authorization", ""},
	} {
		hook := openHook(t, newTestReceiver(t))
		header := http.Header{"Authorization": {"Bearer the-agents-own"}}
		header.Set(c.header, c.prefix+hook.Config.Token)
		post(t, hook.Config.URL, header, `{"n":1}`, http.StatusOK)

		call := hook.onlyCall(t)
		if !call.Accepted || call.Body != `{"n":1}` || call.Fault != nil {
			t.Errorf("%+v: got %+v", c, call)
		}
	}
}

func TestACallIsRecordedWithoutItsToken(t *testing.T) {
	receiver := newTestReceiver(t)
	hook := openHook(t, receiver)
	hook.notify(t, `{"n":1}`, http.StatusOK)

	call := hook.onlyCall(t)
	if call.Kind != traffic.Webhook || call.Status != http.StatusOK || call.Bytes != 7 || !call.Over {
		t.Errorf("got %+v", call.Exchange)
	}

	records := receiver.log.Records("agent")
	if len(records) != 1 {
		t.Fatalf("the log has %d exchanges, want 1", len(records))
	}

	var text strings.Builder
	if err := records[0].WriteText(func(piece string) { text.WriteString(piece) }); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(text.String(), `{"n":1}`) || strings.Contains(text.String(), hook.Config.Token) {
		t.Errorf("it is recorded as\n%s", &text)
	}
}

func TestACallWithoutTheHooksTokenIsRejected(t *testing.T) {
	receiver := newTestReceiver(t)
	other := openHook(t, receiver)

	for says, header := range map[string]http.Header{
		"had no token":        {},
		"had the wrong token": other.tokenHeader(),
	} {
		hook := openHook(t, receiver)
		post(t, hook.Config.URL, header, "event", http.StatusUnauthorized)

		call := hook.onlyCall(t)
		if call.Accepted || call.Fault == nil || !strings.Contains(call.Fault.Message, says) {
			t.Errorf("got %+v, want a rejection that says %q", call, says)
		}

		// The rejected body does not make the real one a duplicate.
		hook.notify(t, "event", http.StatusOK)
		if got := hook.acceptedBodies(); !slices.Equal(got, []string{"event"}) {
			t.Errorf("accepted %q", got)
		}
	}

	if calls := other.received(); len(calls) > 0 {
		t.Errorf("another hook got %+v", calls)
	}
}

func TestRejectedCallsAreLimitedInSizeAndNumber(t *testing.T) {
	receiver := newTestReceiver(t)
	hook := openHook(t, receiver)

	post(t, hook.Config.URL, http.Header{}, strings.Repeat("x", maxRejectedBytes+1), http.StatusUnauthorized)
	if size := len(hook.onlyCall(t).Body); size != maxRejectedBytes {
		t.Errorf("%d bytes were read, want %d", size, maxRejectedBytes)
	}

	for range maxRejectedCalls {
		post(t, hook.Config.URL, http.Header{}, "x", http.StatusUnauthorized)
	}
	if len(hook.received()) != maxRejectedCalls || receiver.log.Count("agent") != maxRejectedCalls {
		t.Errorf("%d calls were passed on, and %d recorded", len(hook.received()), receiver.log.Count("agent"))
	}

	// Neither limit applies to the agent.
	large := strings.Repeat("y", 2*maxRejectedBytes)
	hook.notify(t, large, http.StatusOK)
	if !slices.Equal(hook.acceptedBodies(), []string{large}) {
		t.Error("the agent's call was not accepted whole")
	}
}

func TestABodyThatIsCutShortIsRejected(t *testing.T) {
	hook := openHook(t, newTestReceiver(t))
	conn, err := net.Dial("tcp", hostOf(t, hook))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	const request = "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: 100\r\n\r\n{"
	if _, err := fmt.Fprintf(conn, request, hook.Config.URL, hook.Config.Token); err != nil {
		t.Fatal(err)
	}
	if err := conn.(*net.TCPConn).CloseWrite(); err != nil {
		t.Fatal(err)
	}

	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	call := hook.onlyCall(t)
	if response.StatusCode != http.StatusBadRequest || call.Accepted || call.Body != "" || call.Fault == nil {
		t.Errorf("got status %d and %+v", response.StatusCode, call)
	}
}

func TestAnEqualBodyIsNoDuplicateWithoutTheSameDeliveryID(t *testing.T) {
	hook := openHook(t, newTestReceiver(t))
	hook.notify(t, "ha", http.StatusOK)
	hook.notify(t, "ha", http.StatusOK)
	hook.deliver(t, "1", "ha")
	hook.deliver(t, "2", "ha")
	hook.deliver(t, "2", "ho")

	if got := hook.acceptedBodies(); !slices.Equal(got, []string{"ha", "ha", "ha", "ha", "ho"}) {
		t.Errorf("accepted %q", got)
	}
}

func TestADuplicateIsIgnoredUntilTheNextTurn(t *testing.T) {
	hook := openHook(t, newTestReceiver(t))
	for _, body := range []string{"a", "b", "a"} {
		hook.deliver(t, "id of "+body, body)
	}

	hook.NewTurn()
	hook.deliver(t, "id of a", "a")

	if got := hook.acceptedBodies(); !slices.Equal(got, []string{"a", "b", "a"}) {
		t.Fatalf("accepted %q", got)
	}

	duplicate := hook.received()[2]
	if duplicate.Accepted || duplicate.Fault != nil || !strings.Contains(duplicate.Note, "duplicate") {
		t.Errorf("the duplicate is %+v", duplicate)
	}
}

func TestOnlyOneOfManyConcurrentDuplicatesIsAccepted(t *testing.T) {
	hook := openHook(t, newTestReceiver(t))

	var callers sync.WaitGroup
	for range 20 {
		callers.Go(func() { hook.deliver(t, "1", "event") })
	}
	callers.Wait()

	if len(hook.received()) != 20 || len(hook.acceptedBodies()) != 1 {
		t.Errorf("%d of %d calls were accepted", len(hook.acceptedBodies()), len(hook.received()))
	}
}

func TestAValidationTokenIsEchoedAsPlainText(t *testing.T) {
	hook := openHook(t, newTestReceiver(t))
	response, err := httpClient.Get(hook.Config.URL + "?validationToken=" + url.QueryEscape("<b>42</b>"))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	body, err := io.ReadAll(response.Body)
	if err != nil || string(body) != "<b>42</b>" {
		t.Errorf("got %q, %v", body, err)
	}

	header := response.Header
	if header.Get("Content-Type") != "text/plain" || header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("got the headers %v", header)
	}
	if calls := hook.received(); len(calls) > 0 {
		t.Errorf("it was passed on as %+v", calls)
	}
}

func TestAClosedHookTakesNoCalls(t *testing.T) {
	receiver := newTestReceiver(t)
	closed := openHook(t, receiver)
	open := openHook(t, receiver)

	closed.Close()
	closed.notify(t, "event", http.StatusNotFound)
	open.notify(t, "event", http.StatusOK)

	if len(closed.received()) != 0 || len(open.received()) != 1 {
		t.Errorf("the closed hook got %d calls, and the open one %d", len(closed.received()), len(open.received()))
	}

	var none *Hook
	none.Close()
}

func TestClosingTheReceiverFreesItsPort(t *testing.T) {
	receiver := newTestReceiver(t)
	hook := openHook(t, receiver)
	receiver.Close()

	listenOn(t, hostOf(t, hook))
}

func TestBehindATunnelTheHookHasThePublicURLAndAnyPrefix(t *testing.T) {
	port := freePort(t)
	receiver := newTestReceiver(t)
	receiver.Configure(Settings{PublicURL: tunnelURL, Port: port})

	hook := openHook(t, receiver)
	id := path.Base(hook.Config.URL)
	if hook.Config.URL != tunnelURL+"/a2a-push/"+id {
		t.Errorf("the agent is given %s", hook.Config.URL)
	}

	prefixes := []string{"/base/a2a-push/", "/a2a-push/", "/"}
	for _, prefix := range prefixes {
		address := fmt.Sprintf("http://127.0.0.1:%d%s%s", port, prefix, id)
		post(t, address, hook.tokenHeader(), prefix, http.StatusOK)
	}

	if got := hook.acceptedBodies(); !slices.Equal(got, prefixes) {
		t.Errorf("accepted %q", got)
	}
}

func TestAHookOutlivesAChangeOfPort(t *testing.T) {
	receiver := newTestReceiver(t)
	before := openHook(t, receiver)

	port := freePort(t)
	receiver.Configure(Settings{Port: port})
	after := openHook(t, receiver)
	if host := hostOf(t, after); host != fmt.Sprint("127.0.0.1:", port) {
		t.Fatalf("the new hook is at %s, want port %d", host, port)
	}

	before.notify(t, "event", http.StatusOK)
	after.notify(t, "event", http.StatusOK)
}

func TestOpenSaysWhyAnAgentCouldNotCall(t *testing.T) {
	busyPort := portOf(listenOn(t, "127.0.0.1:0"))

	for _, c := range []struct {
		settings Settings
		agentURL string
		code     fault.Code
		says     string
	}{
		{Settings{}, remoteAgent, fault.Usage, "Open a tunnel to port 41301"},
		{Settings{Port: 9000}, remoteAgent, fault.Usage, "Open a tunnel to port 9000"},
		{Settings{PublicURL: "tunnel.test"}, localAgent, fault.Usage, "does not start with https://"},
		{Settings{PublicURL: "ftp://tunnel.test"}, localAgent, fault.Usage, "must start with http"},
		{Settings{Port: busyPort}, localAgent, fault.Internal, "Choose another port"},
	} {
		receiver := newTestReceiver(t)
		receiver.Configure(c.settings)

		hook, err := receiver.Open("agent", c.agentURL, func(Call) {})
		failure := fault.From(err)
		if hook != nil || failure == nil {
			t.Fatalf("%+v: a hook was opened", c.settings)
		}
		if failure.Code != c.code || !strings.Contains(failure.Message+" "+failure.Hint, c.says) {
			t.Errorf("%+v: got %#v, want %s with %q", c.settings, failure, c.code, c.says)
		}
	}
}

func TestARemoteAgentCanCallThroughATunnel(t *testing.T) {
	settings := Settings{PublicURL: tunnelURL}
	if err := settings.CheckReachableFrom(remoteAgent); err != nil {
		t.Error(err)
	}
}
