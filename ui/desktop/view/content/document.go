package content

import (
	"maps"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"a2adesk/ui/desktop/theme"
)

// maxMarkdownBytes is about how much of a text is Markdown. Anything after it is shown as it was written.
const maxMarkdownBytes = 1 << 20

// document is a Markdown text in sections, each of which is parsed by itself. Where a section ends depends only on
// a bounded amount of the text after its start. So a text gets the same sections whether it arrives whole or in
// pieces, more text changes only the last, and the parser never gets enough to take quadratic time over.
//
// A document never changes, so a background job may make the next one from it.
type document struct {
	// window is how much text is read to decide where a section ends, if that is enough.
	window int
	source string
	// sections ends with the one that more text would change.
	sections []*section
	// links has the address of each label that the text defines.
	links map[string]string
}

// section is a part of a document's source, and what it shows.
type section struct {
	start   int
	end     int
	resumes resumption
	blocks  []*block

	// defines has the addresses of the labels that are defined here.
	defines map[string]string
	// uses has the labels that were looked up, with the address that each had then, if any.
	uses map[string]string
}

func newDocument() *document { return &document{window: usualWindow} }

// openSection returns the index of the first section that another text changes, and an empty one at its start.
func (d *document) openSection(source string) (index int, open section) {
	if len(d.sections) == 0 || !strings.HasPrefix(source, d.source) {
		return 0, section{}
	}

	index = len(d.sections) - 1
	return index, section{start: d.sections[index].start, resumes: d.sections[index].resumes}
}

// bytesToParse returns a bound on how much withText would parse.
func (d *document) bytesToParse(source string) int {
	_, open := d.openSection(source)
	if strings.Contains(source[open.start:], "]:") { // A definition may change any link before it.
		return len(source)
	}
	return len(source) - open.start
}

// withText returns the document of another text. It shares the sections that are the same.
func (d *document) withText(source string) *document {
	settled, open := d.openSection(source)
	next := &document{window: d.window, source: source, sections: slices.Clone(d.sections[:settled])}

	for {
		end, isFinal := findCut(source, open, d.window)
		open.end = end.offset
		next.sections = append(next.sections, parseSection(source, open, d.links))
		if !isFinal {
			break
		}
		open = section{start: end.offset, resumes: end.resumes}
	}

	next.links = definedLinks(next.sections)
	if !maps.Equal(next.links, d.links) {
		next.updateLinks()
	}
	return next
}

// definedLinks returns the first definition of each label.
func definedLinks(sections []*section) map[string]string {
	links := map[string]string{}
	for _, s := range slices.Backward(sections) {
		maps.Copy(links, s.defines)
	}
	return links
}

// updateLinks parses again the sections that use a label whose address has changed.
func (d *document) updateLinks() {
	for i, s := range d.sections {
		for label, address := range s.uses {
			if d.links[label] != address {
				d.sections[i] = parseSection(d.source, *s, d.links)
				break
			}
		}
	}
}

// blocksSince returns how many blocks at the start are those of another document, and the blocks that follow them.
func (d *document) blocksSince(other *document) (kept int, changed []*block) {
	same := 0
	for same < len(d.sections) && same < len(other.sections) && d.sections[same] == other.sections[same] {
		kept += len(d.sections[same].blocks)
		same++
	}

	for _, s := range d.sections[same:] {
		changed = append(changed, s.blocks...)
	}
	return kept, changed
}

// parseSection fills in a section whose place in the source is known.
func parseSection(source string, s section, links map[string]string) *section {
	const addressBytesPerByte = 16

	written := source[s.start:s.end]
	if s.start >= maxMarkdownBytes {
		s.blocks = []*block{plainBlock(written, theme.Body)}
	} else {
		c := converter{source: []byte(s.resumes.opening + written), start: len(s.resumes.opening)}
		context := &linkContext{
			Context: parser.NewContext(),
			links:   links,
			uses:    map[string]string{},
			budget:  addressBytesPerByte * max(len(written), usualWindow),
		}

		root := markdownParser.Parse(text.NewReader(c.source), parser.WithContext(context))
		s.resumes.renumber(root)
		s.blocks = c.blocks(root, theme.Body, 0)
		s.defines = context.definitions()
		s.uses = context.uses
	}

	if s.resumes.isInside && len(s.blocks) > 0 {
		s.blocks[0].continues = true
	}
	return &s
}

// renumber makes a resumed list go on counting.
func (r resumption) renumber(root ast.Node) {
	if list, isList := root.FirstChild().(*ast.List); isList && r.isInside {
		list.Start = r.nextNumber
	}
}

// linkContext gives the parser of one section the links of the whole document, and notes which it asks for.
type linkContext struct {
	parser.Context
	links map[string]string
	uses  map[string]string
	// budget is how many more bytes of addresses may be shown. A long one could be used a thousand times.
	budget int
}

// Reference implements parser.Context.
func (c *linkContext) Reference(label string) (parser.Reference, bool) {
	address := c.links[label]
	c.uses[label] = address

	c.budget -= len(address)
	if address == "" || c.budget < 0 {
		return nil, false
	}
	return parser.NewReference([]byte(label), []byte(address), nil), true
}

func (c *linkContext) definitions() map[string]string {
	addresses := map[string]string{}
	for _, reference := range c.References() {
		addresses[util.ToLinkReference(reference.Label())] = string(reference.Destination())
	}
	return addresses
}
