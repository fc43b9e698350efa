package signin

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/theme"
)

// commonSettings holds what applies to every sign-in method: custom headers, TLS, and the origins
// that the credentials may go to.
type commonSettings struct {
	*kit.Box
	panel *panel
	// setOpen unfolds or folds the headers and certificates.
	setOpen func(open bool)

	headers    []*customHeader
	headerRows *kit.Box

	certificate    *kit.Input
	certificateKey *kit.Input
	authority      *kit.Input
	cardKeys       *kit.Input
	insecure       bool

	origins *originPicker
}

type customHeader struct {
	slotEditor *slotEditor
	value      secretInput
}

func newCommonSettings(p *panel) *commonSettings {
	trust := p.profile.TLS
	s := &commonSettings{
		panel:          p,
		headerRows:     kit.Column(6),
		certificate:    p.newPEMInput(trust.Certificate),
		certificateKey: p.newPEMInput(trust.Key),
		authority:      p.newPEMInput(trust.CA),
		cardKeys:       p.newPEMInput(p.profile.CardKeys),
		insecure:       trust.Insecure,
		origins:        newOriginPicker(p.profile, p.Card, p.Endpoint),
	}
	s.certificateKey.SetPlaceholder("In the same file")

	for _, c := range p.profile.Credentials {
		if c.Extra {
			s.addHeader(c.Slot, &c)
		}
	}

	details := kit.Column(10,
		s.headersSection(),
		fieldPair(
			kit.Labelled("Client certificate", s.certificate),
			kit.Labelled("Its key", s.certificateKey),
		),
		fieldPair(
			kit.Labelled("Private certificate authority", s.authority),
			kit.Labelled("Keys that sign its card", s.cardKeys),
		),
		s.insecureRow(),
	)

	toggle, setOpen := kit.Collapsible("Headers and certificates", details)
	inUse := len(s.headers) > 0 || trust != transport.TLSSettings{} || p.profile.CardKeys != ""
	setOpen(inUse)
	s.setOpen = setOpen

	s.Box = kit.Column(theme.Spacing, toggle, details, s.origins)
	return s
}

func (p *panel) newPEMInput(path string) *kit.Input {
	return p.newInput("A PEM file", path).WithFilePicker()
}

func (s *commonSettings) headersSection() kit.View {
	add := kit.NewButton(kit.SmallLink, "Add a header", func() {
		header := s.addHeader(card.Slot{In: card.InHeader}, nil)
		kit.Focus(header.slotEditor.name)
	}).WithIcon(kit.IconPlus)

	title := kit.NewLabel("Custom headers", theme.Body)
	return kit.Column(3, kit.Row(0, kit.Grow(title), add), s.headerRows)
}

func (s *commonSettings) insecureRow() kit.View {
	chip := kit.NewButton(kit.Chip, "Skip certificate checks", nil)
	chip.SetOn(s.insecure)
	chip.OnTapped = func() {
		s.insecure = !s.insecure
		chip.SetOn(s.insecure)
	}

	warning := kit.NewLabel("Anyone on the network could then pose as the agent.", theme.Caption)
	return kit.Row(theme.Spacing, chip, kit.Grow(warning))
}

func (s *commonSettings) addHeader(slot card.Slot, existing *auth.Credential) *customHeader {
	header := &customHeader{
		slotEditor: s.panel.newSlotEditor(slot),
		value:      s.panel.newSecretInput("Value", existing),
	}
	s.headers = append(s.headers, header)

	row := kit.Row(6,
		kit.FixedWidth(96, header.slotEditor.picker),
		kit.FixedWidth(150, header.slotEditor.name),
		kit.Grow(header.value.Input),
	)
	remove := kit.NewIconButton(kit.IconClose, "Remove the header", func() {
		s.headers = slices.DeleteFunc(s.headers, func(other *customHeader) bool { return other == header })
		row.Hide()
	})
	row.Add(remove)

	s.headerRows.Add(row)
	s.headerRows.Refresh()
	return header
}

// applyTo replaces a profile's origins, TLS settings, card keys and custom headers.
func (s *commonSettings) applyTo(profile *auth.Profile) error {
	profile.Origins = slices.Clone(s.origins.approved)
	profile.CardKeys = filePath(s.cardKeys)
	profile.TLS = transport.TLSSettings{
		CA:          filePath(s.authority),
		Certificate: filePath(s.certificate),
		Key:         filePath(s.certificateKey),
		Insecure:    s.insecure,
	}

	profile.Credentials = slices.DeleteFunc(profile.Credentials, func(c auth.Credential) bool { return c.Extra })
	for _, header := range s.headers {
		slot := header.slotEditor.slot()
		switch {
		case slot.Name != "":
			c := auth.Credential{Slot: slot, Extra: true}
			profile.Put(s.panel.withSecret(c, header.value))
		case header.value.Text() != "":
			return fault.New(fault.Usage, "A custom header has no name")
		}
	}

	return nil
}

func filePath(input *kit.Input) string {
	text := trimmedText(input)
	if text == "" {
		return ""
	}
	return client.LocalPath(text)
}
