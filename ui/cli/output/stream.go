package output

import (
	"cmp"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
)

// streamPrinter prints a run's news as text. Tokens and chunks are printed as one growing text.
type streamPrinter struct {
	out *Printer
	// state is the last one that was printed.
	state protocol.State

	// open is the text that the next piece may be added to. Its ending is empty if there is none.
	open openText
}

type openText struct {
	role       framework.Role
	isArtifact bool
	artifactID string
	// ending is what closes it.
	ending string
}

func (p *streamPrinter) print(news *timeline.News) {
	event := news.Event
	if event.Kind == protocol.ArtifactEvent {
		p.printArtifact(news)
		return
	}

	switch {
	case event.Kind == protocol.MessageEvent || news.IsExcerpt:
		p.printRemark(news)
	case news.Continues: // The last token may come with the last status.
		p.printRemark(news)
		p.printStatus(news)
	default:
		p.printStatus(news)
		p.printRemark(news)
	}
}

// printStatus leaves out a state that has not changed if its event is a piece of the model's work, or would break one.
func (p *streamPrinter) printStatus(news *timeline.News) {
	event := news.Event
	if event.Kind == protocol.TaskEvent {
		p.closeText()
		p.out.Field("Task", event.TaskID)
	} else if event.Status.State == p.state && !p.isPlainStatus(news) {
		return
	}

	p.closeText()
	p.state = event.Status.State
	p.out.Field("Status", string(p.state))
}

func (p *streamPrinter) isPlainStatus(news *timeline.News) bool {
	if news.Event.Status.Message == nil {
		return p.open.ending == ""
	}

	return len(news.Unread) > 0 && !news.Continues && framework.RoleOf(news.Unread[0]) == framework.Content
}

// printRemark prints what a message or a status message adds.
func (p *streamPrinter) printRemark(news *timeline.News) {
	state := news.Event.Status.State
	isQuestion := state.IsWaiting() && news.Event.Kind == protocol.StatusEvent

	for i, part := range news.Unread {
		if _, isPause := framework.ReadPause(part); isPause && isQuestion {
			continue // The outcome has it.
		}
		if part.Kind != protocol.TextPart {
			p.closeText()
			printParts(p.out, messageLabel, news.Unread[i:i+1])
			continue
		}

		text := openText{role: framework.RoleOf(part)}
		if i > 0 || !news.Continues || !p.isOpen(text) {
			p.openRemark(text, part.Content)
		}
		p.out.Print(human.Visible(part.Content))
	}

	// The line is ended at once if nothing can follow, for a program that reads lines.
	isWhole := !news.Continues && len(news.Unread) > 0 && answer.IsProgress(news.Unread[0].Content)
	isEnding := news.Event.Kind == protocol.StatusEvent && state.IsSettled()
	if isWhole || isEnding {
		p.closeText()
	}
}

// openRemark starts a line for a short text, and a block for a long one or one that is surely a token.
func (p *streamPrinter) openRemark(text openText, start string) {
	label := messageLabel
	if text.role == framework.Thought {
		label = thoughtLabel
	}

	if strings.Contains(start, "\n") || strings.TrimSpace(start) != start {
		p.openBlock(text, label)
		return
	}

	p.closeText()
	p.open = text
	p.open.ending = "\n"
	p.out.Print(label)
	p.out.Print(": ")
}

// printArtifact joins the text of appended chunks in one block.
func (p *streamPrinter) printArtifact(news *timeline.News) {
	artifact := &news.Event.Artifacts[0]
	name := cmp.Or(artifact.Name, artifact.ID)

	switch {
	case news.Continues || len(news.Unread) > 0:
	case len(artifact.Parts) == 0:
		p.closeText()
		p.out.Field("Artifact", name)
	case len(framework.WithRole(artifact.Parts, framework.Content)) > 0:
		p.closeText()
		p.out.Field("Artifact", name+" (as above)")
	}

	isNamed := false
	for i, part := range news.Unread {
		text := openText{role: framework.RoleOf(part), isArtifact: true, artifactID: artifact.ID}
		continues := (news.Continues || i > 0) && p.isOpen(text)

		if text.role == framework.Content && !continues && !isNamed {
			p.closeText()
			p.out.Field("Artifact", name)
		}
		isNamed = isNamed || text.role == framework.Content

		switch {
		case part.Kind != protocol.TextPart:
			p.closeText()
			printParts(p.out, textLabel, news.Unread[i:i+1])
			continue
		case continues:
		case text.role == framework.Thought:
			p.openBlock(text, thoughtLabel)
		default:
			p.openBlock(text, textLabel)
		}

		p.out.Print(human.Visible(part.Content))
	}
}

func (p *streamPrinter) isOpen(text openText) bool {
	text.ending = p.open.ending
	return p.open.ending != "" && text == p.open
}

func (p *streamPrinter) openBlock(text openText, label string) {
	p.closeText()
	p.open = text
	p.open.ending = "\n\n"
	p.out.Print(label + ":\n")
}

func (p *streamPrinter) closeText() {
	p.out.Print(p.open.ending)
	p.open.ending = ""
}
