//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/spec/card"
)

func TestTheJavaScriptClientsCallEachKindOfLocalAgent(t *testing.T) {
	const example = "../../core/serve/wasm/example"
	module := filepath.Join(t.TempDir(), "words.wasm")
	build := exec.Command("go", "build", "-o", module, example)
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	for _, c := range []struct {
		args  []string
		skill string
		data  string
		want  string
	}{
		{
			args:  []string{"card", "../../core/serve/cardedit/templates/schemas.json"},
			skill: "quote",
			data:  `{"destination":"Oslo","weightKg":2}`,
			want:  `{"currency":"EUR","days":3,"price":12.5}`,
		},
		{
			args:  []string{"mcp", "--", "node", everything, "stdio"},
			skill: "get-sum",
			data:  `{"a":2,"b":3}`,
			want:  `"The sum of 2 and 3 is 5."`,
		},
		{
			args:  []string{"wasm", module, "--card", example + "/agent-card.json", "--time-limit", "1m"},
			skill: "count-words",
			data:  `{"text":"to be or not to be","top":1}`,
			want:  `{"distinct":4,"top":[{"word":"be","count":2}],"words":6}`,
		},
	} {
		t.Run(c.args[0], func(t *testing.T) {
			isReady := func(line string) bool { return line == "ready" }
			lines := serve(t, isReady, headless, append([]string{"serve"}, c.args...)...)
			_, address, _ := strings.Cut(lines[0], "\t")
			var want string

			for _, transport := range []string{"JSONRPC", "HTTP+JSON"} {
				for _, way := range []string{"send", "get", "stream"} {
					want += fmt.Sprintln(transport, way, "completed", c.want)
				}
			}

			for _, version := range []string{"v1", "v03"} {
				script := filepath.Join("testdata", "interop", version, "client.mjs")
				got, err := exec.Command("node", script, address+card.WellKnownPaths[0], c.skill, c.data).CombinedOutput()
				if err != nil || string(got) != want {
					t.Errorf("%s: %v: got\n%swant\n%s", version, err, got, want)
				}
			}
		})
	}
}
