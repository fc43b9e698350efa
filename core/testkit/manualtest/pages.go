// Package manualtest reads the README and the pages under docs/, for the tests that keep them true.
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
	// Spans are its inline code, and Links the targets of its links and images.
	Spans, Links []Text
	Anchors      []string
}

// Text is a piece of a page.
type Text struct {
	Value string
	Page  string
	Line  int
}

// Place is FILE:LINE.
func (t Text) Place() string { return t.Page + ":" + strconv.Itoa(t.Line) }

// Block is a fenced block.
type Block struct {
	Text
	Language string
	// Section is the anchor of the heading above it.
	Section string
	// NotRun is the reason in a comment right before it: <!-- not run: REASON -->.
	NotRun string
}

// Pages returns every page, so that a new one is tested without being listed.
func Pages(t testing.TB) (pages []Page) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(Root, "docs", "*.md")) // The pattern is sound.
	if len(paths) == 0 {
		t.Fatal("there are no pages under " + Root)
	}

	for _, path := range paths {
		pages = append(pages, Read(t, "docs/"+filepath.Base(path)))
	}
	return append(pages, Read(t, "README.md"))
}

// Read returns the page with a name.
func Read(t testing.TB, name string) Page {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(Root, name))
	if err != nil {
		t.Fatal(err)
	}

	r := reader{Page: Page{Name: name}, source: source, headings: map[string]int{}}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // It returns only our error.
		if entering {
			r.add(node)
		}
		return ast.WalkContinue, nil
	})

	return r.Page
}

type reader struct {
	Page
	source []byte
	// headings counts the uses of each anchor, and section is the last.
	headings map[string]int
	section  string
}

var notRun = regexp.MustCompile(`(?s)^<!-- not run: (\S.*?)\s*(-->|$)`)

func (r *reader) add(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		r.section = r.anchorOf(r.words(node))
		r.Anchors = append(r.Anchors, r.section)
	case *ast.CodeSpan:
		r.Spans = append(r.Spans, r.textAt(node, r.words(node)))
	case *ast.Link:
		r.Links = append(r.Links, r.textAt(node, string(node.Destination)))
	case *ast.Image:
		r.Links = append(r.Links, r.textAt(node, string(node.Destination)))
	case *ast.FencedCodeBlock:
		block := Block{Text: r.textAt(node, string(node.Lines().Value(r.source))), Language: string(node.Language(r.source)), Section: r.section}
		if comment, isHTML := node.PreviousSibling().(*ast.HTMLBlock); isHTML {
			if found := notRun.FindSubmatch(comment.Lines().Value(r.source)); found != nil {
				block.NotRun = string(found[1])
			}
		}

		r.Blocks = append(r.Blocks, block)
	}
}

func (r *reader) textAt(node ast.Node, value string) Text {
	return Text{value, r.Name, 1 + bytes.Count(r.source[:max(node.Pos(), 0)], []byte("\n"))}
}

func (r *reader) words(node ast.Node) (all string) {
	if leaf, isText := node.(*ast.Text); isText {
		return string(leaf.Value(r.source))
	}

	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all += r.words(child)
	}
	return all
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

// anchorOf follows GitHub, which differs from goldmark over punctuation.
func (r *reader) anchorOf(heading string) string {
	anchor := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	earlier := r.headings[anchor]
	r.headings[anchor]++
	if earlier > 0 {
		return anchor + "-" + strconv.Itoa(earlier)
	}
	return anchor
}
