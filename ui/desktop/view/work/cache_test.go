package work

import (
	"testing"

	"a2adesk/core/run/answer"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/uitest"
)

func TestATokenChangesNoViewButItsText(t *testing.T) {
	u := uitest.New(t)

	var cache Cache
	said := answer.Answer{Thoughts: []answer.Thought{{Text: "Hm", Entry: 1}}}
	build := func(text string, isActive bool) (step, body kit.View) {
		result := answer.Result{Entry: 2, Chunks: len(text), Parts: []protocol.Part{{Content: text}}}
		step = cache.Step(StepsOf(&said)[0], StepState{}, func() {})
		body = cache.Body(nil, result, 0, isActive)
		cache.Finish()()

		return step, body
	}

	firstStep, firstBody := build("It is", true)
	u.Show(firstBody)

	for _, isActive := range []bool{true, false} {
		if step, body := build("It is raining", isActive); step != firstStep || body != firstBody {
			t.Errorf("a view was built again (active: %t)", isActive)
		}
	}

	u.Sees("It is raining")
}
