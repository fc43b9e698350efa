package demo

import (
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/protocol"
)

func TestTheFaultyAgentBreaksItsContracts(t *testing.T) {
	c := client.New("test")
	defer c.Close()

	found, err := c.FindCard(t.Context(), client.Ref{URL: urlOf(serve(t), FaultyPath)})
	if err != nil {
		t.Fatal(err)
	}

	target, _ := client.ChooseTarget(found.Card, client.Preference{})
	for _, want := range []struct {
		skill, input        string
		badInput, badOutput bool
	}{
		{"track-parcel", `{"trackingNumber": "PX-123456"}`, false, false},
		{"track-parcel", `{"trackingNumber": "nonsense"}`, true, false},
		{"price-parcel", `{"kilograms": 2}`, false, true},
	} {
		skill := found.Card.Skill(want.skill)
		input := jsondoc.MustParse(want.input)
		message := protocol.Message{
			ID:       want.input,
			FromUser: true,
			Parts:    []protocol.Part{skill.Input.Part(input)},
			Metadata: `{"skillId": "` + skill.ID + `"}`,
		}
		task, err := c.Task(t.Context(), target, protocol.Call{Operation: protocol.Send, Message: message})
		if err != nil || task.Status.State != protocol.Completed {
			t.Fatalf("%s: %s, %v", want.input, task.Status.State, err)
		}

		inInput, _ := skill.Input.Validate(input)
		inOutput, _ := skill.Output.Validate(jsondoc.MustParse(task.Artifacts[0].Parts[0].Content))
		if len(inInput) > 0 != want.badInput || len(inOutput) > 0 != want.badOutput {
			t.Errorf("%s: the input has %v, and the output %v", want.input, inInput, inOutput)
		}
	}
}
