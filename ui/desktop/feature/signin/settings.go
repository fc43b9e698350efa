package signin

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/origin"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// settings is what goes with any way of signing in: where the credentials may go, custom headers, and TLS.
type settings struct {
	*kit.Box
	panel  *panel
	unfold func(bool)

	origins []string
	chips   map[string]*kit.Button
	headers []*header
	rows    *kit.Box

	certificate, key, authority, cardKeys *kit.Input
	insecure                              bool
}

type header struct {
	place *slotEditor
	value secretInput
}

func newSettings(p *panel) *settings {
	trust := p.current.Trust
	s := &settings{panel: p, origins: slices.Clone(p.current.Origins), chips: map[string]*kit.Button{}, rows: kit.Column(6), insecure: trust.Insecure}
	s.certificate, s.key, s.authority, s.cardKeys = s.file(trust.Certificate), s.file(trust.Key), s.file(trust.CA), s.file(p.current.CardKeys)
	s.key.SetPlaceholder("In the same file")

	for _, c := range p.current.Credentials {
		if c.Extra {
			s.addHeader(c.Slot, &c)
		}
	}

	skip := kit.NewButton(kit.Chip, "Skip certificate checks", nil)
	skip.SetOn(s.insecure)
	skip.OnTapped = func() {
		s.insecure = !s.insecure
		skip.SetOn(s.insecure)
	}

	pair := func(left, right *kit.Box) kit.View { return kit.Row(theme.Gap, kit.Grow(left), kit.Grow(right)) }
	details := kit.Column(10,
		kit.Column(3, kit.Row(0, kit.Grow(kit.NewLabel("Custom headers", theme.Body)),
			kit.NewButton(kit.SmallLink, "Add a header", func() { kit.Focus(s.addHeader(card.Slot{In: card.InHeader}, nil)) }).WithIcon(kit.IconPlus)), s.rows),
		pair(kit.Labelled("Client certificate", s.certificate), kit.Labelled("Its key", s.key)),
		pair(kit.Labelled("Private certificate authority", s.authority), kit.Labelled("Keys that sign its card", s.cardKeys)),
		kit.Row(theme.Gap, skip, kit.Grow(kit.NewLabel("Anyone on the way could then pose as the agent.", theme.Caption))))

	var toggle kit.View
	toggle, s.unfold = kit.Fold("Headers and certificates", details)
	s.unfold(s.headers != nil || trust != transport.Trust{} || p.current.CardKeys != "")
	s.Box = kit.Column(theme.Gap, toggle, details, s.destinations())
	return s
}

func (s *settings) file(path string) *kit.Input {
	return s.panel.input("A PEM file", path).ForFile()
}

func (s *settings) addHeader(slot card.Slot, old *auth.Credential) kit.View {
	h := &header{s.panel.slotEditor(slot), s.panel.secretInput("Value", old)}
	row := kit.Row(6, kit.Fixed(96, h.place.in), kit.Fixed(150, h.place.name), kit.Grow(h.value.Input))
	s.headers = append(s.headers, h)

	s.rows.Add(row.Add(kit.NewIconButton(kit.IconClose, "Remove the header", func() {
		s.headers = slices.DeleteFunc(s.headers, func(other *header) bool { return other == h })
		row.Hide()
	})))

	s.rows.Refresh()
	return h.place.name
}

// destinations says where the credentials go, with a chip for each other origin that they could.
func (s *settings) destinations() kit.View {
	p := s.panel
	given := auth.Profile{Home: s.panel.current.Home}
	addresses := slices.Concat(s.origins, []string{given.HomeOrigin(), p.Endpoint})
	for _, i := range cmp.Or(p.Card, new(card.Card)).Interfaces {
		if address, err := client.ParseEndpoint(i.URL, i.Binding); err == nil {
			addresses = append(addresses, address.String())
		}
	}

	chips := kit.Flow(6)
	for _, text := range addresses {
		address, err := url.Parse(text)
		if err != nil || text == "" || given.Refusal(address) == nil || s.chips[origin.Of(address)] != nil || chips.Len() == 12 {
			continue
		}

		site := origin.Of(address)
		chip := kit.NewButton(kit.Chip, site+map[bool]string{false: " (unencrypted)"}[auth.IsPrivate(address)], func() { s.toggle(site) })
		s.chips[site] = chip
		chip.SetOn(slices.Contains(s.origins, site))
		chips.Add(chip)
		if text == p.Endpoint && given.HomeOrigin() == "" && !p.current.SignedIn() && auth.IsPrivate(address) { // A card from a file has no other origin.
			s.agree(site)
		}
	}

	says := "Credentials go only to the origins that you pick:"
	if own := given.Destinations(); len(own) > 0 {
		says = "Credentials go only to " + own[0] + map[bool]string{true: ", and to those that you pick:", false: "."}[chips.Len() > 0]
	}

	return kit.Column(6, kit.NewText(says, theme.Caption), chips)
}

func (s *settings) toggle(origin string) {
	if !slices.Contains(s.origins, origin) {
		s.agree(origin)
		return
	}
	s.origins = slices.DeleteFunc(s.origins, func(other string) bool { return other == origin })
	s.chips[origin].SetOn(false)
}

func (s *settings) agree(origin string) {
	if !slices.Contains(s.origins, origin) {
		s.origins = append(s.origins, origin)
	}
	if chip := s.chips[origin]; chip != nil {
		chip.SetOn(true)
	}
}

func (s *settings) apply(profile *auth.Profile) error {
	path := func(in *kit.Input) string {
		if text := strings.TrimSpace(in.Text()); text != "" {
			return client.LocalPath(text)
		}
		return ""
	}

	profile.Origins = slices.Clone(s.origins)
	profile.CardKeys = path(s.cardKeys)
	profile.Trust = transport.Trust{CA: path(s.authority), Certificate: path(s.certificate), Key: path(s.key), Insecure: s.insecure}
	profile.Credentials = slices.DeleteFunc(profile.Credentials, func(c auth.Credential) bool { return c.Extra })

	for _, h := range s.headers {
		if slot := h.place.value(); slot.Name != "" {
			profile.Put(s.panel.withSecret(auth.Credential{Slot: slot, Extra: true}, h.value))
		} else if h.value.Text() != "" {
			return fault.New(fault.Usage, "A custom header has no name")
		}
	}

	return nil
}
