package workbench

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/variable"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/check/suite"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
)

// DraftFromCase returns the first message of a case in a suite's file, as the composer edits it.
//
// The error is for a file that the suite may not read. The draft is whole even then, and can be edited and saved,
// but it must not be sent.
func (r *Runner) DraftFromCase(c suite.Case, file string) (agents.Draft, error) {
	draft := draftFromTurn(c.AllTurns()[0], file)
	draft.Name = c.Name

	return draft, r.checkAttachments(draft, file)
}

// checkAttachments refuses a draft with a file that the suite in a file may not read.
func (r *Runner) checkAttachments(draft agents.Draft, file string) error {
	for _, attachment := range draft.Extras.Attachments {
		if attachment.Kind != protocol.FilePart || attachment.Value == "" {
			continue
		}

		if _, err := r.Workspaces.Confine(file, attachment.Value); err != nil {
			return err
		}
	}

	return nil
}

func draftFromTurn(turn suite.Turn, file string) agents.Draft {
	unfinished := cmp.Or(turn.Unfinished, &suite.Unfinished{})
	other := turn.Composer
	further := turn.FurtherParts()

	draft := agents.Draft{SkillID: turn.Skill}
	draft.Extras = agents.Extras{
		Metadata:        cmp.Or(unfinished.Metadata, typedObject(turn.Metadata)),
		RequestMetadata: cmp.Or(unfinished.RequestMetadata, typedObject(turn.RequestMetadata)),
		Constraints:     cmp.Or(unfinished.Constraints, typedObject(turn.Constraints)),
		History:         unfinished.HistoryLength,
		OutputModes:     strings.Join(turn.OutputModes, ", "),
		Extensions:      strings.Join(turn.Extensions, ", "),
		References:      strings.Join(turn.References, ", "),
		Delivery:        turn.Delivery,
	}
	if turn.HistoryLength != nil {
		draft.Extras.History = strconv.Itoa(*turn.HistoryLength)
	}

	hasData := turn.Data.Value != nil || unfinished.Data != "" || other.Mode == formMode || other.Mode == jsonMode
	if turn.Text == "" && hasData {
		draft.Mode = formMode
		if other.Mode == jsonMode {
			draft.Mode = jsonMode
		}

		draft.Text = other.Text
		draft.Data = unfinished.Data
		if turn.Data.Value != nil {
			draft.Data = turn.Data.Indented()
		}

		draft.Typed = unfinished.Fields
		draft.MediaType = turn.MediaType
		draft.Extras.PartMetadata = cmp.Or(unfinished.PartMetadata, typedObject(turn.PartMetadata.Data))
	} else {
		draft.Mode = textMode
		draft.Text = turn.Text
		draft.Data = other.Data
		draft.Typed = other.Fields
		draft.MediaType = other.MediaType
		draft.Extras.PartMetadata = cmp.Or(unfinished.PartMetadata, typedObject(turn.PartMetadata.Text))

		if turn.Data.Value != nil {
			data := suite.Part{Data: turn.Data, MediaType: turn.MediaType, Metadata: turn.PartMetadata.Data}
			further = slices.Insert(further, 0, data)
		}
	}

	for _, part := range further {
		draft.Extras.Attachments = append(draft.Extras.Attachments, attachmentFromPart(part, file))
	}

	return draft
}

func attachmentFromPart(part suite.Part, file string) agents.Attachment {
	attachment := agents.Attachment{MediaType: part.MediaType, Metadata: typedObject(part.Metadata)}

	switch {
	case part.Unfinished != nil:
		attachment.Value = part.Unfinished.Value
		attachment.Metadata = part.Unfinished.Metadata
		for kind, name := range unfinishedKinds {
			if name == part.Unfinished.Kind {
				attachment.Kind = kind
			}
		}
	case part.Data.Value != nil:
		attachment.Kind = protocol.DataPart
		attachment.Value = part.Data.Indented()
	case part.URL != "":
		attachment.Kind = protocol.LinkPart
		attachment.Value = part.URL
	case part.File != "":
		attachment.Kind = protocol.FilePart
		attachment.Value = part.File
	default:
		attachment.Kind = protocol.TextPart
		attachment.Value = part.Text
	}

	// A path that uses a variable may turn out to be absolute, so it stays as it is.
	path := attachment.Value
	if attachment.Kind == protocol.FilePart && path != "" && !filepath.IsAbs(path) && !variable.IsUsedIn(path) {
		attachment.Value = filepath.Join(filepath.Dir(file), filepath.FromSlash(path))
	}

	return attachment
}

func typedObject(object yamldoc.Data) string {
	if object.Len() == 0 {
		return ""
	}

	return object.String()
}
