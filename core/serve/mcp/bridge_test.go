package mcp

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"a2adesk/core/base/fault"
)

func TestAServerThatDiesFailsItsTasksAndIsStartedAgain(t *testing.T) {
	b := start(t, command("sound"))
	_, finish := b.startWaiting("bystander")
	const death = "FAILED | The MCP server … ended (exit status 3) noise … out of memory"
	b.expect("die", "{}", death)
	task := finish()
	want(t, task, death)
	if len(outcome(task)) > 2*tailBytes {
		t.Error("the error output is not bounded")
	}

	<-b.changes
	b.expect("echo", "again", "COMPLETED | again")
	<-b.changes
}

func TestAServerAtAURLMayForgetRefuseAndVanish(t *testing.T) {
	var handler atomic.Pointer[http.Handler]
	become := func(h http.Handler) { handler.Store(&h) }
	first := streamable(t)
	become(first)
	server := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*handler.Load()).ServeHTTP(w, r) }))
	b := start(t, Source{URL: server.URL})

	_, finish := b.startWaiting("bystander")
	become(page(http.StatusServiceUnavailable, "text/plain", "busy"))
	b.expect("echo", "one", "FAILED | … answered 503 Service Unavailable busy")
	become(first)
	b.send("", "release", "{}")
	want(t, finish(), "COMPLETED | bystander")

	become(streamable(t))
	b.expect("echo", "two", "COMPLETED | two")

	_, finish = b.startWaiting("cut off")
	_ = server.Listener.Close()
	server.CloseClientConnections()
	want(t, finish(), "FAILED | …")
	b.expect("echo", "three", "FAILED | … refused the connection")
}

func TestStoppingFailsOpenTasksAndStartsNothingMore(t *testing.T) {
	onEachTransport(t, func(t *testing.T, b *bridged) {
		_, finish := b.startWaiting("open")
		if err := b.stop(); err != nil {
			t.Error(err)
		}
		want(t, finish(), "FAILED | The MCP bridge was stopped")
		b.expect("echo", "late", "FAILED | The MCP bridge was stopped")
	})
}

func TestStoppingCancelsWhatARemoteServerIsDoing(t *testing.T) {
	usual := gracePeriod
	t.Cleanup(func() { gracePeriod = usual })
	gracePeriod = time.Minute // A slow machine may need more than a second to send the cancellation.

	source := Source{URL: listen(t, streamable(t)).URL}
	b := start(t, source)
	b.startWaiting("open")
	_ = b.stop()
	start(t, source).expect("cancelled", "{}", "COMPLETED | open")
}

func TestTheServerDoesNotInheritOurVariables(t *testing.T) {
	for _, name := range []string{"A2ACLI_BEARER", "A2ADESK_HOME", "TOOLBOX_KEY"} {
		t.Setenv(name, "value")
	}

	b := start(t, command("sound"))
	b.expect("variable", "A2ACLI_BEARER", "COMPLETED | []")
	b.expect("variable", "A2ADESK_HOME", "COMPLETED | []")
	b.expect("variable", "TOOLBOX_KEY", "COMPLETED | [value]")
}

func page(status int, contentType, body string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = fmt.Fprint(w, body)
	})
}

func wantFault(ctx context.Context, t *testing.T, source Source, code fault.Code, words string) {
	t.Helper()
	_, err := Open(ctx, source, newClient(t), func() { t.Error("a bridge that did not open reported a change") })
	failure := fault.From(err)
	if failure == nil {
		t.Fatalf("%v opened", source)
	}

	text := failure.Message + " " + strings.Join(failure.Details, " ")
	if failure.Code != code || !strings.Contains(text, words) || strings.Contains(text, "hunter2") {
		t.Errorf("got %s: %s\nwant %s: %s", failure.Code, text, code, words)
	}
}

func TestABadSourceIsNamedForWhatItIs(t *testing.T) {
	at := func(handler http.Handler) Source { return Source{URL: listen(t, handler).URL + "/mcp?api_key=hunter2"} }
	closed := listen(t, http.NotFoundHandler())
	elsewhere := listen(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was called") }))
	pointsElsewhere := http.NewServeMux()
	pointsElsewhere.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		page(http.StatusOK, "text/event-stream", "event: endpoint\ndata: "+elsewhere.URL+"\n\n").ServeHTTP(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})

	cases := []struct {
		source Source
		code   fault.Code
		words  string
	}{
		{Source{}, fault.Usage, "either a command or a URL"},
		{Source{Command: []string{"a"}, URL: "b"}, fault.Usage, "either a command or a URL"},
		{Source{Command: []string{"no-such-mcp-server"}}, fault.Unreachable, "The command no-such-mcp-server was not found"},
		{Source{Command: []string{t.TempDir()}}, fault.Unreachable, "The command"},
		{command("junk"), fault.BadReply, "printed something that is not MCP: Listening on port 3000"},
		{command("crash"), fault.Interrupted, "ended (exit status 2) API_KEY is not set"},
		{command("toolless"), fault.CardInvalid, "offers no tools"},
		{command("endless"), fault.BadReply, "more than the limit of 1000 pages"},
		{Source{URL: "file:///mcp"}, fault.Usage, "not an http or https URL"},
		{Source{URL: closed.URL}, fault.Unreachable, "refused the connection"},
		{at(http.NotFoundHandler()), fault.BadReply, "answered 404 Not Found, which is not MCP"},
		{at(page(http.StatusOK, "text/html", "<html>Welcome")), fault.BadReply, "with an HTML page, which is not MCP"},
		{at(page(http.StatusOK, "application/json", `{"ok":true}`)), fault.BadReply, "does not answer as an MCP server"},
		{at(page(http.StatusUnauthorized, "text/plain", "")), fault.SignInNeeded, "401 Unauthorized"},
		{at(pointsElsewhere), fault.BadReply, "another origin"},
	}

	closed.Close() // Only now, so that no other server is given its port.
	for _, c := range cases {
		wantFault(t.Context(), t, c.source, c.code, c.words)
	}
}

func TestAServerThatNeverAnswersIsGivenUp(t *testing.T) {
	mute := Source{URL: listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page(http.StatusOK, "text/event-stream", "").ServeHTTP(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})).URL}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	wantFault(cancelled, t, mute, fault.Stopped, "was cancelled")

	defer func(usual time.Duration) { connectTimeout = usual }(connectTimeout)
	connectTimeout = 200 * time.Millisecond

	for _, source := range []Source{command("silent"), mute} {
		wantFault(t.Context(), t, source, fault.Timeout, "did not answer in time")
	}
}
