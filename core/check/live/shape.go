package live

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

var shapeProbes = []probe{
	{
		Rule: finding.Rule{
			ID:       "live-required-fields",
			Severity: finding.Error,
			Section:  "§4.1, §4.2, §5.7",
			Legacy:   "§6, §7.2",
			Demand: "Tasks, messages, artifacts and events have their required fields, " +
				"and each part has one content.",
			Fix: "Set each required field under its camelCase name. A required list needs an item.",
		},
		needsSend: true,
		stage:     stageReview,
		try:       reviewObjects(checkRequiredFields),
	},
	{
		Rule: finding.Rule{
			ID:       "live-enum-names",
			Severity: finding.Error,
			Section:  "§5.5",
			Legacy:   "§6.3, §6.4",
			Demand:   "States and roles are spelt as the version defines them.",
			Fix:      "Write TASK_STATE_INPUT_REQUIRED and ROLE_AGENT in 1.0, and input-required and agent in 0.3.",
		},
		bindings:       jsonBindings,
		legacyBindings: rpcBindings,
		needsSend:      true,
		stage:          stageReview,
		try:            reviewObjects(checkEnumNames),
	},
	{
		Rule: finding.Rule{
			ID:       "live-timestamps",
			Severity: finding.Error,
			Section:  "§5.6.1",
			Legacy:   "§6.2",
			Demand:   "Timestamps are ISO 8601, and from 1.0 in UTC with a Z.",
			Fix:      "Write them like 2027-01-02T10:00:00.000Z.",
		},
		bindings:  jsonBindings,
		needsSend: true,
		stage:     stageReview,
		try:       reviewObjects(checkTimestamp),
	},
}

// objectCheck judges one object of the data model, and reports whether its rule applied to the object.
type objectCheck func(t *trial, typ objectType, object node) bool

// reviewObjects returns a review of every object in the responses about the check's own tasks.
func reviewObjects(checkObject objectCheck) func(*trial) {
	return func(t *trial) {
		t.reviewSends("No answer had any.", func(resp *response) bool {
			applied := false
			walkResponse(t.session, resp, func(typ objectType, object node) {
				if checkObject(t, typ, object) {
					applied = true
				}
			})

			return applied
		})
	}
}

func checkRequiredFields(t *trial, typ objectType, object node) bool {
	if typ == unknownEventType {
		t.reportAt(object, "An event is not exactly one of a task, a message, a status update and an artifact update")
		return true
	}
	if object.Kind() != jsondoc.Object {
		t.reportAt(object, "The %s is not a JSON object", typ)
		return true
	}

	shape := objectShapes[typ]
	required := shape.required
	if t.usesKindTags() {
		required = slices.Concat(required, shape.requiredIfTagged)
	}

	for _, key := range required {
		field := fieldOrAlias(t.session, object, key)
		isEmptyString := field.Kind() == jsondoc.String && field.Str() == ""
		isEmptyList := field.Kind() == jsondoc.Array && field.Len() == 0

		switch {
		case !field.isSet(), isEmptyString, isEmptyList && !t.isLegacy():
			t.reportAt(field, "The %s has no %s", typ, key)
		case key == "parts" && field.Kind() != jsondoc.Array:
			t.reportAt(field, "The %s's parts are not an array", typ)
		}
	}

	if typ == partType {
		checkPartContent(t, object)
	}

	return true
}

func checkPartContent(t *trial, part node) {
	keys := []string{"text", "raw", "url", "data"}
	if t.isLegacy() {
		keys = []string{"text", "file", "data"}
	}

	count := 0
	for _, key := range keys {
		if part.child(key).isSet() {
			count++
		}
	}

	isNullData := count == 0 && part.Get("data") != nil
	if count != 1 && !isNullData {
		t.reportAt(part, "A part has %d of %s, where it needs one", count, human.JoinOr(keys))
	}
}

func checkEnumNames(t *trial, typ objectType, object node) bool {
	var value node
	var names []string

	switch typ {
	case statusType:
		value = object.child("state")
		names = []string{"unknown", "TASK_STATE_UNSPECIFIED"}
		for _, state := range protocol.States {
			names = append(names, string(state), state.ProtoName())
		}
	case messageType:
		value = object.child("role")
		names = []string{"user", "agent", "ROLE_USER", "ROLE_AGENT"}
	}

	if !value.isSet() {
		return false
	}

	// The names of 0.3 are lower case, and those of 1.0 upper case.
	name := value.Str()
	isLegacyName := name == strings.ToLower(name)
	if !slices.Contains(names, name) || isLegacyName != t.isLegacy() {
		t.reportAt(value, "%s is not a name in A2A %s", excerpt(value.String()), t.target.Version)
	}

	return true
}

// legacyTimestamp is ISO 8601 with any offset, or none.
var legacyTimestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?$`)

// checkTimestamp accepts any precision, since the specification asks for milliseconds only "where available".
func checkTimestamp(t *trial, typ objectType, object node) bool {
	timestamp := object.child("timestamp")
	if typ != statusType || !timestamp.isSet() {
		return false
	}

	// Every timestamp would give a different message about the same flaw, so one finding is enough.
	if len(t.result.Findings) > 0 {
		return true
	}

	text := timestamp.Str()
	_, err := time.Parse(time.RFC3339, text)
	isUTC := err == nil && strings.HasSuffix(text, "Z")

	switch {
	case !legacyTimestamp.MatchString(text):
		t.reportAt(timestamp, "The timestamp %s is not ISO 8601", excerpt(timestamp.String()))
	case !t.isLegacy() && !isUTC:
		t.reportAt(timestamp, "The timestamp %s is not a full time in UTC that ends in Z", excerpt(timestamp.String()))
	}

	return true
}
