package run

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// Verdict says how results compare with the skill's output schema.
type Verdict struct {
	// Checked is false if there is no schema, or no data to check against it.
	Checked  bool
	Problems []schema.Problem
}

// checker validates results, remembering recent verdicts because rows are read again and again.
type checker struct {
	contracts []*card.Contract

	mu       sync.Mutex
	verdicts map[protocol.Part][]schema.Problem
}

func newChecker(setup Setup) *checker {
	c := &checker{verdicts: map[protocol.Part][]schema.Problem{}}
	for _, output := range setup.Outputs {
		contract := card.NewContract(output.Schema, card.Inline)
		contract.MediaType, c.contracts = output.MediaType, append(c.contracts, contract)
	}
	return c
}

// contractFor returns the schema for a media type, or nil if a part of that type is about something else.
func (c *checker) contractFor(mediaType string) *card.Contract {
	if i := slices.IndexFunc(c.contracts, func(c *card.Contract) bool { return card.SameMode(c.MediaType, mediaType) }); i >= 0 {
		return c.contracts[i]
	}
	if main := c.contracts[0]; main.MediaType == "" || slices.Contains([]string{"", "application/json", "text/plain"}, mediaType) {
		return main
	}
	return nil
}

func (c *checker) check(results ...timeline.Result) Verdict {
	var verdict Verdict
	if len(c.contracts) == 0 {
		return verdict
	}

	for _, result := range results {
		for _, part := range result.Parts {
			if problems, applies := c.checkPart(part); applies {
				verdict.Checked = true
				verdict.Problems = append(verdict.Problems, problems...)
			}
		}
	}

	return verdict
}

func (c *checker) checkPart(part protocol.Part) (problems []schema.Problem, applies bool) {
	content := strings.TrimSpace(part.Content)
	// Many agents send their JSON as text, or as a file.
	holdsJSON := part.Kind == protocol.DataPart || part.Kind != protocol.LinkPart &&
		(strings.HasPrefix(content, "{") && strings.HasSuffix(content, "}") || strings.HasPrefix(content, "[") && strings.HasSuffix(content, "]"))
	contract := c.contractFor(part.MediaType)
	if !holdsJSON || contract == nil {
		return nil, false
	}

	c.mu.Lock()
	defer c.mu.Unlock()

	if problems, known := c.verdicts[part]; known {
		return problems, true
	}

	value, err := jsondoc.Parse(content)
	if err != nil {
		return nil, false
	}

	problems, err = contract.Validate(value)
	if err != nil {
		problems = []schema.Problem{schema.Unchecked(err)}
	}
	if len(c.verdicts) > 500 {
		clear(c.verdicts)
	}

	c.verdicts[part] = problems
	return problems, true
}

// Check returns the verdict on a result. It may take up to the limit for one validation.
func (r *Run) Check(result timeline.Result) Verdict { return r.checker.check(result) }

var (
	ruleMismatch = finding.Rule{ID: "result-breaks-schema", Severity: finding.Error, Fix: "Correct the result, or the skill's output schema."}
	ruleNoData   = finding.Rule{ID: "result-has-no-data", Severity: finding.Warning, Fix: "Return the result as a data part."}
)

// maxChecked is how many results the run's findings cover. Each row still has its own verdict.
const maxChecked = 1000

// Findings lists the flaws of the frames and of the results.
func (r *Run) Findings() []timeline.Finding {
	now := r.Snapshot()
	findings := now.Findings
	checked := false
	if len(r.Setup.Outputs) == 0 {
		return findings
	}

	for _, result := range r.Results(maxChecked) {
		verdict := r.Check(result)
		checked = checked || verdict.Checked
		for _, problem := range verdict.Problems[:min(len(verdict.Problems), max(0, 200-len(findings)))] {
			found := ruleMismatch.At(problem.Pointer, fmt.Sprintf("%s: %s", result.Title, problem.Message))
			findings = append(findings, timeline.Finding{Finding: found, Entry: result.Entry, Count: 1})
		}
	}

	if !checked && now.State.Task() == protocol.Completed {
		found := ruleNoData.At("", "The skill has an output schema, but no result holds data")
		findings = append(findings, timeline.Finding{Finding: found, Entry: now.StatusEntry, Count: 1})
	}

	return findings
}
