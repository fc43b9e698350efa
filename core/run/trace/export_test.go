package trace

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

func refundTrace() *Trace {
	mocked := func(_ *run.Summary, s *timeline.Span) { s.Relayed.IsMocked = true }

	return linkAll(
		tapped("Concierge", 0, 3000, curl, carrying(1, 1)),
		tapped("Billing", 100, 104, carrying(1, 2), saying("m"), refusedByTap),
		tapped("Billing", 1200, 2900, saying("m"), mocked),
	)[0]
}

func TestMermaid(t *testing.T) {
	const want = `sequenceDiagram
    participant p1 as Caller
    participant p2 as Concierge
    participant p3 as Billing
    p1->>p2: To Concierge
    p2->>p3: To Billing
    p3--xp2: 503 · 4 ms · injected 503
    p2->>p3: To Billing (sent again) (inferred)
    p3-->>p2: Completed · 1.70 s · mocked
    p2-->>p1: Completed · 3.00 s
`
	if diff := cmp.Diff(want, Mermaid(refundTrace())); diff != "" {
		t.Error(diff)
	}
}

func TestAnAgentsTextStaysTextInMermaid(t *testing.T) {
	statement := regexp.MustCompile(`^    (participant p\d as|p\d-?->>p\d:) ([^#;:<>%$&{}"\x60\pC]|#\d+;)+$`)
	pieces := rapid.SampledFrom([]string{
		"\n", ";", "#", "%%{init}%%", "<br>", "$$x$$", "end", "wrap:", " ", "\u2028", "é", "\x00",
	})

	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "text"), "")
		saysIt := func(summary *run.Summary, span *timeline.Span) {
			summary.Title = text
			summary.Skill = text
			span.Relayed.Injected = text
		}

		lines := strings.Split(strings.TrimSpace(Mermaid(linkAll(tapped(text, 0, 1, saysIt))[0])), "\n")
		for _, line := range lines[1:] {
			if !statement.MatchString(line) || len(lines) != 5 {
				t.Fatalf("%q in %q", line, lines)
			}
		}
	})
}

func spansIn(trace *Trace) []gjson.Result {
	return gjson.Get(OTLP(trace), "resourceSpans.#.scopeSpans.0.spans|@flatten").Array()
}

func TestOTLP(t *testing.T) {
	spans := spansIn(refundTrace())
	head := spans[0]

	for i, path := range []map[string]string{
		{"traceId": traceID(1), "parentSpanId": spanID(1), "endTimeUnixNano": "1772366403000000000", "status": ""},
		{
			"parentSpanId": head.Get("spanId").Str, "status.code": "2", "links.0.spanId": spanID(2),
			`attributes.#(key=="a2adesk.injected").value.stringValue`: "503",
		},
		{
			"traceId": traceID(1), "parentSpanId": head.Get("spanId").Str,
			`attributes.#(key=="a2adesk.mocked").value.boolValue`: "true",
			`attributes.#(key=="a2adesk.link").value.stringValue`: "inferred",
		},
	} {
		for key, want := range path {
			if got := spans[i].Get(key).String(); got != want {
				t.Errorf("%s is %q in %s", key, got, spans[i].Raw)
			}
		}
	}

	if exported := OTLP(refundTrace()); exported != OTLP(refundTrace()) || strings.Contains(exported, "To Billing") {
		t.Errorf("it changes, or has what was said: %s", exported)
	}
}

func TestTheSpansOfTwoMachinesMeet(t *testing.T) {
	sent := spansIn(linkAll(tapped("Hotels", 0, 300, ours, ofTeam, carrying(1, 7), marked(7, spanID(5))))[0])[0]
	received := spansIn(linkAll(tapped("Hotels", 20, 280, carrying(1, 7), marked(7, spanID(5))))[0])[0]

	if sent.Get("spanId").Str != spanID(7) || sent.Get("parentSpanId").Str != spanID(5) {
		t.Errorf("the sender's span is %s", sent.Raw)
	}
	if received.Get("parentSpanId").Str != spanID(7) || received.Get("spanId").Str == spanID(7) {
		t.Errorf("the tap's span is %s", received.Raw)
	}
}

func sendTo(t *testing.T, trace *Trace, handle http.HandlerFunc) (Receipt, error) {
	t.Helper()

	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)

	to := Collector{URL: " " + server.URL + "/otlp/ ", Header: http.Header{"X-Team": {"Bearer k3y-0f-th3-t3am"}}}
	return Send(t.Context(), client.New("test"), trace, to)
}

func TestALargeTraceIsSentInParts(t *testing.T) {
	calls := []run.Summary{tapped("A", 0, 9000, curl)}
	for i := range 2 * spansPerRequest {
		calls = append(calls, tapped("B", float64(i+1), float64(i+2)))
	}

	var requests, spans atomic.Int64
	receipt, err := sendTo(t, linkAll(calls...)[0], func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path != "/otlp/v1/traces" || r.Header.Get("X-Team") == "" || !gjson.ValidBytes(body) {
			t.Errorf("got %s with %v", r.URL, r.Header)
		}

		requests.Add(1)
		spans.Add(int64(strings.Count(string(body), `"spanId"`)))
		_, _ = io.WriteString(w, `{"partialSuccess":{"errorMessage":"Use protobuf"}}`)
	})

	isWhole := receipt.Spans == len(calls) && spans.Load() == int64(len(calls))
	if err != nil || !isWhole || requests.Load() != 3 || receipt.Warning != "Use protobuf" {
		t.Errorf("%+v, %v after %d requests", receipt, err, requests.Load())
	}
}

func TestACollectorsRefusalIsAnError(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the trace went to an address that the user did not name")
	}))
	defer elsewhere.Close()

	for _, c := range []struct {
		status int
		body   string
		says   string
	}{
		{200, `{"partialSuccess":{"rejectedSpans":"2","errorMessage":"old"}}`, "1 of 3 spans. It rejected 2 spans: old"},
		{401, `{"message":"k3y-0f-th3-t3am is wrong"}`, "Give its key"},
		{404, "", "took 0 of 3 spans"},
		{200, "<html><body>Jaeger</body></html>", "HTML page"},
		{200, `{"jsonrpc":"2.0","error":{"code":-32600}}`, "not a collector's"},
		{307, "", "which you did not name"},
	} {
		_, err := sendTo(t, refundTrace(), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", elsewhere.URL)
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})
		if err == nil {
			t.Fatalf("%+v was taken for success", c)
		}

		failure := fault.From(err)
		said := fmt.Sprint(failure.Message, failure.Details, failure.Hint)
		if !strings.Contains(said, c.says) || strings.Contains(said, "k3y") {
			t.Errorf("%+v gave %s", c, said)
		}
	}
}
