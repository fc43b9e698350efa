package shell

import (
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/serve/local"
)

// openDropped handles files that are dropped on the window. The composer attaches them all.
// Anywhere else the first is opened, according to its extension or else to the page on screen.
func (s *Shell) openDropped(_ fyne.Position, files []fyne.URI) {
	if len(files) == 0 {
		return
	}

	if p := s.shownAgentAt(composeTab); p != nil {
		s.tabs.keepCurrent()
		for _, file := range files {
			p.whenLoaded(func() { p.composer.Attachments.AttachFile(file.Path()) })
		}

		return
	}

	path := files[0].Path()
	extension := strings.ToLower(files[0].Extension())

	switch {
	case extension == ".yaml", extension == ".yml":
		s.teamActions.importFile(path)
	case extension == ".jsonl":
		s.historyPage.importFile(path)
	case extension == ".wasm":
		s.agentActions.setUp(local.Spec{Kind: local.WASM, Module: path})
	case s.page == page(s.editorPage):
		s.editorPage.pane.StartFromFile(path)
	case s.page == page(s.catalogPage):
		s.catalogPage.pane.Browse(path)
	default:
		s.showAddPage()
		s.addPage.pane.Add(path, false)
	}
}
