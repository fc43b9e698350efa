package suite_test

import (
	"testing"

	"a2adesk/core/check/suite"
	"a2adesk/core/testkit/yamltest"
)

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	yamltest.AssertAgrees(t, suite.PublishedSchema(), yamltest.ReadAs[suite.Suite])
}
