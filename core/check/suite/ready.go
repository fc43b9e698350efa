package suite

import (
	"maps"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/request"
)

// readyTurn is a turn with its variables put in and its files read. It never changes.
type readyTurn struct {
	request request.Request
	answers []request.Request

	expected     criteria
	alternatives []criteria
	keepers      []keeper
	// secrets are those that the expectations use. A request has its own.
	secrets []string
}

// ready returns a flaw whose pointer leads from the turn.
func (r *resolver) ready(turn *Turn) (*readyTurn, *flaw) {
	first, err := turn.toRequest(r.variables, r.files)
	r.fail("", flawOf(err))

	ready := &readyTurn{request: first}
	for i, written := range turn.Answers {
		answer, err := written.toAnswer(r.variables, r.files)
		r.fail(jsondoc.Item("/answers", i), flawOf(err))
		ready.answers = append(ready.answers, answer)
	}

	ready.expected = r.criteria("/expect", &turn.Expect.Outcome)
	for i := range turn.Expect.AnyOf {
		pointer := jsondoc.Item("/expect/anyOf", i)
		ready.alternatives = append(ready.alternatives, r.criteria(pointer, &turn.Expect.AnyOf[i].Outcome))
	}

	for _, name := range slices.Sorted(maps.Keys(turn.Keep)) {
		k := keeper{name: name}
		if source := turn.Keep[name]; strings.HasPrefix(source, "/") {
			k.pointer = source
		} else {
			k.phrase = r.phrase(jsondoc.Child("/keep", name), source, true)
		}

		ready.keepers = append(ready.keepers, k)
	}

	ready.secrets = r.secrets
	return ready, r.flaw
}
