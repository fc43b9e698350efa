package diff

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/schematest"
)

const legacy = `{"name":"Hotels","description":"Rooms","version":"1","protocolVersion":"0.3.0","url":"https://a.test/rpc",
"additionalInterfaces":[{"url":"https://a.test/rest","transport":"HTTP+JSON"}],"supportsAuthenticatedExtendedCard":true,
"capabilities":{"streaming":true,"stateTransitionHistory":false,"extensions":[{"uri":"urn:x","required":false,"params":{"level":1}}]},
"securitySchemes":{"key":{"type":"apiKey","in":"header","name":"X-Key"},
 "oauth":{"type":"oauth2","flows":{"clientCredentials":{"tokenUrl":"https://a.test/token","scopes":{"read":"Read"}}}}},
"security":[{"key":[]},{"oauth":["read"]}],"defaultInputModes":["text/plain","image/png"],"defaultOutputModes":["text/plain"],
"skills":[{"id":"search","name":"Search","description":"d","tags":["a","b"],"inputSchema":{"type":"object"}},
 {"id":"hold","name":"Hold","description":"d","tags":["a"]}]}`

const modern = `{"skills":[{"tags":["a"],"id":"hold","name":"Hold","description":"d","examples":[]},
 {"id":"search","name":"Search","description":"d","tags":["b","a"],"input_schema":{"type":"object"},"input_modes":["image/png","text"]}],
"name":"Hotels","description":"Rooms","version":"1","signatures":[{"protected":"a","signature":"b"}],"icon_url":null,
"supported_interfaces":[{"url":"https://a.test/rpc","protocolBinding":"JSONRPC","protocolVersion":"0.3"},
 {"url":"https://a.test/rest","protocol_binding":"HTTP+JSON","protocolVersion":"0.3"}],
"capabilities":{"streaming":true,"push_notifications":false,"extendedAgentCard":true,"extensions":[{"uri":"urn:x","params":{"level":1.0}}]},
"securitySchemes":{"key":{"apiKeySecurityScheme":{"location":"header","name":"X-Key"}},
 "oauth":{"oauth2SecurityScheme":{"flows":{"client_credentials":{"token_url":"https://a.test/token","scopes":{"read":"Read"}}}}}},
"securityRequirements":[{"schemes":{"oauth":{"list":["read"]}}},{"schemes":{"key":{}}}],
"defaultInputModes":["text/plain","image/png"],"defaultOutputModes":["text/plain"]}`

func read(t rapid.TB, text string) *card.Card {
	t.Helper()
	c, err := card.Read(card.Source{Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// changeLines returns the message of each change, with a "!" before one that breaks, and checks that its pointer leads somewhere.
func changeLines(t rapid.TB, before, after string) (lines []string) {
	t.Helper()
	old := read(t, before)
	updated := read(t, after)
	for _, change := range Cards(old, updated) {
		if old.Doc.At(change.Pointer) == nil && updated.Doc.At(change.Pointer) == nil {
			t.Errorf("%+v leads nowhere", change)
		}

		line := change.Message
		if change.Breaking {
			line = "!" + line
		}
		lines = append(lines, line)
	}

	return lines
}

func TestSpellingIsNoChange(t *testing.T) {
	for _, other := range []string{legacy, jsondoc.Indent(legacy), modern, `{"agentCard":` + modern + `}`} {
		if changes := append(changeLines(t, legacy, other), changeLines(t, other, legacy)...); changes != nil {
			t.Errorf("got %q", changes)
		}
	}
}

func TestChangesToACard(t *testing.T) {
	const (
		hold = `"id":"hold"`
		key  = `{"key":[]}`
	)

	// Each row has the text to replace, its replacement, and then the changes expected.
	for _, row := range [][]string{
		{`"version":"1"`, `"version":"2"`, "The version changed"},
		{`"version":"1"`, `"version":"1","x-beta":false`, `The field "x-beta" is new`},
		{`"streaming":true`, `"streaming":true,"x":{"y":1}`, `The field "capabilities.x" is new`},
		{`"0.3.0"`, `"0.3.1"`, `The field "protocolVersion" changed`},
		{
			`"0.3.0"`,
			`"0.2.6"`,
			"The interface JSON-RPC · 0.3 now speaks 0.2 instead",
			"The interface REST · 0.3 now speaks 0.2 instead",
		},
		{
			`"0.3.0"`,
			`"1.0"`,
			"!The interface JSON-RPC · 0.3 now speaks 1.0 instead",
			"!The interface REST · 0.3 now speaks 1.0 instead",
		},
		{`/rpc`, `/v2`, "!The interface JSON-RPC · 0.3 has moved"},
		{`"HTTP+JSON"`, `"GRPC"`, "!The interface REST · 0.3 is gone", "The interface gRPC · 0.3 is new"},
		{`"HTTP+JSON"`, `"HTTP+JSON","region":"eu"`, `The interface REST · 0.3: the field "region" is new`},
		{`"streaming"`, `"pushNotifications"`, "!The agent no longer offers streaming", "The agent now offers push notifications"},
		{`"required":false`, `"required":true`, "!The extension urn:x is now required"},
		{`urn:x`, `urn:y`, "!The extension urn:x is gone", "The extension urn:y is new"},
		{`"level":1`, `"level":2`, `The extension urn:x: the field "params.level" changed`},
		{`image/png`, `audio/wav`, "!The default input mode image/png is gone", "The default input mode audio/wav is new"},
		{
			`image/png`,
			`image/*`,
			"The default input mode image/png is now covered by a wildcard",
			"The default input mode image/* is new",
		},
		{`"in":"header"`, `"in":"query"`, `!The sign-in scheme "key" takes its credential in another place`},
		{`X-Key`, `x-key`, `The sign-in scheme "key": the field "name" changed`},
		{`/token`, `/t`, `!The sign-in scheme "oauth" has moved its token endpoint`},
		{`"Read"`, `"Look"`, `The sign-in scheme "oauth": the field "flows.clientCredentials.scopes.read" changed`},
		{`"key"`, `"apiKey"`, `The sign-in scheme "key" is gone`, `The sign-in scheme "apiKey" is new`},
		{key + ",", ``, "!The agent no longer takes this sign-in: API key in header X-Key"},
		{`["read"]`, `["read","write"]`, "!The agent now asks more of a sign-in: OAuth 2.0 (client credentials) for read write"},
		{key, key + `,{}`, "The agent now takes this sign-in: none"},
		{
			hold,
			hold + `,"security":[` + key + `]`,
			"!Hold: the skill no longer takes this sign-in: OAuth 2.0 (client credentials) for read",
		},
		{hold, `"id":"book"`, `!Hold: the skill's id is now "book"`},
		{hold + `,"name":"Hold"`, `"id":"book","name":"Book"`, "!Hold: the skill is gone", "Book: the skill is new"},
		{hold, hold + `,"inputModes":["text/plain"]`, "!Hold: the input mode image/png is gone"},
		{hold, hold + `,"price":3,"examples":["{\"a\":1}"]`, "Hold: the list of examples is new", `Hold: the field "price" is new`},
		{hold, hold + `,"parameters":{"q":"string"}`, "!Hold: the input now has a schema"},
		{`"inputSchema"`, `"outputSchema"`, "Search: the input no longer has a schema", "Search: the output now has a schema"},
	} {
		if diff := cmp.Diff(row[2:], changeLines(t, legacy, strings.ReplaceAll(legacy, row[0], row[1]))); diff != "" {
			t.Errorf("%s to %s: %s", row[0], row[1], diff)
		}
	}
}

func TestANewSignInBreaks(t *testing.T) {
	open := jsondoc.MustParse(legacy).With("security", nil).With("securitySchemes", nil).String()
	if got := changeLines(t, open, legacy); len(got) != 3 || !strings.HasPrefix(got[0], "!The agent now requires a sign-in: API key") {
		t.Errorf("got %q", got)
	}
}

func TestAChangeSaysWhereAndWhat(t *testing.T) {
	before := withSchema("inputSchema", `{"properties":{"n":{"maximum":9},"gone":{"type":"string"}}}`)
	after := `{"agentCard":` + withSchema("input_schema", `{"properties":{"n":{"maximum":5}}}`) + `}`
	want := []Change{
		{
			Pointer:  "/agentCard/skills/0/input_schema/properties/n/maximum",
			Message:  `Skill: "n" in the input must now be at most 5`,
			Breaking: true,
			Before:   "9",
			After:    "5",
		},
		{
			Pointer: "/skills/0/inputSchema/properties/gone",
			Message: `Skill: the input no longer has the field "gone"`,
			Before:  "string",
		},
	}

	if diff := cmp.Diff(want, Cards(read(t, before), read(t, after))); diff != "" {
		t.Error(diff)
	}
}

// leaves lists the pointers to a document's scalars.
func leaves(p node) (pointers []string) {
	for _, entry := range p.entries() {
		pointers = append(pointers, leaves(entry)...)
	}

	if p.Kind() < jsondoc.Array && p.Kind() > jsondoc.Null {
		pointers = append(pointers, p.pointer)
	}
	return pointers
}

// unnoticed returns the scalars of a card that can be replaced with no change being listed.
func unnoticed(t *testing.T, text string) (pointers []string) {
	old := read(t, text)
	all := leaves(node{Value: old.Doc})
	for i := 0; i < len(all); i += 1 + len(all)/200 {
		other := jsondoc.NewString("other")
		if value := old.Doc.At(all[i]); value.Kind() == jsondoc.Bool {
			other = jsondoc.NewBool(value.IsFalse())
		}

		edited := old.Doc.Edit(map[string]*jsondoc.Value{all[i]: other})
		if !strings.Contains(all[i], "/signatures/") && !jsondoc.Equal(edited, old.Doc) && changeLines(t, text, edited.String()) == nil {
			pointers = append(pointers, all[i])
		}
	}

	return pointers
}

func TestNoEditGoesUnnoticed(t *testing.T) {
	for _, text := range []string{legacy, modern} {
		if pointers := unnoticed(t, text); pointers != nil {
			t.Errorf("got %q", pointers)
		}
	}
}

func TestPublicCards(t *testing.T) {
	_, files := schematest.PublicCards(t)
	previous := legacy
	for _, file := range files {
		data, _ := os.ReadFile(file)
		if changes := changeLines(t, string(data), string(data)); changes != nil {
			t.Errorf("%s against itself: %q", file, changes)
		}
		if pointers := unnoticed(t, string(data)); pointers != nil {
			t.Errorf("%s: edits go unnoticed at %q", file, pointers)
		}

		changeLines(t, previous, string(data))
		previous = string(data)
	}
}

func BenchmarkCards(b *testing.B) {
	build := func(skills, maximum int) string {
		entries := make([]string, skills)
		for i := range entries {
			entries[i] = fmt.Sprintf(`{"id":"s%d","name":"Skill","description":"d","tags":["t"],
				"inputSchema":{"type":"object","properties":{"q":{"type":"string"},"n":{"type":"integer","maximum":%d}}}}`, i, maximum)
		}
		return `{"name":"Many","skills":[` + strings.Join(entries, ",") + `]}`
	}

	for _, skills := range []int{1000, 8000} {
		for _, row := range []struct {
			name    string
			maximum int
		}{{"the same", 9}, {"each narrowed", 5}} {
			b.Run(fmt.Sprint(skills, " skills, ", row.name), func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					old := read(b, build(skills, 9))
					updated := read(b, build(skills, row.maximum))
					b.StartTimer()
					Cards(old, updated)
				}
			})
		}
	}
}
