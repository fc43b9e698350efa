package request_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/core/testkit/agenttest"
)

const (
	book = `{"id":"book","name":"Book a room","outputSchema":{"type":"object"},"inputSchema":
		{"type":"object","required":["city"],"properties":{"city":{"type":"string"},"pin":{"format":"password"}}}}`
	chat = `{"id":"chat","name":"Chat"}`
)

func recipient(t *testing.T, skills ...string) request.Recipient {
	t.Helper()

	text := strings.NewReplacer("SKILLS", strings.Join(skills, ","), `"URL"`, `"http://localhost:1"`).Replace(agenttest.Card)
	c, err := card.Read(card.Source{Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}

	target, err := client.ChooseTarget(c, client.Preference{})
	if err != nil {
		t.Fatal(err)
	}

	return request.Recipient{Card: c, Target: target}
}

func data(text string) []protocol.Part {
	return []protocol.Part{{Kind: protocol.DataPart, Content: text}}
}

func prepare(t *testing.T, to request.Recipient, r request.Request) request.Prepared {
	t.Helper()

	prepared, err := request.Prepare(to, r)
	if err != nil {
		t.Fatal(err)
	}

	return prepared
}

func TestTheSkillIsNamedOrIsTheOnlyOneForData(t *testing.T) {
	oslo := data(`{"city":"Oslo"}`)

	for name, c := range map[string]struct {
		skills  []string
		request request.Request
		want    string
	}{
		"by id":             {[]string{book, chat}, request.Request{Skill: "chat"}, `{"skillId":"chat"}`},
		"by name":           {[]string{book, chat}, request.Request{Skill: "Chat", Metadata: `{"k":1}`}, `{"k":1,"skillId":"chat"}`},
		"data for the only": {[]string{book}, request.Request{Parts: oslo}, `{"skillId":"book"}`},
		"text for the only": {[]string{book}, request.Text("hi"), ""},
		"data for several":  {[]string{book, chat}, request.Request{Parts: oslo}, ""},
		"a plain message":   {[]string{book}, request.Request{Parts: oslo, NoSkill: true}, ""},
	} {
		if got := prepare(t, recipient(t, c.skills...), c.request).Outgoing.Message.Metadata; got != c.want {
			t.Errorf("%s: the metadata is %q, want %q", name, got, c.want)
		}
	}

	_, err := request.Prepare(recipient(t, book, chat), request.Request{Skill: "fly"})
	if refusal := fault.From(err); refusal == nil || refusal.Hint != "Its skills: book, chat." {
		t.Errorf("an unknown skill gave %+v", refusal)
	}
}

func TestOnlyTheInputIsValidated(t *testing.T) {
	to := recipient(t, book)
	bad := data(`{"city":1}`)

	_, err := request.Prepare(to, request.Request{Parts: slices.Concat(data(`{"city":"Oslo"}`), bad)})
	invalid, _ := errors.AsType[*request.InvalidData](err)
	if invalid == nil || invalid.Problems[0].Pointer != "/city" || fault.From(err).Code != fault.Usage {
		t.Errorf("bad data gave %v", err)
	}

	for name, r := range map[string]request.Request{
		"unvalidated":      {Parts: bad, SkipValidation: true},
		"attached":         {Skill: "book", Attachments: bad},
		"on a task":        {Parts: bad, TaskID: "t1"},
		"to a wordy query": {Parts: bad, Question: &question.Question{Text: "Why?"}},
	} {
		if got := prepare(t, to, r).Outgoing.Message.Parts; !slices.Equal(got, bad) {
			t.Errorf("%s: the parts are %v", name, got)
		}
	}
}

func TestAPasswordIsASecretInAnyDataPart(t *testing.T) {
	withPIN := data(`{"city":"Oslo","pin":"hunter22"}`)

	for name, r := range map[string]request.Request{
		"the input":       {Skill: "book", Parts: withPIN},
		"an attachment":   {Skill: "book", Attachments: withPIN},
		"a plain message": {NoSkill: true, Parts: withPIN},
		"a later message": {Skill: "book", TaskID: "t1", Parts: withPIN},
	} {
		out := prepare(t, recipient(t, book, chat), r).Outgoing
		if !slices.Equal(out.Secrets, []string{"hunter22"}) || !slices.Equal(out.Message.Parts, withPIN) {
			t.Errorf("%s: the secrets are %q, and the parts are %v", name, out.Secrets, out.Message.Parts)
		}
	}
}

func TestASetupIsEnoughToSendToTheSameSkillAgain(t *testing.T) {
	to := recipient(t, book, chat)
	to.ID = "saved"
	to.Name = "Nickname"

	for _, delivery := range []run.Delivery{run.Stream, run.Instant, run.Poll} {
		r := request.Request{Skill: "book", Delivery: delivery}
		first := prepare(t, to, r).Setup
		again := prepare(t, request.RecipientOf(first, nil), r).Setup

		if again.Agent != "Nickname" || again.Delivery != delivery || !reflect.DeepEqual(again, first) {
			t.Errorf("%+v became %+v", first, again)
		}
	}
}

func TestPushIsRefusedUnlessTheCardOffersIt(t *testing.T) {
	_, err := request.Prepare(recipient(t, chat), request.Request{Delivery: run.Push})
	if refusal := fault.From(err); refusal == nil || refusal.Code != protocol.PushNotSupported {
		t.Errorf("got %v", err)
	}
}
