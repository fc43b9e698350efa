package teams

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/content"
	"a2adesk/ui/desktop/view/work"
)

// leadBuilder builds the views of the step that leads an answer. Only one job at a time may use it.
type leadBuilder struct {
	// run is the one whose views the cache has.
	run   *run.Run
	cache work.Cache
}

// build shows the step's words as an agent's conversation does. Beside words, its files and data are folded.
// The step may be nil. Call apply on the UI thread.
func (b *leadBuilder) build(step *team.Progress, feed *kit.Feed) (views []kit.View, apply func()) {
	if step == nil || step.Run == nil {
		return nil, func() {}
	}
	if step.Run != b.run {
		*b = leadBuilder{run: step.Run}
	}

	results := step.Results()
	shown := results[:min(len(results), maxShownResults)]
	foldsRest := slices.ContainsFunc(shown, isForReading)

	toggles := kit.Flow(14)
	var folded []kit.View

	for i, result := range shown {
		if !foldsRest || isForReading(result) {
			views = append(views, b.cache.Body(step.Run, result, i, step.State.Active()))
			continue
		}

		view := b.cache.View(work.KeyOf("fold", result, i), func() kit.View { return newFold(step.Run, result, feed) })
		toggles.Add(view.(*fold).toggle)
		folded = append(folded, view)
	}

	if folded != nil {
		views = slices.Concat(views, []kit.View{toggles}, folded)
	}
	if !step.State.Active() {
		views = append(views, b.schemaMismatches(shown)...)
	}

	return append(views, followUpNote(step), moreResultsNote(results)), b.cache.Finish()
}

func (b *leadBuilder) schemaMismatches(results []answer.Result) (views []kit.View) {
	for i, result := range results {
		views = append(views, b.cache.View(work.KeyOf("verdict", result, i), func() kit.View {
			return work.SchemaMismatch(b.run.CheckResult(result))
		}))
	}

	return views
}

// isForReading reports whether a result has words or a picture.
func isForReading(result answer.Result) bool {
	return slices.ContainsFunc(result.Parts, func(part protocol.Part) bool {
		return part.Kind == protocol.TextPart || strings.HasPrefix(part.MediaType, "image/")
	})
}

// fold is a result that is hidden until its toggle is used.
type fold struct {
	*kit.Box
	toggle *kit.Button
}

func newFold(r *run.Run, result answer.Result, feed *kit.Feed) *fold {
	name := result.Title
	if len(result.Parts) == 1 && result.Parts[0].Kind == protocol.DataPart {
		name += " (data)"
	} else if len(result.Parts) == 1 {
		name = cmp.Or(result.Parts[0].Filename, name)
	}

	f := &fold{Box: kit.Hidden(kit.Column(theme.Spacing))}
	f.Add(content.MaskedParts(result.Parts, r.Unmask(result).Parts, false))

	f.toggle = kit.NewButton(kit.Disclosure, human.Line(name, 60), func() {
		feed.HoldPlace()
		f.SetShown(!f.Visible())
		f.toggle.SetIcon(kit.DisclosureIcon(f.Visible()))
	}).WithIcon(kit.IconRight)

	return f
}
