package team_test

import (
	"testing"

	"a2adesk/core/team"
	"a2adesk/core/testkit/yamltest"
)

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	yamltest.AssertAgrees(t, team.PublishedSchema(), yamltest.ReadAs[team.Team])
}
