package workspace_test

import (
	"fmt"
	"strings"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/workbench/workspace"
)

func TestAFlawLeavesTheRestWorking(t *testing.T) {
	definition := workspace.Parse(`x-owner: support
agents:
  good: localhost:1
  empty:
  long:
    adress: localhost:2
  headed:
    address: localhost:3
    headers: {"Bad name": x, X-Count: 3}
environments:
  dev: {n: 1, token: abc, 2nd: x}
  live:
producton: [live]
production: [gone, live]
secrets: [token]
`)

	var problems []string
	for _, problem := range definition.Problems {
		problems = append(problems, problem.Error())
	}

	const want = `a2adesk.yaml:13: "producton" is not a known key; did you mean production?
a2adesk.yaml:4: The agent "empty" needs a name and an address
a2adesk.yaml:6: "adress" is not a known key; did you mean address?
a2adesk.yaml:5: The agent "long" needs a name and an address
a2adesk.yaml:9: "Bad name" is not a header with a text as its value
a2adesk.yaml:11: token is a secret, so its value must not be in a file. It is not used
a2adesk.yaml:11: "2nd" cannot name a variable: start with a letter, and use letters, digits, _ . and -
a2adesk.yaml:14: There is no environment "gone" to mark as production`
	if got := strings.Join(problems, "\n"); got != want {
		t.Errorf("the problems are:\n%s", got)
	}

	if got := fmt.Sprint(definition.Agents); got != "[{good localhost:1 []} {headed localhost:3 [{X-Count 3}]}]" {
		t.Errorf("the agents are %s", got)
	}

	dev := definition.Environments[0]
	live := definition.Environments[1]
	if len(dev.Variables) != 1 || dev.IsProduction || !live.IsProduction {
		t.Errorf("the environments are %+v", definition.Environments)
	}
}

func TestBrokenYAMLIsMarkedWithItsLine(t *testing.T) {
	problems := workspace.Parse("agents:\n  a: localhost:1\n\tb: localhost:2\n").Problems

	if len(problems) != 1 || problems[0].Line != 3 {
		t.Errorf("the problems are %+v", problems)
	}
}

func TestAMissingEnvironmentIsBlamedOnTheRightThing(t *testing.T) {
	for source, want := range map[string]string{
		"environments: {dev: {}}":   "Use dev.",
		"environments:\n\tlive: {}": "Correct ",
		"":                          "a2adesk.yaml defines none.",
	} {
		w := workspace.Workspace{Definition: workspace.Parse(source)}

		_, err := w.Environment("live")
		if hint := fault.From(err).Hint; !strings.Contains(hint, want) {
			t.Errorf("for %q, the hint is %q", source, hint)
		}
	}
}
