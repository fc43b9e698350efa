// Package fynefix holds our workarounds for Fyne, one to a file. Each says what Fyne does and what
// we do about it. They were written for Fyne 2.8.1: after an upgrade, recheck everything listed
// here, and delete what is no longer needed.
//
// In this package:
//
//   - [WithSteadyCursor]: the text cursor's animation repaints the whole window.
//   - [RecoverNoDisplay]: Fyne panics if the display does not answer.
//   - [ScreenSize]: Fyne does not report the size of the screen.
//   - [SetWindowClass]: Fyne sets no WM_CLASS on X11.
//   - [SetZoom]: the scale can only be set through an environment variable.
//   - [RestoreRenderer]: Fyne cannot focus a control inside a widget whose renderer it has dropped.
//   - [ClearSelection]: an entry keeps its selection when its text is replaced.
//   - [HidePasswordButton]: a password entry adds a button of its own.
//   - [HideEntryBorder]: an entry always draws its own background and border.
//   - [OutlineFillOpacity]: a rectangle's stroke is blended with its fill.
//   - [MemoryReleaser]: expired textures are freed only when the window is next painted.
//   - Package earlyenv: the lifetime of cached textures is read from the environment at start-up.
//
// These cannot be separated from the code that needs them. In ui/desktop/kit:
//
//   - dropStrayFocus in focus.go: Fyne keeps typing into a control that was hidden or removed.
//   - Button.Disabled, Text.Disabled and Scroll.Disabled: only a disabled control is skipped by Tab.
//   - Base.CreateRenderer in view.go: Fyne drops idle renderers, so ours hold no state.
//   - redrawRoot in redraw.go: refreshing the root widget uploads every image again.
//   - Pen.placeChild in pen.go: Fyne's focus does not see through a struct that only embeds a widget.
//   - Scroll.Scrolled in scroll.go: Fyne only clips the content of a scrollable widget.
//   - wheelCatcher in entry.go: an entry swallows the wheel even when it has nothing to scroll.
//   - entry.TypedShortcut in entry.go, and shortcut.go: the canvas's shortcuts do not fire while an
//     entry has the focus.
//   - Input.SetText in input.go: setting an entry's text builds its renderer, even off screen.
//   - Input.fitPlaceholder in input.go: a long placeholder gives an entry a scroll bar.
//   - iconKey in icons.go: SVG strokes are not scaled, and pictures are cached by name.
//   - clickRelay in pane.go: a click goes to one object, and the views around it never hear of it.
//   - bidi.go: Fyne draws the runs of a right-to-left text from left to right.
//   - largeshape.go: a large rectangle is slow to paint without a graphics card.
//   - cutAfterSymbol in pen.go: a space after an arrow is drawn in the arrow's font.
//   - Pen.textObject in pen.go, and TextWidth: Fyne's caches keep the whole string that a text is a part of.
//   - dragCatcher in selecting.go: a draggable widget cancels clicks on the buttons inside it.
//   - tooltip.go and floating.go: an overlay takes the pointer and the keys, so a tooltip or a list
//     of suggestions cannot be one.
//
// Elsewhere in ui/desktop:
//
//   - loop: once the window has closed, fyne.Do runs a function on the calling goroutine. The test
//     driver always does.
//   - shell, where the zoom changes: Fyne keeps the size of the content rather than of the window,
//     rounds the scale to tenths, and may not paint the last frame.
//   - view/content: Fyne's Markdown loads images from any address and opens any link.
package fynefix
