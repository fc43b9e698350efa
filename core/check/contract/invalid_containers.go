package contract

import (
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/schema"
)

const unknownField = "unknownField"

func (b *breaker) breakList(n node) {
	allowed := n.shape.ItemCount()
	itemsOf := func(length int) []*jsondoc.Value {
		items := b.extend(n.shape, n.name, n.value.Items(), length)
		if len(items) == length-1 && n.shape.Item(len(items)).Types() == 0 { // Past a tuple, any value is too many.
			items = append(items, jsondoc.NewString("sample"))
		}

		return firstN(items, length)
	}

	b.breakSize(n, allowed, measure{
		keywordSuffix: "Items",
		unit:          "item",
		largest:       maxItems,
		resize: func(length int) []*jsondoc.Value {
			return []*jsondoc.Value{jsondoc.NewArray(itemsOf(length)...)}
		},
	})

	if n.shape.Unique() && allowed.Min <= maxItems {
		b.try(n, attempt{
			keyword: "uniqueItems",
			remark:  "has the same item twice",
			values: func() []*jsondoc.Value {
				distinct := jsondoc.NewArray(itemsOf(max(allowed.Min-1, 1))...)
				if distinct.Len() == 0 {
					return nil
				}

				return []*jsondoc.Value{appendItem(distinct, distinct.Item(0))}
			},
		})
	}

	for _, contains := range n.shape.Values("contains") {
		b.breakContains(n, b.schema.ShapeOf(contains))
	}
}

func (b *breaker) breakContains(n node, wanted schema.Shape) {
	isWanted := func(item *jsondoc.Value) bool { return b.matches(wanted, item) }

	b.try(n, attempt{
		keyword: "contains",
		remark:  "lacks the item that it must contain",
		values: func() []*jsondoc.Value {
			others := slices.DeleteFunc(slices.Clone(n.value.Items()), isWanted)
			for range maxUniqueItemAttempts {
				item := b.random(n.shape.Item(len(others)), n.name)
				if len(others) < n.shape.ItemCount().Min && item != nil && !isWanted(item) {
					others = append(others, item)
				}
			}

			return []*jsondoc.Value{jsondoc.NewArray(others...)}
		},
	})

	most := n.shape.Span("minContains", "maxContains").Max
	if most > maxItems {
		return
	}

	b.try(n, attempt{
		keyword: "maxContains",
		remark:  "has too many of the item that it must contain",
		values: func() []*jsondoc.Value {
			items := slices.DeleteFunc(slices.Clone(n.value.Items()), isWanted)
			if i := slices.IndexFunc(n.value.Items(), isWanted); i >= 0 {
				items = append(items, slices.Repeat(n.value.Items()[i:i+1], most+1)...)
			}

			return []*jsondoc.Value{jsondoc.NewArray(items...)}
		},
	})
}

func (b *breaker) breakObject(n node) {
	required := n.shape.Required()
	mayNeedOthers := len(n.shape.OpenUnions()) > 0 // Such as "a or b".

	for _, name := range n.value.Keys() {
		if required[name] || mayNeedOthers {
			b.try(n.member(name), attempt{
				keyword:    "required",
				remark:     "is left out, though required",
				isOptional: !required[name],
				values:     these(nil),
			})
		}
	}

	if extra := n.member(unknownField); extra.shape.Types() == 0 { // No value is allowed there.
		b.try(extra, attempt{
			keyword: "additionalProperties",
			remark:  "is added, though the schema forbids other fields",
			values:  these(jsondoc.NewString("sample")),
		})
	}

	if n.shape.Annotation("propertyNames") != nil {
		b.try(n, attempt{
			keyword: "propertyNames",
			remark:  "has a name that is not allowed",
			values: func() []*jsondoc.Value {
				var objects []*jsondoc.Value
				for _, name := range []string{"Not a name!", "", strings.Repeat("a", 300)} {
					objects = append(objects, n.value.With(name, b.plausible(n.shape.Property(name), "value")))
				}

				return objects
			},
		})
	}

	b.breakSize(n, n.shape.Span("minProperties", "maxProperties"), measure{
		keywordSuffix: "Properties",
		unit:          "field",
		largest:       maxSlots,
		resize:        func(count int) []*jsondoc.Value { return []*jsondoc.Value{b.withFieldCount(n, count)} },
	})
}

// withFieldCount adds fields to an object, or removes optional ones, until it has a number of them.
func (b *breaker) withFieldCount(n node, count int) *jsondoc.Value {
	object := n.value
	required := n.shape.Required()
	for _, name := range n.value.Keys() {
		if object.Len() > count && !required[name] {
			object = object.With(name, nil)
		}
	}

	names := n.shape.Names()
	for i := range count {
		names = append(names, "key"+strconv.Itoa(i+1))
	}

	for _, name := range names {
		if object.Len() < count && object.Get(name) == nil {
			object = object.With(name, b.plausible(n.shape.Property(name), name))
		}
	}

	return object
}
