package schema

import (
	"slices"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
)

// Breach is how a value breaks a schema. It is zero for one that passes.
type Breach struct {
	Problems []Problem
	// Keywords are those that failed, in any alternative. A schema that allows nothing goes by "false", as does "not".
	Keywords []string
}

// Breach is Validate for a caller that must know which rules were broken.
func (s *Schema) Breach(value *jsondoc.Value) (Breach, error) {
	validator, err := s.thorough()
	if err != nil {
		return Breach{}, err
	}

	failure, err := validator.validate(s.root, value, time.Now().Add(limit.Validation))
	if failure == nil {
		return Breach{}, err
	}
	return Breach{explain(failure, value, nil), failedKeywords(failure, nil)}, nil
}

func failedKeywords(failure *jsonschema.ValidationError, keywords []string) []string {
	for _, cause := range failure.Causes {
		keywords = failedKeywords(cause, keywords)
	}

	if keyword := append(failure.ErrorKind.KeywordPath(), "false")[0]; len(failure.Causes) == 0 && !slices.Contains(keywords, keyword) {
		keywords = append(keywords, keyword)
	}
	return keywords
}
