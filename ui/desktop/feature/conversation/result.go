package conversation

import (
	"slices"

	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/work"
)

// Larger data scrolls in a box of its own, so that a table of thousands of rows does not bury the conversation.
const (
	maxUnboxedBytes = 8 << 10
	maxBoxedHeight  = 420
)

// result returns the views of one of a turn's results. Any may be nil.
func (b *builder) result(turn *timeline.Turn, result answer.Result, index int) []kit.View {
	isActive := turn.State.Active()
	body := b.cache.Body(b.run, result, index, isActive)

	isOther := func(part protocol.Part) bool { return part.Kind != protocol.TextPart }
	isText := !slices.ContainsFunc(result.Parts, isOther)
	if isText && isActive {
		return []kit.View{body}
	}

	heading := b.cache.View(work.KeyOf("heading", result, index), func() kit.View {
		return resultHeading(result, b.run.CheckResult(result), isText)
	})

	if result.Size() > maxUnboxedBytes && slices.ContainsFunc(result.Parts, isData) {
		whole := body
		body = b.cache.View(work.KeyOf("boxed", result, index), func() kit.View {
			return kit.NewScroll(whole).WithMaxHeight(maxBoxedHeight)
		})
	}

	return []kit.View{heading, body}
}

func isData(part protocol.Part) bool { return part.Kind == protocol.DataPart }

// resultHeading names a result and gives the verdict on it. It is nil for words that need neither.
func resultHeading(result answer.Result, verdict run.Verdict, isText bool) kit.View {
	isFile := len(result.Parts) == 1 && result.Parts[0].Filename != ""
	if !verdict.Checked && result.Description == "" && (isText || isFile || !result.IsNamed) {
		return nil
	}

	title := kit.Row(theme.Spacing, kit.NewLabel(result.Title, theme.Section))
	if verdict.Matches() {
		title.Add(kit.NewPill(work.VerdictBadge(verdict)))
	}

	return kit.Column(4, title, work.Description(result), work.SchemaMismatch(verdict))
}
