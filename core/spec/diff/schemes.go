package diff

import (
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// schemeBreak is a change to a security scheme that makes a caller's credentials useless.
type schemeBreak struct {
	// predicate completes a sentence that starts with the scheme's name.
	predicate string
	// key is the member that changed, in the scheme or in one of its flows.
	key    string
	before string
	after  string
}

func slotText(s card.Scheme) string {
	return strings.TrimSpace(string(s.Slot.In) + " " + s.Slot.Name + " " + s.Slot.Prefix)
}

// sameSlot reports whether two schemes take their credential in the same place. Only a header ignores case.
func sameSlot(before, after card.Scheme) bool {
	if before.Slot.In == card.InHeader {
		return strings.EqualFold(slotText(before), slotText(after))
	}
	return before.Slot == after.Slot
}

// schemeBreaks lists how callers of one scheme would fail with another.
func schemeBreaks(before, after card.Scheme) []schemeBreak {
	isUnknownKind := before.Kind == ""
	if before.Kind != after.Kind || isUnknownKind && before.Summary != after.Summary {
		return []schemeBreak{{
			predicate: "is of another kind",
			key:       "type",
			before:    before.Summary,
			after:     after.Summary,
		}}
	}

	if !sameSlot(before, after) {
		return []schemeBreak{{
			predicate: "takes its credential in another place",
			key:       "name",
			before:    slotText(before),
			after:     slotText(after),
		}}
	}

	var breaks []schemeBreak
	for _, flow := range before.Flows {
		i := slices.IndexFunc(after.Flows, func(f card.Flow) bool { return f.Grant == flow.Grant })
		if i >= 0 {
			breaks = appendMovedEndpoints(breaks, flow, after.Flows[i])
			continue
		}

		breaks = append(breaks, schemeBreak{
			predicate: "no longer has the " + flow.Grant.Title() + " flow",
			key:       string(flow.Grant),
			before:    before.Summary,
			after:     after.Summary,
		})
	}

	return breaks
}

// appendMovedEndpoints appends a break for each of a flow's endpoints that moved, unless it is listed already.
func appendMovedEndpoints(breaks []schemeBreak, before, after card.Flow) []schemeBreak {
	check := func(title, key, oldURL, newURL string) {
		moved := schemeBreak{
			predicate: "has moved its " + title,
			key:       key,
			before:    oldURL,
			after:     newURL,
		}
		if oldURL != "" && oldURL != newURL && !slices.Contains(breaks, moved) {
			breaks = append(breaks, moved)
		}
	}

	check("token endpoint", "tokenUrl", before.TokenURL, after.TokenURL)
	check("authorization endpoint", "authorizationUrl", before.AuthURL, after.AuthURL)
	check("device endpoint", "deviceAuthorizationUrl", before.DeviceURL, after.DeviceURL)
	check("refresh endpoint", "refreshUrl", before.RefreshURL, after.RefreshURL)
	check("discovery document", "openIdConnectUrl", before.Discovery, after.Discovery)
	return breaks
}

// locate finds the member that changed, in a scheme or in one of its flows.
func (b schemeBreak) locate(scheme node) node {
	flows := scheme.child("flows")
	found := scheme.child(b.key).or(flows.child(b.key))
	for _, flow := range flows.entries() {
		if address := flow.child(b.key); address.Str() == b.after {
			return found.or(address)
		}
	}
	return found
}

// schemeNode finds a scheme. In a 1.0 card that is inside a wrapper such as apiKeySecurityScheme.
func (s side) schemeNode(name string) node {
	schemes := s.root.child("securitySchemes")
	scheme := schemes.child(name)
	scheme.Value = card.StandardScheme(scheme.Value)

	for _, entry := range scheme.entries() {
		if entry.Kind() == jsondoc.Object && strings.HasSuffix(jsondoc.CamelCase(entry.pointer), "SecurityScheme") {
			return entry
		}
	}
	return scheme
}

func schemeSubject(scheme card.Scheme) string { return "The sign-in scheme " + quoted(scheme.Name) }

func (c *comparison) compareSecurity() {
	for _, old := range c.before.Schemes {
		if current, isKept := c.after.schemes[old.Name]; isKept {
			c.compareScheme(old, current)
			continue
		}

		// If any caller needed it, the comparison of the requirements reports the break.
		pointer := c.before.schemeNode(old.Name).pointer
		c.add(compatible(pointer, old.Summary, ""), "%s is gone", schemeSubject(old))
	}

	for _, scheme := range c.after.Schemes {
		if _, existed := c.before.schemes[scheme.Name]; !existed {
			pointer := c.after.schemeNode(scheme.Name).pointer
			c.add(compatible(pointer, "", scheme.Summary), "%s is new", schemeSubject(scheme))
		}
	}

	c.compareRequirements("The agent", c.before.root, c.after.root, c.before.SignInOptions(), c.after.SignInOptions())
}

func (c *comparison) compareScheme(before, after card.Scheme) {
	subject := schemeSubject(before)
	oldNode := c.before.schemeNode(before.Name)
	newNode := c.after.schemeNode(before.Name)

	for _, b := range schemeBreaks(before, after) {
		pointer := b.locate(newNode).or(b.locate(oldNode)).pointer
		c.add(breaking(pointer, b.before, b.after), "%s %s", subject, b.predicate)

		// One change stands for every flow that moved to the same address.
		for _, flow := range newNode.child("flows").entries() {
			address := flow.child(b.key)
			c.reported[address.pointer] = address.Text() == b.after
		}
	}

	if before.Kind == after.Kind {
		c.compareSpellings(subject, oldNode, newNode, "type")
		c.compareUnmodelled(subject, oldNode, newNode, "type", "in", "location", "scheme")
	}
}
