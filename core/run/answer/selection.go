package answer

import "a2adesk/core/spec/protocol"

// selection picks some of an event's parts, and copies them only if it must.
type selection struct {
	all []protocol.Part
	// picked is nil for as long as every part has been kept as it is.
	picked []protocol.Part
}

func newSelection(all []protocol.Part) selection { return selection{all: all} }

// keepIf must be called for each part in turn, unless keepText is.
func (s *selection) keepIf(index int, keep bool) {
	if !keep && s.picked == nil {
		s.picked = append([]protocol.Part{}, s.all[:index]...)
	}
	if keep && s.picked != nil {
		s.picked = append(s.picked, s.all[index])
	}
}

// keepText keeps only the end of a text part, and nothing if that is empty.
func (s *selection) keepText(index int, end string) {
	isWhole := end != "" && len(end) == len(s.all[index].Content)
	s.keepIf(index, isWhole)

	if end != "" && !isWhole {
		part := s.all[index]
		part.Content = end
		s.picked = append(s.picked, part)
	}
}

func (s *selection) isEmptyBefore(index int) bool {
	return index == 0 || (s.picked != nil && len(s.picked) == 0)
}

func (s *selection) parts() []protocol.Part {
	if s.picked == nil {
		return s.all
	}

	return s.picked
}
