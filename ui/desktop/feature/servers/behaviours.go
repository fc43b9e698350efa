package servers

import (
	"time"

	"a2adesk/core/base/yamldoc"
	"a2adesk/core/serve/mock"
)

// behaviourOption is something that a mock can be told to do. Each has a chip on the tab.
type behaviourOption struct {
	label  string
	isOn   func(mock.Behaviour) bool
	toggle func(*mock.Behaviour)
}

var behaviourOptions = []behaviourOption{
	{
		label:  "Be slow",
		isOn:   func(b mock.Behaviour) bool { return b.Delay > 0 },
		toggle: toggleDelay,
	},
	{
		label:  "Ask a question",
		isOn:   func(b mock.Behaviour) bool { return b.AsksQuestion },
		toggle: func(b *mock.Behaviour) { b.AsksQuestion = !b.AsksQuestion },
	},
	{
		label:  "Cut the stream",
		isOn:   func(b mock.Behaviour) bool { return b.DropsStream },
		toggle: func(b *mock.Behaviour) { b.DropsStream = !b.DropsStream },
	},
	{
		label:  "Fail",
		isOn:   func(b mock.Behaviour) bool { return b.Fails },
		toggle: func(b *mock.Behaviour) { b.Fails = !b.Fails },
	},
}

// slowDelay is the delay that the chip turns on. The mock's settings can give another.
const slowDelay = yamldoc.Span(5 * time.Second)

func toggleDelay(b *mock.Behaviour) {
	if b.Delay == 0 {
		b.Delay = slowDelay
	} else {
		b.Delay = 0
	}
}
