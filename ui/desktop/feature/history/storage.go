package history

import (
	"context"
	"slices"
	"time"

	"a2adesk/core/base/human"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const day = yamldoc.Span(24 * time.Hour)

var (
	ages       = []yamldoc.Span{0, day, 7 * day, 30 * day, 90 * day, 365 * day}
	ageLabels  = []string{"For ever", "For a day", "For 7 days", "For 30 days", "For 90 days", "For a year"}
	mostRuns   = []int{0, 100, 1000, 10_000, 100_000}
	mostLabels = []string{"However many", "The newest 100", "The newest 1,000", "The newest 10,000", "The newest 100,000"}
)

// storage is the dialog about the store's size and the retention rule.
type storage struct {
	bench *workbench.Workbench
	rule  history.Retention

	size, effect *kit.Text
	age, most    *kit.Select
	apply        *kit.Button
	outcome      *kit.Box
	task         kit.Task
}

// ShowStorage opens that dialog.
func ShowStorage(bench *workbench.Workbench) {
	s := &storage{bench: bench, rule: bench.History.Retention(), size: kit.NewText("", theme.Body), effect: kit.NewText("", theme.Caption), outcome: kit.Column(0)}
	s.age = kit.NewSelect(func(i int) {
		s.rule.Age = ages[i]
		s.show()
	})

	s.most = kit.NewSelect(func(i int) {
		s.rule.Runs = mostRuns[i]
		s.show()
	})

	s.apply = kit.NewButton(kit.Danger, "", func() {
		rule := s.rule
		s.run("Applying the rule…", func(context.Context) error {
			err := bench.History.SetRetention(rule)
			if err == nil {
				_, err = bench.History.Prune()
			}
			return err
		})
	})

	s.show()
	var popup *kit.Popup
	popup = kit.ShowDialog(kit.Column(12, kit.NewLabel("Storage", theme.Heading),
		kit.Row(12, kit.Grow(s.size), kit.NewButton(kit.Secondary, "Reclaim space", func() { s.run("Copying what is in use…", bench.Store.Compact) })),
		kit.Rule(),
		kit.Column(6, kit.Labelled("Keep runs", kit.Row(theme.Gap, kit.Grow(s.age), kit.Grow(s.most))), s.effect),
		s.outcome,
		kit.Row(theme.Gap, kit.Spacer(), kit.NewButton(kit.Secondary, "Close", func() { popup.Close() }), s.apply)).Pad(20, 18), 500)
}

func (s *storage) run(doing string, work func(context.Context) error) {
	s.task.Run(s.outcome, doing, func(ctx context.Context) (func(), error) {
		defer requestRefresh(s.bench)
		return s.show, work(ctx)
	})
}

func (s *storage) show() {
	total, free := s.bench.Store.Size()
	_, runs := s.bench.Runs.List(0, nil)
	s.size.SetText(human.Bytes(total)+" holds "+human.Count(runs, "run")+" and your agents. "+human.Bytes(free)+" of that is free.", theme.Body)
	s.age.SetOptions(ageLabels, slices.Index(ages, s.rule.Age), s.rule.Age.String())
	s.most.SetOptions(mostLabels, slices.Index(mostRuns, s.rule.Runs), human.Number(s.rule.Runs))
	effect := "Nothing is deleted unless you ask."
	verb := "Keep every run"
	if s.rule != (history.Retention{}) {
		effect = "Older runs are deleted while the window is open, unless they are pinned or unfinished."
		verb = "Set the rule"
	}

	if expired := len(s.bench.History.Expired(s.rule, time.Now())); expired > 0 {
		verb = "Set it, and delete " + human.Count(expired, "run")
	}

	s.effect.SetText(effect, theme.Caption)
	s.apply.SetLabel(verb)
	s.apply.SetShown(s.rule != s.bench.History.Retention())
}
