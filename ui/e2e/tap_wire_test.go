//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/spec/card"
)

var loopbackHosts = regexp.MustCompile(`(127\.0\.0\.1|localhost):\d+`)

// sniffAgent puts a sniffer before an agent, and returns it with the file of a card that leads to it.
func sniffAgent(t *testing.T, agent string) (s *sniffer, cardFile string) {
	t.Helper()

	response, err := http.Get(strings.TrimSuffix(agent, "/") + card.WellKnownPaths[0])
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()

	s = &sniffer{hosts: map[string]string{}}
	text, _ := io.ReadAll(response.Body) // A part of a card is refused later.
	text = loopbackHosts.ReplaceAllFunc(text, func(host []byte) []byte { return []byte(s.before(t, string(host))) })

	cardFile = filepath.Join(t.TempDir(), "card.json")
	if err := os.WriteFile(cardFile, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return s, cardFile
}

// tapUntilCleanup taps one agent, and returns the address for its callers.
func tapUntilCleanup(t *testing.T, args ...string) string {
	t.Helper()

	args = append([]string{"A2ADESK_HOME=" + t.TempDir(), headless, "serve", "tap"}, args...)
	lines := serve(t, func(line string) bool { return line == "ready" }, "env", args...)

	_, address, _ := strings.Cut(lines[0], "\t")
	return address
}

// Ids and times differ from one run to the next, so the same run is watched on both sides of the tap.
func TestEveryScenarioHasTheSameBytesOnBothSidesOfTheTap(t *testing.T) {
	forEachOfficialInterface(t, func(c caller, agent string) {
		agentSide, agentCard := sniffAgent(c.T, agent)

		var atCaller []sniffed
		c.Run("through the tap", func(t *testing.T) {
			callerSide, tapCard := sniffAgent(t, tapUntilCleanup(t, agentCard))

			c := c
			c.T = t
			c.flags = append(c.flags, "-a", tapCard)
			c.playScenarios()
			atCaller = callerSide.stop()
		})

		compareSides(c.T, atCaller, agentSide.stop())
	})
}

// isOpenEnded matches what a caller may leave before the agent has finished it: a stream or a WebSocket.
var isOpenEnded = regexp.MustCompile(`text/event-stream|Upgrade: websocket|SendStreamingMessage|Subscri`)

func compareSides(t *testing.T, atCaller, atAgent []sniffed) {
	const fewestScenarioCalls = 40

	if len(atCaller) < fewestScenarioCalls {
		t.Errorf("only %d connections or streams were seen", len(atCaller))
	}

	whole := 0
	for _, got := range atCaller {
		i := slices.Index(atAgent, got)
		if i >= 0 {
			whole++
		} else if isOpenEnded.MatchString(got.sent) {
			i = slices.IndexFunc(atAgent, func(given sniffed) bool {
				return given.sent == got.sent && strings.HasPrefix(given.received, got.received)
			})
		}

		if i < 0 {
			t.Fatalf("the caller sent %q\nand got %q", got.sent, got.received)
		}
		atAgent = slices.Delete(atAgent, i, i+1)
	}

	for _, given := range atAgent {
		t.Errorf("the agent got %q\nand sent %q", given.sent, given.received)
	}
	t.Logf("%d of %d were the same to their end, and the rest until the caller left", whole, len(atCaller))
}

func TestTheOfficialJavaScriptClientsReadEachInjectedFault(t *testing.T) {
	script, err := os.ReadFile(filepath.Join("testdata", "interop", "faults.mjs"))
	if err != nil {
		t.Fatal(err)
	}

	// Each pattern is for the way, the number of events and the error, on every transport.
	outcomes := map[string]string{
		"delay=10ms":              `^(send\t1|stream\t7)\t$`,
		"503":                     `\t0\t.*(503|UNAVAILABLE)`,
		"error=TaskNotFoundError": `\t0\t.*(TaskNotFound|-32001|NOT_FOUND)`,
		"cut=2":                   `^(send\t0|stream\t2)\t.`,
	}

	for _, version := range []string{"v1", "v03"} {
		agent := interopAgent(t, version)

		for injected, outcome := range outcomes {
			t.Run(version+" "+injected, func(t *testing.T) {
				cardURL := tapUntilCleanup(t, agent, "--fault", injected) + card.WellKnownPaths[0]

				client := exec.Command("node", "--input-type=module", "-", cardURL, version)
				client.Dir = filepath.Join("testdata", "interop", version)
				client.Stdin = strings.NewReader(string(script))
				client.Stderr = os.Stderr

				output, err := client.Output()
				lines := strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")
				if err != nil || len(lines) != 6 {
					t.Fatalf("%v: %s", err, output)
				}

				for _, line := range lines {
					if _, result, _ := strings.Cut(line, "\t"); !regexp.MustCompile(outcome).MatchString(result) {
						t.Errorf("got %q", line)
					}
				}
			})
		}
	}
}
