// Package manualtest reads the README and the pages under docs/, for the tests that check them.
package manualtest

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// Root is the top of the repository, as seen from a package under ui.
const Root = "../.."

// Page is one Markdown file.
type Page struct {
	// Name is its path from Root.
	Name   string
	Blocks []Block
	// CodeSpans are its pieces of inline code.
	CodeSpans []Text
	// Links are the destinations of its links and images.
	Links []Text
	// Anchors has the anchor of each heading.
	Anchors []string
}

// Text is a piece of a page.
type Text struct {
	Value string
	Page  string
	Line  int
}

// Location returns where the text is, as FILE:LINE.
func (t Text) Location() string { return t.Page + ":" + strconv.Itoa(t.Line) }

// Block is a fenced code block.
type Block struct {
	Text
	Language string
	// Section is the anchor of the heading above it.
	Section string
	// NotRunReason is the reason in a comment right before it: <!-- not run: REASON -->.
	NotRunReason string
}

// Pages returns every page, so that a new one is tested without being listed.
func Pages(t testing.TB) []Page {
	t.Helper()

	paths, _ := filepath.Glob(filepath.Join(Root, "docs", "*.md")) // Only a malformed pattern fails.
	if len(paths) == 0 {
		t.Fatal("there are no pages under " + Root)
	}

	var pages []Page
	for _, path := range paths {
		pages = append(pages, Read(t, "docs/"+filepath.Base(path)))
	}

	return append(pages, Read(t, "README.md"))
}

// Read parses the page at a path relative to Root.
func Read(t testing.TB, name string) Page {
	t.Helper()

	source, err := os.ReadFile(filepath.Join(Root, name))
	if err != nil {
		t.Fatal(err)
	}

	markdown := goldmark.New(goldmark.WithExtensions(extension.Table))
	document := markdown.Parser().Parse(text.NewReader(source))

	b := pageBuilder{page: Page{Name: name}, source: source, anchorUses: map[string]int{}}

	// Walk fails only if its callback does.
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			b.add(node)
		}
		return ast.WalkContinue, nil
	})

	return b.page
}

// pageBuilder fills in a Page from the nodes of its Markdown tree.
type pageBuilder struct {
	page   Page
	source []byte
	// anchorUses counts the headings that share each anchor.
	anchorUses map[string]int
	// section is the anchor of the latest heading.
	section string
}

func (b *pageBuilder) add(node ast.Node) {
	page := &b.page

	switch node := node.(type) {
	case *ast.Heading:
		b.section = b.newAnchor(b.plainText(node))
		page.Anchors = append(page.Anchors, b.section)
	case *ast.CodeSpan:
		page.CodeSpans = append(page.CodeSpans, b.textAt(node, b.plainText(node)))
	case *ast.Link:
		page.Links = append(page.Links, b.textAt(node, string(node.Destination)))
	case *ast.Image:
		page.Links = append(page.Links, b.textAt(node, string(node.Destination)))
	case *ast.FencedCodeBlock:
		code := string(node.Lines().Value(b.source))
		page.Blocks = append(page.Blocks, Block{
			Text:         b.textAt(node, code),
			Language:     string(node.Language(b.source)),
			Section:      b.section,
			NotRunReason: b.notRunReason(node),
		})
	}
}

var notRunComment = regexp.MustCompile(`(?s)^<!-- not run: (\S.*?)\s*(-->|$)`)

func (b *pageBuilder) notRunReason(block *ast.FencedCodeBlock) string {
	comment, ok := block.PreviousSibling().(*ast.HTMLBlock)
	if !ok {
		return ""
	}

	match := notRunComment.FindSubmatch(comment.Lines().Value(b.source))
	if match == nil {
		return ""
	}

	return string(match[1])
}

// textAt returns a value with the location of a node.
func (b *pageBuilder) textAt(node ast.Node, value string) Text {
	offset := max(node.Pos(), 0)
	line := 1 + bytes.Count(b.source[:offset], []byte("\n"))

	return Text{Value: value, Page: b.page.Name, Line: line}
}

// plainText returns the text within a node, without its markup.
func (b *pageBuilder) plainText(node ast.Node) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(b.source))
	}

	var joined strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		joined.WriteString(b.plainText(child))
	}

	return joined.String()
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

// newAnchor returns a heading's anchor as GitHub makes it. goldmark treats punctuation differently.
func (b *pageBuilder) newAnchor(heading string) string {
	anchor := strings.ToLower(heading)
	anchor = punctuation.ReplaceAllString(anchor, "")
	anchor = strings.ReplaceAll(anchor, " ", "-")

	earlierUses := b.anchorUses[anchor]
	b.anchorUses[anchor]++
	if earlierUses > 0 {
		return anchor + "-" + strconv.Itoa(earlierUses)
	}

	return anchor
}
