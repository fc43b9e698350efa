package team

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/secret"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/connect/client"
)

// WithPlan returns the team with a plan's steps as its own. Passwords are left out, as the file may be committed.
func (t Team) WithPlan(p Plan, roster Roster) Team {
	mask := secret.Mask(nil)
	t.Request = mask.Text(p.Request)
	t.Steps = slices.Clone(p.Steps)

	for i := range t.Steps {
		step := &t.Steps[i]
		step.Input.Value, _ = withoutSecrets(roster.inputOf(step), step.Input.Value)
		step.Input.Value = mask.Value(step.Input.Value)
		step.Text = mask.Text(step.Text)
	}

	return t
}

// YAML returns the team's file. Credentials in members' addresses are left out, as the file may be committed.
func (t Team) YAML() string { return yamldoc.Write(t.doc()) }

// Rewrite returns a team's text with a change made to the team, and all else as it was written. The path is that of
// the text's file, or "".
func Rewrite(path, source string, change func(*Team) error) (string, error) {
	read := func(text string) (Team, error) {
		if path == "" {
			return Parse([]byte(text))
		}
		return ParseFile(path, []byte(text))
	}

	t, err := read(source)
	if err != nil {
		return "", err
	}

	before := t.asWritten()
	if err := change(&t); err != nil {
		return "", err
	}

	after := t.asWritten()
	source, err = yamldoc.Merge(source, "", before, after)
	if err != nil {
		return "", err
	}

	// A step that has no id in the text gets one from its place, which may have changed. Its id is then written out.
	reread, err := read(source)
	if err != nil {
		return "", err
	}
	return yamldoc.Merge(source, "/steps", reread.asWritten().Get("steps"), after.Get("steps"))
}

// asWritten is like doc, without the reasons that planning fills in.
func (t Team) asWritten() *jsondoc.Value {
	t.Steps = slices.Clone(t.Steps)
	for i := range t.Steps {
		if t.Steps[i].Reason == ownPlanReason {
			t.Steps[i].Reason = ""
		}
	}

	return t.doc()
}

// HasSamePlan reports whether two teams have the same steps.
func (t Team) HasSamePlan(other Team) bool {
	return slices.EqualFunc(t.Steps, other.Steps, func(a, b Step) bool { return jsondoc.Equal(a.Doc(), b.Doc()) })
}

func (t Team) doc() *jsondoc.Value {
	var members []*jsondoc.Value
	for _, member := range t.Members {
		members = append(members, member.doc())
	}

	var steps []*jsondoc.Value
	for i := range t.Steps {
		steps = append(steps, t.Steps[i].Doc())
	}

	doc := jsondoc.NewObject(
		jsondoc.Pair("name", jsondoc.NewString(t.Name)),
		optionalText("description", t.Description),
		optionalText("request", t.Request),
		jsondoc.Pair("members", jsondoc.NewArray(members...)),
		optionalNames("fallback", t.Fallback),
		optionalNames("finally", t.Finally),
	)
	if steps != nil {
		doc = doc.With("steps", jsondoc.NewArray(steps...))
	}

	return doc
}

// Doc returns the step as JSON. Unlike the stored form, this includes its input.
func (s *Step) Doc() *jsondoc.Value {
	encoded, _ := kv.Marshal(s) // Every field of a step can be encoded.

	doc := jsondoc.MustParse(string(encoded))
	if s.Input.IsZero() {
		return doc
	}
	return doc.With("input", s.Input.Value)
}

// doc returns the member as JSON, without any credential in its address.
func (m *Member) doc() *jsondoc.Value {
	return jsondoc.NewObject(
		optionalText("name", m.Name),
		jsondoc.Pair("agent", jsondoc.NewString(m.PublicAddress())),
	)
}

// PublicAddress returns the member's address, without any credential that it has.
func (m *Member) PublicAddress() string {
	isName := strings.HasPrefix(m.Agent, "@") // As a URL, it would have an empty user name.

	if ref, _ := client.ParseRef(m.Agent); !isName && len(ref.Credentials()) > 0 {
		return ref.URL
	}
	return m.Agent
}

// optionalText returns a member that is left out of its object if the text is empty.
func optionalText(key, text string) jsondoc.Member {
	if text == "" {
		return jsondoc.Member{}
	}
	return jsondoc.Pair(key, jsondoc.NewString(text))
}

// optionalNames is optionalText for a list. One name is written as a text.
func optionalNames(key string, names MemberNames) jsondoc.Member {
	if len(names) <= 1 {
		return optionalText(key, strings.Join(names, ""))
	}
	return jsondoc.Pair(key, jsondoc.NewStrings(names...))
}
