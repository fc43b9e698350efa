package suites

import (
	"a2adesk/core/check"
	"a2adesk/core/workbench/requests"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// mark is how a case, or all the cases of a file, last went. The zero value is for no verdict.
type mark uint8

const (
	noMark mark = iota
	passedMark
	// outdatedMark is for a case that has changed since its verdict.
	outdatedMark
	// notRunMark is for what was asked to be run, and could not be.
	notRunMark
	failedMark
	runningMark
)

var markBadges = map[mark]kit.Badge{
	noMark:       {Icon: kit.IconRing, Label: "Not run yet", Color: theme.Muted},
	passedMark:   {Icon: kit.IconCheck, Label: "Passed", Color: theme.Success},
	outdatedMark: {Icon: kit.IconRing, Label: "Changed since it ran", Color: theme.Muted},
	notRunMark:   {Icon: kit.IconAlert, Label: "Could not be run", Color: theme.Warning},
	failedMark:   {Icon: kit.IconClose, Label: "Failed", Color: theme.Error},
	runningMark:  {Icon: kit.IconWorking, Label: "Running", Color: theme.Accent},
}

func (f *Feature) markOfCase(c requests.Case) mark {
	verdict, hasVerdict := f.index.verdicts[c.Ref]

	switch {
	case f.runner.current == c.Ref:
		return runningMark
	case f.runner.errorOf(c.Ref) != nil:
		return notRunMark
	case !hasVerdict:
		return noMark
	case !verdict.IsCurrent(c):
		return outdatedMark
	case verdict.Outcome == check.Passed:
		return passedMark
	default:
		return failedMark
	}
}

// markOfFile is passedMark only if every case has that.
func (f *Feature) markOfFile(name string) mark {
	if f.runner.current.File == name {
		return runningMark
	}

	worst := noMark
	if f.runner.errorOf(requests.Ref{File: name}) != nil {
		worst = notRunMark
	}

	file := f.index.files[name]
	if file == nil {
		return worst
	}

	passed := 0
	for _, c := range file.Cases {
		switch m := f.markOfCase(c); m {
		case passedMark:
			passed++
		case notRunMark, failedMark:
			worst = max(worst, m)
		default:
		}
	}

	if passed > 0 && passed == len(file.Cases) {
		return passedMark
	}
	return worst
}
