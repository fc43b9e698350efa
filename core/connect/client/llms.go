package client

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const (
	maxLinksScanned = 200
	maxLinksTried   = 5
)

// cardLinkPattern finds the links in llms.txt that may be cards, by their address or by their Markdown label.
var cardLinkPattern = regexp.MustCompile(
	`(?i)(?:\]\(|https?://|[\s\x60]/)[^\s()<>"\x60]*(?:agent|a2a|card)[^\s()<>"\x60]*` +
		`|\[[^\]\n]*(?:agent|a2a)[^\]\n]*\]\([^\s()]+`,
)

// cardLinks returns the links in an llms.txt that are likeliest to be cards, best first.
func (d *discovery) cardLinks(ctx context.Context, index *url.URL) []*url.URL {
	page, _ := d.get(ctx, index)
	if page == nil {
		return nil
	}

	var links []*url.URL
	for _, match := range cardLinkPattern.FindAllString(string(page.body), maxLinksScanned) {
		link, err := index.Parse(linkTarget(match))
		if err != nil {
			continue
		}

		// A site's text may not send the client to other hosts, such as those inside the user's network.
		if link.Host == index.Host && link.Scheme == index.Scheme {
			links = append(links, link)
		}
	}

	if len(links) == 0 {
		d.logAttempt(index, "no link to a card on this host")
		return nil
	}

	slices.SortStableFunc(links, func(a, b *url.URL) int { return cardScore(b) - cardScore(a) })
	return links[:min(len(links), maxLinksTried)]
}

// linkTarget takes the Markdown and the punctuation off a match of cardLinkPattern.
func linkTarget(match string) string {
	if _, target, isMarkdown := strings.Cut(match, "]("); isMarkdown {
		match = target
	}

	match = strings.Trim(match, " \t\r\n`")
	return strings.TrimRight(match, ".,;")
}

// cardScore is higher for a link that is likelier to be a card.
func cardScore(link *url.URL) int {
	score := 2 * strings.Count(strings.ToLower(link.Path), "card")
	score += strings.Count(link.Path, ".json")
	score -= strings.Count(link.Path, ".md")

	return score
}
