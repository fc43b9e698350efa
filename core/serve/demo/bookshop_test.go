package demo

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/official"
)

func callShop(t *testing.T, method, url, body string, wantStatus int) *jsondoc.Value {
	t.Helper()
	status, reply := official.Fetch(t, method, url, body)
	if status != wantStatus {
		t.Fatalf("%s %s %s: got %d %s", method, url, body, status, reply)
	}
	return jsondoc.MustParse(reply)
}

func TestTheBookshopIsASiteAgent(t *testing.T) {
	url := urlOf(serve(t), "bookshop")
	read := fetchCard(t, url+"/agent-card.json")
	if findings := read.Findings(); len(findings) != 1 || !slices.Equal(read.Interfaces, []card.Interface{{URL: url, Binding: card.Site, Version: "site"}}) {
		t.Errorf("got %v, with %v", read.Interfaces, findings)
	}

	for name := range shopCapabilities {
		if skill := read.Skill(name); skill == nil || skill.Input == nil || skill.Output == nil {
			t.Errorf("%s: got %+v", name, skill)
		}
	}

	if _, guide := official.Fetch(t, http.MethodGet, url+"/llms.txt", ""); !strings.Contains(guide, "(agent-card.json)") {
		t.Errorf("got %s", guide)
	}
}

func TestAShopTaskEndsInAResultOrAnError(t *testing.T) {
	tasks := urlOf(serve(t), "bookshop") + "/a2a/tasks"
	for _, c := range []struct{ capability, input, constraints, end, want string }{
		{"search_books", `{"query":"Jane Austen"}`, `{"max_price":10}`, "completed", `"price":9.50,"stock":24}]`},
		{"search_books", `{"text":"Find me books by bronte"}`, `null`, "completed", `[{"title":"Jane Eyre"`},
		{"search_books", `{"query":"cookery"}`, `{}`, "completed", `"books":[]`},
		{"order_book", `{"title":"dracula","quantity":2}`, `{"max_price":21}`, "completed", `"total":21.00`},
		{"order_book", `{"title":"dracula","quantity":2}`, `{"max_price":20}`, "failed", "above the max_price"},
		{"order_book", `{"text":"Middlemarch"}`, `{}`, "failed", "in stock"},
		{"order_book", `{"title":"Wells"}`, `{}`, "failed", "any of 2 books"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			body := fmt.Sprintf(`{"capability":%q,"input":%s,"constraints":%s}`, c.capability, c.input, c.constraints)
			report := callShop(t, http.MethodPost, tasks, body, http.StatusAccepted)
			task := tasks + "/" + report.Get("task_id").Str()
			if report.Get("status").Str() != "pending" {
				t.Errorf("began as %s", report)
			}

			for slices.Contains([]string{"pending", "running"}, report.Get("status").Str()) {
				time.Sleep(50 * time.Millisecond)
				report = callShop(t, http.MethodGet, task, "", http.StatusOK)
			}

			wantStatus := http.StatusOK
			if c.end == "failed" {
				wantStatus = http.StatusConflict
			}

			result := callShop(t, http.MethodGet, task+"/result", "", wantStatus)
			if report.Get("status").Str() != c.end || !strings.Contains(result.String(), c.want) || report.Get("error").Str() != result.Get("error").Str() {
				t.Errorf("got %s and %s", report, result)
			}
			if c.end == "completed" {
				checkResult(t, "bookshop", c.capability, result)
			}
		})
	}
}

func TestTheShopPacesTasksAndForgetsTheOldest(t *testing.T) {
	var tasks shopTaskStore
	first := tasks.add(outcome{})
	second := tasks.add(outcome{})
	for age, want := range map[time.Duration]shopStatus{0: shopPending, runningAfter: shopRunning, finishedAfter: shopCompleted} {
		if got := first.reportAt(first.created.Add(age)).Status; got != want {
			t.Errorf("after %s: got %s", age, got)
		}
	}

	for range maxShopTasks - 1 {
		tasks.add(outcome{})
	}

	_, hasFirst := tasks.find(first.id)
	if _, hasSecond := tasks.find(second.id); hasFirst || !hasSecond {
		t.Errorf("remembers the first: %t, and the second: %t", hasFirst, hasSecond)
	}
}

func TestTheShopSaysWhatIsWrongWithARequest(t *testing.T) {
	tasks := urlOf(serve(t), "bookshop") + "/a2a/tasks"
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{http.MethodPost, "", `{"capability"`, 400, "not JSON"},
		{http.MethodPost, "", `{"capability":"burn_book"}`, 400, "order_book"},
		{http.MethodPost, "", `{"capability":"order_book","input":{"title":"Emma","quantity":0}}`, 400, "quantity"},
		{http.MethodPost, "", `{"input":{"text":"Emma"},"constraints":{"max_price":"low"}}`, 400, "max_price must be a number"},
		{http.MethodPost, "", `{"input":{"text":"Emma"},"constraints":5}`, 400, "must be an object"},
		{http.MethodGet, "", "", 405, "Use POST"},
		{http.MethodGet, "/none/result", "", 404, "no such task"},
		{http.MethodGet, "/none/cancel", "", 404, "llms.txt"},
	} {
		if got := callShop(t, c.method, tasks+c.path, c.body, c.status); !strings.Contains(got.Get("error").Str(), c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestTheShopHaggles(t *testing.T) {
	server := serve(t)
	ws := official.OpenSocket(t, urlOf(server, "bookshop")+"/ws/agent-collaboration")
	last := ws.ReadNext()
	for _, step := range []struct{ frame, want string }{
		{"", "counter 9.00"},
		{"{", "error "},
		{`{"type":"offer","title":"Frankenstein","price":"7"}`, "error "},
		{`{"type":"offer","title":"Ulysses","price":7}`, "error "},
		{`{"type":"offer","title":"Frankenstein","price":4.99}`, "declined "},
		{`{"type":"offer","title":"Middlemarch","price":17}`, "declined "},
		{`{"type":"offer","title":"Emma","price":1e3}`, "accepted 12.00"},
		{`{"type":"offer","title":"Frankenstein","price":7}`, "counter 8.00"},
		{`{"type":"offer","title":"Frankenstein","price":7.5}`, "counter 8.00"},
		{"", "accepted 8.00"},
	} {
		frame := step.frame
		if frame == "" {
			frame = last.Get("example").String()
		}

		ws.Send(frame)
		last = ws.ReadNext()
		if last.Get("type").Str()+" "+last.Get("price").Text() != step.want {
			t.Errorf("%s: got %s", frame, last)
		}
	}

	if err := server.Close(); err != nil {
		t.Error(err)
	}

	ws.ExpectClose(websocket.CloseGoingAway)
}
