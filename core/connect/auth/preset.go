package auth

import (
	"net/http"
	"net/url"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
)

// Preset is the headers that a workspace gives an agent. They are no part of its sign-in, which overrides them.
type Preset struct {
	Header http.Header
	// Secrets are the values of the secret variables in them.
	Secrets []string

	// origin is the only one that they go to.
	origin string
}

// PresetFinder returns an account's preset for a request to an origin. It fails if a secret may not go there.
type PresetFinder func(accountID, destination string) (Preset, error)

// loadPreset finds the preset for an address, or else sets Withheld.
func (s *Signer) loadPreset(address *url.URL) {
	find := s.account.accounts.findPreset.Load()
	if find == nil {
		return
	}

	preset, err := (*find)(s.account.id, origin.Of(address))
	if err != nil {
		s.Withheld = fault.From(err)
		return
	}

	preset.origin = origin.Of(address)
	s.preset = preset
	s.Secrets = append(s.Secrets, preset.Secrets...)
}

// SetPresetFinder says where the accounts' presets come from.
func (a *Accounts) SetPresetFinder(find PresetFinder) { a.findPreset.Store(&find) }

func (p Preset) addTo(header http.Header, address *url.URL, masked bool) {
	if len(p.Header) == 0 || origin.Of(address) != p.origin {
		return
	}

	for name := range p.Header {
		value := p.Header.Get(name)
		if masked {
			value = secret.Mask(nil).With(p.Secrets...).Header(name, value)
		}

		header.Set(name, value)
	}
}

func (p Preset) removeFrom(header http.Header) {
	for name := range p.Header {
		header.Del(name)
	}
}
