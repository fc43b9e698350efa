package cli_test

import (
	"slices"
	"testing"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/testkit/manualtest"
	"a2adesk/core/testkit/yamltest"
)

func TestThePrintedSchemasAcceptTheManualsFiles(test *testing.T) {
	t := newTerminal(test)
	t.expect(2, "workspace, suite or team", "workspace", "schema", "request")

	var blocks []manualtest.Block
	for _, page := range manualtest.Pages(test) {
		blocks = append(blocks, page.Blocks...)
	}

	for kind, telltaleKeys := range map[string][]string{
		"workspace": {"environments", "checks"},
		"suite":     {"cases"},
		"team":      {"members"},
	} {
		printed := yamltest.Load(test, t.json("workspace", "schema", kind))
		examples := 0

		for _, block := range blocks {
			file, _ := yamldoc.Tree(block.Value) // Most blocks are not YAML.
			hasKey := func(key string) bool { return file.Get(key) != nil }
			if block.Language != "yaml" || !slices.ContainsFunc(telltaleKeys, hasKey) {
				continue
			}

			examples++
			if problems, err := printed.Validate(file, nil); err != nil || len(problems) > 0 {
				t.Errorf("%s is not a %s: %v, %v", block.Location(), kind, problems, err)
			}
		}

		if examples == 0 {
			t.Errorf("the manual shows no %s", kind)
		}
	}
}
