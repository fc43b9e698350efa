package client

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// cardLink finds the links in llms.txt that may be cards.
var cardLink = regexp.MustCompile(`(?i)(?:\]\(|https?://|[\s\x60]/)[^\s()<>"\x60]*(?:agent|a2a|card)[^\s()<>"\x60]*|\[[^\]\n]*(?:agent|a2a)[^\]\n]*\]\([^\s()]+`)

func (s *search) links(ctx context.Context, index *url.URL) []*url.URL {
	response, _ := s.get(ctx, index)
	if response == nil {
		return nil
	}

	var links []*url.URL
	for _, match := range cardLink.FindAllString(string(response.body), 200) {
		if _, target, isMarkdown := strings.Cut(match, "]("); isMarkdown {
			match = target
		}
		// A site's text may not send us to other hosts, such as those inside the user's network.
		if link, err := index.Parse(strings.TrimRight(strings.Trim(match, " \t\r\n`"), ".,;")); err == nil && link.Host == index.Host && link.Scheme == index.Scheme {
			links = append(links, link)
		}
	}

	promise := func(link *url.URL) int {
		return strings.Count(link.Path, ".json") + 2*strings.Count(strings.ToLower(link.Path), "card") - strings.Count(link.Path, ".md")
	}
	slices.SortStableFunc(links, func(a, b *url.URL) int { return promise(b) - promise(a) })
	if len(links) == 0 {
		s.note(index, "no link to a card on this host")
	}

	return links[:min(len(links), 5)]
}
