package suites

import (
	"cmp"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/workbench/requests"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// barView draws a Bar.
type barView struct {
	*kit.Box
	bar *Bar

	name    *kit.Label
	file    *kit.Button
	verdict *kit.Pill
	unsaved *kit.Label
	edit    *kit.Button
	revert  *kit.Button
	run     *kit.Button
	more    *kit.IconButton

	notice *kit.Box
	// noticeKey tells the notice on screen from any other.
	noticeKey string
}

func newBarView(b *Bar) *barView {
	f := b.feature

	v := &barView{
		bar:     b,
		name:    kit.NewLabel("", theme.Strong),
		file:    kit.NewButton(kit.SmallLink, "", func() { f.showInFile(b.ref) }),
		verdict: kit.NewPill(kit.Badge{}),
		unsaved: newUnsavedLabel(),
		edit:    kit.NewButton(kit.Link, "Edit the request", b.composer.StartOver),
		revert:  kit.NewButton(kit.Link, "Revert", b.revert),
		run:     kit.NewButton(kit.Link, "Run as a test", b.saveAndRun),
		notice:  kit.Hidden(kit.Column(0).PadEach(0, theme.Margin, theme.Spacing, theme.Margin)),
	}
	v.more = kit.NewIconButton(kit.IconMore, "More for this request", func() { kit.ShowMenu(v.more, v.menu()...) })

	save := kit.NewButton(kit.Link, "Save", b.Save)
	links := kit.Row(16, v.edit, v.revert, save, v.run)
	line := kit.WideOrNarrow(700,
		kit.Row(theme.Spacing, v.name, v.file, v.verdict, kit.Spacer(), v.unsaved, links, v.more),
		kit.Row(theme.Spacing, v.name, v.verdict, kit.Spacer(), save, v.more),
	)

	row := kit.Row(0, kit.Grow(line)).PadEach(2, 12, 3, theme.Margin).WithMinHeight(35)
	v.Box = kit.Column(0, row, v.notice).WithBackground(theme.Raised).WithHairlines(kit.Bottom)

	return v
}

func (v *barView) menu() []kit.MenuItem {
	b := v.bar

	items := []kit.MenuItem{
		{Label: "Run as a test", Action: b.saveAndRun},
		{Label: "Show in its file", Action: func() { b.feature.showInFile(b.ref) }},
		{Label: "Save a copy…", Action: b.saveAs},
	}
	if b.composer.IsSent() {
		items = append(items, kit.MenuItem{Label: "Edit the request", Action: b.composer.StartOver})
	}
	if b.HasUnsavedEdits() {
		items = append(items, kit.MenuItem{Label: "Revert", Action: b.revert})
	}

	return append(items, b.feature.arrangements(row{ref: b.ref, kind: caseRow})...)
}

func (v *barView) catchUp() {
	b := v.bar
	f := b.feature

	f.index.want(b.ref.File)
	c, _ := f.index.files[b.ref.File].Case(b.ref.ID)
	m := f.markOfCase(c)

	name := human.Line(b.ref.Name(), 40)
	if c.HasTurns {
		name += " · its first turn"
	}

	v.name.SetText(name)
	v.file.SetLabel(human.Line(requests.Shorten(b.ref.File), 30))
	v.verdict.SetBadge(markBadges[m])
	v.verdict.SetShown(m != noMark && c.ID != "")
	v.edit.SetShown(b.composer.IsSent())
	v.revert.SetShown(b.HasUnsavedEdits() && b.readErr == nil)
	v.run.SetEnabled(!f.IsRunning())

	if key, makeNotice := v.chooseNotice(m); key != v.noticeKey {
		v.noticeKey = key
		v.notice.Set(makeNotice())
		v.notice.SetShown(key != "")
	}
}

// chooseNotice returns what the user must know or decide. The key is empty if there is nothing.
func (v *barView) chooseNotice(m mark) (key string, makeNotice func() kit.View) {
	b := v.bar
	f := b.feature
	notRun := f.runner.failureOf(b.ref)
	findings := f.index.verdicts[b.ref].Findings

	showFile := func(label string) kit.View { return kit.NewButton(kit.Link, label, func() { f.showInFile(b.ref) }) }

	switch err := cmp.Or(b.readErr, b.saveErr); {
	case err != nil:
		return "error " + err.Error(), func() kit.View {
			return kit.ErrorNotice(err, showFile("Show the file"), kit.NewButton(kit.Link, "Save a copy…", b.saveAs))
		}

	case b.theirs != nil:
		return "clash", func() kit.View {
			clash := fault.New(fault.Usage, "This request has changed on disk, and you have unsaved edits")
			keep := kit.NewButton(kit.Link, "Keep mine", b.keepMine)
			take := kit.NewButton(kit.Link, "Take theirs", b.revert)

			return kit.Notice(clash, theme.Warning, keep, take, showFile("See theirs"))
		}

	case notRun.Err != nil:
		return "not run " + notRun.Err.Error(), func() kit.View {
			return f.errorNotice(notRun.Err, notRun.AgentID, b.saveAndRun)
		}

	case m == failedMark && len(findings) > 0:
		return "failed " + findings[0].Message, func() kit.View {
			message := kit.NewLabel(human.Line(findings[0].Message, 300), theme.Body.WithColor(theme.Error))
			return kit.Row(theme.Spacing, kit.Grow(message), showFile("Show the results"))
		}

	case b.onDisk.SkillID != b.shown.SkillID:
		return "skill " + b.onDisk.SkillID, func() kit.View {
			missing := fault.New(fault.Usage, "The agent's card has no skill %q", human.Line(b.onDisk.SkillID, 80))
			return kit.Notice(missing.WithHint("From here, it is sent with none."), theme.Warning)
		}

	default:
		return "", func() kit.View { return nil }
	}
}
