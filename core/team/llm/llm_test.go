package llm_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/team"
	"a2adesk/core/team/llm"
	"a2adesk/core/testkit/teamtest"
)

const (
	key       = "sk-0123456789abcdef"
	validPlan = `{"steps":[{"id":"sky","agent":"Sky","skill":"work","reason":"rain: *maybe*","input":{"days":3},"when":null},{"agent":"sky","after":["sky"],"text":"Again\n😀"}]}`
)

// page is a whole HTTP answer.
type page struct {
	status     int
	kind, body string
}

func completion(text string) page {
	return page{http.StatusOK, "application/json", fmt.Sprintf(`{"choices":[{"message":{"role":"assistant","content":%s}}]}`, jsondoc.NewString(text))}
}

// exchange is one drafting against a stand-in for an OpenAI-compatible endpoint.
type exchange struct {
	plan team.Plan
	err  *fault.Fault

	mu       sync.Mutex
	requests []*http.Request
	bodies   []string
}

func draft(t *testing.T, planner llm.Planner, input string, pages ...page) *exchange {
	t.Helper()
	e := new(exchange)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		e.mu.Lock()
		defer e.mu.Unlock()

		e.requests = append(e.requests, r)
		e.bodies = append(e.bodies, string(body))
		answer := pages[min(len(e.requests), len(pages))-1]
		w.Header().Set("Content-Type", answer.kind)
		w.WriteHeader(answer.status)
		_, _ = io.WriteString(w, answer.body)
	}))
	defer server.Close()

	sky := &teamtest.Agent{Name: "Sky", Input: `{"type":"object","properties":{"days":{"type":"integer"},"city":{"type":"string"}}}`}
	read, err := card.Read(card.Source{Data: []byte(sky.Card().With("url", jsondoc.NewString("http://sky.invalid")).String())})
	if err != nil {
		t.Fatal(err)
	}

	c := client.New("test")
	defer c.Close()

	values, _ := jsondoc.Parse(input)
	planner.URL = server.URL + "/v1" + planner.URL
	planner.Model = "small"
	e.plan, err = planner.Draft(t.Context(), c, team.NewRoster([]team.Specialist{{Card: read}}), "Will it rain?", values)
	e.err = fault.From(err)
	return e
}

func TestAPlanIsReadHoweverTheModelWrapsIt(t *testing.T) {
	const want = `{"id":"sky","agent":"Sky","skill":"work","reason":"the model says: rain: *maybe*","input":{"days":3}} ` +
		`{"id":"sky-2","agent":"sky","reason":"the model says: nothing","text":"Again\n😀","after":["sky"]}`
	for _, reply := range []string{
		validPlan,
		"Here it is:\n```json\n" + validPlan + "\n```\nEnjoy!",
		`<think>Maybe {"steps":[]}</think>` + validPlan,
		"For {you}: " + validPlan + " {done}",
	} {
		e := draft(t, llm.Planner{}, `{"city":"Oslo"}`, completion(reply))
		if e.err != nil || len(e.requests) != 1 || fmt.Sprint(e.plan.Steps[0].Doc(), " ", e.plan.Steps[1].Doc()) != want {
			t.Fatalf("%q gives %+v, %+v", reply, e.plan, e.err)
		}
		sent := e.bodies[0]
		if !strings.Contains(sent, "Will it rain?") || !strings.Contains(sent, "inputSchema") ||
			strings.Contains(sent, "Oslo") || strings.Contains(sent, "sky.invalid") {
			t.Errorf("the model was sent %s", sent)
		}
	}
}

func TestARefusedPlanGoesBackOnce(t *testing.T) {
	for reply, told := range map[string]string{
		`{"steps":[{"agent":"Sea"}]}`:                                        "no member",
		`{"steps":[{"agent":"Sky","skill":"work","input":{"days":"many"}}]}`: "/days",
		`{"steps":[{"id":"a","agent":"Sky","after":["a"]}]}`:                 "circle",
		`{"steps":[{"agent":"Sky","url":"http://other.invalid"}]}`:           "unknown field",
		`{"steps":[7]}`: "cannot be read", `{"steps":{}}`: "not a JSON object with steps", "} I cannot help {": "not a JSON object", "": "not a JSON object",
	} {
		e := draft(t, llm.Planner{}, "", completion(reply), completion(validPlan))
		if e.err != nil || len(e.plan.Steps) != 2 || !strings.Contains(e.bodies[1], told) {
			t.Errorf("%q, repaired, gives %+v after %q", reply, e.err, e.bodies)
		}

		e = draft(t, llm.Planner{}, "", completion(reply))
		if e.err == nil || e.err.Code != fault.BadReply || len(e.requests) != 2 || len(e.plan.Steps) > 0 {
			t.Errorf("%q, repeated, gives %+v and %+v after %d requests", reply, e.plan, e.err, len(e.requests))
		}
	}
}

func TestWhatIsNotTheModelsFaultDoesNotGoBackToIt(t *testing.T) {
	for input, c := range map[string]struct {
		reply string
		code  fault.Code
	}{"": {`{"steps":[]}`, team.NoMatchingSkill}, `{"salary":1}`: {validPlan, fault.Usage}} {
		if e := draft(t, llm.Planner{}, input, completion(c.reply)); e.err == nil || e.err.Code != c.code || len(e.requests) != 1 {
			t.Errorf("%q gives %+v after %d requests", input, e.err, len(e.requests))
		}
	}
}

func TestAFailingEndpointIsReportedWithoutTheKey(t *testing.T) {
	for _, c := range []struct {
		page
		code fault.Code
		says string
	}{
		{page{401, "application/json", `{"error":{"message":"Wrong key ` + key + `"}}`}, fault.SignInNeeded, "answered 401: Wrong key ••••••"},
		{page{429, "application/json", `{"error":{"message":"` + strings.Repeat("x", 285) + key + `"}}`}, fault.BadReply, "answered 429"},
		{page{404, "application/json", `{"error":"no such model"}`}, fault.BadReply, "no such model"},
		{page{502, "text/html", "<h1>Bad gateway</h1>"}, fault.BadReply, "answered 502: <h1>Bad gateway"},
		{page{200, "text/html", "<h1>Welcome</h1>"}, fault.BadReply, "not a chat completion"},
		{page{200, "application/json", `{"choices":[]}`}, fault.BadReply, "not a chat completion"},
		{page{200, "application/json", `null`}, fault.BadReply, "not a chat completion"},
		{completion("You sent " + key), fault.BadReply, "You sent ••••••"},
	} {
		e := draft(t, llm.Planner{Key: key + "\n"}, "", c.page)
		told := fmt.Sprintf("%+v", []fault.Fault{*e.err})
		if e.err.Code != c.code || !strings.Contains(told, c.says) || len(e.requests) == 0 || e.requests[0].Header.Get("Authorization") != "Bearer "+key {
			t.Errorf("%v gives %s", c.page, told)
		}
		if strings.Contains(told, key[:10]) {
			t.Errorf("the key shows in %s", told)
		}
	}
}

func TestOpenAIsVariablesAreNotRead(t *testing.T) {
	for _, name := range []string{"API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "WEBHOOK_SECRET"} {
		t.Setenv("OPENAI_"+name, "ambient")
	}

	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: ambient")
	t.Setenv("OPENAI_BASE_URL", "ambient")
	for _, path := range []string{"", "/", "/chat/completions", "/chat/completions/"} {
		e := draft(t, llm.Planner{URL: path}, "", completion(validPlan))
		if e.err != nil {
			t.Fatal(e.err)
		}
		sent := e.requests[0]
		if sent.URL.Path != "/v1/chat/completions" || sent.Header.Get("Authorization") != "" ||
			strings.Contains(fmt.Sprint(sent.Header), "ambient") {
			t.Errorf("for %q it sent %s %v", path, sent.URL, sent.Header)
		}
	}
}

func TestSettingsAreChecked(t *testing.T) {
	for planner, want := range map[llm.Planner]string{
		{URL: "http://localhost:11434/v1", Model: "m", Key: key}: "<nil>",
		{URL: "http://llm.invalid/v1", Model: "m"}:               "<nil>",
		{URL: "http://llm.invalid/v1", Model: "m", Key: key}:     "unencrypted",
		{URL: "https://llm.invalid/v1", Model: " "}:              "no model",
		{URL: "ftp://llm.invalid", Model: "m"}:                   "not an address",
	} {
		if got := fmt.Sprint(planner.Check()); !strings.Contains(got, want) {
			t.Errorf("%s gives %s", planner.URL, got)
		}
	}
}
