package suite

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema"
)

// criteria is an outcome made ready to judge by: its variables are put in, and its files are read.
type criteria struct {
	// pointer leads to it from its turn.
	pointer string

	state     protocol.State
	errorName string

	values []jsondoc.Member
	ranges []boundedValue

	texts, notTexts, matches, notMatches []phrase

	schema       *schema.Schema
	outputSchema bool
	files        []fileCriteria

	// tools is nil if any may be called.
	tools    []ExpectedTool
	notTools []string

	tokens, inputTokens, outputTokens *Range
}

// phrase is a text or a pattern to look for.
type phrase struct {
	// shown is as it was written if it uses a secret, and otherwise has its variables' values.
	shown string
	// folded is set for a text, and pattern for a pattern.
	folded  string
	pattern *regexp.Regexp
}

type boundedValue struct {
	pointer string
	bounds  *Range
}

type fileCriteria struct {
	ExpectedFile
	// content is that of SameAs.
	content string
}

// resolver makes criteria. It keeps its first flaw, after which its results mean nothing.
type resolver struct {
	variables *variable.Set
	files     fileReader
	// isRehearsal is set if some variables have stand-ins for their values, which are then not to be validated.
	isRehearsal bool

	flaw    *flaw
	secrets []string
}

func (r *resolver) fail(key string, found *flaw) { r.flaw = cmp.Or(r.flaw, found.under(key)) }

// finish takes in what an expander has met, and reports whether that included a secret.
func (r *resolver) finish(key string, e *variable.Expander) (hasSecret bool) {
	r.fail(key, flawOf(e.Err()))
	r.secrets = append(r.secrets, e.Secrets()...)

	return e.Secrets() != nil
}

func (r *resolver) text(key, written string) string {
	e := r.variables.Expander()
	defer r.finish(key, e)

	return e.Text(written)
}

func (r *resolver) value(key string, written *jsondoc.Value) *jsondoc.Value {
	e := r.variables.Expander()
	defer r.finish(key, e)

	return e.Value(written)
}

// criteria takes an outcome at a pointer in its turn.
func (r *resolver) criteria(pointer string, o *Outcome) criteria {
	c := criteria{
		pointer:      pointer,
		state:        r.state(pointer+"/state", o.State),
		errorName:    r.text(pointer+"/error", o.Error),
		values:       r.value(pointer+"/values", o.Values.Value).Members(),
		texts:        r.phrases(pointer, "text", o.Text),
		notTexts:     r.phrases(pointer, "notText", o.NotText),
		matches:      r.phrases(pointer, "matches", o.Matches),
		notMatches:   r.phrases(pointer, "notMatches", o.NotMatches),
		outputSchema: bool(o.OutputSchema),
		tools:        slices.Clone(o.Tools),
		tokens:       r.bounds(pointer+"/tokens", o.Tokens),
		inputTokens:  r.bounds(pointer+"/inputTokens", o.InputTokens),
		outputTokens: r.bounds(pointer+"/outputTokens", o.OutputTokens),
	}

	for _, at := range slices.Sorted(maps.Keys(o.Ranges)) {
		bounds := r.bounds(jsondoc.Child(pointer+"/ranges", at), new(o.Ranges[at]))
		c.ranges = append(c.ranges, boundedValue{pointer: at, bounds: bounds})
	}

	if o.Schema.Value != nil {
		var err error
		c.schema, err = r.files.schema(o.Schema.Value)
		r.fail(pointer+"/schema", flawOf(err))
	}
	for i, file := range o.Files {
		c.files = append(c.files, r.file(jsondoc.Item(pointer+"/files", i), file))
	}

	for i, tool := range c.tools {
		c.tools[i].Name = r.toolName(pointer, "tools", tool.Name)
		c.tools[i].Arguments.Value = r.value(pointer+"/tools", tool.Arguments.Value)
	}
	for _, name := range o.NotTools {
		c.notTools = append(c.notTools, r.toolName(pointer, "notTools", name))
	}

	return c
}

func (r *resolver) state(key string, written protocol.State) protocol.State {
	state := normalizeState(protocol.State(r.text(key, string(written))))
	if !r.isRehearsal {
		r.fail(key, validateState(state))
	}

	return state
}

func (r *resolver) toolName(pointer, key, written string) string {
	name := strings.TrimSpace(r.text(pointer+"/"+key, written))
	if name == "" {
		r.fail(pointer+"/"+key, flawAt("", "a tool in expect.%s has no name", key))
	}

	return name
}

func (r *resolver) phrases(pointer, key string, written Texts) []phrase {
	var phrases []phrase
	for _, text := range written {
		p := r.phrase(pointer+"/"+key, text, key == "matches" || key == "notMatches")
		if p.folded == "" {
			r.fail(pointer, emptyKey(key))
		}

		phrases = append(phrases, p)
	}

	return phrases
}

func (r *resolver) phrase(key, written string, isPattern bool) phrase {
	e := r.variables.Expander()
	text := e.Text(written)

	p := phrase{shown: text, folded: foldText(text)}
	if isPattern {
		source := e.QuotedText(written, regexp.QuoteMeta)

		var err error
		p.pattern, err = regexp.Compile(source)
		if err != nil && e.Err() == nil && !r.isRehearsal {
			r.fail(key, flawAt("", "`%s` is not a regular expression once its variables are put in", written))
		}
	}

	if r.finish(key, e) {
		p.shown = written
	}

	p.shown = human.Line(p.shown, maxQuotedLength)
	return p
}

func (r *resolver) bounds(key string, written *Range) *Range {
	if written == nil {
		return nil
	}

	bounds := &Range{Min: r.bound(key, written.Min), Max: r.bound(key, written.Max)}
	if !r.isRehearsal {
		r.fail(key, bounds.validate())
	}

	return bounds
}

// bound accepts a number that was kept from a text.
func (r *resolver) bound(key string, written yamldoc.Value) yamldoc.Value {
	bound := r.value(key, written.Value)
	if parsed, _ := jsondoc.Parse(bound.Str()); parsed.Kind() == jsondoc.Number {
		bound = parsed
	}

	return yamldoc.Value{Value: bound}
}

func (r *resolver) file(key string, written ExpectedFile) fileCriteria {
	file := fileCriteria{ExpectedFile: written}
	file.Name = r.text(key, written.Name)
	file.MediaType = r.text(key, written.MediaType)
	file.Bytes = r.bounds(key+"/bytes", written.Bytes)

	if written.SameAs != "" {
		part, err := r.files.part(written.SameAs)
		r.fail(key+"/sameAs", flawOf(err))
		file.content = part.Content
	}

	return file
}
