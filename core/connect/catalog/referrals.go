package catalog

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// Referral is an agent that a reply refers to.
type Referral struct {
	// Name is what the reply calls it, or else its host and path. The reply chose it, so show Ref.URL too.
	Name string
	// Ref is a URL with no credentials, or the card itself.
	Ref client.Ref
}

// A reply is searched for this many referrals, in this many of its bytes.
const (
	maxReferrals = 20
	maxSearched  = 1 << 20
	longestURL   = 2048
	longestLabel = 200
)

type referrals []Referral

// Referrals finds the cards that a reply's parts link to or hold, in order and each once. It fetches nothing.
func Referrals(parts []protocol.Part) []Referral {
	var found referrals
	budget := maxSearched
	for _, part := range parts {
		labelled := kindOf(part.MediaType) == cardKind
		if part.Kind == protocol.FilePart && !labelled && !strings.Contains(part.MediaType, "json") && !strings.HasSuffix(strings.ToLower(part.Filename), ".json") {
			continue
		}

		content := part.Content[:min(len(part.Content), budget)]
		budget -= len(content)
		switch part.Kind {
		case protocol.LinkPart:
			found.addURL(content, "", labelled || cardFile.MatchString(part.Filename))
		case protocol.TextPart:
			found.inText(content)
		default:
			if doc, err := jsondoc.ParseFile([]byte(content)); err != nil { // It may have been cut short.
				found.inLinks(content)
			} else if labelled || cardFile.MatchString(part.Filename) {
				found.addCard(doc)
			} else {
				found.inData(doc)
			}
		}

		if budget == 0 || found.full() {
			break
		}
	}

	return found
}

func (found *referrals) full() bool { return len(*found) == maxReferrals }

func (found *referrals) add(referral Referral) {
	if !found.full() && !slices.ContainsFunc(*found, func(known Referral) bool { return known.Ref == referral.Ref }) {
		*found = append(*found, referral)
	}
}

func (found *referrals) addCard(doc *jsondoc.Value) {
	compact := doc.String()
	if c, err := card.Read(card.Source{Data: []byte(compact)}); err == nil {
		found.add(Referral{c.Name, client.Ref{Pasted: compact}})
	}
}

// addURL takes an address that is spelt like a card's, or any if it is known to be one.
func (found *referrals) addURL(spelt, name string, known bool) {
	if len(spelt) > longestURL || !known && !namesCard(spelt) {
		return
	}

	ref, _, why := provenance{}.resolve(spelt)
	address, _ := url.Parse(ref.URL) // It has just been read.
	if why != nil || isPlaceholder(address.Hostname()) {
		return
	}
	if strings.Contains(name, "://") || len(name) > longestLabel { // It could pose as another address.
		name = ""
	}

	found.add(Referral{cmp.Or(name, address.Host+card.BaseOf(address).Path), ref})
}

// inText also reads JSON that is the whole text, or a fenced block of it.
func (found *referrals) inText(text string) {
	for block := range strings.SplitSeq(text, "```") {
		if json := strings.TrimSpace(strings.TrimPrefix(block, "json")); strings.HasPrefix(json, "{") || strings.HasPrefix(json, "[") {
			if doc, err := jsondoc.Parse(json); err == nil {
				found.inData(doc)
				continue
			}
		}

		found.inLinks(block)
	}
}

// link ends an address where prose or Markdown would. Brackets belong to one only around an IPv6 host.
var link = regexp.MustCompile(`https?://(?:(?:[\w.:%-]+@)?\[[0-9a-fA-F:.]+\])?[-\w.~:/?#@!$&+,;=%]*`)

func (found *referrals) inLinks(text string) {
	if !strings.Contains(text, "://") {
		return
	}

	for _, at := range link.FindAllStringIndex(text, -1) {
		if found.full() {
			return
		}

		name := ""
		if before, isMarkdown := strings.CutSuffix(text[max(0, at[0]-longestLabel):at[0]], "]("); isMarkdown && strings.Contains(before, "[") {
			name = strings.Trim(before[strings.LastIndexByte(before, '[')+1:], " *_`")
		}

		found.addURL(strings.TrimRight(text[at[0]:at[1]], ".,;:!?_~"), name, false)
	}
}

func (found *referrals) inData(v *jsondoc.Value) {
	switch {
	case found.full():
		return
	case isCard(v):
		found.addCard(v)
		return // Its own addresses are not other agents'.
	case v.Kind() == jsondoc.String:
		found.inText(v.Str())
	case v.Kind() == jsondoc.Object:
		name := text(v, "displayName", "agentName", "name")
		if address := text(v, "agentCardUrl", "agentCardUri", "agentCard"); address != "" {
			found.addURL(address, name, true)
		}
		if address := text(v, "url", "cardUrl", "uri", "href"); address != "" {
			found.addURL(address, name, kindOf(text(v, "type", "mediaType")) == cardKind)
		}
	}

	for _, item := range v.Items() {
		found.inData(item)
	}

	for _, m := range v.Members() {
		found.inData(m.Value)
	}
}
