package live_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/live"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/hosttest"
)

// movedTo returns the scripted agent's interfaces at another server's address.
func (u *tester) movedTo(server *httptest.Server) (targets []client.Target) {
	for _, target := range u.targets() {
		address, _ := url.Parse(target.URL)
		address.Host = server.Listener.Addr().String()
		moved, err := client.ChooseTarget(u.found.Card, client.Preference{Binding: target.Binding, Version: target.Version, Endpoint: address.String()})
		if err != nil {
			u.Fatal(err)
		}

		targets = append(targets, moved)
	}

	return targets
}

func TestAnInterfaceThatIsNotThereGivesOneFindingAndSkips(t *testing.T) {
	gone := httptest.NewServer(http.NotFoundHandler())
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>Welcome</html>") }))
	defer page.Close()

	gone.Close()

	for _, server := range []*httptest.Server{gone, page} {
		u := newTester(t, hosttest.Start(t))
		r := u.check(live.Options{AllowSend: true, Targets: u.movedTo(server)})
		if len(r.findings()) != len(u.targets()) || !slices.Equal(r.rules(failed), []string{"live-interface"}) {
			t.Errorf("findings: %q", r.findings())
		}
		if got := r.rules(func(trial finding.Trial) bool { return passed(trial) && trial.Subject != "" }); len(got) > 0 {
			t.Errorf("these passed: %v", got)
		}
	}
}

func TestAnUnrulyAgentNeitherHangsNorCrashesTheCheck(t *testing.T) {
	const notFound = `{"jsonrpc": "2.0", "id": 1, "error": {"code": -32001, "message": "No"}}`
	write := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
	}
	flood := func(frame string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			for batch := strings.Repeat("data: "+frame+"\n\n", 100); r.Context().Err() == nil; {
				_, _ = io.WriteString(w, batch)
			}
		}
	}

	for name, misbehave := range map[string]http.HandlerFunc{
		"silence":     func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"cut off":     func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"nothing":     write(""),
		"bytes":       write("\x00\xff{["),
		"wrong types": write(`{"jsonrpc": 2, "result": {"task": {"id": "t", "status": 1, "history": [null, {"parts": 1}]}, "tasks": [1, null], "configs": [[]]}}`),
		"flood":       flood(`{"result": {"statusUpdate": {"taskId": "t", "status": {"state": "TASK_STATE_WORKING"}}}}`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), `"GetTask"`) { // It is there.
					write(notFound)(w, r)
				} else {
					misbehave(w, r)
				}
			}))
			defer server.Close()

			u := newTester(t, hosttest.Start(t))
			r := u.check(live.Options{AllowSend: true, TaskTimeout: 400 * time.Millisecond, Targets: u.movedTo(server)[:1]})
			if len(r.findings()) == 0 {
				t.Error("it has no finding")
			}
			for _, id := range []string{"live-task-not-found", "live-rpc-unknown-method", "live-send-waits", "live-list-fields", "live-push-config"} {
				if slices.Contains(r.rules(passed), id) {
					t.Errorf("%s passed", id)
				}
			}
		})
	}
}

func TestAGatewayThatLimitsTheRateIsNotBlamedOnTheAgent(t *testing.T) {
	limiting := twist{
		head: func(c *call) {
			if c.name != "GetTask" && !strings.HasSuffix(c.name, theCard) {
				c.status = http.StatusTooManyRequests
				c.reply.Set("Content-Type", "application/json")
			}
		},
		frame: func(c *call, frame *jsondoc.Value) *jsondoc.Value {
			if c.status == http.StatusTooManyRequests {
				return jsondoc.MustParse(`{"detail": "Slow down"}`)
			}
			return frame
		},
	}

	broken{twists: []twist{limiting}, bindings: []card.Binding{card.JSONRPC, card.REST}}.check(t).wantFailed(t, "live-result")
}

func TestAFindingPointsIntoItsMaskedFrame(t *testing.T) {
	const key = "a-very-secret-key-0123456789"
	echoing := twist{on: "GetTask", frame: func(c *call, frame *jsondoc.Value) *jsondoc.Value {
		return put(frame, "/error/data", `[{"key": "`+c.Header.Get("X-Api-Key")+`"}]`)
	}}
	u := newTester(t, proxy(t, hosttest.Start(t), echoing))
	u.signIn(key)
	r := u.checkAt(live.Options{}, card.JSONRPC)

	isOfShape := func(trial finding.Trial) bool { return failed(trial) && trial.Rule.ID == "live-error-shape" }
	found := r.trials[slices.IndexFunc(r.trials, isOfShape)].Findings[0]
	if got := jsondoc.MustParse(found.Evidence).At(found.Pointer).Get("key").Str(); got == "" || got == key {
		t.Errorf("%s of %s", found.Pointer, found.Evidence)
	}
}

func (u *tester) signIn(key string) {
	credential, _ := auth.ParseHeader("X-API-Key: " + key)
	var profile auth.Profile
	profile.Put(credential)
	if err := u.client.Accounts.For(u.found.Source.AccountID).UseTemporarily(u.Context(), profile); err != nil {
		u.Fatal(err)
	}
}
