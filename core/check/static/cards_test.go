package static_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/static"
	"a2adesk/core/spec/card"
)

// Sound cards of each kind, to break.
const (
	common = `"name":"A","description":"d","version":"1","capabilities":{},"defaultInputModes":["text/plain"],"defaultOutputModes":["text/plain"],
		"skills":[{"id":"s","name":"Skill","description":"Does it","tags":["t"]}]`
	currentFields = `"supportedInterfaces":[{"url":"https://a.test","protocolBinding":"JSONRPC","protocolVersion":"1.0"}]`
	legacyFields  = `"url":"https://a.test","protocolVersion":"0.3.0","preferredTransport":"JSONRPC"`

	current = "{" + common + "," + currentFields + "}"
	legacy  = "{" + common + "," + legacyFields + "}"
	both    = "{" + common + "," + currentFields + "," + legacyFields + "}"
	site    = `{"name":"A","description":"d","url":"https://a.test","capabilities":[{"name":"search","description":"Finds it"}]}`
)

// with edits a card. Each pointer is followed by the JSON to put there, or by "" to remove what is there.
func with(base string, edits ...string) string {
	doc := jsondoc.MustParse(base)
	for i := 0; i < len(edits); i += 2 {
		value, _ := jsondoc.Parse(edits[i+1])
		if value == nil && edits[i+1] != "" {
			panic(edits[i+1])
		}

		above := edits[i][:strings.LastIndexByte(edits[i], '/')]
		key := edits[i][strings.LastIndexByte(edits[i], '/')+1:]
		holder := doc.At(above).With(key, value)
		if key == "-" {
			holder = jsondoc.NewArray(append(doc.At(above).Items(), value)...)
		}

		doc = doc.Edit(map[string]*jsondoc.Value{above: holder})
	}

	return doc.Indented()
}

func withInput(schema string) string { return with(current, "/skills/0/inputSchema", schema) }

func withScheme(base, scheme string, edits ...string) string {
	return with(with(base, "/securitySchemes", `{"k":`+scheme+`}`), edits...)
}

func signed(base, header string) string {
	return with(base, "/signatures", `[{"protected":"`+base64.RawURLEncoding.EncodeToString([]byte(header))+`","signature":"AAAA"}]`)
}

// withTyped publishes schemas by media type, for a skill that takes application/a+json.
func withTyped(entries string, edits ...string) string {
	return with(with(current, "/skills/0/inputModes", `["application/a+json"]`,
		"/capabilities/extensions", `[{"uri":"`+card.MediaTypeSchemas+`","params":{"schemas":[`+entries+`]}}]`), edits...)
}

const typedEntry = `{"mediaType":"application/a+json","schema":{}}`

func withHints(hints string, edits ...string) string {
	return with(withTyped(typedEntry, "/capabilities/extensions/-", `{"uri":"`+card.InvocationHints+`","params":{"skills":[`+hints+`]}}`), edits...)
}

func check(t testing.TB, source card.Source) (*card.Card, []finding.Trial) {
	t.Helper()
	c, err := card.Read(source)
	if err != nil {
		t.Fatal(err)
	}
	return c, static.Check(c)
}

func findingsOf(t testing.TB, text string) (findings []finding.Finding) {
	t.Helper()
	_, trials := check(t, card.Source{Data: []byte(text)})
	for _, trial := range trials {
		findings = append(findings, trial.Findings...)
	}
	return findings
}
