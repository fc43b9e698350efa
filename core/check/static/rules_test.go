package static_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/finding"
	"a2adesk/core/check/static"
	"a2adesk/core/spec/card"
)

const (
	input    = "/skills/0/inputSchema"
	endpoint = "/supportedInterfaces/0"
	entry    = "/capabilities/extensions/0/params/schemas/0"
	hint     = "/capabilities/extensions/1/params/skills/0"
	aHint    = `{"skillId":"s","canonicalInputMode":"application/a+json"}`
	oauth    = `{"oauth2SecurityScheme":{"flows":{"clientCredentials":{"tokenUrl":"https://a.test/t","scopes":{"read":""}}}}}`
)

type brokenCard struct {
	rule    string
	pointer string
	card    string
}

// broken holds cards with one flaw each, and the one finding that each must give.
var broken = []brokenCard{
	{"card-missing-field", "/version", with(current, "/version", "")},
	{"card-missing-field", "/version", with(both, "/version", "null")},
	{"card-missing-field", "/supportedInterfaces", with(legacy, "/protocolVersion", `"1.0"`)},
	{"card-missing-field", endpoint + "/url", with(current, endpoint+"/url", "")},
	{"card-missing-field", "/provider/url", with(legacy, "/provider", `{"organization":"O"}`)},
	{"card-missing-field", "/securitySchemes/k/in", withScheme(legacy, `{"type":"apiKey","name":"K"}`)},
	{
		"card-missing-field",
		"/securitySchemes/a~1b.c/httpAuthSecurityScheme/scheme",
		with(current, "/securitySchemes", `{"a/b.c":{"httpAuthSecurityScheme":{}}}`),
	},
	{"card-missing-field", "/capabilities/0/description", with(site, "/capabilities/0/description", "")},
	{"card-missing-field", entry + "/mediaType", withTyped(`{"schema":{}}`)},
	{"card-missing-field", hint + "/canonicalInputMode", withHints(`{"skillId":"s"}`)},
	{"card-wrong-type", "/capabilities/streaming", with(both, "/capabilities/streaming", `"True"`)},
	{"card-wrong-type", "/version", with(current, "/version", `1e999999999`)},
	{"card-wrong-type", "/skills", with(current, "/skills", `{"s":{"description":"d"}}`)},
	{"card-wrong-type", "/skills/0/tags/1", with(current, "/skills/0/tags/-", `null`)},
	{"card-wrong-type", "/securitySchemes/k", withScheme(both, `"bearer"`)},
	{"card-empty-field", "/skills/0/tags", with(current, "/skills/0/tags", `[]`)},
	{"card-empty-field", "/name", with(current, "/name", `""`)},
	{"card-no-skills", "/skills", with(current, "/skills", `[]`)},
	{"card-null-field", "/provider", with(legacy, "/provider", `null`)},
	{"card-unknown-value", "/securitySchemes/k/type", withScheme(legacy, `{"type":"bearer"}`)},
	{"card-not-one-kind", "/securitySchemes/k", withScheme(current, `{"type":"http","scheme":"bearer"}`)},
	{
		"card-not-one-kind",
		"/securitySchemes/k/oauth2SecurityScheme/flows",
		withScheme(current, oauth, "/securitySchemes/k/oauth2SecurityScheme/flows/implicit", `{}`),
	},
	{"card-not-one-kind", entry, withTyped(`{"mediaType":"application/a+json"}`)},
	{"card-snake-case", "/default_input_modes", strings.Replace(both, "defaultInputModes", "default_input_modes", 1)},
	{"card-snake-case", "/securitySchemes/k/mtls_security_scheme", withScheme(current, `{"mtls_security_scheme":{}}`)},
	{"card-misplaced-field", "/agent/name", with(both, "/name", "", "/agent", `{"name":"A"}`)},
	{"card-misplaced-field", endpoint + "/transport", strings.Replace(current, "protocolBinding", "transport", 1)},
	{"card-misplaced-field", "/agentCard", `{"agentCard":` + current + `}`},
	{"card-misplaced-option", "/streaming", with(current, "/streaming", `true`)},
	{"card-repeated-key", "/name", `{"name":"B",` + current[1:]},

	{"card-no-protocol-version", "/protocolVersion", with(legacy, "/protocolVersion", "")},
	{"card-no-protocol-version", endpoint + "/protocolVersion", with(current, endpoint+"/protocolVersion", `"latest"`)},
	{"card-patch-version", endpoint + "/protocolVersion", with(current, endpoint+"/protocolVersion", `"1.0.1"`)},
	{"card-no-preferred-transport", "/preferredTransport", with(legacy, "/preferredTransport", "")},
	{"card-binding-name", endpoint + "/protocolBinding", with(current, endpoint+"/protocolBinding", `"REST"`)},
	{"card-unusable-address", endpoint + "/url", with(current, endpoint+"/url", `"http://0.0.0.0:8000"`)},
	{"card-unusable-address", "/url", with(legacy, "/url", `"htps://a.test"`)},
	{"card-no-tls", "/url", with(legacy, "/url", `"http://a.test"`)},
	{
		"card-no-tls",
		"/securitySchemes/k/openIdConnectUrl",
		withScheme(legacy, `{"type":"openIdConnect","openIdConnectUrl":"http://a.test"}`),
	},
	{"card-no-tls-private", "/url", with(legacy, "/url", `"http://agent:8000"`)},
	{"card-bad-url", "/documentationUrl", with(both, "/documentationUrl", `"a.test/docs"`)},
	{"card-legacy-field", "/security", withScheme(current, oauth, "/security", `[{"k":[]}]`)},
	{"card-legacy-field", "/securityRequirements/0", withScheme(current, oauth, "/securityRequirements", `[{"k":[]}]`)},
	{"card-upgrade", "/url", legacy},
	{"card-site-agent", "/capabilities", site},

	{"card-mode-not-media-type", "/defaultInputModes/1", with(both, "/defaultInputModes/-", `"text"`)},
	{"card-mode-not-media-type", "/defaultInputModes/1", with(both, "/defaultInputModes/-", `"aplication/json"`)},
	{
		"card-duplicate-skill",
		"/skills/1/id",
		with(current, "/skills/-", `{"id":"s","name":"Skill","description":"Does it","tags":["t"]}`),
	},
	{"card-duplicate-skill", "/capabilities/1/name", with(site, "/capabilities/-", `{"name":"search","description":"d"}`)},
	{"card-overlapping-skills", "/skills/1", with(current, "/skills/-", `{"id":"t","name":"Skills","description":"d","tags":["t"]}`)},
	{
		"card-overlapping-skills",
		"/skills/1",
		with(current, "/skills/-", `{"id":"t","name":"Other","description":"Does it","tags":["u"]}`),
	},
	{"card-undeclared-scheme", "/skills/0/security/0/k", with(legacy, "/skills/0/security", `[{"k":[]}]`)},
	{
		"card-undeclared-scope",
		"/securityRequirements/0/schemes/k/list/1",
		withScheme(current, oauth, "/securityRequirements", `[{"schemes":{"k":{"list":["read","write"]}}}]`),
	},
	{"card-extended-without-scheme", "/securitySchemes", with(current, "/capabilities/extendedAgentCard", `true`)},
	{"card-credential", "/metadata/apiKey", with(current, "/metadata", `{"apiKey":"q7Lm2Zr9Tx4Vb8"}`)},
	{"card-signature-header", "/signatures/0/protected", signed(current, `{"alg":"ES256","typ":"JOSE"}`)},
	{"card-signature-header", "/signatures/0/protected", signed(legacy, `{"alg":"none"}`)},
	{"card-signature-header", "/signatures/0/protected", signed(current, `not JSON`)},
	{"card-signature-type", "/signatures/0/protected", signed(current, `{"alg":"ES256","kid":"1"}`)},

	{"schema-not-json-schema", input, withInput(`{"q":"string"}`)},
	{"schema-unreadable", "/skills/0/parameters", with(current, "/skills/0/parameters", `{"temperature":0.2}`)},
	{"schema-unusable", entry + "/url", withTyped(`{"mediaType":"application/a+json","url":"http://a.test/s"}`)},
	{"schema-ref-into-card", input, with(withInput(`{"$ref":"#/shared"}`), "/shared", `{}`)},
	{"schema-not-checked", input, withInput(doubling())},
	{"schema-not-fetched", entry + "/url", withTyped(`{"mediaType":"application/a+json","url":"https://a.test/s"}`)},
	{"schema-digest", entry + "/digest", withTyped(typedEntry, entry+"/digest", `"md5-AAAA"`)},
	{
		"schema-bad-skill-example",
		"/skills/0/examples/1",
		with(withInput(`{"properties":{"n":{"minimum":1}}}`), "/skills/0/examples", `["Hello","{\"n\":0}"]`),
	},
	{"schema-not-found", "/defaultInputModes/1", with(current, "/defaultInputModes/-", `"application/json;schema=order"`)},
	{"schema-not-found", hint + "/canonicalOutputMode", withHints(aHint, hint+"/canonicalOutputMode", `"text/plain"`)},
	{"schema-unused", entry + "/mediaType", withTyped(typedEntry, "/skills/0/inputModes", "")},
	{"schema-bad-media-type", entry + "/mediaType", withTyped(`{"mediaType":"application/*","schema":{}}`)},
	{"schema-bad-media-type", "/capabilities/extensions/0/params/schemas/1/mediaType", withTyped(typedEntry + "," + typedEntry)},
	{"schema-generic-media-type", entry + "/mediaType", withTyped(`{"mediaType":"application/json","schema":{}}`)},
	{
		"schema-extension-required",
		"/capabilities/extensions/0/required",
		withTyped(typedEntry, "/capabilities/extensions/0/required", `true`),
	},
	{
		"schema-extension-undeclared",
		"/schemas",
		with(current, "/defaultInputModes/-", `"application/json;schema=order"`, "/schemas", `{"order":{}}`),
	},
	{"schema-extension-undeclared", "/capabilities/extensions/1", withHints(aHint, "/capabilities/extensions/0/uri", `"urn:other"`)},
	{"schema-hint-skill", hint + "/skillId", withHints(aHint, hint+"/skillId", `"other"`)},
	{"schema-hint-skill", "/capabilities/extensions/1/params/skills/1/skillId", withHints(aHint + "," + aHint)},
	{"schema-hint-mode", hint + "/canonicalOutputMode", withHints(aHint, hint+"/canonicalOutputMode", `"application/a+json"`)},

	{"schema-invalid-keyword", input + "/required", withInput(`{"type":"object","required":"a"}`)},
	{"schema-misspelt-value", input + "/type", withInput(`{"type":"OBJECT","properties":{}}`)},
	{"schema-unresolved-ref", input + "/$ref", withInput(`{"$ref":"#/$defs/a"}`)},
	{"schema-external-ref", input + "/$ref", withInput(`{"$ref":"https://a.test/s"}`)},
	{
		"schema-bad-pattern",
		entry + "/schema/pattern",
		withTyped(typedEntry, entry+"/schema/pattern", `"("`, entry+"/dialect", `"http://json-schema.org/draft-07/schema#"`),
	},
	{"schema-unknown-draft", input + "/$schema", withInput(`{"$schema":"mine"}`)},
	{"schema-foreign-keyword", input + "/nullable", withInput(`{"type":"object","nullable":true}`)},
	{"schema-misspelt-keyword", input + "/requierd", withInput(`{"type":"object","requierd":[]}`)},
	{"schema-idle-keyword", input + "/minLength", withInput(`{"type":"array","minLength":1}`)},
	{"schema-misspelt-format", input + "/items/format", withInput(`{"type":"array","items":{"format":"url"}}`)},
	{"schema-required-undefined", input + "/required/0", withInput(`{"required":["a"]}`)},
	{"schema-unsatisfiable", input + "/minItems", withInput(`{"minItems":2,"maxItems":1}`)},
	{"schema-bad-default", input + "/default", withInput(`{"type":"object","default":[]}`)},
	{"schema-bad-example", input + "/examples/0", withInput(`{"type":"object","examples":[1]}`)},
	{"schema-bad-choice", input + "/enum/1", withInput(`{"type":"string","enum":["a",1]}`)},
}

// doubling is a small schema whose default takes 2^40 steps to check.
func doubling() string {
	definitions := `"d40":{}`
	for i := range 40 {
		definitions += fmt.Sprintf(`,"d%d":{"allOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]}`, i, i+1)
	}
	return `{"$ref":"#/$defs/d0","default":1,"$defs":{` + definitions + `}}`
}

func TestEachFlawGivesOneFinding(t *testing.T) {
	for _, b := range broken {
		c, _ := check(t, card.Source{Data: []byte(b.card)})
		findings := findingsOf(t, b.card)
		if strings.HasPrefix(b.rule, "schema-not-") {
			findings = c.Findings() // Check skips what these are notes on.
		}

		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
			return f.Rule != b.rule && (f.Rule == "card-upgrade" || f.Rule == "card-site-agent")
		})
		if len(findings) != 1 || findings[0].Rule != b.rule || findings[0].Pointer != b.pointer {
			t.Errorf("want %s at %s, got %+v", b.rule, b.pointer, findings)
		} else if f := findings[0]; f.Line == 0 || f.Column == 0 || f.Evidence == "" || f.Fix == "" || strings.Contains(f.Message+f.Fix, "%!") {
			t.Errorf("incomplete: %+v", f)
		}
	}
}

func TestEveryRuleHasABrokenCard(t *testing.T) {
	listed := map[string]bool{}
	for _, rule := range static.Rules {
		if !slices.ContainsFunc(broken, func(b brokenCard) bool { return b.rule == rule.ID }) {
			t.Errorf("no card trips %s", rule.ID)
		}
		if listed[rule.ID] || rule.Demand == "" || rule.Fix == "" {
			t.Errorf("listed twice or incomplete: %+v", rule)
		}

		listed[rule.ID] = true
	}
}

func TestSoundCardsGiveNoErrorOrWarning(t *testing.T) {
	for name, text := range map[string]string{
		"1.0": current, "0.3": legacy, "both": both, "site": site, "hints": withHints(aHint),
		"0.2": with(legacy, "/protocolVersion", `"0.2.5"`, "/preferredTransport", ""),
		"0.1": `{"name":"A","url":"https://a.test","version":"1","protocolVersion":"0.1.0","capabilities":{},` +
			`"provider":null,"defaultInputModes":["text"],"skills":[{"id":"s","name":"S"}]}`,
		"0.3 in 1.0's fields": with(current, endpoint+"/protocolVersion", `"0.3"`),
		"empty lists in 0.3":  with(legacy, "/skills/0/tags", `[]`),
		"defaults written out": with(current, "/provider", `null`, "/iconUrl", `""`, endpoint+"/tenant", `""`,
			"/signatures", `[]`, "/securitySchemes", `{}`, "/securityRequirements", `[]`),
		"loopback":        with(current, endpoint+"/url", `"http://127.0.0.1:8000"`),
		"gRPC":            with(current, endpoint+"/url", `"a.test:443"`, endpoint+"/protocolBinding", `"GRPC"`),
		"another binding": with(current, endpoint+"/url", `"mqtts://a.test"`, endpoint+"/protocolBinding", `"https://a.test/mqtt/v1"`),
		"signed":          signed(both, `{"alg":"ES256","typ":"JOSE","kid":"1"}`),
		"OpenID's scopes": withScheme(legacy, `{"type":"openIdConnect","openIdConnectUrl":"https://a.test"}`, "/security", `[{"k":["openid"]},{}]`),
		"one topic": with(current, "/skills/0/name", `"Turn lights on"`,
			"/skills/-", `{"id":"off","name":"Turn lights off","description":"d","tags":["t"]}`),
	} {
		for _, f := range findingsOf(t, text) {
			if f.Severity.IsAtLeast(finding.Warning) {
				t.Errorf("%s: %+v", name, f)
			}
		}
	}
}

func TestACardIsJudgedByItsOwnVersion(t *testing.T) {
	for base, want := range map[string]string{current: "§4.4.5 §4.4.1", legacy: "§5.5.4 of 0.3 §5.5 of 0.3", both: "§4.4.5 §4.4.1"} {
		findings := findingsOf(t, with(base, "/skills/0/tags", "", "/defaultInputModes", `["text"]`))
		if got := findings[0].Section + " " + findings[len(findings)-1].Section; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnOlderCardGetsOneNoteWithEveryStepTo10(t *testing.T) {
	text := withScheme(legacy, `{"type":"http","scheme":"bearer"}`, "/security", `[{"k":[]}]`)

	findings := findingsOf(t, text)
	if len(findings) != 1 || findings[0].Message != "The card would have to change in 3 places for 1.0" {
		t.Fatalf("got %+v", findings)
	}

	for _, step := range []string{"supportedInterfaces", "securityRequirements", "httpAuthSecurityScheme"} {
		if !strings.Contains(findings[0].Fix, step) {
			t.Errorf("%s is not in %q", step, findings[0].Fix)
		}
	}
}

func TestABadDefaultIsFoundAtItsOwnLine(t *testing.T) {
	const parameters = `[{"name":"a","type":"string","default":"1"},{"name":"b","type":"number","default":"1"}]`

	for want, text := range map[string]string{
		"/skills/0/parameters/1/default": with(current, "/skills/0/parameters", parameters),
		input + "/default/1":             withInput(`{"type":"array","items":{"type":"string"},"default":["a",1]}`),
	} {
		isWanted := func(f finding.Finding) bool { return f.Rule == "schema-bad-default" && f.Pointer == want }
		if findings := findingsOf(t, text); !slices.ContainsFunc(findings, isWanted) {
			t.Errorf("want one at %s, got %+v", want, findings)
		}
	}
}
