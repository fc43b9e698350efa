package team

import (
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/connect/client"
)

// Doc returns the step as JSON, with its input, which its stored form leaves out.
func (s *Step) Doc() *jsondoc.Value {
	encoded, _ := kv.Marshal(s) // All its types encode.
	doc := jsondoc.MustParse(string(encoded))
	if s.Input.IsZero() {
		return doc
	}
	return doc.With("input", s.Input.Value)
}

// YAML writes the team for Git, and so without any credential in a member's address.
func (t Team) YAML() string {
	text := func(key, value string) jsondoc.Member {
		if value == "" {
			return jsondoc.Member{}
		}
		return jsondoc.Pair(key, jsondoc.NewString(value))
	}

	var members, steps []*jsondoc.Value
	for _, member := range t.Members {
		if ref, _ := client.ParseRef(member.Agent); len(ref.Credentials()) > 0 {
			member.Agent = ref.URL
		}
		members = append(members, jsondoc.NewObject(text("name", member.Name), jsondoc.Pair("agent", jsondoc.NewString(member.Agent))))
	}

	for i := range t.Steps {
		steps = append(steps, t.Steps[i].Doc())
	}

	doc := jsondoc.NewObject(jsondoc.Pair("name", jsondoc.NewString(t.Name)), text("description", t.Description), text("request", t.Request),
		jsondoc.Pair("members", jsondoc.NewArray(members...)))
	if steps != nil {
		doc = doc.With("steps", jsondoc.NewArray(steps...))
	}

	return yamldoc.Write(doc)
}
