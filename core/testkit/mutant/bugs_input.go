package mutant

import "a2adesk/core/base/jsondoc"

// InputBugs depend on the input, or show in the output. The contract tests must find them.
var InputBugs = []Bug{
	{
		Name:     "validates nothing",
		Rules:    []string{"contract-invalid-accepted"},
		Enforces: func(*jsondoc.Value) *jsondoc.Value { return jsondoc.NewObject() },
	},
}
