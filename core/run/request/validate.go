package request

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// maxListedProblems bounds the details of one fault.
const maxListedProblems = 50

// InvalidData is the error for data that breaks its schema, could not be checked against it, or holds a mask.
type InvalidData struct {
	// Problems is empty unless the data breaks its schema.
	Problems []schema.Problem
	HasMask  bool

	fault *fault.Fault
}

func (e *InvalidData) Error() string { return e.fault.Message }

// Unwrap returns the fault to show to the user.
func (e *InvalidData) Unwrap() error { return e.fault }

// refuseMasks returns an error if the request was made from a masked copy, and so lacks a secret.
func (r *Request) refuseMasks() error {
	if r.AllowMasks {
		return nil
	}

	texts := []string{r.Metadata, r.RequestMetadata, r.Options.Constraints, r.Options.SiteBody}
	texts = append(texts, r.References...)
	for _, part := range slices.Concat(r.Parts, r.Attachments) {
		texts = append(texts, part.Metadata)
		if part.Kind != protocol.FilePart {
			texts = append(texts, part.Content)
		}
	}

	if !slices.ContainsFunc(texts, secret.IsMasked) {
		return nil
	}

	const text = "The message holds %s in place of a secret, which was not stored"
	refusal := fault.New(fault.Usage, text, secret.Masked).WithHint("Type the secret in its place.")

	return &InvalidData{HasMask: true, fault: refusal}
}

// validate checks JSON text against a contract. One that is nil, or only inferred, accepts anything.
func validate(contract *card.Contract, content string) error {
	if !contract.IsEnforced() {
		return nil
	}

	var problems []schema.Problem
	data, err := jsondoc.Parse(content)
	if err == nil {
		problems, err = contract.ValidateInput(data)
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
