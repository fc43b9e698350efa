package checks

import (
	"context"
	"io"

	"a2adesk/core/base/finding"
	"a2adesk/core/check"
	"a2adesk/core/check/report"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// showExportMenu offers to save some reports in each format. The title starts the file's name.
func showExportMenu(anchor kit.View, title string, reports []check.Report, onSaved func(path string)) {
	batch := report.Batch{Reports: reports, FailOn: finding.Error}

	var items []kit.MenuItem
	for _, format := range report.Formats {
		write := func(_ context.Context, to io.Writer) error {
			_, err := io.WriteString(to, format.Render(batch))
			return err
		}

		export := func() { kit.SaveFileFunc(title+" checks"+format.Extension, write, onSaved) }
		items = append(items, kit.MenuItem{Label: format.Title, Note: format.Extension, Action: export})
	}

	kit.ShowMenu(anchor, items...)
}

func successText(text string) kit.View {
	return kit.NewText(text, theme.Caption.WithColor(theme.Success))
}
