package callers

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// checkVersion compares the versions of a call's header, its method, its message and the card's interface.
// It reports only the first difference.
func (v *verdict) checkVersion() {
	written := v.Target.Dialect()
	if v.Operation == 0 || v.Operation == protocol.Console || v.Target.Binding == card.Site || written == "" {
		return
	}

	stated := v.statedVersion()

	// Apart from sending, 0.1 has the methods of 0.3.
	isAmbiguous := written != protocol.V10 && !v.Operation.SendsMessage()
	isAsStated := protocol.DialectOf(stated) == written || (isAmbiguous && protocol.DialectOf(stated) == protocol.V03)

	switch {
	case stated == "" && written == protocol.V10:
		v.report(ruleVersion, "", "The caller writes A2A 1.0 and sends no A2A-Version, which stands for 0.3")

	case stated != "" && !isAsStated:
		const format = "The caller writes A2A %s, but its A2A-Version is %q"
		v.report(ruleVersion, "", format, written, human.Line(stated, 40))

	case v.hasRoleOfOtherVersion():
		const format = "The caller's method is of A2A %s, but its message is not: its role is %q"
		v.report(ruleVersion, "", format, written, v.request.Role)

	case !isAmbiguous:
		v.checkOffered(written)
	}
}

func (v *verdict) statedVersion() string {
	if values := v.serviceParam("A2a-Version"); values != nil {
		return strings.TrimSpace(values[0])
	}

	_, query, _ := strings.Cut(v.URL, "?")
	parameters, _ := url.ParseQuery(query) // What can be read of it is enough.

	return parameters.Get("A2A-Version")
}

// serviceParam returns a header's values, by its canonical name. On a WebSocket, a request may have its own.
func (v *verdict) serviceParam(name string) []string {
	if v.Target.Binding == card.WebSocket && strings.Contains(v.Body, protocol.ServiceParams) {
		for key, value := range gjson.Get(v.Body, protocol.ServiceParams).ForEach {
			if strings.EqualFold(key.Str, name) {
				return []string{value.Str}
			}
		}
	}

	return v.Header[name]
}

func (v *verdict) hasRoleOfOtherVersion() bool {
	if v.request == nil {
		return false
	}

	if v.Target.Dialect() == protocol.V10 || v.Target.UsesLegacyProtobuf() {
		return v.request.Role == "user" || v.request.Role == "agent"
	}
	return v.request.Role == "ROLE_USER" || v.request.Role == "ROLE_AGENT"
}

// checkOffered reports a version in which the card does not offer the call's binding.
func (v *verdict) checkOffered(written protocol.Version) {
	var offered []string
	for _, i := range v.Agent.Card.Interfaces {
		if i.Binding != v.Target.Binding {
			continue
		}
		if i.Dialect() == written {
			return
		}
		offered = append(offered, i.Version)
	}

	// The version of such a card is only our assumption.
	statesNone := slices.ContainsFunc(v.Agent.Card.Findings(), func(f finding.Finding) bool {
		return f.Rule == "card-no-protocol-version"
	})
	if offered == nil || statesNone {
		return
	}

	const format = "The caller writes A2A %s, but the card offers %s only in %s"
	v.report(ruleVersion, "", format, written, v.Target.Binding.Title(), human.JoinOr(slices.Compact(offered)))
}

// isAt reports whether a call's URL has the path of an interface's.
func isAt(callURL, interfaceURL string) bool {
	called, calledErr := url.Parse(callURL)
	own, ownErr := url.Parse(interfaceURL)

	return calledErr == nil && ownErr == nil && strings.Trim(called.Path, "/") == strings.Trim(own.Path, "/")
}
