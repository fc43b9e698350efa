package cli

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/check"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/cli/output"
)

// baselineFlags choose the baseline that a check is compared with, or that it writes.
type baselineFlags struct {
	readFrom string
	writeTo  string
}

func (f *baselineFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.readFrom, "baseline", "", "fail only on findings that this `file` does not have")
	flags.StringVar(&f.writeTo, "write-baseline", "", "accept all that is found, by writing it to this `file`")
}

// readPolicy returns the workspace's policy, with the flags' baseline in place of its own. A baseline that is to be
// written is read too, since it keeps what this check does not look for.
func (f *baselineFlags) readPolicy(in *workspace.Workspace) (*check.Policy, error) {
	if f.readFrom == "" && f.writeTo == "" {
		return in.CheckPolicy()
	}

	if f.readFrom != "" && f.writeTo != "" {
		return nil, fault.New(fault.Usage, "Give either --baseline or --write-baseline").
			WithHint("A check that writes a baseline accepts all that it finds, so it cannot fail on what is new.")
	}

	policy, err := in.CheckPolicyWithoutBaseline()
	if err != nil {
		return nil, err
	}

	if f.readFrom != "" {
		policy.Baseline, err = readBaseline(f.readFrom)
		return policy, err
	}

	if err := prepareToWrite(client.LocalPath(f.writeTo)); err != nil {
		return nil, err
	}

	policy.Baseline, err = readBaseline(f.writeTo)
	if errors.Is(err, fs.ErrNotExist) {
		return policy, nil
	}
	if err != nil {
		return nil, fault.From(err).WithHint("It was left as it is. Delete it, or name another file.")
	}

	return policy, nil
}

func readBaseline(path string) (*check.Baseline, error) {
	data, err := limit.Document.ReadFile(client.LocalPath(path))
	if pathErr, isPathErr := errors.AsType[*fs.PathError](err); isPathErr {
		err = pathErr.Err
	}

	var baseline *check.Baseline
	if err == nil {
		baseline, err = check.ParseBaseline(data)
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "Cannot read the baseline %s: %v", path, err).
			WithHint("--write-baseline makes one.").
			WithCause(err)
	}

	return baseline, nil
}

// finish writes the baseline if that was asked for, and returns the reports as it judges them.
func (f *baselineFlags) finish(
	out *output.Printer,
	used *check.Baseline,
	reports []check.Report,
) ([]check.Report, error) {
	if f.writeTo == "" {
		warnOfUnlisted(out, used, reports)
		return reports, nil
	}

	if slices.ContainsFunc(reports, func(r check.Report) bool { return r.Stopped }) {
		out.Warn("The baseline was not written, as the check was stopped.")
		return reports, nil
	}

	updated := used.Updated(reports)
	if err := writeOutput(client.LocalPath(f.writeTo), updated.Encode()); err != nil {
		return reports, err
	}

	judged := make([]check.Report, len(reports))
	for i, report := range reports {
		judged[i] = updated.Apply(report)
		judged[i].Fixed = report.Fixed
	}

	tally := check.Count(judged...)
	out.Warn("Wrote " + f.writeTo + ", which accepts the " + human.Count(tally.Known, "problem") + " of this check.")
	if tally.Errors+tally.Warnings > 0 {
		out.Warn("A card or an agent that cannot be reached is never accepted, since that hides all other findings.")
	}

	return judged, nil
}

// warnOfUnlisted explains why all of an agent's findings are new.
func warnOfUnlisted(out *output.Printer, baseline *check.Baseline, reports []check.Report) {
	var unlisted []string
	for i := range reports {
		if report := &reports[i]; baseline != nil && !baseline.Has(report) && report.Name != "" {
			unlisted = append(unlisted, report.Key())
		}
	}

	if unlisted != nil {
		out.Warn("The baseline was not written for " + human.Line(strings.Join(unlisted, ", "), 400) + ".")
	}
}
