// Package stash takes large data out of a message and puts it back later. In between, the message can pass through
// code that would decode the data into maps, at a hundred times its size.
package stash

import (
	"crypto/rand"
	"iter"
	"slices"
	"strings"
	"sync"

	"a2adesk/core/base/jsondoc"
)

// Marker starts the name of each stashed value. The rest is random, so no other text can be mistaken for one.
const Marker = "stashed0"

// Stash holds JSON texts by name. A placeholder has the kind of the value as far as the protocol cares:
// it is {"name":true} for an object, and "name" for anything else.
//
// Its zero value is ready to use, and it is safe for concurrent use.
type Stash struct {
	mu    sync.Mutex
	texts map[string]string
}

// Put keeps a JSON text that is on one line, and returns its placeholder.
func (s *Stash) Put(text string) *jsondoc.Value {
	name := Marker + strings.ToLower(rand.Text())

	s.mu.Lock()
	defer s.mu.Unlock()

	if s.texts == nil {
		s.texts = map[string]string{}
	}
	s.texts[name] = text

	if jsondoc.KindOf(text) == jsondoc.Object {
		return jsondoc.NewObject(jsondoc.Pair(name, jsondoc.NewBool(true)))
	}
	return jsondoc.NewString(name)
}

// IsEmpty reports whether nothing has been stashed.
func (s *Stash) IsEmpty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()

	return len(s.texts) == 0
}

func (s *Stash) find(name string) (text string, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()

	text, found = s.texts[name]
	return text, found
}

// Extract returns a request, of any version and binding, with placeholders for its large data parts.
// If the request is large and is not JSON, it is returned as it is with the error.
func (s *Stash) Extract(request string) (string, error) {
	if len(request) < jsondoc.LargeBytes {
		return request, nil
	}

	doc, err := jsondoc.Parse(request)
	if err != nil {
		return request, err
	}

	extracted := s.extractFrom(doc)
	if extracted == doc {
		return request, nil
	}
	return extracted.String(), nil
}

// extractFrom follows the members that lead from a request to its parts.
func (s *Stash) extractFrom(object *jsondoc.Value) *jsondoc.Value {
	return object.MapChildren(func(key string, child *jsondoc.Value) *jsondoc.Value {
		switch key {
		case "params", "message", "request":
			return s.extractFrom(child)
		case "parts", "content":
			return child.MapChildren(s.extractFromPart)
		default:
			return child
		}
	})
}

func (s *Stash) extractFromPart(_ string, part *jsondoc.Value) *jsondoc.Value {
	data := part.Get("data")
	if data == nil {
		return part
	}
	return part.With("data", s.extractData(data, maxWrappers))
}

// 0.3 may wrap data in "data" and then in "value". Whoever decodes the request has to see those wrappers.
const (
	maxWrappers       = 2
	maxWrapperMembers = 4
)

func (s *Stash) extractData(data *jsondoc.Value, wrappersLeft int) *jsondoc.Value {
	mayBeWrapper := wrappersLeft > 0 && data.Len() <= maxWrapperMembers
	if mayBeWrapper && (data.Rank("data") >= 0 || data.Rank("value") >= 0) {
		return data.MapChildren(func(_ string, child *jsondoc.Value) *jsondoc.Value {
			return s.extractData(child, wrappersLeft-1)
		})
	}

	if text := data.String(); len(text) >= jsondoc.LargeBytes {
		return s.Put(text)
	}
	return data
}

// Pieces yields a text that holds JSON, with each placeholder replaced by what it stands for.
func (s *Stash) Pieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			start, end, stashed := s.nextPlaceholder(text)
			if stashed == "" {
				break
			}
			if !yield(text[:start]) || !yield(stashed) {
				return
			}
			text = text[end:]
		}

		yield(text)
	}
}

// Restore returns the pieces of a text joined. If the text is only a placeholder, nothing is copied.
func (s *Stash) Restore(text string) string {
	pieces := slices.DeleteFunc(slices.Collect(s.Pieces(text)), func(piece string) bool { return piece == "" })
	return strings.Join(pieces, "")
}

// nextPlaceholder returns where the first placeholder is and what it stands for, which is "" if there is none.
func (s *Stash) nextPlaceholder(text string) (start, end int, stashed string) {
	for {
		skipped := strings.Index(text[end:], `"`+Marker)
		if skipped < 0 {
			return 0, 0, ""
		}

		start = end + skipped
		name, _, _ := strings.Cut(text[start+1:], `"`)
		stashed, found := s.find(name)
		if !found {
			end = start + 1
			continue
		}

		end = start + len(name) + len(`""`)
		if jsondoc.KindOf(stashed) == jsondoc.Object {
			start = strings.LastIndexByte(text[:start], '{')
			end += strings.IndexByte(text[end:], '}') + 1
		}
		return start, end, stashed
	}
}
