package team_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/team"
)

const written = `name: Café trip
request: |-
  Plan a trip.
  Keep it cheap.
members:
  - agent: demo:weather
  - name: Inn
    agent: http://inn.example/a2a
steps:
  - id: inn
    agent: Inn
    after: [a, b]
    take:
      day: a/days/0
    when: a/solved == false
    deadline: 90s
    input:
      city: Zürich
      postcode: "01234"
      budget: 1.50
      guests:
        - name: Ann
          adult: true
`

func parse(t *testing.T, text string) team.Team {
	t.Helper()
	parsed, err := team.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	return parsed
}

func TestATeamReadsTheSameHoweverItWasSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(written, "\n", "\r\n"))
	shorthand := strings.NewReplacer(
		"- agent: demo:weather", "- demo:weather",
		"[a, b]", "a, b",
		`"01234"`, "01234",
		"90s", "1 min 30 sec",
	)

	for name, text := range map[string]string{
		"as written":  written,
		"BOM":         "\ufeff" + written,
		"CRLF":        strings.ReplaceAll(written, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(written, "\n", "\r"),
		"UTF-16":      wide,
		"markers":     "# Ours\n---\n" + written + "...\n",
		"last marker": written + "---\n",
		"shorthand":   shorthand.Replace(written),
		"blanks":      written + "    late:\n    text:\n",
	} {
		t.Run(name, func(t *testing.T) { assertEqual(t, "the team", written, parse(t, text).YAML()) })
	}
}

func TestWhatLooksLikeANumberStaysAsTyped(t *testing.T) {
	got := parse(t, "name: 007\nrequest: 1.10\nsteps:\n"+
		"- {id: 01, ask: 0x1F, text: True, after: [010], take: {1.0: 1e3}}\n"+
		"- {id: b, after: 02, input: }\n"+
		"- input: {zip: 01234, big: 9007199254740993, no: no, time: 12:30, phone: +4412, day: 2027-03-04, none: ~, quoted: '3'}")
	step := got.Steps[0]
	texts := fmt.Sprintln(got.Name, got.Request, step.ID, step.Ask, step.Text, step.After, step.Take, got.Steps[1].After)
	assertEqual(t, "texts", "007 1.10 01 0x1F True [010] map[1.0:1e3] [02]", strings.TrimSpace(texts))

	const input = `{"zip":"01234","big":9007199254740993,"no":"no","time":"12:30","phone":"+4412",` +
		`"day":"2027-03-04","none":null,"quoted":"3"}`
	assertEqual(t, "input", input, got.Steps[2].Input.String())
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	const head = "name: T\nsteps:\n  - id: a\n"
	for text, want := range map[string]string{
		"":                                    "no name and no members",
		"- a\n- b":                            "line 1",
		"name: T\nmember: []":                 `line 2, column 1: unknown field "member"`,
		"name: T\nname: U":                    "line 2",
		"name: T\nmembers:\n\t- a":            "line 3 is indented with a tab",
		"name:\u00a0T\nmembers: [a]":          "line 1 has a no-break space",
		"name: Caf\xe9":                       "save it as UTF-8",
		"name: T\n---\nname: U":               "line 2 starts a second document",
		"name: &n T\ndescription: *n":         "line 2 has an alias",
		"members: [{name: A}]":                "Member 1 of the team has no agent",
		"members: [{agent: a, url: b}]":       `unknown field "url"`,
		"members:\n- a\n-\n":                  "Member 2 of the team has no agent",
		head + "    when: !b/solved\n":        "line 4 has the tag !b/solved; put it in quotes",
		head + "    deadline: 30\n":           `line 4: "30" is not a length of time with its unit`,
		head + "    deadline: [1s]\n":         "line 4",
		head + "    input: Seattle\n":         "line 4: this is a list of fields",
		head + "    input: {a: 1, a: 2}\n":    "line 4",
		head + "    text: {a: b}\n":           "line 4",
		"name: " + strings.Repeat("[", 300):   "limit of 256 levels",
		strings.Repeat("- ", 300) + "a":       "limit of 256 levels",
		"name: " + strings.Repeat("a", 1<<20): "limit of 1 MiB",

		"members:\n" + strings.Repeat("- a\n", 1001):                       "at most 1000 members",
		"members: [{name: My Inn, agent: a}, b, {name: my-inn, agent: c}]": "Two members are named my-inn",
	} {
		if _, err := team.Parse([]byte(text)); !strings.Contains(explain(err), want) {
			t.Errorf("%.60q gives %q, not %q", text, explain(err), want)
		}
	}
}

// awkward draws the texts that YAML is apt to take for something else.
var awkward = rapid.OneOf(rapid.String(), rapid.Custom(func(t *rapid.T) string {
	pieces := strings.Split("a|b c| |\n|\n\n|\t|\r|: |:| #|#|- |-|?|'|\"|\\|*|&|!|%|@|`|[|]|{|}|,|>|~|"+
		"null|true|No|007|1.10|1e3|.inf|---|...|<<|é|\u00a0|\u2028|\ufeff|😀", "|")
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(pieces, "|")), 0, 4).Draw(t, "pieces"), "")
}))

func drawValue(t *rapid.T, depth int) *jsondoc.Value {
	switch rapid.IntRange(0, 1+2*min(depth, 1)).Draw(t, "kind") {
	case 0:
		return jsondoc.NewString(awkward.Draw(t, "text"))
	case 1:
		return jsondoc.MustParse(rapid.SampledFrom([]string{"null", "true", "-0", "1.50", "1E+3", "123456789012345678901234567890"}).Draw(t, "scalar"))
	case 2:
		return drawObject(t, depth-1)
	}

	item := rapid.Custom(func(t *rapid.T) *jsondoc.Value { return drawValue(t, depth-1) })
	return jsondoc.NewArray(rapid.SliceOfN(item, 0, 2).Draw(t, "items")...)
}

func drawObject(t *rapid.T, depth int) *jsondoc.Value {
	object := jsondoc.NewObject()
	for _, key := range rapid.SliceOfN(awkward, 0, 2).Draw(t, "keys") {
		object = object.With(key, drawValue(t, depth))
	}
	return object
}

func TestATeamSurvivesBeingWrittenAndRead(t *testing.T) {
	inputs := cmp.Comparer(func(a, b yamldoc.Data) bool { return a.IsZero() && b.IsZero() || a.String() == b.String() })
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return awkward.Draw(t, "text") }
		want := team.Team{Name: "T", Description: text(), Request: text()}

		// What comes before an @ is a credential, which is not written.
		want.Members = []team.Member{{Name: text(), Agent: "a" + strings.ReplaceAll(text(), "@", "")}}

		for range rapid.IntRange(0, 2).Draw(t, "steps") {
			want.Steps = append(want.Steps, team.Step{
				ID:       "a" + text(),
				Agent:    text(),
				Text:     text(),
				When:     text(),
				Input:    yamldoc.Data{Value: drawObject(t, 3)},
				After:    rapid.SliceOfN(awkward, 0, 2).Draw(t, "after"),
				Take:     map[string]team.Reference{text(): team.Reference(text())},
				Deadline: yamldoc.Span(time.Duration(rapid.Int64Range(0, 365*24*3600e3).Draw(t, "ms")) * time.Millisecond),
			})
		}

		got, err := team.Parse([]byte(want.YAML()))
		if diff := cmp.Diff(want, got, inputs, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatalf("%v\n%s\n%s", err, want.YAML(), diff)
		}
	})
}

func TestSpans(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "30s": "30s", " 5 Min ": "5m", "1.5h": "90m", "1h30m": "90m", "2 days": "2d",
		"1.001s": "1001ms", "4.35s": "4350ms", "0.2ms": "1ms",
		"30": "its unit", "-5s": "its unit", "1,5h": "its unit", "soon": "its unit",
		"400d": "longer than a year", strings.Repeat("9", 400) + "s": "longer than a year",
	} {
		span, err := yamldoc.ParseSpan(text)
		wrongSpan := err == nil && span.String() != want
		wrongError := err != nil && (want == "" || !strings.Contains(err.Error(), want))
		if wrongSpan || wrongError {
			t.Errorf("%.20q is %q, %v; not %q", text, span, err, want)
		}
	}
}

func TestCardFilesAreFoundBesideTheTeam(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"ours.yml": "members: [inn.json, ./gone.json, example.com/card.json]", "inn.json": "{}"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	got, err := team.Load(filepath.Join(folder, "ours.yml"))
	assertContains(t, explain(err), "")
	file := filepath.Join(folder, "ours.yml")
	assertEqual(t, "the team", team.Team{Name: "ours", Members: []team.Member{
		{Agent: filepath.Join(folder, "inn.json"), File: file},
		{Agent: filepath.Join(folder, "gone.json"), File: file},
		{Agent: "example.com/card.json", File: file},
	}}, got)
	_, err = team.Load(filepath.Join(folder, "none.yml"))
	assertContains(t, explain(err), "Cannot read", "none.yml")
	_, err = team.Load("demo:none")
	assertContains(t, explain(err), `no built-in team "none"`)
}

func TestAMembersFolderIsRelativeToTheTeamFile(t *testing.T) {
	folder := t.TempDir()
	member := filepath.Join(folder, "agents", "a")
	if err := os.MkdirAll(member, 0o700); err != nil {
		t.Fatal(err)
	}

	path := filepath.Join(folder, "team.yaml")
	if err := os.WriteFile(path, []byte("members: [{agent: agents/a}, {agent: b.invalid/a}]"), 0o600); err != nil {
		t.Fatal(err)
	}

	read, err := team.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	assertEqual(t, "the members", []team.Member{{Agent: member, File: path}, {Agent: "b.invalid/a", File: path}}, read.Members)
}
