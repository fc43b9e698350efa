package schema

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"a2adesk/core/base/jsondoc"
)

// Breach says how a value breaks a schema. It is zero for a value that passes.
type Breach struct {
	Problems []Problem
	// Keywords are those that failed, in any alternative. Both "not" and the schema false are listed as "false".
	Keywords []string
}

// Breach is like Validate, but also says which keywords failed.
func (s *Schema) Breach(value *jsondoc.Value) (Breach, error) {
	failure, err := s.validateRoot(value)
	if failure == nil {
		return Breach{}, err
	}

	return Breach{
		Problems: s.explain(failure, value, nil),
		Keywords: appendFailedKeywords(nil, failure),
	}, nil
}

// appendFailedKeywords appends the keyword of each leaf in a tree of failures, without repeats.
func appendFailedKeywords(keywords []string, failure *jsonschema.ValidationError) []string {
	if len(failure.Causes) > 0 {
		for _, cause := range failure.Causes {
			keywords = appendFailedKeywords(keywords, cause)
		}
		return keywords
	}

	keyword := "false"
	if path := failure.ErrorKind.KeywordPath(); len(path) > 0 {
		keyword = path[0]
	}

	if slices.Contains(keywords, keyword) {
		return keywords
	}
	return append(keywords, keyword)
}
