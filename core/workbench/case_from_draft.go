package workbench

import (
	"path/filepath"
	"reflect"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/check/suite"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/workspace"
)

// The composer's editors, as a draft names them.
const (
	textMode = "text"
	formMode = "form"
	jsonMode = "json"
)

// unfinishedKinds names the kinds of a part that is unfinished.
var unfinishedKinds = map[protocol.PartKind]string{
	protocol.TextPart: "text",
	protocol.DataPart: "data",
	protocol.LinkPart: "url",
	protocol.FilePart: "file",
}

// CaseFromDraft returns a draft as a case of the suite in a file. What cannot be understood is kept as it was typed.
// The draft must have had its passwords taken out.
func CaseFromDraft(draft agents.Draft, file string) suite.Case {
	return suite.Case{Name: draft.Name, Turn: turnFromDraft(draft, file)}
}

// CaseWithDraft returns a case with a draft in place of its first message. Its name, answers, expectations and later
// turns stay.
func CaseWithDraft(c suite.Case, draft agents.Draft, file string) suite.Case {
	old := c.AllTurns()[0]
	turn := turnFromDraft(draft, file)

	unedited := suite.Case{Turn: turnFromDraft(draftFromTurn(old, file), file)}
	if jsondoc.Equal(unedited.Value(), suite.Case{Turn: turn}.Value()) {
		return c
	}

	turn.Answers = old.Answers
	turn.Expect = old.Expect
	turn.Keep = old.Keep

	// A draft has one main part, so the data that went with a text is its first attachment.
	hadBoth := old.Text != "" && old.Data.Value != nil
	if further := turn.FurtherParts(); hadBoth && turn.Text != "" && len(further) > 0 && further[0].Data.Value != nil {
		turn.Data = further[0].Data
		turn.MediaType = further[0].MediaType
		turn.PartMetadata.Data = further[0].Metadata
		turn.SetFurtherParts(further[1:])
	}

	return c.WithFirstTurn(turn)
}

func turnFromDraft(draft agents.Draft, file string) suite.Turn {
	x := draft.Extras

	var turn suite.Turn
	var unfinished suite.Unfinished

	turn.Skill = draft.SkillID
	turn.Delivery = x.Delivery
	turn.Extensions = x.ExtensionURIs()
	turn.References = x.ReferenceIDs()
	turn.OutputModes = x.OutputMediaTypes()
	turn.Metadata, unfinished.Metadata = objectOrText(x.Metadata)
	turn.RequestMetadata, unfinished.RequestMetadata = objectOrText(x.RequestMetadata)
	turn.Constraints, unfinished.Constraints = objectOrText(x.Constraints)

	var err error
	turn.HistoryLength, err = request.HistoryLength(x.History)
	if err != nil {
		unfinished.HistoryLength = x.History
	}

	setMainPart(&turn, &unfinished, draft)

	var parts []suite.Part
	for _, attachment := range x.Attachments {
		if !attachment.IsBlank() {
			parts = append(parts, partFromAttachment(attachment, file))
		}
	}
	turn.SetFurtherParts(parts)

	lacksData := turn.MediaType != "" && turn.Data.Value == nil
	if !turn.HasParts() || lacksData || !reflect.ValueOf(unfinished).IsZero() {
		turn.Unfinished = &unfinished
	}

	return turn
}

// setMainPart sends what the editor in use holds, and keeps what the other one does.
func setMainPart(turn *suite.Turn, unfinished *suite.Unfinished, draft agents.Draft) {
	var fields map[string]string
	if len(draft.Typed) > 0 {
		fields = draft.Typed
	}

	if draft.Mode == formMode || draft.Mode == jsonMode {
		turn.Data, unfinished.Data = valueOrText(draft.Data)
		turn.MediaType = draft.MediaType
		turn.Composer.Text = draft.Text
		unfinished.Fields = fields

		if draft.Mode == jsonMode || turn.Data.Value == nil {
			turn.Composer.Mode = draft.Mode
		}
	} else {
		turn.Text = draft.Text
		turn.Composer = suite.Composer{Fields: fields, MediaType: draft.MediaType}

		if data := strings.TrimSpace(draft.Data); data != "" && data != "{}" {
			turn.Composer.Data = draft.Data
		}
	}

	switch metadata := draft.Extras.PartMetadata; {
	case turn.Text != "":
		turn.PartMetadata.Text, unfinished.PartMetadata = objectOrText(metadata)
	case turn.Data.Value != nil:
		turn.PartMetadata.Data, unfinished.PartMetadata = objectOrText(metadata)
	case strings.TrimSpace(metadata) != "":
		unfinished.PartMetadata = metadata
	}
}

func partFromAttachment(attachment agents.Attachment, file string) suite.Part {
	metadata, brokenMetadata := objectOrText(attachment.Metadata)
	part := suite.Part{MediaType: attachment.MediaType, Metadata: metadata}
	isUnderstood := attachment.Value != ""

	switch attachment.Kind {
	case protocol.DataPart:
		part.Data, _ = valueOrText(attachment.Value)
		isUnderstood = part.Data.Value != nil
	case protocol.LinkPart:
		_, err := request.LinkPart(attachment.Value)
		part.URL = attachment.Value
		isUnderstood = err == nil
	case protocol.FilePart:
		attachment.Value = pathFrom(file, attachment.Value)
		part.File = attachment.Value
	default:
		part.Text = attachment.Value
	}

	if isUnderstood && brokenMetadata == "" {
		return part
	}

	return suite.Part{MediaType: attachment.MediaType, Unfinished: &suite.UnfinishedPart{
		Kind:     unfinishedKinds[attachment.Kind],
		Value:    attachment.Value,
		Metadata: attachment.Metadata,
	}}
}

// pathFrom makes a path relative to a suite's folder if both are in one workspace, so that it works in any clone.
func pathFrom(file, path string) string {
	home := filepath.Dir(file)

	root := home
	if folder, found := workspace.Find(home); found {
		root = string(folder)
	}

	fromRoot, rootErr := filepath.Rel(root, path)
	fromHome, homeErr := filepath.Rel(home, path)
	if !filepath.IsAbs(path) || rootErr != nil || homeErr != nil || !filepath.IsLocal(fromRoot) {
		return path
	}

	return filepath.ToSlash(fromHome)
}

// valueOrText returns typed JSON as a value, or else as it was typed. Blank text gives neither.
func valueOrText(typed string) (value yamldoc.Value, broken string) {
	if strings.TrimSpace(typed) == "" {
		return value, ""
	}

	parsed, err := jsondoc.Parse(strings.TrimPrefix(typed, "\ufeff"))
	if err != nil || !suite.CanHold(parsed) {
		return value, typed
	}

	return yamldoc.Value{Value: parsed}, ""
}

func objectOrText(typed string) (object yamldoc.Data, broken string) {
	value, broken := valueOrText(typed)
	if value.Value != nil && value.Kind() != jsondoc.Object {
		return object, typed
	}

	return yamldoc.Data(value), broken
}
