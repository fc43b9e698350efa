package answer

import (
	"bytes"
	"encoding/gob"
	"maps"
	"slices"
)

// Clone returns a builder that can be folded on without changing this one. The two share their strings and parts.
func (b *Builder) Clone() Builder {
	s := b.state
	s.Passages = slices.Clone(s.Passages)
	s.Thinking.Spans = slices.Clone(s.Thinking.Spans)
	s.Tools.Calls = slices.Clone(s.Tools.Calls)
	s.Tools.ByID = maps.Clone(s.Tools.ByID)
	s.Tools.Asked = maps.Clone(s.Tools.Asked)
	s.Turn.Progress.Lines = slices.Clone(s.Turn.Progress.Lines)
	s.Turn.Heard.FromHistory = maps.Clone(s.Turn.Heard.FromHistory)

	s.Aside = slices.Clone(s.Aside)
	for i := range s.Aside {
		s.Aside[i].tail = nil
	}
	for i := range s.Current {
		s.Current[i].tail = nil
	}

	return Builder{state: s}
}

// GobEncode lets a checkpoint hold a builder.
func (b *Builder) GobEncode() ([]byte, error) {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(b.state)
	return encoded.Bytes(), err
}

// GobDecode is the inverse of GobEncode.
func (b *Builder) GobDecode(data []byte) error {
	return gob.NewDecoder(bytes.NewReader(data)).Decode(&b.state)
}
