package history

import (
	"context"
	"fmt"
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

// The retention limits on offer, each list with its labels in the same order. Zero is no limit.
var (
	ageLimits = []yamldoc.Span{0, day, 7 * day, 30 * day, 90 * day, 365 * day}
	ageLabels = []string{"For ever", "For a day", "For 7 days", "For 30 days", "For 90 days", "For a year"}

	countLimits = []int{0, 100, 1000, 10_000, 100_000}
	countLabels = []string{
		"Any number",
		"The newest 100",
		"The newest 1,000",
		"The newest 10,000",
		"The newest 100,000",
	}
)

// storageDialog shows the store's size, and edits the retention rule.
type storageDialog struct {
	bench *workbench.Workbench
	// rule is the user's choice, which may not have been saved yet.
	rule history.Retention

	size       *kit.Text
	ageLimit   *kit.Select
	countLimit *kit.Select
	effect     *kit.Text
	outcome    *kit.Box
	apply      *kit.Button
	popup      *kit.Popup
	task       kit.BackgroundWork

	countingStatus *kit.Box
	counting       kit.BackgroundWork
}

// ShowStorage opens the dialog about the store's size and the retention rule.
func ShowStorage(bench *workbench.Workbench) {
	d := &storageDialog{
		bench:   bench,
		rule:    bench.History.Retention(),
		size:    kit.NewText("", theme.Body),
		effect:  kit.NewText("", theme.Caption),
		outcome: kit.Column(0),

		countingStatus: kit.Column(0),
	}
	d.ageLimit = kit.NewSelect(d.pickAgeLimit)
	d.countLimit = kit.NewSelect(d.pickCountLimit)
	d.apply = kit.NewButton(kit.Danger, "", d.applyRule)

	d.update()
	d.popup = kit.ShowDialog(d.layout(), 500)
}

func (d *storageDialog) layout() *kit.Box {
	title := kit.NewLabel("Storage", theme.Heading)
	compact := kit.NewButton(kit.Secondary, "Reclaim space", d.compact)
	sizeRow := kit.Row(12, kit.Grow(d.size), compact)

	limits := kit.Row(theme.Spacing, kit.Grow(d.ageLimit), kit.Grow(d.countLimit))
	retention := kit.Column(6, kit.Labelled("Keep runs", limits), d.effect)

	closeButton := kit.NewButton(kit.Secondary, "Close", func() { d.popup.Close() })
	buttons := kit.Row(theme.Spacing, kit.Grow(d.countingStatus), closeButton, d.apply)

	return kit.Column(12, title, sizeRow, kit.Separator(), retention, d.outcome, buttons).Pad(20, 18)
}

func (d *storageDialog) pickAgeLimit(index int) {
	d.rule.Age = ageLimits[index]
	d.update()
}

func (d *storageDialog) pickCountLimit(index int) {
	d.rule.Runs = countLimits[index]
	d.update()
}

func (d *storageDialog) compact() { d.runTask("Compacting the store…", d.bench.Store.Compact) }

func (d *storageDialog) applyRule() {
	rule := d.rule
	d.runTask("Applying the rule…", func(context.Context) error {
		if err := d.bench.History.SetRetention(rule); err != nil {
			return err
		}

		_, err := d.bench.History.Prune()
		return err
	})
}

func (d *storageDialog) runTask(status string, work func(context.Context) error) {
	d.task.Run(d.outcome, status, func(ctx context.Context) (func(), error) {
		defer requestRefresh(d.bench)
		return d.update, work(ctx)
	})
}

func (d *storageDialog) update() {
	d.ageLimit.SetOptions(ageLabels, slices.Index(ageLimits, d.rule.Age), d.rule.Age.String())
	d.countLimit.SetOptions(countLabels, slices.Index(countLimits, d.rule.Runs), human.Number(d.rule.Runs))

	effect := "Nothing is deleted unless you ask."
	applyLabel := "Keep every run"
	if d.rule != (history.Retention{}) {
		effect = "Older runs are deleted while the window is open, unless they are pinned or unfinished."
		applyLabel = "Set the rule"
	}

	d.effect.SetText(effect, theme.Caption)
	d.apply.SetShown(false) // It must not be pressed before it says how many runs it deletes.

	rule := d.rule
	d.counting.Run(d.countingStatus, "Counting…", func(context.Context) (func(), error) {
		runCount, err := d.bench.Runs.Count()
		if expired := d.bench.History.Expired(rule, time.Now()); len(expired) > 0 {
			applyLabel = "Set it, and delete " + human.Count(len(expired), "run")
		}

		return func() {
			d.size.SetText(d.describeSize(runCount), theme.Body)
			d.apply.SetLabel(applyLabel)
			d.apply.SetShown(rule != d.bench.History.Retention())
		}, err
	})
}

func (d *storageDialog) describeSize(runCount int) string {
	total, free := d.bench.Store.Size()
	runs := human.Count(runCount, "run")
	return fmt.Sprintf("%s holds %s and your agents. %s of that is free.", human.Bytes(total), runs, human.Bytes(free))
}
