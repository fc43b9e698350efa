package shell

import (
	"fyne.io/fyne/v2"

	"a2adesk/ui/desktop/kit"
)

const (
	sidebarWidth    = 231
	minSidebarWidth = 216
	minPagesWidth   = 420

	// The sidebar folds rather than leave less than this to one page, or to two.
	roomForOnePage  = 660
	roomForTwoPages = 960
)

// frame puts the sidebar beside the pages. It folds the sidebar when room runs short, and unfolds it when there is
// enough again. In between, the user's own choice holds. A team that is presented has it all.
type frame struct {
	kit.Base
	shell *Shell
	split *kit.Split

	isCramped bool
	// sidebarWasOpen is what the sidebar goes back to.
	sidebarWasOpen bool
}

func newFrame(s *Shell) *frame {
	pages := kit.Column(0, s.banners, kit.Grow(s.tabs.area))

	split := kit.SideBySide("sidebar", s.sidebar, pages, sidebarWidth, minSidebarWidth, minPagesWidth)

	f := &frame{shell: s, split: split.WithoutStacking()}
	f.Init(f)

	return f
}

// Draw implements kit.View.
func (f *frame) Draw(p *kit.Pen, size fyne.Size) {
	if presenter := f.shell.presenter; presenter.isOn() {
		presenter.fitSoon()
		p.Child(presenter.page, kit.Bounds(size))
		return
	}

	var room float32 = roomForOnePage
	if f.shell.tabs.set.IsSplit() {
		room = roomForTwoPages
	}

	if !f.shell.looks.isZooming {
		f.setCramped(size.Width < sidebarWidth+room)
	}
	p.Child(f.split, kit.Bounds(size))
}

func (f *frame) setCramped(isCramped bool) {
	if isCramped == f.isCramped {
		return
	}

	f.isCramped = isCramped
	sidebar := f.shell.sidebar

	if isCramped {
		f.sidebarWasOpen = sidebar.Visible()
		sidebar.setOpen(false)
	} else if f.sidebarWasOpen {
		sidebar.setOpen(true)
	}
}
