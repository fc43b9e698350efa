package shell

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// offerOriginals shows, one at a time, the stored requests whose secrets could not move into their files.
func (s *Shell) offerOriginals() {
	var originals []workbench.Original
	read := func(context.Context) (err error) {
		originals, err = s.bench.Originals().All("")
		return err
	}

	s.inBackground(read, func() {
		if len(originals) > 0 {
			s.offerOriginal(originals[0])
		}
	})
}

func (s *Shell) offerOriginal(original workbench.Original) {
	banner := kit.Column(0).PadEach(10, theme.Margin, 0, theme.Margin)

	copyText := func() {
		kit.Copy(original.Text)
		s.status.reportDone("Copied the original, with its secrets")
	}
	forget := func() {
		banner.Hide()
		s.inBackground(func(context.Context) error { return s.bench.Originals().Delete(original.File) }, s.offerOriginals)
	}
	confirmForget := func() {
		kit.Confirm("Forget the original?", "Its secrets cannot be brought back. The file stays.", "Forget", forget)
	}

	const format = "Your saved requests are files now, and %s has %s in place of its secrets"
	notice := fault.New(fault.Usage, format, s.bench.Workspaces.DefaultFolder().Path(original.File), secret.Masked).
		WithHint("Write {{name}} for each, and keep it in the keychain. The store has the original until you forget it.")

	s.banners.Add(banner.Add(kit.Notice(notice, theme.Warning,
		kit.NewButton(kit.Link, "Copy the original", copyText),
		kit.NewButton(kit.Link, "Forget it…", confirmForget),
		kit.NewButton(kit.Link, "Later", banner.Hide),
	)))
}
