package recorder_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"a2adesk/core/base/secret"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// It has neither the name nor the shape of a credential.
const plainSecret = "marmalade-sky"

func expectMasked(t testing.TB, text string, pieces ...string) {
	t.Helper()

	expectIn(t, text, secret.Masked)
	for _, piece := range pieces {
		if strings.Contains(text, piece) {
			t.Errorf("%q is in the record:\n%s", piece, text)
		}
	}
}

func TestACallersCredentialsAreMaskedWhereverTheAgentEchoesThem(t *testing.T) {
	basic := base64.StdEncoding.EncodeToString([]byte("ann:" + plainSecret))
	replace := func(old, with string) func(*request) {
		return func(r *request) { r.body = strings.Replace(r.body, old, with, 1) }
	}

	cases := map[string]func(*request){
		"a bearer token":       func(r *request) { r.header = http.Header{"Authorization": {"Bearer " + plainSecret}} },
		"a Basic password":     func(r *request) { r.header = http.Header{"Authorization": {"Basic " + basic}} },
		"the card's header":    func(r *request) { r.header = http.Header{"X-Door": {plainSecret}} },
		"a header like a key":  func(r *request) { r.header = http.Header{"X-Api-Key": {plainSecret}} },
		"the card's cookie":    func(r *request) { r.header = http.Header{"Cookie": {"lang=en; crumb=" + plainSecret}} },
		"the card's parameter": func(r *request) { r.query = "?pin=" + plainSecret },
		"a parameter like one": func(r *request) { r.query = "?a=b&access_token=" + plainSecret },
		"a password in data":   replace(`{"text":"hi"}`, `{"data":{"word":"`+plainSecret+`"}}`),
		"a push config's token": replace(`"message"`, `"configuration":{"taskPushNotificationConfig":`+
			`{"url":"http://127.0.0.1:1","token":"`+plainSecret+`"}},"message"`),
		"a WebSocket's own header": replace(`"params"`,
			`"serviceParams":{"x-door":"`+plainSecret+`"},"params"`),
	}

	for name, addSecret := range cases {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			sent := message(protocol.Stream, "", "hi")
			addSecret(&sent)

			d.begin(sent).gets(
				task("t", "WORKING", ""),
				chunk("t", "You sent marma", false),
				chunk("t", "lade-sky today", true),
				status("t", "COMPLETED"),
			).ends()
			d.begin(about(protocol.GetTask, "t")).gets(task("t", "COMPLETED", plainSecret)).ends()
			d.begin(message(protocol.Send, "", "What was it?")).gets(task("u", "COMPLETED", "It was "+plainSecret)).ends()

			all := d.stored()
			for _, r := range all {
				expectMasked(t, d.everything(r), "marma", "lade-sky", basic)
			}
			expect(t, "outcome", outcome(all[0]), "completed You sent "+secret.Masked+" today")
		})
	}
}

func TestTwoStreamsThatEchoASecretInPiecesLeakNoneOfIt(t *testing.T) {
	d := newDesk(t)
	sent := message(protocol.Stream, "", "hi")
	sent.header = http.Header{"X-Door": {plainSecret}}

	first := d.begin(sent).gets(task("t", "WORKING", ""))
	second := d.begin(about(protocol.Subscribe, "t")).gets(task("t", "WORKING", ""))
	for _, event := range []string{chunk("t", "marma", false), chunk("t", "lade-sky", true), status("t", "COMPLETED")} {
		first.gets(event)
		second.gets(event)
	}
	first.ends()
	second.ends()

	expectMasked(t, d.everything(d.onlyStored()), "marma", "lade-sky")
}

func TestATasksSecretOutlastsAFloodOfOtherTokens(t *testing.T) {
	const traceparent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"

	d := newDesk(t)
	sent := message(protocol.Send, "", "hi")
	sent.header = http.Header{"X-Door": {plainSecret}, "Traceparent": {traceparent}}
	d.begin(sent).gets(task("t", "WORKING", "")).ends()

	for i := range 300 {
		token := fmt.Sprintf("rotating-%04d", i)
		other := message(protocol.Send, "", "hi")
		other.header = http.Header{"X-Door": {token}}
		d.begin(other).gets(task(fmt.Sprint("u", i), "COMPLETED", token)).ends()
	}

	d.begin(about(protocol.GetTask, "t")).gets(task("t", "COMPLETED", plainSecret)).ends()
	d.recorder.Close()
	expect(t, "secrets that the program keeps", len(d.runs.Client().Traffic.Secrets.MaskFor("Hotels")), 0)

	all := d.stored()
	for _, r := range all {
		expectMasked(t, d.everything(r), plainSecret, "rotating-")
	}
	expect(t, "traceparent", traffic.HeaderValue(all[0].Traffic()[0].Headers, "traceparent"), traceparent)
}
