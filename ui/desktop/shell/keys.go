package shell

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"a2adesk/core/run"
	"a2adesk/ui/desktop/kit"
)

func (s *Shell) bindKeys() {
	canvas := s.window.Canvas()
	kit.HandleSelection(canvas)
	kit.HandleKeys(canvas)
	s.page = s.add

	kit.FunctionKeys[fyne.KeyF10] = func() {
		s.sidebar.setShown(true)
		kit.Redraw() // The menu hangs from where its title is drawn.
		s.sidebar.menus.Open(0)
	}

	twins := map[fyne.KeyName]fyne.KeyName{fyne.KeyReturn: fyne.KeyEnter, fyne.KeyEqual: fyne.KeyPlus} // On the number pad.
	for i, c := range s.commands() {
		run := func() {
			if popup, _ := canvas.Overlays().Top().(*kit.Popup); popup != nil && popup.Submit != nil && c.key == fyne.KeyReturn {
				popup.Submit()
			} else if action := s.commands()[i].action; action != nil && canvas.Overlays().Top() == nil {
				action()
			}
		}

		for _, key := range []fyne.KeyName{c.key, twins[c.key]} {
			if kit.IsFunctionKey(key) {
				kit.FunctionKeys[key] = run
			} else if key != "" {
				kit.Bind(canvas, &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}, run)
			}
		}
	}
}

// search looks in the run on screen or, if there is none, in the history.
func (s *Shell) search() {
	if slot := s.page.runs(); slot != nil && slot.view != nil && !kit.HasFocus(s.history.list) {
		slot.view.OpenSearch()
		return
	}
	s.show(s.history)
	s.history.list.Focus()
}

// submit sends from where the user is working: the reply to a run, or else the composer.
func (s *Shell) submit() {
	shown, _ := s.page.(*agentPage)
	if shown != nil && shown.tabs.Selected() == consoleTab {
		shown.console.Send()
		return
	}

	composing := shown != nil && shown.tabs.Selected() == composeTab
	if slot := s.page.runs(); slot != nil && slot.view != nil && slot.view.Submit(!composing && slot.view.Run.Setup.Team == (run.Link{})) {
		return
	}

	if team, isTeam := s.page.(*teamPage); isTeam {
		team.Submit()
	} else if composing {
		shown.whenReady(shown.composer.Send)
	}
}
