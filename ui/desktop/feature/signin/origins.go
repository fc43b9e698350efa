package signin

import (
	"net/url"
	"slices"

	"a2adesk/core/base/origin"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

const maxOriginChips = 12

// originPicker says where the credentials go, with a chip for each other origin that the user can approve.
type originPicker struct {
	*kit.Box
	approved []string
	chips    map[string]*kit.Button
}

// newOriginPicker offers the origins of the endpoint and of the card's interfaces. The card may be nil.
func newOriginPicker(profile *auth.Profile, c *card.Card, endpoint string) *originPicker {
	o := &originPicker{approved: slices.Clone(profile.Origins), chips: map[string]*kit.Button{}}

	// A profile with no approved origins shows which ones are allowed without approval.
	defaults := auth.Profile{AccountID: profile.AccountID}
	candidates := slices.Concat(o.approved, []string{defaults.AccountOrigin(), endpoint}, interfaceURLs(c))

	// A card from a file has no origin of its own, so its endpoint starts approved on the first sign-in.
	preapproveEndpoint := defaults.AccountOrigin() == "" && !profile.SignedIn()

	chips := kit.Flow(6)
	for _, candidate := range candidates {
		if chips.Len() == maxOriginChips {
			break
		}

		address, err := url.Parse(candidate)
		if err != nil || candidate == "" {
			continue
		}

		site := origin.Of(address)
		needsApproval := defaults.CheckDestination(address) != nil
		if !needsApproval || o.chips[site] != nil {
			continue
		}

		isPrivate := auth.IsSecure(address)
		chips.Add(o.newChip(site, isPrivate))
		if candidate == endpoint && preapproveEndpoint && isPrivate {
			o.approve(site)
		}
	}

	caption := describeDestinations(defaults.Destinations(), chips.Len() > 0)
	o.Box = kit.Column(6, kit.NewText(caption, theme.Caption), chips)
	return o
}

func interfaceURLs(c *card.Card) []string {
	if c == nil {
		return nil
	}

	var urls []string
	for _, iface := range c.Interfaces {
		if address, err := client.ParseEndpoint(iface.URL, iface.Binding); err == nil {
			urls = append(urls, address.String())
		}
	}
	return urls
}

func describeDestinations(alwaysAllowed []string, hasChips bool) string {
	switch {
	case len(alwaysAllowed) == 0:
		return "Credentials go only to the origins that you pick:"
	case hasChips:
		return "Credentials go only to " + alwaysAllowed[0] + ", and to those that you pick:"
	default:
		return "Credentials go only to " + alwaysAllowed[0] + "."
	}
}

func (o *originPicker) newChip(site string, isPrivate bool) *kit.Button {
	label := site
	if !isPrivate {
		label += " (unencrypted)"
	}

	chip := kit.NewButton(kit.Chip, label, func() { o.toggle(site) })
	chip.SetOn(slices.Contains(o.approved, site))
	o.chips[site] = chip
	return chip
}

func (o *originPicker) toggle(site string) {
	if !slices.Contains(o.approved, site) {
		o.approve(site)
		return
	}

	o.approved = slices.DeleteFunc(o.approved, func(other string) bool { return other == site })
	o.chips[site].SetOn(false)
}

func (o *originPicker) approve(site string) {
	if !slices.Contains(o.approved, site) {
		o.approved = append(o.approved, site)
	}
	if chip := o.chips[site]; chip != nil {
		chip.SetOn(true)
	}
}
