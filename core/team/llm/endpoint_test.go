package llm_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/team"
	"a2adesk/core/team/llm"
	"a2adesk/core/testkit/clocktest"
	"a2adesk/core/testkit/teamtest"
)

// fakeAPI is a loopback server that answers with each handler in turn, and then repeats the last.
type fakeAPI struct {
	url string

	mu       sync.Mutex
	requests []receivedRequest
}

type receivedRequest struct {
	header http.Header
	body   string
}

func newFakeAPI(t *testing.T, handlers ...http.HandlerFunc) *fakeAPI {
	t.Helper()

	api := new(fakeAPI)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)

		api.mu.Lock()
		api.requests = append(api.requests, receivedRequest{header: r.Header, body: string(body)})
		handler := handlers[min(len(api.requests), len(handlers))-1]
		api.mu.Unlock()

		handler(w, r)
	}))
	t.Cleanup(server.Close)

	api.url = server.URL
	return api
}

func (api *fakeAPI) received() []receivedRequest {
	api.mu.Lock()
	defer api.mu.Unlock()

	return api.requests
}

// draft asks the API for a plan, with a client that runs on the given clock.
func (api *fakeAPI) draft(ctx context.Context, testClock clock.Clock) error {
	sky := &teamtest.Agent{Name: "Sky", Input: `{"type":"object","properties":{"days":{"type":"integer"}}}`}
	cardJSON := sky.Card().With("url", jsondoc.NewString("http://sky.invalid")).String()
	skyCard, err := card.Read(card.Source{Data: []byte(cardJSON)})
	if err != nil {
		return err
	}

	c := client.New("test")
	c.Clock = testClock
	defer c.Close()

	planner := llm.Planner{URL: api.url + "/v1", Model: " small ", Key: key}
	_, err = planner.Draft(ctx, c, team.NewRoster([]team.Specialist{{Card: skyCard}}), "Will it rain?", nil)
	return err
}

func servePlan(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, completion(validPlan).body)
}

func rateLimit(retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if retryAfter != "" {
			w.Header().Set("Retry-After", retryAfter)
		}
		http.Error(w, `{"error":{"message":"Slow down, `+key+`"}}`, http.StatusTooManyRequests)
	}
}

func redirectTo(location string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, location, http.StatusTemporaryRedirect)
	}
}

func newSkippingClock(t *testing.T) *clocktest.Clock {
	testClock := clocktest.New()
	go testClock.SkipWaits(t.Context().Done())
	return testClock
}

func TestTheRequestIsAChatCompletion(t *testing.T) {
	e := draft(t, llm.Planner{}, "", completion("No."), completion(validPlan))
	if e.err != nil {
		t.Fatal(e.err)
	}

	request := e.requests[1]
	if request.Method != http.MethodPost || request.Header.Get("Content-Type") != "application/json" {
		t.Errorf("it sent %s with %v", request.Method, request.Header)
	}

	body := jsondoc.MustParse(e.bodies[1])
	var roles []string
	for _, message := range body.Get("messages").Items() {
		roles = append(roles, message.Get("role").Str())
	}

	if got := strings.Join(roles, " "); got != "system user assistant user" {
		t.Errorf("the roles are %q", got)
	}
	if body.Get("model").Str() != "small" || body.At("/messages/2/content").Str() != "No." {
		t.Errorf("the body is %s", body)
	}
}

func TestTheQueryOfTheURLIsKept(t *testing.T) {
	const query = "?api-version=2024-10-21&tag=a%2Fb/"

	for _, path := range []string{"", "/", "/chat/completions", "/chat/completions/"} {
		e := draft(t, llm.Planner{URL: path + query}, "", completion(validPlan))
		if e.err != nil {
			t.Fatal(e.err)
		}
		if got := e.requests[0].RequestURI; got != "/v1/chat/completions"+query {
			t.Errorf("for %q it requested %s", path, got)
		}
	}
}

func TestARateLimitedRequestIsRetriedAfterTheWait(t *testing.T) {
	api := newFakeAPI(t, rateLimit("20"), rateLimit("30"), servePlan)
	testClock := newSkippingClock(t)
	start := testClock.Now()

	if err := api.draft(t.Context(), testClock); err != nil {
		t.Fatal(err)
	}
	if waited := testClock.Since(start); waited != 50*time.Second {
		t.Errorf("it waited %s", waited)
	}

	requests := api.received()
	if len(requests) != 3 {
		t.Fatalf("it made %d requests", len(requests))
	}
	if last := requests[2]; last.body != requests[0].body || last.header.Get("Authorization") != "Bearer "+key {
		t.Errorf("the retry is %+v", last)
	}
}

func TestRetriesAreBounded(t *testing.T) {
	tests := []struct {
		name       string
		retryAfter string
		timeout    time.Duration
		requests   int
	}{
		{name: "always limited", retryAfter: "1", timeout: time.Hour, requests: 4},
		{name: "too long a wait", retryAfter: "61", timeout: time.Hour, requests: 1},
		{name: "a wait past the deadline", retryAfter: "55", timeout: 50 * time.Second, requests: 1},
		{name: "no Retry-After", timeout: time.Hour, requests: 1},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), test.timeout)
			defer cancel()

			api := newFakeAPI(t, rateLimit(test.retryAfter))
			got := fault.From(api.draft(ctx, newSkippingClock(t)))
			if got == nil || got.Code != fault.BadReply || !strings.Contains(got.Message, "429: Slow down, ••••••") {
				t.Fatalf("it gives %+v", got)
			}
			if strings.Contains(got.Hint, "tried again in") != (test.retryAfter != "") {
				t.Errorf("the hint is %q", got.Hint)
			}
			if count := len(api.received()); count != test.requests {
				t.Errorf("it made %d requests, want %d", count, test.requests)
			}
		})
	}
}

// cancellingClock cancels the draft as soon as a wait begins.
type cancellingClock struct {
	clock.Clock
	cancel func()
}

func (c cancellingClock) AfterFunc(d time.Duration, call func()) clock.Timer {
	c.cancel()
	return c.Clock.AfterFunc(d, call)
}

func TestCancellingEndsTheWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	api := newFakeAPI(t, rateLimit("30"))
	err := api.draft(ctx, cancellingClock{Clock: clocktest.New(), cancel: cancel})
	if !errors.Is(err, context.Canceled) || len(api.received()) != 1 {
		t.Errorf("it gives %v after %d requests", err, len(api.received()))
	}
}

func TestTheKeyFollowsARedirectOnlyWithinItsOrigin(t *testing.T) {
	other := newFakeAPI(t, servePlan)
	api := newFakeAPI(t, redirectTo("/v2/chat/completions"), redirectTo(other.url))

	if err := api.draft(t.Context(), clocktest.New()); err != nil {
		t.Fatal(err)
	}
	if got := api.received()[1].header.Get("Authorization"); got != "Bearer "+key {
		t.Errorf("the same origin got %q", got)
	}
	if got := other.received()[0].header.Get("Authorization"); got != "" {
		t.Errorf("another origin got %q", got)
	}
}

func TestAnOversizedResponseIsRefused(t *testing.T) {
	api := newFakeAPI(t, func(w http.ResponseWriter, r *http.Request) {
		servePlan(w, r)
		_, _ = io.WriteString(w, strings.Repeat(" ", limit.Frame.Bytes))
	})

	err := api.draft(t.Context(), clocktest.New())
	if err == nil || !strings.Contains(err.Error(), "larger than the limit") {
		t.Errorf("it gives %v", err)
	}
}
