package contract

import (
	"context"
	"errors"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/schema"
)

const (
	// maxInputBytes keeps an input from being a test of the agent's capacity.
	maxInputBytes = 256 << 10
	// maxValidationTime is for all the inputs of one skill. Only a schema that is costly to validate reaches it.
	maxValidationTime = 10 * limit.ValidationTimeout
)

var errTooCostly = errors.New("its input schema takes too long to validate")

// validator confirms that each input is what it is meant to be. Once it has given up, no input is.
type validator struct {
	ctx    context.Context
	schema *schema.Schema
	shapes *schema.Validator
	spent  time.Duration
}

func newValidator(ctx context.Context, s *schema.Schema) (*validator, error) {
	shapes, err := s.ThoroughValidator()
	return &validator{ctx: ctx, schema: s, shapes: shapes}, err
}

// err says why the validator has given up, if it has.
func (v *validator) err() error {
	if v.spent > maxValidationTime {
		return errTooCostly
	}

	return v.ctx.Err()
}

// timed runs one step of work, unless the validator has given up.
func (v *validator) timed(work func(deadline time.Time)) {
	if v.err() != nil {
		return
	}

	started := time.Now()
	work(started.Add(limit.ValidationTimeout))
	v.spent += time.Since(started)
}

// breach says how an input breaks the schema. It is not ok if that is unknown, or the input is too large to send.
func (v *validator) breach(input *jsondoc.Value) (breach schema.Breach, ok bool) {
	if input == nil || len(input.String()) > maxInputBytes {
		return breach, false
	}

	v.timed(func(time.Time) {
		var err error
		breach, err = v.schema.Breach(input)
		ok = err == nil
	})

	return breach, ok
}

func (v *validator) isValid(input *jsondoc.Value) bool {
	breach, ok := v.breach(input)
	return ok && len(breach.Problems) == 0
}

// matches reports whether a value passes the part of the schema that applies to it.
func (v *validator) matches(shape schema.Shape, value *jsondoc.Value) (matches bool) {
	v.timed(func(deadline time.Time) { matches = value != nil && v.shapes.Matches(shape, value, deadline) })
	return matches
}

// given applies a shape's conditions to a value.
func (v *validator) given(shape schema.Shape, value *jsondoc.Value) schema.Shape {
	if shape.Conditional() {
		v.timed(func(deadline time.Time) { shape = v.shapes.Given(shape, value, deadline) })
	}

	return shape
}

// variantOf returns the index of the variant that a value is of, or -1.
func (v *validator) variantOf(variants []schema.Variant, value *jsondoc.Value) int {
	if i := schema.NamedVariant(variants, value); i >= 0 {
		return i
	}

	for i, variant := range variants {
		if v.matches(variant.Shape, value) {
			return i
		}
	}

	return -1
}
