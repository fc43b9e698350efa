package jsondoc

import "hash/maphash"

// A source's index holds offsets, and is built when a child is first looked up. An array's has the start of every
// so many items. An object's is a hash table of its members' starts, in which 0 marks a free slot. A map would take
// several times the size of the text.

const itemsPerIndexEntry = 64

var keySeed = maphash.MakeSeed()

// findItem returns the place of an item, whose index must be in range.
func (s *source) findItem(index int) place {
	s.indexOnce.Do(func() {
		for i, p := range s.places {
			if i%itemsPerIndexEntry == 0 {
				s.index = append(s.index, uint32(p.start))
			}
		}
	})

	p := s.placeAt(int(s.index[index/itemsPerIndexEntry]))
	for range index % itemsPerIndexEntry {
		p = s.placeAt(skipSeparators(s.text, p.end))
	}
	return p
}

// findMember returns the start of the last member that has a key.
func (s *source) findMember(key string) (start int, found bool) {
	s.indexOnce.Do(func() {
		s.index = make([]uint32, 2*s.length+1)
		for _, p := range s.places {
			*s.slotFor(s.keyAt(p.start)) = uint32(p.start)
		}
	})

	start = int(*s.slotFor(key))
	return start, start != 0
}

// slotFor returns the slot that has a key, or else the free one where it belongs.
func (s *source) slotFor(key string) *uint32 {
	i := maphash.String(keySeed, key) % uint64(len(s.index))
	for s.index[i] != 0 && s.keyAt(int(s.index[i])) != key {
		i = (i + 1) % uint64(len(s.index))
	}
	return &s.index[i]
}
