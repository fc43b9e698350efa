package cli_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"a2adesk/core/serve/demo"
)

// standings describes the rows that the window's table would have.
func (t *terminal) standings(folder, environment string) (rows []string) {
	t.Helper()

	bench, in, closeAll := t.openBench(folder, environment)
	defer closeAll()

	listed, err := bench.ListStandings(in)
	if err != nil {
		t.Fatal(err)
	}

	for _, row := range listed {
		var failed []bool
		for _, point := range row.Trend {
			failed = append(failed, point.Errors > 0)
		}
		rows = append(rows, fmt.Sprint(row.Title, " ", failed))
	}

	return rows
}

func TestARecordedCheckIsKeptForItsAgentAndEnvironment(test *testing.T) {
	t := newTerminal(test)
	folder := t.TempDir()
	t.Chdir(folder)

	const definition = "agents: {desk: desk.json, parcels: %q}\nenvironments: {dev: {}, qa: {}}"
	desk := t.writeIn(folder, "desk.json", deskCard(taggedSkill("book")))
	t.writeIn(folder, "a2adesk.yaml", fmt.Sprintf(definition, t.demoAgent(demo.FaultyPath)))

	t.expect(1, "2 cards", "check", "@desk", "@parcels", "--env", "dev", "--record")
	t.expect(0, "0 errors", "check", "@desk", "--env", "qa")
	t.expect(0, "0 errors", "check", "demo:weather", "--env", "qa", "--record")
	t.expect(0, "0 errors", "check", "demo:weather", "--env", "qa", "--record")

	if err := os.Remove(desk); err != nil {
		t.Fatal(err)
	}
	t.expect(3, "Cannot read", "check", "@desk", "--env", "dev", "--record")

	for environment, want := range map[string][]string{
		"dev": {"desk [false true]", "parcels [true]", "Weather [false]"},
		"qa":  {"desk []", "parcels []", "Weather [false]"},
	} {
		if got := t.standings(folder, environment); !slices.Equal(got, want) {
			t.Errorf("%s has %q", environment, got)
		}
	}
}
