package card_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/schematest"
)

func read(t *testing.T, text, from string) *card.Card {
	t.Helper()
	c, err := card.Read(card.Source{Data: []byte(text), URL: from})
	if err != nil {
		t.Fatalf("%.100s: %v", text, err)
	}
	return c
}

func rules(c *card.Card) (ids []string) {
	for _, f := range c.Findings() {
		ids = append(ids, f.Rule)
	}
	return ids
}

func TestASoundCardHasNoFindings(t *testing.T) {
	c := read(t, strings.Replace(agenttest.WithSkill(`"inputSchema":{"type":"object"}`), "URL", "https://example.com/a2a", 1), "")
	if len(c.Findings()) > 0 || !c.Streaming || c.Skills[0].Input.Origin != card.Inline {
		t.Errorf("got %+v with %v", c, c.Findings())
	}
}

var departures = []struct{ card, want, rule string }{
	{`{"name":"A","url":"https://a.test","skills":[{"id":"s"}]}`, "A [s] JSONRPC 0.3 https://a.test", "card-no-protocol-version"},
	{`{"name":"A","url":"https://a.test","authentication":{"schemes":["bearer"]},"skills":[]}`, "A [] JSONRPC 0.1 https://a.test", "card-no-protocol-version"},
	{`{"name":"A","url":"https://a.test","protocol_version":"0.2.5","preferred_transport":"REST"}`, "A [] HTTP+JSON 0.2 https://a.test", "card-snake-case"},
	{
		`{"name":"A","url":"https://a.test","protocolVersion":"0.3.0","preferredTransport":"jsonrpc-https",
		"additionalInterfaces":[{"url":"a.test:50051","transport":"GRPC"},{"url":"wss://a.test/ws"}]}`,
		"A [] JSONRPC 0.3 https://a.test GRPC 0.3 a.test:50051 WEBSOCKET 0.3 wss://a.test/ws", "card-binding-name",
	},
	{`{"agentCard":{"name":"A","skills":["x","y"]}}`, "A [x y]", "card-misplaced-field"},
	{`{"agent":{"name":"A","skills":[{"name":"n"}]}}`, "A [n]", "card-misplaced-field"},
	{`{"identity":{"name":"A"},"services":[{"id":"s"}],"endpoint":{"url":"https://a.test"}}`, "A [s] JSONRPC 0.3 https://a.test", "card-misplaced-field"},
	{`{"name":"A","capabilities":{"streaming":"True","tools":[{"name":"t"}]}}`, "A [t] streaming", "card-wrong-type"},
	{`{"name":"","agent":{"name":"A"},"skills":[],"tools":[{"name":"t"}]}`, "A [t]", "card-misplaced-field"},
	{`{"name":"A","capabilities":["x","y"]}`, "A [x y]", "card-wrong-type"},
	{`{"name":"A","skills":{"s":{"description":"d"}}}`, "A [s]", "card-wrong-type"},
	{`{"name":7,"provider":"P","url":null,"skills":[null,{"id":"s","tags":"a,b","examples":[{"q":1}]},{"id":"s"}]}`, "7 [s s]", "card-duplicate-skill"},
	{`{"name":"A","skills":[],"defaultInputModes":["text"]}`, "A []", "card-mode-not-media-type"},
	{
		`{"name":"A","url":"https://a.test","capabilities":[{"name":"search","input_schema":{"q":"string"}}]}`,
		"A [search] SITE site https://a.test", "card-site-agent",
	},
}

func TestDeparturesGiveOneModelAndAFinding(t *testing.T) {
	for _, d := range departures {
		c := read(t, d.card, "")
		ids := []string{}
		for _, skill := range c.Skills {
			ids = append(ids, skill.ID)
		}

		got := fmt.Sprint(c.Name, " ", ids)
		if c.Streaming {
			got += " streaming"
		}
		for _, i := range c.Interfaces {
			got += fmt.Sprintf(" %s %s %s", i.Binding, i.Version, i.URL)
		}

		if got != d.want || !slices.Contains(rules(c), d.rule) {
			t.Errorf("%s\n got %s with %v\nwant %s with %s", d.card, got, rules(c), d.want, d.rule)
		}
	}
}

func TestAddressesThatOnlyWorkOnTheAgentsMachine(t *testing.T) {
	const remote, local = "https://a.test/x/.well-known/agent-card.json", "http://localhost:9000/.well-known/agent-card.json"
	for _, c := range []struct{ given, cardURL, want string }{
		{"http://0.0.0.0:8000/rpc", remote, "https://a.test/x/rpc"},
		{"http://0.0.0.0:8000/x/rpc", remote, "https://a.test/x/rpc"},
		{"http://0.0.0.0:8000/xy", remote, "https://a.test/x/xy"},
		{"http://0.0.0.0:8000/x/", "https://a.test/gate/x/.well-known/agent.json", "https://a.test/gate/x/"},
		{"http://0.0.0.0:8000", "https://a.test/a%2Fb/.well-known/agent.json", "https://a.test/a%2Fb"},
		{"http://0.0.0.0:8000/rpc", "https://a.test/static/agent-card.json", "https://a.test/rpc"},
		{"http://[::]:8000/", local, "http://localhost:9000/"},
		{"http://localhost:8000/rpc", remote, "https://a.test/x/rpc"},
		{"/rpc", remote, "https://a.test/rpc"},
		{"", remote, "https://a.test/x"},
		{"http://0.0.0.0:8000", "", "http://localhost:8000"},
		{"http://localhost:8000/rpc", local, "http://localhost:8000/rpc"},
	} {
		got := read(t, fmt.Sprintf(`{"name":"A","url":%q}`, c.given), c.cardURL)
		flagged := slices.Contains(rules(got), "card-unusable-address")
		wantFlagged := c.given != c.want
		if got.Interfaces[0].URL != c.want || (c.given != "" && flagged != wantFlagged) {
			t.Errorf("%q from %q: got %s with %v", c.given, c.cardURL, got.Interfaces[0].URL, rules(got))
		}
	}
}

func TestEverySchemaConvention(t *testing.T) {
	const q = `{"type":"object","properties":{"q":{"type":"string"}}}`
	typed := func(params, extensions, skill string) string {
		return `{"name":"A","capabilities":{"extensions":[{"uri":"` + card.MediaTypeSchemas + `","params":{"schemas":[{"mediaType":"a/other+json","schema":{}},` +
			`{"mediaType":"a/q+json","schema":` + q + `}]` + params + `}}` + extensions + `]},"skills":[{"id":"s"` + skill + `}]}`
	}

	const hint = `"skills":[{"skillId":"s","canonicalInputMode":"a/q+json"}]`
	for text, mediaType := range map[string]string{
		agenttest.WithSkill(`"inputSchema":` + q):                                                                             "",
		agenttest.WithSkill(`"input_schema":` + q):                                                                            "",
		agenttest.WithSkill(`"parameters":` + q):                                                                              "",
		agenttest.WithSkill(`"metadata":{"schema":` + q + `}`):                                                                "",
		agenttest.WithSkill(`"parameters":{"q":"string"}`):                                                                    "",
		typed("", "", `,"inputModes":["text/plain","A/Q+json"]`):                                                              "a/q+json",
		typed(","+hint, "", `,"inputModes":["a/other+json"]`):                                                                 "a/q+json",
		typed("", `,{"uri":"`+card.InvocationHints+`","params":{`+hint+`}}`, ""):                                              "a/q+json",
		`{"name":"A","schemas":{"Q":` + q + `},"defaultInputModes":["application/json; schema=\"Q\""],"skills":[{"id":"s"}]}`: "application/json;schema=Q",
	} {
		if input := read(t, text, "").Skills[0].Input; !input.IsEnforced() || input.Doc.String() != q || input.MediaType != mediaType {
			t.Errorf("%s: got %+v", text, input)
		}
	}
}

func TestSettingsAreNotASchemaAndExamplesOnlyAGuess(t *testing.T) {
	if input := read(t, agenttest.WithSkill(`"parameters":{"temperature":0.2},"examples":["hello"]`), "").Skills[0].Input; input != nil {
		t.Errorf("got %s", input.Doc)
	}

	input := read(t, agenttest.WithSkill(`"examples":["{\"q\":\"a\"}",{"input":{"n":1},"output":{}}]`), "").Skills[0].Input
	if input.Origin != card.Inferred || input.IsEnforced() || input.Doc.Get("properties").Len() != 2 {
		t.Errorf("got %+v", input)
	}
}

func TestFindingsPointIntoTheCard(t *testing.T) {
	c := read(t, strings.Replace(agenttest.WithSkill(`"inputSchema":{"properties":{"a":{"pattern":"("}}}`), "URL", "https://a.test", 1), "")
	if found := c.Findings(); len(found) != 1 || c.Doc.At(found[0].Pointer).Str() != "(" {
		t.Errorf("got %v", found)
	}
}

func TestASchemaBorrowsOnlyWhatItNeedsFromTheCard(t *testing.T) {
	c := read(t, `{"name":"A","components":{"schemas":{"A":{"items":{"$ref":"#/components/schemas/B"}},"B":{"type":"null"},"C":{}}},
		"skills":[{"id":"s","inputSchema":{"$ref":"#/components/schemas/A"}}]}`, "")
	const want = `{"$ref":"#/components/schemas/A","components":{"schemas":{"A":{"items":{"$ref":"#/components/schemas/B"}},"B":{"type":"null"}}}}`
	if got := c.Skills[0].Input.Doc.String(); got != want || slices.Contains(rules(c), "schema-unresolved-ref") {
		t.Errorf("got %s with %v", got, rules(c))
	}
}

func TestSignIn(t *testing.T) {
	for text, want := range map[string]string{
		`"securitySchemes":{"k":{"type":"apiKey","in":"query","name":"key"},"b":{"type":"http","scheme":"bearer"}},` +
			`"security":[{"k":[]},{"b":[]}]`: "API key in query key or Bearer token",
		`"securitySchemes":{"o":{"oauth2SecurityScheme":{"flows":{"deviceCode":{}}}},"m":{"mtlsSecurityScheme":{}}},` +
			`"securityRequirements":[{"schemes":{"o":{},"m":{}}}]`: "OAuth 2.0 (device code) and Mutual TLS",
		`"authentication":{"schemes":["Basic"]}`: "Basic",
	} {
		if got := read(t, `{"name":"A",`+text+`}`, "").DescribeSignIn(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"name\": \"A\",\n}": "line 2, column 12", `{"status":"ok"}`: "not an agent card", `[]`: "not an agent card",
		strings.Repeat(" ", 8<<20+1): "limit of 8 MiB",
	} {
		if _, err := card.Read(card.Source{Data: []byte(text)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

func TestPublicCards(t *testing.T) {
	folder, files := schematest.PublicCards(t)
	index, err := os.ReadFile(filepath.Join(folder, "index.tsv"))
	if err != nil {
		t.Fatal(err)
	}

	reader := csv.NewReader(strings.NewReader(string(index)))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) != len(files)+1 {
		t.Fatalf("%d rows for %d files: %v", len(rows), len(files), err)
	}

	for _, row := range rows[1:] {
		data, _ := os.ReadFile(filepath.Join(folder, row[0]))
		c := read(t, string(data), "")
		inputs := 0
		outputs := 0
		for _, skill := range c.Skills {
			if skill.Input.IsEnforced() {
				inputs++
			}
			if skill.Output.IsEnforced() {
				outputs++
			}
		}

		if got := fmt.Sprint(c.Name, " ", len(c.Skills), inputs, outputs); got != strings.Join(row[1:5], " ") {
			t.Errorf("%s: got %s, want %s", row[0], got, row[1:5])
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, d := range departures {
		f.Add(d.card)
	}

	everything, _ := os.ReadFile("../form/testdata/everything.json")
	f.Add(agenttest.WithSkill(`"inputSchema":` + string(everything)))
	f.Add(agenttest.WithSkill(`"parameters":[{"name":"a","type":"string[]","required":true}],"output_schema":{"a":{"b":"int"}}`))

	f.Fuzz(func(t *testing.T, text string) {
		c, err := card.Read(card.Source{Data: []byte(text), URL: "https://a.test/agent-card.json"})
		if err != nil {
			return
		}

		for _, found := range c.Findings() {
			if found.Rule == "" || found.Message == "" || found.Pointer != "" && found.Pointer[0] != '/' {
				t.Errorf("malformed finding %+v", found)
			}
		}

		for _, skill := range c.Skills {
			if loaded, _ := skill.Input.Schema(); skill.ID == "" || loaded != nil && len(loaded.Rows()) == 0 {
				t.Errorf("malformed skill %+v", skill)
			}
		}
	})
}
