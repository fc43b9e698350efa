package request_test

import (
	"reflect"
	"strings"
	"testing"

	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
)

func savedAs(id string, to request.Recipient) request.Recipient {
	to.ID = id

	return to
}

func TestOnlyTheMessageIsMirrored(t *testing.T) {
	sent := request.Request{
		Skill:           "Book a room",
		Parts:           data(`{"city":"Oslo"}`),
		SkipValidation:  true,
		Metadata:        `{"trace":"1"}`,
		RequestMetadata: `{"user":"u-1"}`,
		Extensions:      []string{"urn:pay"},
		References:      []string{"t-1"},
		ContextID:       "c-1",
		Conversation:    "c-1",
		Delivery:        run.Poll,
	}

	got, err := request.Mirror(sent, savedAs("a", recipient(t, book)), savedAs("b", recipient(t, chat, book)), nil)

	want := request.Mirrored{Request: request.Request{Skill: "book", Parts: sent.Parts}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTextGoesWithoutASkillThatTheOtherAgentLacks(t *testing.T) {
	sent := request.Text("hello")
	sent.Skill = "chat"

	got, err := request.Mirror(sent, savedAs("a", recipient(t, chat)), savedAs("b", recipient(t, book)), nil)
	if err != nil || got.MissingSkill != "chat" || got.Request.Skill != "" || !got.Request.NoSkill {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWhatIsNotMirrored(t *testing.T) {
	const (
		key      = "key-of-the-first-agent"
		isSecret = "a password or a credential"
	)

	file := protocol.Part{Kind: protocol.FilePart, Content: "KEY=" + key}
	labelled := request.TextPart("hi")
	labelled.Metadata = `{"access_token":"f81d4fae7dec11d0a765"}`

	tests := []struct {
		name    string
		request request.Request
		want    string
	}{
		{name: "an answer", request: request.Request{TaskID: "t-1"}, want: "only to the task that asked"},
		{name: "data for its only skill", request: request.Request{Parts: data(`{}`)}, want: `the skill "book"`},
		{name: "a password field", request: request.Request{Parts: data(`{"pin":"1234"}`)}, want: isSecret},
		{name: "a credential in text", request: request.Text("Is " + key + " valid?"), want: isSecret},
		{name: "a credential in a file", request: request.Request{Attachments: []protocol.Part{file}}, want: isSecret},
		{name: "a token on a part", request: request.Request{Parts: []protocol.Part{labelled}}, want: isSecret},
	}

	from := savedAs("a", recipient(t, book))
	to := savedAs("b", recipient(t, chat))
	credentials := secret.Mask{}.With(key)

	for _, test := range tests {
		if _, err := request.Mirror(test.request, from, to, credentials); err == nil {
			t.Errorf("%s was mirrored", test.name)
		} else if !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: %v", test.name, err)
		}

		if _, err := request.Mirror(test.request, from, from, credentials); test.want == isSecret && err != nil {
			t.Errorf("%s cannot go to the same agent: %v", test.name, err)
		}
	}
}
