package run

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

const (
	// maxCheckedResults is how many results the run's findings cover. Each row still has its own verdict.
	maxCheckedResults = 1000
	// maxFindings is the count at which no more schema problems are added to a run's findings.
	maxFindings    = 200
	maxCachedParts = 500
)

var (
	ruleMismatch = finding.Rule{
		ID:       "result-breaks-schema",
		Severity: finding.Error,
		Fix:      "Correct the result, or the skill's output schema.",
	}
	ruleNoData = finding.Rule{
		ID:       "result-has-no-data",
		Severity: finding.Warning,
		Fix:      "Return the result as a data part.",
	}
)

// Verdict says how results compare with the skill's output schema.
type Verdict struct {
	// Checked is false if there is no schema, or no data to check against it.
	Checked  bool
	Problems []schema.Problem
	// Masked is set if some data could not be judged, because only a masked copy of it is left.
	Masked bool
}

// Matches reports whether the results are known to match the schema.
func (v Verdict) Matches() bool { return v.Checked && !v.Masked && len(v.Problems) == 0 }

// CheckResult returns the verdict on a result. It may take as long as the time limit for one validation.
func (r *Run) CheckResult(result answer.Result) Verdict {
	return r.checkResults(result)
}

// checkResults validates the true form of some results, and masks what the problems quote.
func (r *Run) checkResults(results ...answer.Result) Verdict {
	var verdict Verdict
	if len(r.Setup.Outputs) == 0 {
		return verdict
	}

	for _, result := range results {
		for _, part := range framework.WithRole(r.Unmask(result).Parts, framework.Content) {
			problems, checked := r.validator.validatePart(part)
			verdict.Checked = verdict.Checked || checked

			shown := r.maskProblems(part, problems)
			verdict.Problems = append(verdict.Problems, shown...)
			verdict.Masked = verdict.Masked || len(shown) < len(problems)
		}
	}

	return verdict
}

// maskProblems also drops the problems with a value of which only a masked copy is left: the mask may be the cause.
func (r *Run) maskProblems(part protocol.Part, problems []schema.Problem) []schema.Problem {
	if len(problems) == 0 {
		return nil
	}

	var withMasks *jsondoc.Value
	if secret.IsMasked(part.Content) && r.Snapshot().Masked {
		withMasks, _ = jsondoc.Parse(part.Content)
	}

	mask := r.Mask()

	var kept []schema.Problem
	for _, problem := range problems {
		if !secret.IsMasked(withMasks.At(problem.Pointer).Str()) {
			kept = append(kept, schema.Problem{Pointer: mask.Text(problem.Pointer), Message: mask.Excerpt(problem.Message)})
		}
	}

	return kept
}

// Findings lists the flaws in the run's frames and results.
func (r *Run) Findings() []timeline.Finding {
	snapshot := r.Snapshot()
	findings := append(r.targetFindings(), snapshot.Findings...)
	if len(r.Setup.Outputs) == 0 || snapshot.IsStaged {
		return findings
	}

	results := r.Answer().Results

	hasData := false
	for _, result := range results[:min(len(results), maxCheckedResults)] {
		verdict := r.CheckResult(result)
		hasData = hasData || verdict.Checked

		for _, problem := range verdict.Problems {
			if len(findings) >= maxFindings {
				break
			}

			found := ruleMismatch.At(problem.Pointer, result.Title+": "+problem.Message)
			findings = append(findings, timeline.Finding{Finding: found, Entry: result.Entry, Count: 1})
		}
	}

	if !hasData && snapshot.State.Task() == protocol.Completed {
		found := ruleNoData.At("", "The skill has an output schema, but no result holds data")
		findings = append(findings, timeline.Finding{Finding: found, Entry: snapshot.StatusEntry, Count: 1})
	}

	return findings
}

// resultValidator validates results against output schemas. It caches the problems of recent parts,
// because rows are read again and again.
type resultValidator struct {
	contracts []*card.Contract

	mu    sync.Mutex
	cache map[protocol.Part][]schema.Problem
}

func newResultValidator(outputs []Output) *resultValidator {
	v := &resultValidator{cache: map[protocol.Part][]schema.Problem{}}
	for _, output := range outputs {
		contract := card.NewContract(output.Schema, card.Inline)
		contract.MediaType = output.MediaType
		v.contracts = append(v.contracts, contract)
	}

	return v
}

// hasSecrets reports whether any of the schemas marks a value as a secret.
func (v *resultValidator) hasSecrets() bool {
	return slices.ContainsFunc(v.contracts, func(contract *card.Contract) bool {
		loaded, _ := contract.Schema() // One that cannot be used is a finding on the card.
		return loaded != nil && loaded.HasSecrets()
	})
}

// secretsIn returns the marked values in an event's artifacts and messages.
func (v *resultValidator) secretsIn(event *protocol.Event) []string {
	var parts []protocol.Part
	for _, artifact := range event.Artifacts {
		parts = append(parts, artifact.Parts...)
	}

	for _, message := range []*protocol.Message{event.Message, event.Status.Message} {
		if message != nil && !message.FromUser {
			parts = append(parts, message.Parts...)
		}
	}

	var secrets []string
	for _, part := range parts {
		loaded, _ := v.contractFor(part.MediaType).Schema()
		if loaded != nil && mayHoldJSON(part.Kind, strings.TrimSpace(part.Content)) {
			value, _ := jsondoc.Parse(part.Content) // Text that is not JSON has no marked values.
			secrets = slices.AppendSeq(secrets, maps.Values(loaded.Secrets(value)))
		}
	}

	return secrets
}

func (v *resultValidator) validatePart(part protocol.Part) (problems []schema.Problem, checked bool) {
	content := strings.TrimSpace(part.Content)
	contract := v.contractFor(part.MediaType)
	if contract == nil || !mayHoldJSON(part.Kind, content) {
		return nil, false
	}

	v.mu.Lock()
	defer v.mu.Unlock()

	if cached, ok := v.cache[part]; ok {
		return cached, true
	}

	value, err := jsondoc.Parse(content)
	if err != nil {
		return nil, false
	}

	problems, err = contract.Validate(value)
	if err != nil {
		problems = []schema.Problem{schema.UncheckedProblem(err)}
	}

	if len(v.cache) > maxCachedParts {
		clear(v.cache)
	}
	v.cache[part] = problems

	return problems, true
}

// contractFor returns the schema for a media type, or nil if no schema covers parts of that type.
func (v *resultValidator) contractFor(mediaType string) *card.Contract {
	for _, contract := range v.contracts {
		if card.SameMode(contract.MediaType, mediaType) {
			return contract
		}
	}

	main := v.contracts[0]
	isGenericType := mediaType == "" || mediaType == "application/json" || mediaType == "text/plain"
	if main.MediaType == "" || isGenericType {
		return main
	}

	return nil
}

// mayHoldJSON accepts more than data parts, because many agents send their JSON as text or as a file.
func mayHoldJSON(kind protocol.PartKind, content string) bool {
	switch kind {
	case protocol.DataPart:
		return true
	case protocol.LinkPart:
		return false
	default:
		isObject := strings.HasPrefix(content, "{") && strings.HasSuffix(content, "}")
		isArray := strings.HasPrefix(content, "[") && strings.HasSuffix(content, "]")
		return isObject || isArray
	}
}
