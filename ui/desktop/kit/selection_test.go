package kit_test

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

var (
	selectionColor = theme.Accent.WithOpacity(0.3)
	matchColor     = theme.Warning.WithOpacity(0.4)
)

func priceTable(rows ...[]string) *kit.Table {
	columns := []kit.TableColumn{
		{Title: "Item", Style: theme.Body},
		{Title: "Price", Style: theme.Body, Alignment: kit.AlignRight},
	}

	var tableRows []kit.TableRow
	for _, cells := range rows {
		tableRows = append(tableRows, kit.TableRow{Cells: cells})
	}
	return kit.NewTable(columns, tableRows)
}

func showAnswer(t *testing.T) *screen {
	list := kit.Column(3, kit.Row(4, body("•"), body("one")), kit.Row(4, body("•"), body("two")))
	table := priceTable([]string{"tea", "2"}, []string{"cake", "14"})
	answer := kit.Column(theme.Spacing, body("First"), kit.Hidden(body("hidden")), list, table, body("Last"))

	return show(t, kit.Column(0, body("Outside"), kit.Grow(kit.NewScroll(answer.Pad(30, 30)))))
}

const wholeAnswer = "First\n\n• one\n• two\n\nItem\tPrice\ntea\t2\ncake\t14\n\nLast"

func paragraphs(count int) *kit.Box {
	column := kit.Column(theme.Spacing)
	for i := range count {
		column.Add(body(fmt.Sprintf("paragraph %d.", i)))
	}
	return column
}

func TestADragSelectsAcrossBlocksInReadingOrder(t *testing.T) {
	s := showAnswer(t)

	s.drag(s.startOf("First"), s.endOf("Last"))
	s.copies(wholeAnswer)

	s.drag(s.endOf("tea"), s.startOf("two"))
	s.copies("two\n\nItem\tPrice\ntea")
	if marks := s.marks(selectionColor); len(marks) != 4 {
		t.Errorf("%d texts are marked, want 4", len(marks))
	}

	s.drag(s.startOf("2"), s.endOf("cake"))
	s.copies("2\ncake")
}

func TestASelectionCanStartInTheMarginAndStaysInItsScroll(t *testing.T) {
	s := showAnswer(t)

	s.drag(fyne.NewPos(5, 700), s.startOf("Outside"))
	s.copies(wholeAnswer)
}

func TestShiftClickExtendsASelectionAndAClickEndsIt(t *testing.T) {
	s := showAnswer(t)

	s.drag(s.startOf("one"), s.startOf("one"))
	s.press(s.endOf("two"), fyne.KeyModifierShift)
	s.release()
	s.copies("one\n• two")

	s.drag(s.startOf("Last"), s.startOf("Last"))
	s.copies("")
}

func TestAReleaseThatWentElsewhereStillEndsTheDrag(t *testing.T) {
	s := showAnswer(t)
	s.press(s.startOf("First"), 0)

	hovered, event := topmost[desktop.Hoverable](s, s.startOf("one"))
	hovered.MouseIn(&desktop.MouseEvent{PointEvent: event})
	s.moveTo(s.endOf("Last"))
	s.copies("")
}

func TestSelectAllAndTheMenuTakeTheWholeScroll(t *testing.T) {
	s := showAnswer(t)

	s.drag(s.startOf("tea"), s.startOf("tea"))
	s.Shortcut(&fyne.ShortcutSelectAll{})
	s.copies(wholeAnswer)

	for label, want := range map[string]string{"Copy": wholeAnswer, "Copy cell": "cake"} {
		kit.Copy("")
		target, event := topmost[fyne.SecondaryTappable](s, s.startOf("cake"))
		target.TappedSecondary(&event)
		s.Clicks(label)

		if got := fyne.CurrentApp().Clipboard().Content(); got != want {
			t.Errorf("%s copied %q", label, got)
		}
	}
}

func TestADragThatRestsAtAnEdgeScrollsAndSelectsWhatGoesBy(t *testing.T) {
	s := show(t, kit.NewScroll(paragraphs(200)))

	s.press(s.startOf("paragraph 1."), 0)
	s.moveTo(fyne.NewPos(500, 1500))
	s.Sees("paragraph 199.")
	s.WaitFor("the end", func() bool { return selectedSuffix("paragraph 199.") })
	s.release()

	copied := fyne.CurrentApp().Clipboard().Content()
	if !strings.HasPrefix(copied, "paragraph 1.\n") || strings.Count(copied, "paragraph") != 199 {
		t.Errorf("copied %d paragraphs", strings.Count(copied, "paragraph"))
	}
}

func selectedSuffix(suffix string) bool {
	kit.DispatchShortcut(&fyne.ShortcutCopy{})
	return strings.HasSuffix(fyne.CurrentApp().Clipboard().Content(), suffix)
}

func TestASelectionSurvivesChangesAroundAndInsideIt(t *testing.T) {
	first := body("First")
	second := body("Second")
	third := body("Third")
	column := kit.Column(0, first, second, third)
	s := show(t, kit.NewScroll(column))
	s.drag(s.startOf("First"), s.endOf("Third"))

	second.SetText("Second has grown", theme.Body)
	third.SetText("Third has too", theme.Body)
	column.Set(body("Before"), first, body("New"), second, third)
	s.copies("First\nNew\nSecond has grown\nThird")

	column.Set(first, second, body("In place of the third"))
	s.copies("First\nSecond has grown")

	first.SetText("Another text", theme.Body)
	s.copies("")
}

func TestAPhraseIsMarkedAndScrolledTo(t *testing.T) {
	long := body(strings.Repeat("filler ", 3000) + "\nÉcole\n" + strings.Repeat("filler ", 3000))
	cell := strings.Repeat("filler ", 100) + "needle"
	scroll := kit.NewScroll(kit.Column(0, paragraphs(100), long, priceTable([]string{cell, "1"}), paragraphs(100)))
	s := show(t, scroll)

	for _, phrase := range []string{"éCOLE", "NEEDLE"} {
		scroll.Highlight(phrase)
		if !scroll.RevealHighlight() {
			t.Fatalf("%s is not found", phrase)
		}

		marks := s.marks(matchColor)
		if len(marks) != 1 || !s.isOnScreen(marks[0]) {
			t.Errorf("%s is marked at %v", phrase, marks)
		}
	}

	scroll.Highlight("absent")
	if scroll.RevealHighlight() || len(s.marks(matchColor)) > 0 {
		t.Error("a phrase that is not there is found")
	}
}
