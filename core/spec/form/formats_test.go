package form_test

import (
	"os"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema/sample"
)

func zodForm(t *testing.T) tester {
	t.Helper()
	text, err := os.ReadFile("testdata/zod.json")
	if err != nil {
		t.Fatal(err)
	}
	return newTester(t, string(text))
}

func TestATimeIsSentAsItsPatternWantsIt(test *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		test.Fatal(err)
	}

	local := time.Local
	time.Local = berlin
	test.Cleanup(func() { time.Local = local })

	t := zodForm(test)
	for _, c := range []struct{ field, typed, want string }{
		{"utc", "2027-02-01 14:00", "2027-02-01T13:00:00Z"},
		{"utc", "1 Jul 2027 00:30", "2027-06-30T22:30:00Z"},
		{"utc", "2027-02-01T14:00:00.25-08:00", "2027-02-01T22:00:00.25Z"},
		{"utc", "2027-02-01T14:00:00.50Z", "2027-02-01T14:00:00.50Z"},
		{"offset", "2027-02-01 14:00", "2027-02-01T14:00:00+01:00"},
		{"local", "2027-02-01 14:00", "2027-02-01T14:00:00"},
		{"local", "2027-02-01 14:00 +03:00", "2027-02-01T11:00:00Z"},
		{"millis", "2027-02-01 14:00", "2027-02-01T13:00:00.000Z"},
		{"minutes", "2027-02-01 14:00", "2027-02-01T13:00Z"},
		{"date", "1 Feb 2027", "2027-02-01"},
		{"time", "14:00", "14:00"},
		{"time", "2pm", "14:00:00"},
		{"seconds", "9:30", "09:30:00"},
	} {
		field := t.field(c.field)
		field.SetText(c.typed)
		t.want("/"+c.field, `"`+c.want+`"`)
		t.wantProblem(field, "")
	}

	// Neither the seconds nor a zone that was typed are dropped to fit.
	t.field("minutes").SetText("2027-02-01 14:00:30")
	t.wantProblem(t.field("minutes"), "Must be a valid date-time in UTC, like 2027-01-12T09:30Z")
	t.field("time").SetText("14:00 +03:00")
	t.wantProblem(t.field("time"), "Must be a valid time, like 09:30:00")
}

func TestAGeneratedPatternIsExplainedByAnExampleThatPasses(test *testing.T) {
	t := zodForm(test)
	nearMisses := map[string]string{
		"utc":   "2027-02-01T14:00:00+01:00",
		"email": "user@localhost",
		"uuid":  "123e4567-e89b-02d3-0456-426614174000",
		"uuid7": "123e4567-e89b-42d3-a456-426614174000",
	}

	for _, field := range t.Root.Children {
		for _, wrong := range []string{"?!", nearMisses[field.Name]} {
			field.Set(jsondoc.NewString(wrong))
			problem := t.Snapshot().Check()[field]
			_, example, _ := strings.Cut(problem, ", like ")
			if example == "" || len(problem) > 80 {
				t.Errorf("%s with %q: %q", field.Name, wrong, problem)
			}

			field.Set(jsondoc.NewString(example))
			t.wantProblem(field, "")
		}
	}

	value, err := sample.Generate(t.Schema, 0, time.Date(2027, 1, 5, 0, 0, 0, 0, time.UTC))
	if err != nil || value.Len() != len(t.Root.Children) || value.Get("millis").Str() != "2027-01-21T09:30:00.000Z" {
		t.Errorf("the sample is %s (%v)", value, err)
	}
}

func TestAnAuthorsOwnPatternIsShownAndNotTakenForATime(test *testing.T) {
	t := newTester(test, `{"properties":{"lap":{"pattern":"^\\d\\d:\\d\\d:\\d\\d$"},"work":{"format":"email","pattern":"@corp\\.test$"}}}`)
	t.field("lap").SetText("9:30")
	t.want("/lap", `"9:30"`)
	t.wantProblem(t.field("lap"), `Must match the pattern ^\d\d:`)
	t.field("work").SetText("user@example.com")
	t.wantProblem(t.field("work"), `Must match the pattern @corp`)
}
