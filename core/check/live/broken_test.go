package live_test

import (
	"cmp"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/live"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/mutant"
)

// broken is an agent that trips a rule. It is the scripted one on JSON-RPC, unless it says otherwise.
type broken struct {
	twists   []twist
	text     string
	demo     string
	bindings []card.Binding
}

var (
	rest = []card.Binding{card.REST}
	site = []card.Binding{card.Site}
)

// shortPatience is for the agents that make a check wait.
const shortPatience = 3 * time.Second

func inVersion(asked, taken string) []twist {
	return []twist{{request: func(c *call) {
		if c.Header.Get("A2A-Version") == asked {
			c.Header.Set("A2A-Version", taken)
		}
	}}}
}

// losingTheCard serves the card only once.
func losingTheCard() []twist {
	var served atomic.Bool
	return []twist{{on: theCard, head: func(c *call) {
		if served.Swap(true) {
			c.status = http.StatusNotFound
		}
	}}}
}

// succeeding has the agent give a result in place of any error.
func succeeding(on, result string) []twist {
	return []twist{{on: on, frame: func(_ *call, frame *jsondoc.Value) *jsondoc.Value {
		if frame.Get("error") == nil {
			return frame
		}
		return put(put(frame, "/error", ""), "/result", result)
	}}}
}

// failing has the agent give an error in place of any result.
func failing(on, code string) []twist {
	return []twist{{on: on, frame: func(_ *call, frame *jsondoc.Value) *jsondoc.Value { return withError(frame, code) }}}
}

func withError(frame *jsondoc.Value, code string) *jsondoc.Value {
	return put(put(frame, "/result", ""), "/error", `{"code": `+code+`, "message": "No"}`)
}

func deletingOnce() []twist {
	var deleted atomic.Bool
	return []twist{{on: "DeleteTaskPush", frame: func(_ *call, frame *jsondoc.Value) *jsondoc.Value {
		if deleted.Swap(true) {
			return withError(frame, "-32001")
		}
		return frame
	}}}
}

// dyingAt has a gateway answer for the agent from the first call of a method on.
func dyingAt(method string) []twist {
	var isDead atomic.Bool
	return []twist{{
		head: func(c *call) {
			if c.name == method || isDead.Load() {
				isDead.Store(true)
				c.status = http.StatusBadGateway
			}
		},
		frame: func(c *call, frame *jsondoc.Value) *jsondoc.Value {
			if c.status == http.StatusBadGateway {
				return nil
			}
			return frame
		},
	}}
}

var (
	pickyAboutFields = []twist{{on: "CancelTask", request: func(c *call) {
		if c.body.Get("params").Len() > 1 {
			c.body = put(c.body, "/params", "{}")
		}
	}}}
	oldestFirst = []twist{{on: "ListTasks", frame: func(_ *call, frame *jsondoc.Value) *jsondoc.Value {
		tasks := slices.Clone(frame.At("/result/tasks").Items())
		slices.Reverse(tasks)
		return put(frame, "/result/tasks", jsondoc.NewArray(tasks...).String())
	}}}
	alwaysWaiting = []twist{{on: "SendMessage", request: func(c *call) {
		c.body = put(c.body, "/params/configuration/returnImmediately", "false")
		time.Sleep(shortPatience * 2 / 3)
	}}}
	alwaysSearching = []twist{{on: "POST", request: func(c *call) {
		c.body = jsondoc.MustParse(`{"capability": "search_books", "input": {"query": "Emma"}}`)
	}}}
	forgettingTheContext = []twist{{on: "SendMessage", frame: func(c *call, frame *jsondoc.Value) *jsondoc.Value {
		if c.body.At("/params/message/contextId") == nil {
			return put(frame, "/result/task/contextId", `"new"`)
		}
		return frame
	}}}
	neverClosing  = []twist{{on: "SendStreamingMessage", after: func(c *call) { <-c.Context().Done() }}}
	deletingNone  = asking("DeleteTaskPush", "/params/id", `"another"`)
	keyIsRequired = declaring("/securityRequirements", `[{"schemes": {"key": {"list": []}}}]`)
)

var brokenAgents = map[string]broken{
	"live-card":           {twists: losingTheCard()},
	"live-card-max-age":   {twists: heading(theCard, "Cache-Control", "public, s-maxage=60")},
	"live-card-etag":      {twists: heading(theCard, "ETag", "")},
	"live-card-signature": {twists: declaring("/signatures", `[{"protected": "!", "signature": "!"}]`)},
	"live-interface":      {twists: replying("GetTask", "/error/code", "-32601")},

	"live-version-unsupported": {twists: inVersion("99.0", "1.0")},
	"live-version-missing":     {twists: inVersion("", "1.0")},
	"live-version-patch":       {twists: inVersion("1.0.1", "2.0")},

	"live-rpc-parse-error":     {twists: mistaking("-32700")},
	"live-rpc-invalid-request": {twists: mistaking("-32600")},
	"live-rpc-unknown-method":  {twists: mistaking("-32601")},
	"live-rpc-invalid-params":  {twists: mistaking("-32602")},
	"live-rpc-envelope":        {twists: replying("ListTasks", "/id", "1")},
	"live-rpc-content-type":    {twists: heading("ListTasks", "Content-Type", "text/plain")},
	"live-rest-content-type":   {twists: heading("GET /script/tasks", "Content-Type", "application/json"), bindings: rest},
	"live-unknown-fields":      {twists: pickyAboutFields},

	"live-error-shape":    {twists: replying("GetTask", "/error/data", `{"id": 1}`)},
	"live-error-info":     {twists: replying("GET /script/tasks/", "/error/details", ""), bindings: rest},
	"live-rpc-error-info": {twists: replying("GetTask", "/error/data", "")},
	"live-error-mapping":  {twists: answering("GET /script/tasks/", http.StatusGone), bindings: rest},
	"live-task-not-found": {twists: mistaking("-32001")},

	"live-undeclared-streaming": {twists: declaring("/capabilities/streaming", "false")},
	"live-undeclared-push":      {twists: declaring("/capabilities/pushNotifications", "")},
	"live-extended-card":        {twists: declaring("/capabilities/extendedAgentCard", "true")},
	"live-extended-card-auth": {twists: append(declaring("/capabilities/extendedAgentCard", "true"), twist{
		on: "GetExtendedAgentCard", request: func(c *call) { c.body = put(c.body, "/method", `"ListTasks"`) },
	})},
	"live-auth-enforced":  {twists: keyIsRequired},
	"live-auth-challenge": {twists: heading("GetTask", "WWW-Authenticate", ""), demo: "billing"},

	"live-list-fields":    {twists: replying("ListTasks", "/result/nextPageToken", "")},
	"live-list-order":     {twists: oldestFirst},
	"live-list-artifacts": {twists: asking("ListTasks", "/params/includeArtifacts", "true")},
	"live-list-page-size": {twists: asking("ListTasks", "/params/pageSize", "")},
	"live-bindings-agree": {twists: replying("GET /script/tasks/", "/artifacts", ""), bindings: []card.Binding{card.JSONRPC, card.REST}},

	"live-message-required":     {twists: asking("SendMessage", "/params/message/role", `"ROLE_USER"`)},
	"live-message-unknown-task": {twists: asking("SendMessage", "/params/message/taskId", "")},
	"live-required-extension":   {twists: declaring("/capabilities/extensions", `[{"uri": "urn:test:needed", "required": true}]`)},
	"live-media-type":           {twists: asking("SendMessage", "/params/message/parts/1/mediaType", "")},

	"live-send-result":           {twists: replying("SendMessage", "/result/statusUpdate", "{}")},
	"live-task-id-unique":        {twists: replying("Send", "/result/task/id", `"one"`)},
	"live-context-kept":          {twists: asking("SendMessage", "/params/message/contextId", "")},
	"live-send-waits":            {twists: replying("SendMessage", "/result/task/status/state", `"TASK_STATE_WORKING"`)},
	"live-send-immediate":        {twists: alwaysWaiting},
	"live-output-artifacts":      {twists: replying("SendMessage", "/result/task/status/state", `"TASK_STATE_COMPLETED"`), text: "fail"},
	"live-auth-required-message": {twists: replying("SendMessage", "/result/task/status", `{"state": "TASK_STATE_AUTH_REQUIRED"}`)},

	"live-required-fields": {twists: replying("SendStreamingMessage", "/result/artifactUpdate/artifact/parts/0/url", `"two:contents"`)},
	"live-enum-names":      {twists: replying("SendMessage", "/result/task/history/0/role", `"user"`)},
	"live-timestamps":      {twists: replying("SendMessage", "/result/task/status/timestamp", `"2027-01-02T12:00:00+02:00"`)},

	"live-history-length":   {twists: asking("GetTask", "/params/historyLength", ""), text: "ask"},
	"live-history-omitted":  {twists: asking("GetTask", "/params/historyLength", "")},
	"live-finished-message": {twists: mistaking("-32004")},
	"live-context-inferred": {twists: forgettingTheContext, text: "ask"},
	"live-context-mismatch": {twists: asking("SendMessage", "/params/message/contextId", ""), text: "ask"},
	"live-finished-cancel":  {twists: mistaking("-32002")},

	"live-stream-content-type": {twists: heading("SendStreamingMessage", "Content-Type", "application/json")},
	"live-stream-start":        {twists: dropping("SendStreamingMessage", 0)},
	"live-stream-closes":       {twists: neverClosing},
	"live-subscribe-start":     {twists: dropping("SubscribeToTask", 0), text: "slow"},
	"live-finished-subscribe":  {twists: mistaking("-32004")},
	"live-streams-agree":       {twists: replying("SubscribeToTask", "/result/statusUpdate/metadata", `{"other": 1}`), text: "slow"},

	"live-push-config":   {twists: replying("ListTaskPush", "/result/configs", "[]"), text: "ask"},
	"live-push-unknown":  {twists: succeeding("GetTaskPush", `{"url": "http://127.0.0.1/hook"}`), text: "ask"},
	"live-push-removed":  {twists: deletingNone, text: "ask"},
	"live-push-delete":   {twists: deletingOnce(), text: "ask"},
	"live-push-stops":    {twists: deletingNone, text: "slow"},
	"live-push-delivery": {twists: asking("SendMessage", "/params/configuration/taskPushNotificationConfig/authentication", "")},

	"live-task-context": {twists: replying("Send", "/result/task/contextId", "")},
	"live-connection":   {twists: []twist{{on: "ListTasks", head: func(*call) { panic(http.ErrAbortHandler) }}}},
	"live-still-up":     {twists: dyingAt("ListTasks")},

	"live-site-answers":            {twists: answering("/a2a/", http.StatusInternalServerError), demo: "bookshop", bindings: site},
	"live-site-unknown-task":       {twists: answering("/result", http.StatusOK), demo: "bookshop", bindings: site},
	"live-site-unknown-capability": {twists: alwaysSearching, demo: "bookshop", bindings: site},
	"live-site-status":             {twists: replying("GET /bookshop/a2a", "/status", `"meh"`), demo: "bookshop", bindings: site},
	"live-site-result":             {twists: answering("/result", http.StatusNotFound), demo: "bookshop", bindings: site},
}

func (b broken) check(t *testing.T) *report {
	t.Helper()
	url := hosttest.Start(t)
	if b.demo != "" {
		url = demoAgent(t, b.demo)
	}
	if b.bindings == nil {
		b.bindings = []card.Binding{card.JSONRPC}
	}

	options := live.Options{AllowSend: true, TaskTimeout: shortPatience}
	if b.demo == "" {
		options.Text = cmp.Or(b.text, "task")
	}

	return newTester(t, proxy(t, url, b.twists...)).checkAt(options, b.bindings...)
}

func TestEachRuleHasAnAgentThatTripsIt(t *testing.T) {
	for _, rule := range live.Rules {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			if rule.Severity == "" || rule.Demand == "" || rule.Fix == "" {
				t.Errorf("it is incomplete: %+v", rule)
			}

			agent, isHere := brokenAgents[rule.ID]
			tripsRule := func(bug mutant.Bug) bool { return slices.Contains(bug.Rules, rule.ID) }
			if !isHere && slices.ContainsFunc(mutant.BehaviourBugs, tripsRule) {
				return // The mutation score has it.
			}

			r := agent.check(t)
			if !slices.Contains(r.rules(failed), rule.ID) {
				t.Errorf("it was not tripped; the findings are %q", r.findings())
			}

			for _, trial := range r.trials {
				if failed(trial) && trial.Findings[0].Evidence == "" {
					t.Errorf("%s has no evidence", trial.Rule.ID)
				}
			}
		})
	}
}

func TestTheProxyAloneBreaksNothing(t *testing.T) {
	for _, b := range []broken{{bindings: []card.Binding{card.JSONRPC, card.REST}}, {text: "ask"}, {demo: "bookshop", bindings: site}} {
		b.check(t).wantClean(t)
	}
}
