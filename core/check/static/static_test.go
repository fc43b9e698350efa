package static_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"a2adesk/assets"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
	"a2adesk/core/spec/schema/lint"
	"a2adesk/core/testkit/schematest"
)

func trialOf(trials []finding.Trial, rule string) *finding.Trial {
	if i := slices.IndexFunc(trials, func(t finding.Trial) bool { return t.Rule.ID == rule }); i >= 0 {
		return &trials[i]
	}
	return nil
}

func TestOnlyRulesThatApplyAreTried(t *testing.T) {
	for _, c := range []struct{ card, tried, untried string }{
		{current, "card-patch-version", "card-upgrade"},
		{legacy, "card-null-field", "card-patch-version"},
		{site, "card-missing-field", "card-snake-case"},
		{withInput(`{"type":"object"}`), "schema-bad-default", "card-signature-header"},
		{signed(legacy, `{"alg":"ES256"}`), "card-signature-header", "schema-bad-default"},
	} {
		_, trials := check(t, card.Source{Data: []byte(c.card)})
		if tried := trialOf(trials, c.tried); tried == nil || len(tried.Findings) > 0 || trialOf(trials, c.untried) != nil {
			t.Errorf("want %s passed and %s left out, got %+v", c.tried, c.untried, trials)
		}
	}
}

func TestARemoteSchemaIsSkippedUntilItIsAtHand(t *testing.T) {
	const file = `{"type":"string","default":1}`
	sum := sha256.Sum256([]byte(file))
	digest := "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
	text := withTyped(`{"mediaType":"application/a+json","url":"https://a.test/s","digest":"` + digest + `"}`)
	source := card.Source{Data: []byte(text)}

	_, trials := check(t, source)
	remote := trialOf(trials, "schema-not-fetched")
	if !strings.Contains(remote.Skipped, "https://a.test/s") || remote.Findings != nil || trialOf(trials, "schema-digest") != nil {
		t.Errorf("got %+v", trials)
	}

	for served, rule := range map[string]string{file: "schema-bad-default", "{}": "schema-digest"} {
		source.Schemas = map[string][]byte{"https://a.test/s": []byte(served)}
		if c, trials := check(t, source); len(c.Findings()) != 1 || len(trialOf(trials, rule).Findings) != 1 {
			t.Errorf("%s: got %+v", served, c.Findings())
		}
	}
}

func TestPositionsAreThoseOfTheBytesAsServed(t *testing.T) {
	text := "{\r\n\"iconUrl\": \"https://a.test/東京\", \"provider\": {\r\n\"organization\": \"O\"},\r\n" + current[1:]
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, source := range map[string]card.Source{
		"UTF-8": {Data: []byte(text)}, "BOM": {Data: []byte("\ufeff" + text)}, "UTF-16": {Data: []byte(wide)},
		"extended": {Data: []byte(withInput(`{"type":"object","default":1}`)), Extended: []byte(text)},
	} {
		c, trials := check(t, source)
		want := []finding.Finding{{
			Rule: "card-missing-field", Severity: finding.Error, Section: "§4.4.2", Pointer: "/provider/url", Line: 2, Column: 33,
			Message: "url is missing", Evidence: `{"organization": "O"}`, Fix: `Add url as text, such as "https://example.com". The provider's web site.`,
		}}

		if diff := cmp.Diff(want, c.Findings()) + cmp.Diff(want, trials[0].Findings); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// manySkills makes a card whose skills are one text, with its number for each #.
func manySkills(count int, skill string) string {
	skills := make([]string, count)
	for i := range skills {
		skills[i] = strings.ReplaceAll(skill, "#", fmt.Sprint(i))
	}
	return strings.Replace(with(current, "/skills", `"SKILLS"`), `"SKILLS"`, "["+strings.Join(skills, ",")+"]", 1)
}

const soundSkill = `{"id":"s#","name":"Skill #","description":"Does #","tags":["t"]}`

func TestALongCardIsCheckedToItsEndAndItsFindingsAreCapped(t *testing.T) {
	if got := findingsOf(t, with(manySkills(3000, soundSkill), "/skills/2999/tags/-", `1`)); len(got) != 1 || got[0].Pointer != "/skills/2999/tags/1" {
		t.Errorf("got %+v", got)
	}
	if got := findingsOf(t, manySkills(3000, `{}`)); len(got) != 100 || got[0].Pointer != "/skills/0/id" || !strings.Contains(got[99].Message, "not listed") {
		t.Errorf("got %d, from %+v", len(got), got[0])
	}
}

func TestAnyValueAnywhereGivesWellFormedFindings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cheapCards := rapid.SampledFrom(broken).Filter(func(b brokenCard) bool { return b.rule != "schema-not-checked" })
		doc := jsondoc.MustParse(cheapCards.Draw(t, "card").card)

		var pointers []string
		doc.Without(func(pointer string, _ *jsondoc.Value) bool {
			pointers = append(pointers, pointer)
			return false
		})

		pointer := rapid.SampledFrom(pointers[1:]).Draw(t, "pointer")
		doc = doc.Edit(map[string]*jsondoc.Value{pointer: schematest.Value(2).Draw(t, "value")})
		c, err := card.Read(card.Source{Data: []byte(doc.Indented())})
		if err != nil {
			return
		}

		seen := map[string]bool{}
		for _, f := range c.Findings() {
			key := f.Rule + f.Pointer + f.Message
			if seen[key] || f.Line == 0 || f.Evidence == "" || f.Fix == "" || f.Message == "" {
				t.Fatalf("%+v in %s", f, doc)
			}
			seen[key] = true
		}
	})
}

func TestOurOwnSchemasHaveNoFlaws(t *testing.T) {
	files, _ := assets.Schemas.ReadDir("schemas")
	for _, file := range files {
		data, _ := assets.Schemas.ReadFile("schemas/" + file.Name())
		loaded, err := schema.Load(jsondoc.MustParse(string(data)))
		if err != nil {
			t.Fatal(err)
		}
		if flaws, err := lint.Check(loaded); len(flaws) > 0 || err != nil {
			t.Errorf("%s: %+v, %v", file.Name(), flaws, err)
		}
	}
}

func TestTheDemoAgentsPass(t *testing.T) {
	server, err := host.Start(0, nil, demo.Agents()...)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	for _, agent := range server.Agents {
		if agent.Path == demo.FaultyPath {
			continue
		}

		address := server.URL(agent) + card.WellKnownPaths[0]
		if agent.Site != nil {
			address = server.URL(agent) + "/agent-card.json"
		}

		response, err := http.Get(address)
		if err != nil {
			t.Fatal(err)
		}

		data, _ := io.ReadAll(response.Body)
		response.Body.Close()
		for _, f := range findingsOf(t, string(data)) {
			if f.Severity.IsAtLeast(finding.Warning) {
				t.Errorf("%s: %+v", agent.Path, f)
			}
		}
	}
}

func publicCards(t testing.TB) (cards [][]byte) {
	_, files := schematest.PublicCards(t)
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		cards = append(cards, data)
	}
	return cards
}

// The heuristic rules must raise no false alarm on these cards.
func TestGuessesRaiseNoAlarmOnPublicCards(t *testing.T) {
	for _, data := range publicCards(t) {
		for _, f := range findingsOf(t, string(data)) {
			if slices.Contains([]string{"card-credential", "card-overlapping-skills", "schema-misspelt-keyword", "schema-required-undefined"}, f.Rule) {
				t.Errorf("%+v", f)
			}
		}
	}
}
