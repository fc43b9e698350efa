package request

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema"
)

// maxListedProblems bounds the details of one fault.
const maxListedProblems = 50

// InvalidData is the error for data that breaks its schema, or that could not be checked against it.
type InvalidData struct {
	// Problems is empty if the data could not be checked.
	Problems []schema.Problem

	fault *fault.Fault
}

func (e *InvalidData) Error() string { return e.fault.Message }

// Unwrap returns the fault to show to the user.
func (e *InvalidData) Unwrap() error { return e.fault }

// validate checks JSON text against a contract. One that is nil, or only inferred, accepts anything.
func validate(contract *card.Contract, content string) error {
	if !contract.IsEnforced() {
		return nil
	}

	var problems []schema.Problem
	data, err := jsondoc.Parse(content)
	if err == nil {
		problems, err = contract.Validate(data)
	}

	if err != nil {
		return &InvalidData{fault: fault.New(fault.Usage, "The data could not be checked against the schema: %v", err)}
	}
	if len(problems) == 0 {
		return nil
	}

	mismatch := fault.New(fault.Usage, "The data does not match the schema")
	for _, problem := range problems[:min(len(problems), maxListedProblems)] {
		mismatch.Details = append(mismatch.Details, problem.String())
	}

	return &InvalidData{Problems: problems, fault: mismatch}
}
