package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/check"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

var sarifLevels = map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Info: "note"}

// sarifEscaper keeps brackets from making a link, and braces from making a placeholder (SARIF §3.11.5 and §3.11.6).
var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF renders one run of SARIF 2.1.0, for code scanning. What the baseline has is listed as suppressed.
func SARIF(batch Batch) string {
	writer := sarifWriter{
		run: sarifRun{
			Tool:        sarifTool{Driver: sarifDriver{Name: "A2A Desk", Version: batch.Version, Rules: []sarifRule{}}},
			Invocations: []sarifInvocation{newSARIFInvocation(batch)},
			ColumnKind:  "unicodeCodePoints",
			Results:     []sarifResult{},
		},
		hasKnown:    check.Count(batch.Reports...).Known > 0,
		ruleIndexes: map[string]int{},
		occurrences: map[string]int{},
	}

	for i := range batch.Reports {
		writer.addReport(&batch.Reports[i])
	}

	log := sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{writer.run}}
	data, _ := kv.Marshal(log) // All its types encode.

	return jsondoc.Indent(string(data)) + "\n"
}

func newSARIFInvocation(batch Batch) sarifInvocation {
	invocation := sarifInvocation{Succeeded: true}
	notify := func(level, text string) {
		message := sarifText{Text: sarifEscaper.Replace(oneLine(text))}
		invocation.Notifications = append(invocation.Notifications, sarifNotification{Level: level, Message: message})
	}

	for i := range batch.Reports {
		if report := &batch.Reports[i]; report.Stopped {
			invocation.Succeeded = false
			notify("error", "The check of "+nameOf(report)+" was stopped before the end")
		}
	}
	for _, group := range groupSkips(batch.Reports...) {
		notify("note", "Skipped "+human.Number(group.Count)+": "+group.Reason)
	}
	for _, file := range batch.PassedOver {
		notify("note", "Passed over "+file.Path+": "+file.Reason)
	}

	return invocation
}

type sarifWriter struct {
	run sarifRun
	// hasKnown is set if a baseline has some of the problems. SARIF then wants every result compared with it.
	hasKnown    bool
	ruleIndexes map[string]int
	// occurrences counts the results that have each digest.
	occurrences map[string]int
}

func (w *sarifWriter) addReport(report *check.Report) {
	// The known ones come first, so that they keep their fingerprints when one more of the same flaw appears.
	for _, problem := range report.KnownProblems() {
		result := w.newResult(report, problem)
		result.BaselineState = "unchanged"
		result.Suppressions = []sarifSuppression{{Kind: "external", Justification: "It is in the baseline."}}
		w.run.Results = append(w.run.Results, result)
	}

	for _, problem := range report.Problems() {
		result := w.newResult(report, problem)
		if w.hasKnown {
			result.BaselineState = "new"
			result.Suppressions = []sarifSuppression{}
		}
		w.run.Results = append(w.run.Results, result)
	}
}

func (w *sarifWriter) newResult(report *check.Report, problem check.Problem) sarifResult {
	flaw, _ := kv.Marshal(problem.Trial.Flaw(problem.Finding)) // All its types encode.
	sum := sha256.Sum256(append(flaw, report.Key()...))
	digest := fmt.Sprintf("%x", sum[:12])
	w.occurrences[digest]++

	return sarifResult{
		RuleID:       problem.Rule,
		RuleIndex:    w.indexOfRule(problem),
		Level:        sarifLevels[problem.Severity],
		Message:      sarifText{Text: sarifMessage(report, problem)},
		Locations:    []sarifLocation{{Physical: locate(report, problem)}},
		Fingerprints: map[string]string{"a2adeskFlaw/v1": fmt.Sprintf("%s:%d", digest, w.occurrences[digest])},
	}
}

// indexOfRule adds a problem's rule to the tool's, the first time.
func (w *sarifWriter) indexOfRule(problem check.Problem) int {
	if index, isListed := w.ruleIndexes[problem.Rule]; isListed {
		return index
	}

	rule, isBuiltIn := check.FindRule(problem.Rule)
	if !isBuiltIn {
		rule = problem.Trial.Rule
	}

	driver := &w.run.Tool.Driver
	w.ruleIndexes[problem.Rule] = len(driver.Rules)
	driver.Rules = append(driver.Rules, sarifRule{
		ID:            problem.Rule,
		Description:   sarifText{Text: oneLine(cmp.Or(rule.Demand, problem.Rule))},
		Help:          sarifText{Text: oneLine(rule.Fix)},
		Configuration: sarifConfiguration{Level: sarifLevels[cmp.Or(rule.Severity, problem.Severity)]},
	})

	return w.ruleIndexes[problem.Rule]
}

func sarifMessage(report *check.Report, problem check.Problem) string {
	lines := []string{oneLine(problem.Message)}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+": "+human.Line(text, 600))
		}
	}

	if report.File == "" {
		add("Agent", nameOf(report))
	}
	add("On", problem.Subjects())
	add("At", problem.Pointer)
	add("Sent", problem.Trial.Input.String())
	add("Fix", problem.Fix)

	return sarifEscaper.Replace(strings.Join(lines, "\n"))
}

// locate puts a problem in a file of the repository if it can, since code scanning shows no other.
func locate(report *check.Report, problem check.Problem) sarifPhysicalLocation {
	region := sarifRegion{Line: max(problem.Line, 1), Column: problem.Column}

	switch anchor := report.Anchor; {
	case problem.Trial.CaseFile != "":
		return sarifPhysicalLocation{Artifact: fileArtifact(problem.Trial.CaseFile), Region: region}
	case anchor.Line > 0:
		return sarifPhysicalLocation{Artifact: fileArtifact(anchor.File), Region: sarifRegion{Line: anchor.Line}}
	case anchor.File != "":
		return sarifPhysicalLocation{Artifact: fileArtifact(anchor.File), Region: region}
	}

	if address, err := url.Parse(report.Source); err == nil && address.Host != "" {
		address.RawQuery = address.Query().Encode()
		return sarifPhysicalLocation{Artifact: sarifArtifact{URI: address.String()}, Region: region}
	}

	return sarifPhysicalLocation{Artifact: fileArtifact(report.Source), Region: region}
}

func fileArtifact(path string) sarifArtifact {
	address := url.URL{Path: path}
	if filepath.IsAbs(filepath.FromSlash(path)) {
		address = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}
	}

	return sarifArtifact{URI: address.String()}
}
