package cli_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo"
)

// deskCard returns a sound card, with a line for each skill.
func deskCard(skills ...string) string {
	return `{"name": "Desk", "description": "Helps", "version": "1", "capabilities": {},
"supportedInterfaces": [{"url": "https://desk.example/rpc", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
"defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"], "skills": [
` + strings.Join(skills, ",\n") + "\n]}"
}

func taggedSkill(id string) string {
	return fmt.Sprintf(`{"id": %q, "name": %[1]q, "description": "Does %[1]s", "tags": [%[1]q]}`, id)
}

func untaggedSkill(id string) string {
	return fmt.Sprintf(`{"id": %q, "name": %[1]q, "description": "Does %[1]s"}`, id)
}

func (t *terminal) read(path string) string {
	t.Helper()

	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}

	return string(data)
}

func TestABaselineAcceptsWhatHasMovedAndFailsWhatIsNew(test *testing.T) {
	t := newTerminal(test)
	t.Chdir(t.TempDir())
	check := func(code int, skills []string, texts ...string) {
		t.Helper()
		t.writeIn(".", "cards/desk.json", deskCard(skills...))
		t.expects(code, []string{"check", "./cards/desk.json", "--baseline", "known.json"}, texts...)
	}

	t.writeIn(".", "cards/desk.json", deskCard(untaggedSkill("book"), taggedSkill("pay")))
	t.expect(2, "--write-baseline makes one", "check", "cards", "--baseline", "known.json")
	t.expect(0, "accepts the 1 problem", "check", "cards", "--write-baseline", "known.json")

	check(0, []string{taggedSkill("new"), taggedSkill("pay"), untaggedSkill("book")}, "0 errors", "1 in the baseline")
	check(1, []string{untaggedSkill("book"), untaggedSkill("pay")}, "desk.json:5:", "1 error", "1 in the baseline")
	check(1, []string{untaggedSkill("pay"), taggedSkill("book")}, "1 error", "fixed: /skills/book/tags")

	t.writeIn(".", "cards/other.json", deskCard(untaggedSkill("book")))
	t.expect(1, "not written for cards/other.json", "check", "cards/other.json", "--baseline", "known.json")
	t.expect(0, "accepts the 1 problem", "check", "cards/other.json", "--write-baseline", "known.json")
	check(0, []string{untaggedSkill("book")}, "1 in the baseline")

	t.writeIn(".", "cards/other.json", `{"name": `)
	t.expect(1, "never accepted", "check", "cards", "--write-baseline", "known.json")

	before := t.read("cards/desk.json")
	t.expect(2, "It was left as it is", "check", "cards", "--write-baseline", "cards/desk.json")
	if t.read("cards/desk.json") != before {
		t.Error("a card was overwritten")
	}
}

func TestABaselineOfALiveCheckHoldsOnAnotherPortAndSeed(test *testing.T) {
	t := newTerminal(test)
	t.Chdir(t.TempDir())

	t.expect(0, "Wrote", "check", t.demoAgent(demo.FaultyPath), "--write-baseline", "passive.json")
	t.expect(0, "Wrote", "check", t.demoAgent(demo.FaultyPath), "--live", "--write-baseline", "live.json")
	written := t.read("live.json")

	other := t.demoAgent(demo.FaultyPath)
	got := t.run("check", other, "--live", "--seed", "7", "--baseline", "live.json", "--fail-on", "warning")
	if got.code != 0 || strings.Contains(got.stdout, "fixed") {
		t.Errorf("nothing has changed, but:\n%s", got.stdout)
	}

	cutShort := t.run("check", other, "--live", "--only", "contract", "--max-calls", "2", "--baseline", "live.json")
	if !strings.Contains(cutShort.stdout, "Skipped") || strings.Contains(cutShort.stdout, "fixed") {
		t.Errorf("two calls cannot show a fix, but:\n%s%s", cutShort.stdout, cutShort.stderr)
	}

	t.expect(1, "contract-invalid-accepted", "check", other, "--live", "--baseline", "passive.json")

	t.expect(0, "Wrote", "check", other, "--write-baseline", "live.json")
	if got := t.read("live.json"); strings.Count(got, "\n") != strings.Count(written, "\n") {
		t.Errorf("a check without messages changed\n%s\nto\n%s", written, got)
	}
}

func TestABaselineKnowsACaseWhicheverSuitesAreRun(test *testing.T) {
	t := newTerminal(test)
	weather := t.demoAgent("weather")
	folder := t.enterWorkspace("agents: {weather: %q}", weather)
	t.writeIn(folder, "requests/a.yaml", oneCase("@weather", "First", "Seattle", "absent"))
	t.writeIn(folder, "requests/b.yaml", oneCase("@weather", "First", "Seattle", "absent"))

	t.expect(0, "Wrote", "check", "--suite", "requests/a.yaml", "--write-baseline", "known.json")
	got := t.expects(1, []string{"check", "--suite", "requests", "--baseline", "known.json", "-o", "sarif"})

	var states []string
	for _, result := range jsondoc.MustParse(got.stdout).At("/runs/0/results").Items() {
		file := result.At("/locations/0/physicalLocation/artifactLocation/uri").Str()
		states = append(states, file+" "+result.Get("baselineState").Str())
	}

	want := []string{"requests/a.yaml unchanged", "requests/b.yaml new"}
	if !slices.Equal(slices.Compact(states), want) {
		t.Errorf("the results are %q", states)
	}
}

func TestOneCheckWritesSeveralReports(test *testing.T) {
	t := newTerminal(test)
	repository := t.TempDir()
	t.writeIn(repository, ".git/HEAD", "")
	t.writeIn(repository, "qa/my cards/desk.json", deskCard(taggedSkill("pay"), untaggedSkill("book")))
	t.writeIn(repository, "qa/a2adesk.yaml", "name: QA\nagents:\n  parcels: "+t.demoAgent(demo.FaultyPath))
	t.Chdir(filepath.Join(repository, "qa"))

	t.expect(2, "FORMAT=FILE", "check", "my cards", "--report", "out.xml")
	t.expect(2, `not "pdf"`, "check", "my cards", "--report", "pdf=out.pdf")
	t.expect(2, "Two reports", "check", "my cards", "--report", "json=out", "--report", "text=./out")

	t.expect(1, "tags is missing", "check", "my cards", "@parcels", "--report", "sarif=out/a=b.sarif",
		"--report", "junit=out/junit.xml", "--report", "markdown=out/summary.md", "--report", "html=out/index.html")

	places := map[string]bool{}
	for _, result := range jsondoc.MustParse(t.read("out/a=b.sarif")).At("/runs/0/results").Items() {
		at := result.At("/locations/0/physicalLocation")
		places[at.At("/artifactLocation/uri").Str()+":"+at.At("/region/startLine").Text()] = true
	}
	if len(places) != 2 || !places["qa/my%20cards/desk.json:5"] || !places["qa/a2adesk.yaml:3"] {
		t.Errorf("the results are at %v", places)
	}

	var junit struct {
		Cases []struct {
			Class string `xml:"classname,attr"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(t.read("out/junit.xml")), &junit); err != nil {
		t.Fatal(err)
	}
	if first, last := junit.Cases[0].Class, junit.Cases[len(junit.Cases)-1].Class; first != "my cards/desk_json.card" ||
		!strings.HasPrefix(last, "@parcels.") {
		t.Errorf("the classes are from %s to %s", first, last)
	}

	summary := t.read("out/summary.md")
	if !strings.Contains(summary, "| Desk | my cards/desk.json | Failed | 1 | 0 |") {
		t.Errorf("the summary is\n%s", summary)
	}
	if page := t.read("out/index.html"); strings.Index(page, "</table>") > strings.Index(page, "<article>") {
		t.Errorf("the page is\n%s", page)
	}
}

func TestOnlyAFoldersCardsAreChecked(test *testing.T) {
	t := newTerminal(test)
	t.Chdir(t.TempDir())

	t.writeIn(".", "package.json", `{"name": "app", "version": "1.0.0", "description": "An app"}`)
	t.writeIn(".", "tsconfig.json", "// Settings\n{}")
	t.writeIn(".", "data/people.json", `[{"name": "Ada"}]`)
	t.writeIn(".", "data/project.json", `{"name": "app", "version": "1", "description": "An app"}`)
	t.writeIn(".", "node_modules/sdk/agent-card.json", `{}`)
	t.expect(3, "Passed over package.json", "check", ".")

	t.writeIn(".", "public/.well-known/agent-card.json", deskCard(taggedSkill("book")))
	t.expects(0, []string{"check", "."}, "Passed over node_modules: it holds installed packages", "Desk: 0 errors")
	if got := t.json("check", ".").Get("passedOver"); got.Len() != 5 {
		t.Errorf("it passed over %s", got)
	}
	t.expect(1, "package.json", "check", "package.json")

	for name, damaged := range map[string]string{
		"cut.json":        deskCard()[:60],
		"empty.json":      "",
		"bare.json":       `{"name": "Desk", "description": "Helps", "url": "https://desk.example"}`,
		"agent_card.json": `{}`,
	} {
		path := t.writeIn(".", name, damaged)
		t.expect(1, name+":", "check", ".")

		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheWorkspaceIgnoresAndRegradesFindings(test *testing.T) {
	t := newTerminal(test)
	t.Chdir(t.TempDir())
	t.writeIn(".", "cards/desk.json", deskCard(untaggedSkill("book"), untaggedSkill("pay")))
	t.writeIn(".", "drafts/new/desk.json", deskCard(untaggedSkill("book")))

	for checks, want := range map[string]string{
		`{}`:                                     "3 errors, 0 warnings",
		`ignore: card-missing-field`:             "0 errors, 0 warnings",
		`ignore: ["card-*"]`:                     "3 ignored",
		`ignore: [{path: /skills/1}]`:            "2 errors",
		`ignore: [{path: /skills/bo*}]`:          "1 error,",
		`ignore: [{path: /**/tags}]`:             "0 errors",
		`ignore: [{path: /skill}]`:               "3 errors",
		`ignore: [{file: ./drafts/}]`:            "2 errors",
		`ignore: [{agent: Other}]`:               "3 errors",
		`ignore: [{agent: Desk, reason: Ours.}]`: "ignored. Ours.",
		`ignore: [{rule: card-missing-field, file: "**/new/*.json"}]`:       "2 errors",
		`severity: {card-missing-field: warning}`:                           "0 errors, 3 warnings",
		`severity: [{rule: "*", level: info}, {file: cards, level: error}]`: "2 errors, 0 warnings, 1 note",
	} {
		t.writeIn(".", "a2adesk.yaml", "checks:\n  "+checks)
		if got := t.run("check", "."); !strings.Contains(got.stdout, want) {
			t.Errorf("%s gave\n%s%s", checks, got.stdout, got.stderr)
		}
	}

	t.writeIn(".", "a2adesk.yaml", "checks: {baseline: known.json}")
	t.expect(2, "a2adesk.yaml:1: Cannot read known.json", "check", ".")
	t.expect(0, "Wrote", "check", ".", "--write-baseline", "known.json")
	t.expect(0, "3 in the baseline", "check", ".")
}

const houseRules = `checks:
  rules:
    owner:
      each: card
      description: Every card names its provider.
      schema: {required: [provider]}
    ids:
      each: skill
      severity: warning
      schema: rules/ids.yaml
      fix: Start it with desk.
`

func TestEachCardAndSkillMustMeetTheHouseRules(test *testing.T) {
	t := newTerminal(test)
	t.Chdir(t.TempDir())
	t.writeIn(".", "a2adesk.yaml", houseRules)
	t.writeIn(".", "rules/ids.yaml", "properties:\n  id: {pattern: ^desk, maxLength: 8}")
	t.writeIn(".", "desk.json", deskCard(taggedSkill("desk-pay"), taggedSkill("book")))

	t.expects(1, []string{"check", "desk.json"},
		"error: Every card names its provider (provider: Required) [house-owner]",
		"desk.json:5:2: warning", "/skills/1/id", "Start it with desk.", "1 error, 1 warning")
	t.expect(0, "1 ignored", "check", "desk.json", "--ignore", "house-owner")
}

func TestAFlawUnderChecksStopsTheCheckAndNamesItsLine(test *testing.T) {
	t := newTerminal(test)
	outside := t.writeIn(t.TempDir(), "rule.json", `{"required": ["provider"]}`)
	t.Chdir(t.TempDir())
	t.writeIn(".", "desk.json", deskCard(taggedSkill("book")))
	t.writeIn(".", ".hidden.json", `{}`)
	t.writeIn(".", "linked.json", `{"$ref": "other.json"}`)

	rule := func(schema string) string { return "rules:\n    a:\n      each: card\n      schema: " + schema }
	for checks, want := range map[string]string{
		"ignore:\n    - card-upgrade\n    - card-upgrde": `:4: There is no rule "card-upgrde"; did you mean`,
		"severity:\n    house-none: error":               `:3: There is no rule "house-none"`,
		"severity:\n    card-upgrade: fatal":             ":3: A severity is error, warning or info",
		"ignore:\n    - {rules: card-upgrade}":           "did you mean rule?",
		"ignore:\n    - rule: card-upgrade\n      path:": ":4: path has no value",
		"ignore:\n    - path: cards/desk.json":           ":3: path is a JSON Pointer",
		"ignore: [":                                      "a2adesk.yaml:2:",
		rule("\n        requried: [provider]"):           ":6: \"requried\" is not a keyword",
		rule("linked.json"):                              ":5: linked.json, at /$ref",
		rule("gone.json"):                                ":5: Cannot read gone.json",
		rule(".hidden.json"):                             ":5: a2adesk.yaml may not read",
		rule(outside):                                    ":5: a2adesk.yaml may not read",
	} {
		t.writeIn(".", "a2adesk.yaml", "checks:\n  "+checks)
		t.expect(2, want, "check", "desk.json")
	}
}
