package cli_test

import (
	"strings"
	"testing"

	"a2adesk/core/testkit/agenttest"
)

func TestContractCallsAreCountedFirstAndKeptToTheBudget(test *testing.T) {
	t := newTerminal(test)

	const skill = `"inputSchema":{"required":["n"],"properties":{"n":{"type":"integer","minimum":1,"maximum":3}}}`
	agent := agenttest.Start(test, agenttest.WithSkill(skill), agenttest.Echo)

	counts := t.json("check", "-a", agent.URL, "--count-calls")
	if counts.At("/0/valid").Text() != "3" || counts.At("/0/invalid").Text() != "7" || agent.Calls() != "" {
		t.Errorf("got %s after %q", counts, agent.Calls())
	}

	got := t.expects(1, []string{"check", "-a", agent.URL, "--live", "--only", "contract", "--max-calls", "5"},
		"contract-invalid-accepted", "to keep within the budget of 5 calls")
	if !strings.Contains(got.stderr, "10 calls to 1 skill") || strings.Count(agent.Calls(), "Send") != 5 {
		t.Errorf("got %q after %q", got.stderr, agent.Calls())
	}

	t.expects(2, []string{"check", "-a", agent.URL, "--live", "--max-calls", "0"}, "at least 1")
	t.expects(2, []string{"check", "-a", agent.URL, "--live", "--max-time", "0"}, "such as 90s")
}
