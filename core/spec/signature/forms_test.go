package signature

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
)

func TestEachFormVerifiesAndSaysWhatItLeavesOut(t *testing.T) {
	key := newKey()
	for _, c := range []struct {
		name, served, signed string
		uncovered            []string
	}{
		{
			"the specification's example",
			`{"name":"Example Agent","description":"","capabilities":{"streaming":false,"pushNotifications":false,"extensions":[]},"skills":[]}`,
			`{"capabilities":{"pushNotifications":false,"streaming":false},"description":"","name":"Example Agent","skills":[]}`, nil,
		},
		{
			"defaults go, optional and unknown fields stay",
			`{"iconUrl":"","provider":null,"url":"u","capabilities":{"extensions":[{"uri":"x","required":false,"params":{"a":""}}]}}`,
			`{"iconUrl":"","url":"u","capabilities":{"extensions":[{"uri":"x","params":{"a":""}}]}}`, nil,
		},
		{
			"unknown fields go",
			`{"description":"","url":"u","security":[],"skills":[{"id":"s","tags":[],"examples":[],"inputSchema":{"type":"object"}}]}`,
			`{"description":"","skills":[{"id":"s","tags":[]}]}`,
			[]string{"/url", "/skills/0/inputSchema"},
		},
		{
			"required fields that were not served",
			`{"name":"N","capabilities":{}}`,
			`{"name":"N","description":"","version":"","capabilities":{},"supportedInterfaces":[],"defaultInputModes":[],"defaultOutputModes":[],"skills":[]}`, nil,
		},
		{
			"empties go",
			`{"name":"N","description":"","url":"u","capabilities":{"extensions":[]},"security":[{"a/b":[]},{"o":["read"],"key":[]}]}`,
			`{"name":"N","url":"u","security":[{"o":["read"]}]}`,
			[]string{"/security/0", "/security/1/key"},
		},
		{
			"the JS SDK's",
			`{"name":"N","description":"","url":"u","icon_url":"i","documentationUrl":"d","documentation_url":"other",
			  "securitySchemes":{"m/tls":{"mtlsSecurityScheme":{}},"two":{"httpAuthSecurityScheme":{"scheme":"Basic"},"apiKeySecurityScheme":{"name":"K"}}},
			  "securityRequirements":[{"schemes":{"two":{"list":[]}}}]}`,
			`{"name":"N","iconUrl":"i","documentationUrl":"d","securitySchemes":{"two":{"apiKeySecurityScheme":{"name":"K"}}}}`,
			[]string{"/url", "/documentation_url", "/securitySchemes/m~1tls", "/securitySchemes/two/httpAuthSecurityScheme", "/securityRequirements"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			signed := with(jsondoc.MustParse(c.served), signatureOf(jsondoc.MustParse(c.signed), key, "k1", ""))
			got := Verify(signed, Keys{Trusted: []byte(jwkOf(key, "k1"))})
			note := ""
			if c.uncovered != nil {
				note = "such as " + c.uncovered[0]
			}

			expect(t, got, Verified, note)
			if !cmp.Equal(got.Uncovered, c.uncovered) {
				t.Errorf("uncovered: %q", got.Uncovered)
			}
		})
	}
}

func TestALongListOfUncoveredFieldsIsCounted(t *testing.T) {
	key := newKey()
	doc := jsondoc.MustParse(`{"name":"N"}`)
	doc = with(doc, signatureOf(doc, key, "k1", ""))

	for i := range 150 {
		doc = doc.With("x"+strconv.Itoa(i), jsondoc.NewInt(i))
	}

	got := Verify(doc, Keys{Trusted: []byte(jwkOf(key, "k1"))})
	expect(t, got, Verified, "150 fields")
	if len(got.Uncovered) != 100 {
		t.Errorf("listed %d", len(got.Uncovered))
	}
}

func TestTamperingIsCaughtOrElseListedAsUncovered(t *testing.T) {
	key := newKey()
	keys := Keys{Trusted: []byte(jwkOf(key, "k1"))}
	var pointers []string

	sample.Without(func(pointer string, _ *jsondoc.Value) bool {
		pointers = append(pointers, pointer)
		return false
	})

	payloads := must(buildPayloads(sample))
	rapid.Check(t, func(t *rapid.T) {
		form := rapid.IntRange(0, len(payloads)-1).Draw(t, "form")
		signature := signatureOfBytes(payloads[form].data, key)
		if got := Verify(with(sample, signature), keys); got.State != Verified {
			t.Fatalf("untouched, got %+v", got)
		}

		at := rapid.SampledFrom(pointers).Draw(t, "at")
		text := jsondoc.NewString("!" + rapid.String().Draw(t, "text"))
		changed := at
		replacement := text
		switch old := sample.At(at); old.Kind() {
		case jsondoc.Object:
			name := rapid.SampledFrom([]string{"url", "icon_url", "tenant", "description", "a/b", ""}).Draw(t, "name")
			changed = jsondoc.Child(at, name)
			replacement = old.With(name, text)
		case jsondoc.Array:
			changed = jsondoc.Item(at, old.Len())
			replacement = jsondoc.NewArray(append(slices.Clone(old.Items()), text)...)
		case jsondoc.Bool:
			replacement = jsondoc.NewBool(old.IsFalse())
		}

		got := Verify(with(sample.Edit(map[string]*jsondoc.Value{at: replacement}), signature), keys)
		listed := slices.ContainsFunc(got.Uncovered, func(pointer string) bool { return strings.HasPrefix(changed+"/", pointer+"/") })
		if got.State != Invalid && (form == 0 || !listed) {
			t.Fatalf("after changing %s, got %+v", changed, got)
		}
	})
}
