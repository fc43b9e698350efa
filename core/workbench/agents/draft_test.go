package agents_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
)

const loginSchema = `{"type":"object","properties":{"user":{},"key":{"type":"string","format":"password"}}}`

func passwordsOf(schema string) request.Passwords {
	skill := &card.Skill{Input: card.NewContract(jsondoc.MustParse(schema), card.Inline)}
	return request.PasswordsOf(new(card.Card), skill, nil)
}

func newLoginDraft() agents.Draft {
	return agents.Draft{
		Data:  "\ufeff" + `{"user":"ann","key":"hunter22"}`,
		Typed: map[string]string{"/key": "hunter22", "/age": "ten"},
		Text:  "Hello",
		Extras: agents.Extras{Attachments: []agents.Attachment{
			{Kind: protocol.TextPart, Value: "{not JSON"},
			{Kind: protocol.DataPart, Value: `{"user":"bob","key":"hunter22"}`},
			{Kind: protocol.DataPart, Value: " "},
		}},
	}
}

func TestWithoutPasswordsRemovesThemFromACopy(t *testing.T) {
	draft := newLoginDraft()

	storable, err := draft.WithoutPasswords(passwordsOf(loginSchema))
	must(t, err)

	want := newLoginDraft()
	want.Data = jsondoc.MustParse(`{"user":"ann"}`).Indented()
	want.Typed = map[string]string{"/age": "ten"}
	want.Extras.Attachments[1].Value = jsondoc.MustParse(`{"user":"bob"}`).Indented()

	assertEqual(t, "the copy", want, storable)
	assertEqual(t, "the original", newLoginDraft(), draft)
}

func TestBrokenJSONIsRefusedOnlyIfItCouldHoldAPassword(t *testing.T) {
	const broken = `{"key":"hunter22"`
	attachments := []agents.Attachment{{Kind: protocol.DataPart, Value: broken}}

	for name, draft := range map[string]agents.Draft{
		"the data":      {Data: broken},
		"an attachment": {Extras: agents.Extras{Attachments: attachments}},
	} {
		t.Run(name, func(t *testing.T) {
			refused, err := draft.WithoutPasswords(passwordsOf(loginSchema))
			assertErrorHas(t, err, "broken JSON")
			assertEqual(t, "what comes with the error", agents.Draft{}, refused)

			kept, err := draft.WithoutPasswords(passwordsOf(cardsSchema))
			must(t, err)
			assertEqual(t, "the draft for a schema with no password", draft, kept)
		})
	}
}

func TestDraftOfPutsTheFirstPartInTheEditorAndAttachesTheRest(t *testing.T) {
	text := protocol.Part{Kind: protocol.TextPart, Content: "Hello"}
	data := protocol.Part{Kind: protocol.DataPart, Content: `{"a":1}`, MediaType: "application/x-trip+json"}
	link := protocol.Part{Kind: protocol.LinkPart, Content: "https://files.invalid/a.pdf"}
	file := protocol.Part{Kind: protocol.FilePart, Content: "bytes"}

	attached := func(part protocol.Part) agents.Extras {
		return agents.Extras{Attachments: []agents.Attachment{{Kind: part.Kind, Value: part.Content}}}
	}

	tests := []struct {
		name      string
		parts     []protocol.Part
		want      agents.Draft
		wantFiles int
	}{
		{
			name:  "text first",
			parts: []protocol.Part{text, data},
			want:  agents.Draft{Mode: "text", Text: "Hello", Extras: attached(data)},
		},
		{
			name:  "data first",
			parts: []protocol.Part{data, text},
			want: agents.Draft{
				Mode:      "form",
				MediaType: data.MediaType,
				Data:      jsondoc.Indent(data.Content),
				Extras:    attached(text),
			},
		},
		{
			name:      "a link and files",
			parts:     []protocol.Part{link, file, file},
			want:      agents.Draft{Mode: "text", Extras: attached(link)},
			wantFiles: 2,
		},
	}

	for _, test := range tests {
		message := &protocol.Message{Parts: test.parts, Metadata: `{"skillId":"book"}`}
		draft, files := agents.DraftOf(run.Setup{SkillID: "book"}, message)

		test.want.SkillID = "book"
		assertEqual(t, test.name, test.want, draft)
		assertEqual(t, "the files lost with "+test.name, test.wantFiles, files)
	}
}

func TestADraftOfAMessageGivesBackItsExtras(t *testing.T) {
	message := &protocol.Message{
		Parts:      []protocol.Part{{Content: "Hello"}, {Content: "More"}},
		Metadata:   `{"skillId":"book","trace":1}`,
		Extensions: []string{"urn:a", "urn:b"},
		References: []string{"t1", "t2"},
	}
	options := protocol.Options{
		OutputModes:   []string{"text/plain; charset=utf-8", "image/png"},
		HistoryLength: new(0),
		Constraints:   `{"max":1}`,
	}

	draft, _ := agents.DraftOf(run.Setup{SkillID: "book", Options: options}, message)

	var req request.Request
	must(t, draft.Extras.AddTo(&req))

	assertEqual(t, "the metadata, without the skill", `{"trace":1}`, req.Metadata)
	assertEqual(t, "the extensions", message.Extensions, req.Extensions)
	assertEqual(t, "the references", message.References, req.References)
	assertEqual(t, "the options", options, req.Options)
	assertEqual(t, "the attachments", message.Parts[1:], req.Attachments)
}

func TestADraftOfARunGivesBackItsRequestAndPartMetadata(t *testing.T) {
	message := &protocol.Message{Parts: []protocol.Part{
		{Kind: protocol.DataPart, Content: "{}", MediaType: "a/b", Metadata: `{"main":1,"mimeType":"a/b"}`},
		{Kind: protocol.TextPart, Metadata: `{"added":2}`},
	}}
	draft, _ := agents.DraftOf(run.Setup{RequestMetadata: `{"user":"u-1"}`}, message)

	req := request.Text("Hello")
	must(t, draft.Extras.AddTo(&req))

	assertEqual(t, "the request metadata", `{"user":"u-1"}`, req.RequestMetadata)
	assertEqual(t, "the main part's, without its label", `{"main":1}`, req.Parts[0].Metadata)
	assertEqual(t, "the attachments", message.Parts[1:], req.Attachments)

	if err := draft.Extras.AddTo(new(request.Request)); err == nil {
		t.Error("the main part's metadata was dropped, with no main part to carry it")
	}
}

func TestAStoredDraftHasNoSecretInAnyMetadata(t *testing.T) {
	for _, typed := range []string{
		`{"user":"u-1","apiKey":"hunter22"}`,
		`{"user":"u-1","apiKey":"hunter22`,
		"user: u-1\napiKey: hunter22",
	} {
		draft := agents.Draft{Extras: agents.Extras{
			Metadata:        typed,
			PartMetadata:    typed,
			RequestMetadata: typed,
			Attachments:     []agents.Attachment{{Kind: protocol.FilePart, Value: "a.txt", Metadata: typed}},
		}}

		stored, err := draft.WithoutPasswords(request.Passwords{})
		must(t, err)

		x := stored.Extras
		for _, got := range []string{x.Metadata, x.PartMetadata, x.RequestMetadata, x.Attachments[0].Metadata} {
			assertEqual(t, "the stored metadata", strings.ReplaceAll(typed, "hunter22", "••••••"), got)
		}
		assertEqual(t, "what is still typed", typed, draft.Extras.Attachments[0].Metadata)
	}
}

func TestAddToReadsEachKindOfAttachmentAndSkipsBlankOnes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "note.txt")
	must(t, os.WriteFile(path, []byte("From a file"), 0o600))

	extras := agents.Extras{Attachments: []agents.Attachment{
		{Kind: protocol.TextPart, Value: "Hello"},
		{Kind: protocol.DataPart, Value: " \n"},
		{Kind: protocol.DataPart, Value: "\ufeff" + `{ "a": 1 }`},
		{Kind: protocol.FilePart, Value: path},
		{Kind: protocol.LinkPart, Value: "https://files.invalid/a.pdf"},
	}}

	var req request.Request
	must(t, extras.AddTo(&req))

	var got []agents.Attachment
	for _, part := range req.Attachments {
		got = append(got, agents.Attachment{Kind: part.Kind, Value: part.Content})
	}

	assertEqual(t, "the parts", []agents.Attachment{
		{Kind: protocol.TextPart, Value: "Hello"},
		{Kind: protocol.DataPart, Value: `{"a":1}`},
		{Kind: protocol.FilePart, Value: "From a file"},
		{Kind: protocol.LinkPart, Value: "https://files.invalid/a.pdf"},
	}, got)
}

func TestAddToSplitsListsAtCommasAndSpaces(t *testing.T) {
	extras := agents.Extras{
		Extensions:  "urn:a,urn:b\n urn:c",
		References:  " , ",
		OutputModes: "text/plain image/png, text/csv; header=present ,",
	}

	var req request.Request
	must(t, extras.AddTo(&req))

	wantModes := []string{"text/plain", "image/png", "text/csv; header=present"}
	assertEqual(t, "the extensions", []string{"urn:a", "urn:b", "urn:c"}, req.Extensions)
	assertEqual(t, "the references", nil, req.References)
	assertEqual(t, "the options", protocol.Options{OutputModes: wantModes}, req.Options)
}

func TestAddToRefusesABadAttachment(t *testing.T) {
	for want, attachment := range map[string]agents.Attachment{
		"not valid JSON": {Kind: protocol.DataPart, Value: "{"},
		"missing.txt":    {Kind: protocol.FilePart, Value: filepath.Join(t.TempDir(), "missing.txt")},
	} {
		extras := agents.Extras{Attachments: []agents.Attachment{attachment}}
		assertErrorHas(t, extras.AddTo(new(request.Request)), want)
	}
}

func TestAddToReportsEveryBadField(t *testing.T) {
	extras := agents.Extras{Metadata: "{", Constraints: "[]", History: "-1"}

	err := extras.AddTo(new(request.Request))

	for _, field := range []string{"metadata", "constraints", "history"} {
		assertErrorHas(t, err, field)
	}
}
