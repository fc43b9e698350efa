package workspace_test

import (
	"regexp"
	"slices"
	"testing"

	"a2adesk/core/testkit/yamltest"
	"a2adesk/core/workbench/workspace"
)

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	aboutAName := regexp.MustCompile(`^There is no (environment|rule)|cannot name a|^This needs a rule|has no value|^path is a JSON`)

	published := workspace.PublishedSchema()
	if keys := published.Get("properties").Keys(); !slices.Equal(keys, workspace.Keys) {
		t.Errorf("the schema has the keys %q", keys)
	}

	yamltest.AssertAgrees(t, published, func(text string) error {
		for _, problem := range workspace.Parse(text).Problems {
			if !aboutAName.MatchString(problem.Message) {
				return problem
			}
		}

		return nil
	})
}
