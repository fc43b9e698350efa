package kit_test

import (
	"image"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

func (s *screen) expectArea(view kit.View, x, y, width, height float32) {
	s.Helper()

	want := kit.Rect{X: x, Y: y, W: width, H: height}
	if got := s.areaOf(view); got != want {
		s.Errorf("a view is at %v, want %v", got, want)
	}
}

func TestAColumnGivesWhatIsLeftToTheViewThatGrows(t *testing.T) {
	top := block(0, 50)
	middle := kit.Grow(block(0, 0))
	bottom := kit.FixedWidth(100, block(0, 30))
	s := show(t, kit.Column(10, top, kit.Hidden(block(0, 99)), kit.Column(0), middle, bottom).Pad(20, 5))

	s.expectArea(top, 20, 5, 560, 50)
	s.expectArea(middle, 20, 65, 560, 690)
	s.expectArea(bottom, 20, 765, 100, 30)

	top.Hide()
	s.expectArea(middle, 20, 5, 560, 750)
}

func TestARowShrinksItsWidestViewsAndCentresThem(t *testing.T) {
	narrow := block(100, 10)
	wide := block(400, 30)
	wider := block(900, 20)
	s := show(t, kit.Column(0, kit.Row(0, narrow, wide, wider)))

	s.expectArea(narrow, 0, 10, 100, 10)
	s.expectArea(wide, 100, 0, 250, 30)
	s.expectArea(wider, 350, 5, 250, 20)
}

func TestAFlowStartsAnotherRowWhenOneIsFull(t *testing.T) {
	second := block(250, 20)
	third := block(250, 20)
	s := show(t, kit.Column(0, kit.Flow(4, block(250, 20), second, third)))

	s.expectArea(second, 254, 0, 250, 20)
	s.expectArea(third, 0, 24, 250, 20)
}

func TestNoTextWidensTheWindow(t *testing.T) {
	long := strings.Repeat("w", 5000)
	row := kit.Row(0, kit.NewLabel(long, theme.Body), body(long[:200]))
	s := show(t, kit.Column(0, row, priceTable([]string{long, long})))

	for _, p := range s.objects() {
		if p.X+p.W > 603 {
			t.Fatalf("%T reaches to %v", p.object, p.X+p.W)
		}
	}
}

func TestAStackPlacesItsViewsAsAColumnWould(test *testing.T) {
	holder := kit.Column(0)
	s := show(test, holder)

	rapid.Check(test, func(t *rapid.T) {
		stack := kit.Stack(5)
		holder.Set(stack)

		var views []kit.View
		for range 3 {
			index := rapid.IntRange(0, len(views)).Draw(t, "index")
			views = views[:index]
			for _, height := range rapid.SliceOfN(rapid.IntRange(1, 40), 1, 5).Draw(t, "heights") {
				views = append(views, block(0, float32(height)))
			}
			stack.ReplaceFrom(index, views[index:]...)
			stack.Refresh()

			var top float32
			for _, view := range views {
				if got := s.areaOf(view).Y; got != top {
					t.Fatalf("a view is at %v, want %v", got, top)
				}
				top += view.HeightFor(0) + 5
			}
		}
	})
}

// measured counts how often its height is asked for.
type measured struct {
	*kit.Drawing
	count *int
}

func (m measured) HeightFor(width float32) float32 {
	*m.count++
	return m.Drawing.HeightFor(width)
}

func TestAStackMeasuresOnlyWhatIsInSightOrNew(t *testing.T) {
	count := 0
	first := body("short")
	second := body("second")

	stack := kit.Stack(0)
	stack.ReplaceFrom(0, first, second)
	for range 5000 {
		stack.ReplaceFrom(stack.Len(), measured{Drawing: block(0, 100), count: &count})
	}
	s := show(t, kit.NewScroll(stack))

	count = 0
	stack.ReplaceFrom(stack.Len(), block(0, 100))
	stack.Refresh()
	s.Settle()
	if count > 50 {
		t.Errorf("%d views were measured", count)
	}

	first.SetText("two\nlines", theme.Body)
	if got := s.areaOf(second).Y; got != 2*theme.Body.LineHeight() {
		t.Errorf("the view after one that grew is at %v", got)
	}
}

func TestALargePanelIsFilledToItsEdgesAndNoFurther(t *testing.T) {
	panel := kit.Column(0, block(0, 300)).WithBackground(theme.Accent)
	s := show(t, kit.Column(0, panel).Pad(51, 50))

	picture := s.Window.Canvas().Capture()
	isFilled := func(x, y int) bool { return picture.At(x, y) == picture.At(300, 200) }
	for y := 45; y < 355; y++ {
		for x := 45; x < 555; x++ {
			if isFilled(x, y) != image.Pt(x, y).In(image.Rect(51, 50, 549, 350)) {
				t.Fatalf("the pixel at %d, %d is %v", x, y, picture.At(x, y))
			}
		}
	}
}
