package suite

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

// checkFiles never fetches a link, so one cannot meet an expectation of a file's content.
func (j *judge) checkFiles(c *criteria) {
	for i, want := range c.files {
		if !slices.ContainsFunc(j.output.files, want.isMetBy) {
			message := "The result has no " + want.describe()
			j.fail(jsondoc.Item(c.pointer+"/files", i), ruleFile.At("", message), describeFiles(j.output.files))
		}
	}
}

func (f fileCriteria) isMetBy(part protocol.Part) bool {
	mediaType, _, _ := strings.Cut(part.MediaType, ";")
	if !matchesWildcards(f.Name, nameOf(part)) || !matchesWildcards(f.MediaType, strings.TrimSpace(mediaType)) {
		return false
	}

	if part.Kind == protocol.LinkPart {
		return f.Bytes == nil && f.SameAs == ""
	}

	return f.Bytes.has(float64(len(part.Content))) && (f.SameAs == "" || part.Content == f.content)
}

// matchesWildcards ignores case. An empty pattern matches all.
func matchesWildcards(pattern, text string) bool {
	expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	isMatch, _ := regexp.MatchString("(?is)^"+expression+"$", text) // One that is not UTF-8 matches nothing.

	return pattern == "" || isMatch
}

// nameOf takes the name of a link that has none from its path.
func nameOf(part protocol.Part) string {
	if part.Filename != "" || part.Kind != protocol.LinkPart {
		return part.Filename
	}

	address, err := url.Parse(part.Content)
	if err != nil {
		return ""
	}

	return path.Base(address.Path)
}

func (f fileCriteria) describe() string {
	words := []string{"file"}
	if f.Name != "" {
		words = append(words, "named "+human.Line(f.Name, maxQuotedLength))
	}
	if f.MediaType != "" {
		words = append(words, "of type "+human.Line(f.MediaType, maxQuotedLength))
	}
	if f.Bytes != nil {
		words = append(words, fmt.Sprintf("with %s bytes", f.Bytes))
	}
	if f.SameAs != "" {
		words = append(words, "that is the same as "+f.SameAs)
	}

	return strings.Join(words, " ")
}

func describeFiles(files []protocol.Part) string {
	if files == nil {
		return "No files"
	}

	described := make([]string, len(files))
	for i, part := range files {
		size := human.Count(len(part.Content), "byte")
		if part.Kind == protocol.LinkPart {
			size = "a link, which is not fetched"
		}

		name := cmp.Or(nameOf(part), "No name")
		described[i] = fmt.Sprintf("%s (%s, %s)", name, cmp.Or(part.MediaType, "no type"), size)
	}

	return strings.Join(described, ", ")
}
