package cardedit_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/schematest"
)

func read(t rapid.TB, text string) *card.Card {
	t.Helper()
	c, err := card.Read(card.Source{Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// essentials returns what a conversion must not change.
func essentials(c *card.Card) (lines []string) {
	lines = append(lines, c.Name, fmt.Sprint(c.Features()))
	for _, skill := range c.Skills {
		lines = append(lines, skill.Name, strings.Join(skill.Examples, ""))
		for _, contract := range []*card.Contract{skill.Input, skill.Output} {
			if contract != nil {
				lines = append(lines, string(contract.Origin)+contract.Doc.String())
			}
		}
	}

	return lines
}

// structural lists the rules that are about a card's form, and not about what its author chose to say.
var structural = []string{
	"card-missing-field",
	"card-wrong-type",
	"card-empty-field",
	"card-unknown-value",
	"card-not-one-kind",
	"card-snake-case",
	"card-misplaced-field",
	"card-duplicate-skill",
	"card-undeclared-scheme",
	"card-unusable-address",
	"card-no-protocol-version",
	"card-legacy-field",
	"card-upgrade",
	"schema-not-json-schema",
}

// convert checks all that must hold of any conversion.
func convert(t rapid.TB, c *card.Card) (*jsondoc.Value, []string) {
	t.Helper()
	doc, notes := cardedit.ToV1(c)
	converted := read(t, doc.String())
	if diff := cmp.Diff(essentials(c), essentials(converted)); diff != "" {
		t.Errorf("it has changed: %s", diff)
	}

	for _, f := range converted.Findings() {
		if slices.Contains(structural, f.Rule) {
			t.Errorf("%s at %s: %s", f.Rule, f.Pointer, f.Message)
		}
	}

	if err := json.Unmarshal([]byte(doc.String()), new(a2a.AgentCard)); err != nil {
		t.Errorf("the Go SDK refuses it: %v", err)
	}
	if again, more := cardedit.ToV1(converted); again.String() != doc.String() || more != nil {
		t.Errorf("converting it again says %q", more)
	}
	if changed := doc.String() != c.Doc.String(); changed != (notes != nil) {
		t.Errorf("changed is %v, with the notes %q", changed, notes)
	}

	return doc, notes
}

func TestTemplatesAreCleanAndComeBackUnchanged(t *testing.T) {
	for _, template := range cardedit.Templates() {
		signed := template.Doc.With("x-own", jsondoc.MustParse(`{"n":1.50}`)).With("endpoint", jsondoc.NewString("kept")).
			With("signatures", jsondoc.MustParse(`[{"protected":"e30","signature":"AA"}]`))
		if doc, notes := convert(t, read(t, signed.String())); doc.String() != signed.String() {
			t.Errorf("%s: %q", template.Name, notes)
		}

		for _, f := range read(t, template.Doc.String()).Findings() {
			if f.Severity != finding.Info {
				t.Errorf("%s: %+v", template.Name, f)
			}
		}
	}
}

func TestEachKindOfCardBecomes10(t *testing.T) {
	const at = `"name":"A","url":"https://a.example/rpc",`
	for _, test := range []struct{ name, card, pointer, want, note string }{
		{
			name:    "0.3 keeps its order",
			card:    `{"x":1.50,"protocolVersion":"0.3.0",` + at + `"y":[],"preferredTransport":"GRPC","version":"2","signatures":[{}]}`,
			pointer: "",
			want: `{"x":1.50,"name":"A","supportedInterfaces":[{"url":"https://a.example/rpc","protocolBinding":"GRPC","protocolVersion":"1.0"}],"y":[],"version":"2",` +
				`"description":"A","capabilities":{},"defaultInputModes":["text/plain"],"defaultOutputModes":["text/plain"],"skills":[]}`,
			note: "signatures was dropped",
		},
		{
			name:    "wrapped snake_case",
			card:    `{"agent_card":{"name":"A","default_input_modes":["text","file"]}}`,
			pointer: "/defaultInputModes",
			want:    `["text/plain","application/octet-stream"]`,
			note:    "wrapper",
		},
		{
			name:    "under agent",
			card:    `{"agent":{"name":"A","owner":"o"},"skills":[]}`,
			pointer: "/agent",
			want:    `{"owner":"o"}`,
			note:    "agent.name is now name",
		},
		{
			name:    "no address",
			card:    `{"name":"A"}`,
			pointer: "/supportedInterfaces/0/url",
			want:    `"https://agent.example.com/a2a"`,
			note:    "stands in",
		},
		{
			name:    "skills as strings",
			card:    `{` + at + `"skills":["x",null,"x"]}`,
			pointer: "/skills/1",
			want:    `{"id":"x-2","name":"x","description":"x","tags":["x"]}`,
			note:    "In 2 skills: tags is required",
		},
		{
			name:    "site",
			card:    `{` + at + `"capabilities":[{"name":"buy","input_schema":{"isbn":"string"},"price":3}]}`,
			pointer: "/skills/0",
			want:    `{"name":"buy","inputSchema":{"type":"object","properties":{"isbn":{"type":"string"}}},"price":3,"id":"buy","description":"buy","tags":["buy"]}`,
			note:    "site agent",
		},
		{
			name:    "flags",
			card:    `{` + at + `"supportsAuthenticatedExtendedCard":true,"capabilities":{"streaming":"True","stateTransitionHistory":true,"own":1,"tools":["t"],"extensions":["urn:e"]}}`,
			pointer: "/capabilities",
			want:    `{"streaming":true,"own":1,"extensions":[{"uri":"urn:e"}],"extendedAgentCard":true}`,
			note:    "capabilities.tools is now skills",
		},
		{
			name:    "provider",
			card:    `{` + at + `"provider":"P"}`,
			pointer: "/provider",
			want:    `{"organization":"P","url":"https://a.example"}`,
			note:    "url is required",
		},
		{
			name:    "0.1 sign-in",
			card:    `{` + at + `"authentication":{"schemes":["Bearer","public"]}}`,
			pointer: "/securityRequirements",
			want:    `[{"schemes":{"Bearer":{"list":[]}}},{"schemes":{}}]`,
			note:    "authentication was dropped",
		},
		{
			name:    "API key",
			card:    `{` + at + `"securitySchemes":{"k":{"type":"apiKey","in":"query","name":"key","x":1}}}`,
			pointer: "/securitySchemes/k",
			want:    `{"apiKeySecurityScheme":{"location":"query","name":"key","x":1}}`,
			note:    "in is now location",
		},
		{
			name:    "two flows",
			card:    `{` + at + `"securitySchemes":{"o":{"type":"oauth2","flows":{"password":{"tokenUrl":"https://a.example/t"},"client_credentials":{"scopes":["r"]}}}},"security":[{"o":["r"]}]}`,
			pointer: "/securityRequirements",
			want:    `[{"schemes":{"o":{"list":["r"]}}},{"schemes":{"o-clientCredentials":{"list":["r"]}}}]`,
			note:    "one flow in a scheme",
		},
		{
			name:    "undeclared scheme",
			card:    `{` + at + `"skills":[{"id":"s","security":[{"basic":[]}]}]}`,
			pointer: "/securitySchemes",
			want:    `{"basic":{"httpAuthSecurityScheme":{"scheme":"Basic"}}}`,
			note:    "not declared",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			doc, notes := convert(t, read(t, test.card))
			if got := doc.At(test.pointer).String(); got != test.want || !strings.Contains(strings.Join(notes, "\n"), test.note) {
				t.Errorf("got %s\nwith %s", got, strings.Join(notes, "\n"))
			}
		})
	}
}

func TestACardWithAnyValueInAnyFieldConverts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc := rapid.SampledFrom(cardedit.Templates()).Draw(t, "template").Doc
		var pointers []string
		doc.Without(func(pointer string, _ *jsondoc.Value) bool {
			if pointer != "" && !strings.Contains(pointer, "putSchema") {
				pointers = append(pointers, pointer)
			}
			return false
		})

		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			value := rapid.OneOf(rapid.Just[*jsondoc.Value](nil), schematest.Value(1)).Draw(t, "value")
			doc = doc.Edit(map[string]*jsondoc.Value{rapid.SampledFrom(pointers).Draw(t, "at"): value})
		}

		t.Log(doc)
		convert(t, read(t, doc.String()))
	})
}

func TestPublicCardsConvert(t *testing.T) {
	_, files := schematest.PublicCards(t)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, _ := os.ReadFile(file) // Reading the card will say so.
			c, err := card.Read(card.Source{Data: data})
			if err != nil {
				t.Skip(err)
			}
			convert(t, c)
		})
	}
}
