package catalog

import (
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

// The limits on the search of one reply.
const (
	maxReferrals     = 20
	maxSearchedBytes = 1 << 20
	maxURLLength     = 2048
	maxLabelLength   = 200
)

// Referrals finds the cards that a reply's parts link to or hold, in order and each once. It fetches nothing.
func Referrals(parts []protocol.Part) []Referral {
	var s referralScanner
	bytesLeft := maxSearchedBytes

	for _, part := range parts {
		if part.Kind == protocol.FilePart && !mayBeJSON(part) {
			continue
		}

		part.Content = part.Content[:min(len(part.Content), bytesLeft)]
		bytesLeft -= len(part.Content)
		s.scanPart(part)

		if bytesLeft == 0 || s.isFull() {
			break
		}
	}

	return s.found
}

func mayBeJSON(part protocol.Part) bool {
	return kindOf(part.MediaType) == cardKind ||
		strings.Contains(part.MediaType, "json") ||
		strings.HasSuffix(strings.ToLower(part.Filename), ".json")
}

func isLabelledAsCard(part protocol.Part) bool {
	return kindOf(part.MediaType) == cardKind || cardFilePattern.MatchString(part.Filename)
}

// referralScanner collects the referrals in one reply.
type referralScanner struct {
	found []Referral
}

func (s *referralScanner) isFull() bool { return len(s.found) == maxReferrals }

func (s *referralScanner) add(referral Referral) {
	isKnown := slices.ContainsFunc(s.found, func(other Referral) bool { return other.Ref == referral.Ref })
	if !isKnown && !s.isFull() {
		s.found = append(s.found, referral)
	}
}

func (s *referralScanner) addCard(doc *jsondoc.Value) {
	compact := doc.String()
	if c, err := card.Read(card.Source{Data: []byte(compact)}); err == nil {
		s.add(Referral{Name: c.Name, Ref: client.Ref{Pasted: compact}})
	}
}

// addURL adds an address that looks like a card's, or any address that is known to be one.
func (s *referralScanner) addURL(rawURL, name string, isKnownCard bool) {
	if len(rawURL) > maxURLLength {
		return
	}
	if !isKnownCard && !looksLikeCardURL(rawURL) {
		return
	}

	ref, _, rejected := source{}.resolve(rawURL)
	if rejected != nil {
		return
	}

	address, _ := url.Parse(ref.URL) // It has just been parsed.
	if isPlaceholder(address.Hostname()) {
		return
	}

	couldPoseAsAddress := strings.Contains(name, "://") || len(name) > maxLabelLength
	if name == "" || couldPoseAsAddress {
		name = address.Host + card.BaseURL(address).Path
	}

	s.add(Referral{Name: name, Ref: ref})
}

func (s *referralScanner) scanPart(part protocol.Part) {
	switch part.Kind {
	case protocol.LinkPart:
		s.addURL(part.Content, "", isLabelledAsCard(part))
	case protocol.TextPart:
		s.scanText(part.Content)
	default:
		s.scanJSONPart(part)
	}
}

func (s *referralScanner) scanJSONPart(part protocol.Part) {
	text, _ := jsondoc.DecodeString(part.Content) // What is not text fails to parse.
	doc, err := jsondoc.Parse(text)
	switch {
	case err != nil: // It may have been cut short.
		s.scanLinks(part.Content)
	case isLabelledAsCard(part):
		s.addCard(doc)
	default:
		s.scanData(doc)
	}
}

// scanText also reads JSON that is the whole text, or a fenced block of it.
func (s *referralScanner) scanText(text string) {
	for block := range strings.SplitSeq(text, "```") {
		if doc, isJSON := parseCodeBlock(block); isJSON {
			s.scanData(doc)
		} else {
			s.scanLinks(block)
		}
	}
}

func parseCodeBlock(block string) (doc *jsondoc.Value, isJSON bool) {
	text := strings.TrimSpace(strings.TrimPrefix(block, "json"))
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil, false
	}

	doc, err := jsondoc.Parse(text)
	return doc, err == nil
}

// linkPattern ends an address where prose or Markdown would. Brackets are part of one only around an IPv6 host.
var linkPattern = regexp.MustCompile(`https?://(?:(?:[\w.:%-]+@)?\[[0-9a-fA-F:.]+\])?[-\w.~:/?#@!$&+,;=%]*`)

func (s *referralScanner) scanLinks(text string) {
	if !strings.Contains(text, "://") {
		return
	}

	for _, match := range linkPattern.FindAllStringIndex(text, -1) {
		if s.isFull() {
			return
		}

		start := match[0]
		end := match[1]
		rawURL := strings.TrimRight(text[start:end], ".,;:!?_~")
		s.addURL(rawURL, markdownLabel(text[:start]), false)
	}
}

// markdownLabel returns the label of the Markdown link whose address comes right after a text, or "".
func markdownLabel(before string) string {
	before = before[max(0, len(before)-maxLabelLength):]
	before, isLink := strings.CutSuffix(before, "](")
	bracket := strings.LastIndexByte(before, '[')
	if !isLink || bracket < 0 {
		return ""
	}

	return strings.Trim(before[bracket+1:], " *_`")
}

func (s *referralScanner) scanData(v *jsondoc.Value) {
	switch {
	case s.isFull():
		return
	case isCard(v):
		s.addCard(v)
		return // The addresses in a card are not other agents'.
	case v.Kind() == jsondoc.String:
		s.scanText(v.Str())
	case v.Kind() == jsondoc.Object:
		s.scanURLFields(v)
	}

	for _, item := range v.EachItem {
		s.scanData(item)
	}
	for _, member := range v.EachMember {
		s.scanData(member)
	}
}

func (s *referralScanner) scanURLFields(object *jsondoc.Value) {
	name := fieldText(object, "displayName", "agentName", "name")

	if cardURL := fieldText(object, "agentCardUrl", "agentCardUri", "agentCard"); cardURL != "" {
		s.addURL(cardURL, name, true)
	}

	if rawURL := fieldText(object, "url", "cardUrl", "uri", "href"); rawURL != "" {
		mediaType := fieldText(object, "type", "mediaType")
		s.addURL(rawURL, name, kindOf(mediaType) == cardKind)
	}
}
