//go:build e2e

package e2e

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/testkit/manualtest"
)

// neverRun gives the reason for each program whose lines are passed over on any page. Any other block
// that cannot be run says why itself, in a comment before it: <!-- not run: REASON -->.
var neverRun = map[string]string{
	"make": "it builds or tests the clone, which is how this test came to run",
	"sudo": "it changes the system",
}

// TestTheManualsCommandsWork runs each page's shell blocks in order, as a reader with an empty folder
// would. The commands and flags of those that are not run are checked in ui/cli.
func TestTheManualsCommandsWork(t *testing.T) {
	demo, _ := url.Parse(demoAgents(t)["Hotels"])
	for _, page := range manualtest.Pages(t) {
		if !slices.ContainsFunc(page.Blocks, manualtest.Block.IsShell) {
			continue
		}

		t.Run(strings.TrimPrefix(page.Name, "docs/"), func(t *testing.T) {
			t.Parallel()
			reader := newReader(t)
			reader.ports[defaultPorts["demo"]] = demo.Port() // A page may take the demo agents as running.

			for _, block := range page.Blocks {
				if block.NotRunReason != "" {
					t.Logf("%s is not run: %s", block.Location(), block.NotRunReason)
				} else if block.IsShell() {
					reader.paste(block)
				}
			}
		})
	}
}
