package suite

import (
	"slices"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
)

// CanHold reports whether a case can have a value. It cannot have null, or an object with a key twice.
func CanHold(value *jsondoc.Value) bool {
	written := jsondoc.NewObject(jsondoc.Pair("data", value))
	read, err := yamldoc.Tree(yamldoc.Write(written))

	return err == nil && value.Kind() != jsondoc.Null && jsondoc.Equal(read, written)
}

// WithFirstTurn returns the case with another first turn, which has all of its settings, shared or not.
func (c Case) WithFirstTurn(first Turn) Case {
	if c.Turns == nil {
		c.Turn = first
		return c
	}

	own := Case{Turn: first}.Value()
	shared := Case{Turn: c.Turn}.Value()

	isStillShared := true
	for key, value := range shared.EachMember {
		isStillShared = isStillShared && jsondoc.Equal(own.Get(key), value)
	}

	if isStillShared {
		c.Turns = slices.Clone(c.Turns)
		first.dropShared(c.Turn)
	} else { // The other turns keep what they had.
		c.Turns = c.AllTurns()
		c.Turn = Turn{}
	}

	c.Turns[0] = first
	return c
}

// dropShared clears the settings that the case has. It undoes fillFrom.
func (t *Turn) dropShared(shared Turn) {
	dropIfShared(&t.Skill, shared.Skill)
	dropIfShared(&t.Delivery, shared.Delivery)
	dropIfShared(&t.Metadata, shared.Metadata)
	dropIfShared(&t.RequestMetadata, shared.RequestMetadata)
	dropIfShared(&t.Constraints, shared.Constraints)
	dropIfShared(&t.HistoryLength, shared.HistoryLength)

	if shared.Extensions != nil {
		t.Extensions = nil
	}
	if shared.OutputModes != nil {
		t.OutputModes = nil
	}
}

func dropIfShared[T comparable](own *T, shared T) {
	var none T
	if shared != none {
		*own = none
	}
}
