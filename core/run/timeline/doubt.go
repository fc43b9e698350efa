package timeline

import (
	"slices"

	"a2adesk/core/base/finding"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
)

// doubt is a set of reasons why what was received may not be what the agent produced. Only an unbroken stream,
// and the agent's stored copy of a settled task, leave none. Checkpoints store its number.
type doubt uint8

const (
	// doubtPushed is for chunks that came by webhook, whose calls may be lost or overtake each other.
	doubtPushed doubt = 1 << iota
	// doubtEqual is for a pushed event that equals an earlier one, and may or may not be a redelivery.
	doubtEqual
	// doubtOrder is for an event that came after one that should have followed it.
	doubtOrder
	// doubtGap is for whatever was under way when no stream was being read.
	doubtGap
	// doubtPartial is for an artifact that was read from a task that was still at work.
	doubtPartial
	// doubtSampled is for tokens that were read from polled statuses.
	doubtSampled
)

// reason words the gravest of the doubts.
func (d doubt) reason() string {
	switch {
	case d&doubtEqual != 0:
		return "equal pieces came by webhook, and nothing shows whether they were redelivered"
	case d&doubtOrder != 0:
		return "its pieces came out of order"
	case d&doubtSampled != 0:
		return "it came a token at a time in status messages, of which polling sees only some"
	case d&doubtPushed != 0:
		return "it came by webhook in pieces, which may have been lost or reordered"
	case d&doubtGap != 0:
		return "the stream was broken, so pieces may be missing or repeated"
	default:
		return "it was last read before the task finished, so its end may be missing"
	}
}

var ruleUnconfirmed = finding.Rule{
	ID:       "text-unconfirmed",
	Severity: finding.Warning,
	Fix:      "Keep the result in the task's artifacts, and return them from GetTask.",
}

// Confirmation says how far the results have been confirmed against the agent's stored copy of the task.
type Confirmation struct {
	// InDoubt is set if any result may differ from what the agent produced.
	InDoubt bool
	// NeedsHistory is set if the task's history may hold words that are missing or in doubt.
	NeedsHistory bool
	// HasFinalArtifacts is set if any artifact has been read from the finished task.
	HasFinalArtifacts bool
	// CopyLags is set if the task has settled, but had not in the last copy of it that was read.
	CopyLags bool
}

// Confirmation takes time in proportion to the number of results.
func (t *Timeline) Confirmation() Confirmation {
	answerInDoubt := t.answerDoubt() != 0

	return Confirmation{
		InDoubt:           answerInDoubt || t.results.hasDoubt(),
		NeedsHistory:      t.lacksWords() || (answerInDoubt && t.said.Remarks() > 0 && !t.hasReadHistory),
		HasFinalArtifacts: slices.ContainsFunc(t.results.outputs, func(o *output) bool { return o.final }),
		CopyLags:          t.copyLags,
	}
}

func (r *results) hasDoubt() bool {
	return slices.ContainsFunc(r.outputs, func(o *output) bool { return o.doubt != 0 })
}

// answerDoubt returns the doubt about the results other than the known artifacts: those that are remarks,
// and any that were missed altogether.
func (t *Timeline) answerDoubt() doubt {
	if t.doubt == 0 && !t.said.IsSampled() {
		return 0
	}

	results := t.Answer().Results
	isSampled := func(result answer.Result) bool { return result.IsSampled }
	isRemarks := func(result answer.Result) bool { return result.Source == answer.FromRemarks }

	switch {
	case slices.ContainsFunc(results, isSampled):
		return t.doubt | doubtSampled
	case slices.ContainsFunc(results, isRemarks):
		return t.doubt
	case t.hasStoredAnswer || !t.Status.State.IsTerminal():
		return 0
	default:
		return t.doubt & doubtGap
	}
}

// streamLeftOff reports whether a stream has brought part of an answer, and not the task's end.
func (t *Timeline) streamLeftOff() bool {
	hasContent := len(t.results.outputs) > 0 || t.said.Remarks() > 0
	return t.exchanges.latest[protocol.Stream] != nil && hasContent && !t.Settled()
}

// doubtStream notes that events may have been missed since the last one.
func (t *Timeline) doubtStream() {
	t.doubt |= doubtGap
	t.hasStoredAnswer = false

	for _, o := range t.results.outputs {
		if !o.ended && !o.final {
			o.doubt |= doubtGap
		}
	}
}

// reportDoubts brings the finding about unconfirmed results up to date. An unsettled task has no result yet.
func (t *Timeline) reportDoubts() {
	t.Findings = slices.DeleteFunc(t.Findings, func(f Finding) bool { return f.Rule == ruleUnconfirmed.ID })
	if !t.Settled() || t.IsStaged {
		return
	}

	subject := "The answer"
	entry := t.StatusEntry
	all := t.answerDoubt()

	named := false
	for _, o := range t.results.outputs {
		if o.doubt == 0 {
			continue
		}

		all |= o.doubt
		if named {
			subject = "The content of several artifacts"
			continue
		}

		subject = "The content of " + o.Title
		entry = o.Entry
		named = true
	}

	if all != 0 {
		message := subject + " could not be confirmed against the task: " + all.reason()
		t.addFinding(ruleUnconfirmed.At("", message), entry)
	}
}
