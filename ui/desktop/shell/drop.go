package shell

import (
	"strings"

	"fyne.io/fyne/v2"

	"a2adesk/core/serve/local"
)

// dropped attaches files to the request on screen. Anywhere else, the first is opened as what it is.
func (s *Shell) dropped(_ fyne.Position, files []fyne.URI) {
	if len(files) == 0 {
		return
	}

	shown, _ := s.page.(*agentPage)
	switch path, extension := files[0].Path(), strings.ToLower(files[0].Extension()); {
	case shown != nil && shown.tabs.Selected() == composeTab:
		for _, file := range files {
			shown.whenReady(func() { shown.composer.AttachFile(file.Path()) })
		}
	case extension == ".yaml", extension == ".yml":
		s.importTeam(path)
	case extension == ".jsonl":
		s.history.importFile(path)
	case extension == ".wasm":
		s.setUpLocal(local.Spec{Kind: local.WASM, Module: path})
	case s.page == page(s.editor):
		s.editor.pane.Open(path)
	case s.page == page(s.catalog):
		s.catalog.pane.Browse(path)
	default:
		s.show(s.add)
		s.add.pane.Add(path, false)
	}
}
