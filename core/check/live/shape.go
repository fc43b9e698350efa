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
	{Rule: finding.Rule{
		ID: "live-required-fields", Severity: finding.Error, Section: "§4.1, §4.2, §5.7", Legacy: "§6, §7.2",
		Demand: "Tasks, messages, artifacts and events have their required fields, and each part has one content.",
		Fix:    "Set each required field under its camelCase name. A required list needs an item.",
	}, sends: true, stage: reviewing, try: reviewObjects(judgeFields)},
	{Rule: finding.Rule{
		ID: "live-enum-names", Severity: finding.Error, Section: "§5.5", Legacy: "§6.3, §6.4",
		Demand: "States and roles are spelt as the version defines them.",
		Fix:    "Write TASK_STATE_INPUT_REQUIRED and ROLE_AGENT in 1.0, and input-required and agent in 0.3.",
	}, on: inJSON, legacyOn: enveloped, sends: true, stage: reviewing, try: reviewObjects(judgeEnums)},
	{Rule: finding.Rule{
		ID: "live-timestamps", Severity: finding.Error, Section: "§5.6.1", Legacy: "§6.2",
		Demand: "Timestamps are ISO 8601, and from 1.0 in UTC with a Z.", Fix: "Write them like 2027-01-02T10:00:00.000Z.",
	}, on: inJSON, sends: true, stage: reviewing, try: reviewObjects(judgeTimestamp)},
}

// reviewObjects judges each object of the data model that the check's own tasks gave.
func reviewObjects(judge func(t *trial, name model, at place) (bore bool)) func(*trial) {
	return func(t *trial) {
		t.review(t.nothingTaken("No answer had any."), func(a *answer) (bore bool) {
			t.walkAnswer(a, func(name model, at place) { bore = judge(t, name, at) || bore })
			return bore
		})
	}
}

func judgeFields(t *trial, name model, at place) bool {
	if name == noEvent {
		t.flagAt(at, "An event is not exactly one of a task, a message, a status update and an artifact update")
		return true
	}

	if at.Kind() != jsondoc.Object {
		t.flagAt(at, "The %s is not a JSON object", name)
		return true
	}

	required := models[name].required
	if t.isTagged() {
		required = slices.Concat(required, models[name].requiredIfTagged)
	}

	for _, key := range required {
		field := t.field(at, key)
		isEmpty := field.Kind() == jsondoc.String && field.Str() == "" || field.Kind() == jsondoc.Array && field.Len() == 0 && !t.isLegacy()
		if !field.isSet() || isEmpty {
			t.flagAt(field, "The %s has no %s", name, key)
		} else if key == "parts" && field.Kind() != jsondoc.Array {
			t.flagAt(field, "The %s's parts are not an array", name)
		}
	}

	if name == partModel {
		t.judgeContent(at)
	}

	return true
}

func (t *trial) judgeContent(part place) {
	contents := []string{"text", "raw", "url", "data"}
	if t.isLegacy() {
		contents = []string{"text", "file", "data"}
	}

	given := slices.DeleteFunc(slices.Clone(contents), func(key string) bool { return !part.child(key).isSet() })
	if isNullData := len(given) == 0 && part.Get("data") != nil; len(given) != 1 && !isNullData {
		t.flagAt(part, "A part has %d of %s, where it needs one", len(given), human.Or(contents))
	}
}

func judgeEnums(t *trial, name model, at place) bool {
	var value place
	var names []string
	switch name {
	case statusModel:
		value = at.child("state")
		names = []string{"unknown", "TASK_STATE_UNSPECIFIED"}
		for _, state := range protocol.States {
			names = append(names, string(state), state.ProtoName())
		}
	case messageModel:
		value = at.child("role")
		names = []string{"user", "agent", "ROLE_USER", "ROLE_AGENT"}
	}

	if !value.isSet() {
		return false
	}
	if isLower := value.Str() == strings.ToLower(value.Str()); !slices.Contains(names, value.Str()) || isLower != t.isLegacy() {
		t.flagAt(value, "%s is not a name in A2A %s", quote(value.String()), t.target.Version)
	}

	return true
}

// legacyTimestamp is ISO 8601 with any offset, or none.
var legacyTimestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?$`)

// judgeTimestamp takes any precision, since milliseconds are asked for only "where available".
func judgeTimestamp(t *trial, name model, at place) bool {
	stamp := at.child("timestamp")
	if name != statusModel || !stamp.isSet() {
		return false
	}

	_, err := time.Parse(time.RFC3339, stamp.Str())
	switch {
	case len(t.result.Findings) > 0: // Each is different, and one says it all.
	case !legacyTimestamp.MatchString(stamp.Str()):
		t.flagAt(stamp, "The timestamp %s is not ISO 8601", quote(stamp.String()))
	case !t.isLegacy() && (err != nil || !strings.HasSuffix(stamp.Str(), "Z")):
		t.flagAt(stamp, "The timestamp %s is not a full time in UTC that ends in Z", quote(stamp.String()))
	}

	return true
}
