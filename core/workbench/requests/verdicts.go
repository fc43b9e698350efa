package requests

import (
	"errors"
	"path/filepath"
	"strings"
	"time"

	"a2adesk/core/base/event"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/kv"
	"a2adesk/core/check"
	"a2adesk/core/check/suite"
	"a2adesk/core/run"
	"a2adesk/core/workbench/workspace"
)

// VerdictBucket is the bucket that Verdicts uses.
const VerdictBucket = "verdicts"

// maxFindings is how many findings a verdict keeps. A case with many rows may have thousands.
const maxFindings = 50

// VerdictsChanged is published when this process has recorded a verdict.
type VerdictsChanged struct{ event.Base }

// Result is how one case went, over all its rows and repeats.
type Result struct {
	Outcome check.Outcome `json:"outcome"`
	Took    time.Duration `json:"took"`
	// Findings are masked.
	Findings []finding.Finding `json:"findings,omitempty"`
	// Runs are those that were recorded, in order.
	Runs []run.ID `json:"runs,omitempty"`
}

// Verdict is the last result of a case in an environment.
type Verdict struct {
	Result
	Ref
	Environment string    `json:"environment,omitempty"`
	Ended       time.Time `json:"ended"`
	// Digest is that of the case when it ran.
	Digest string `json:"digest"`
}

// IsCurrent reports whether a case is as it was when it got this verdict.
func (v Verdict) IsCurrent(c Case) bool { return v.Digest == c.Digest }

// Verdicts keeps the last verdict of each case in each environment. Each has its own record, so that processes which
// run the same file do not overwrite each other's.
type Verdicts struct {
	records kv.Records[Verdict]
	events  *event.Bus
}

// NewVerdicts keeps verdicts in a bucket.
func NewVerdicts(bucket kv.Bucket, events *event.Bus) Verdicts {
	return Verdicts{records: kv.Records[Verdict]{Bucket: bucket}, events: events}
}

func environmentKey(folder workspace.Folder, environment string) string {
	return folder.Key() + digest(environment) + "/"
}

func (v Verdict) key(folder workspace.Folder) string {
	return environmentKey(folder, v.Environment) + digest(v.File+"\n"+v.ID)
}

// Record stores the results of some of a suite's cases, by their index in it. The suite is the whole file at the
// path, as it was parsed, and must have gone to its own agent. A skipped case keeps the verdict that it had. Nothing
// is stored for a file that is not among the workspace's requests.
func (s Verdicts) Record(in *workspace.Environment, path string, whole suite.Suite, results map[int]Result) error {
	folder := in.Workspace.Folder
	name, isRequest := nameIn(folder, path)
	if !isRequest {
		return nil
	}

	refs := RefsOf(name, whole)
	batch := kv.NewBatch(s.records.Bucket)

	for index, result := range results {
		if result.Outcome == check.Skipped {
			continue
		}

		result.Findings = result.Findings[:min(len(result.Findings), maxFindings)]
		verdict := Verdict{
			Result:      result,
			Ref:         refs[index],
			Environment: in.Name,
			Ended:       time.Now(),
			Digest:      digestOf(whole.Agent, whole.Cases[index]),
		}
		if err := kv.Save(batch, verdict.key(folder), verdict); err != nil {
			return err
		}
	}

	defer s.events.Publish(VerdictsChanged{})
	return batch.Commit()
}

func nameIn(folder workspace.Folder, path string) (name string, isRequest bool) {
	absolute, absErr := filepath.Abs(path)
	parent, linkErr := filepath.EvalSymlinks(filepath.Dir(absolute))
	name, isInside := folder.Relative(filepath.Join(parent, filepath.Base(path)))

	return name, errors.Join(absErr, linkErr) == nil && isInside && strings.HasPrefix(name, Root+"/")
}

// In returns the verdicts of an environment, including those of cases that have changed since.
func (s Verdicts) In(environment *workspace.Environment) (map[Ref]Verdict, error) {
	all, err := s.records.All(environmentKey(environment.Workspace.Folder, environment.Name))

	byCase := make(map[Ref]Verdict, len(all))
	for _, verdict := range all {
		byCase[verdict.Ref] = verdict
	}

	return byCase, err
}

// follow gives verdicts, in every environment, the places that their cases have moved to. It deletes those whose new
// place is the zero Ref.
func (s Verdicts) follow(folder workspace.Folder, placeOf func(Ref) Ref) error {
	all, err := s.records.All(folder.Key())
	if err != nil {
		return err
	}

	var oldKeys []string
	batch := kv.NewBatch(s.records.Bucket)

	for _, verdict := range all {
		place := placeOf(verdict.Ref)
		if place == verdict.Ref {
			continue
		}

		oldKeys = append(oldKeys, verdict.key(folder))
		if place != (Ref{}) {
			verdict.Ref = place
			err = errors.Join(err, kv.Save(batch, verdict.key(folder), verdict))
		}
	}

	if len(oldKeys) == 0 {
		return nil
	}

	defer s.events.Publish(VerdictsChanged{})
	return errors.Join(err, s.records.Delete(oldKeys...), batch.Commit())
}
