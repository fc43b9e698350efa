package team

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Shortfall says what the answer lacks, a line for each step, or is empty if it lacks nothing yet.
func (v *View) Shortfall() (lines []string) {
	for i := range v.Steps {
		if p := &v.Steps[i]; p.Missing() {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", p.Title, p.State, p.Note), ": "))
		}
	}
	return lines
}

// Source says where a step's part of the answer came from.
func (p *Progress) Source() string {
	if p.Run == nil {
		return ""
	}

	facts := []string{p.SkillName, secret.Mask(nil).URL(p.Run.Setup.Target.URL)}
	if id := p.Run.Snapshot().TaskID; id != "" {
		facts = append(facts, "task "+human.ShortID(id))
	}
	return strings.TrimPrefix(strings.Join(facts, " · "), " · ")
}

// Markdown returns the merged answer. Nothing that an agent wrote can become a link, an image or
// HTML in it, or reach outside its own part.
func (v *View) Markdown() string {
	blocks := []string{"# " + escape(human.Line(v.Request, 200)), fmt.Sprintf("*%s · %s*", escape(v.Team), v.State)}
	if lacks := v.Shortfall(); lacks != nil {
		for i := range lacks {
			lacks[i] = "- " + escape(lacks[i])
		}
		blocks = append(blocks, "**Missing from this answer:**", strings.Join(lacks, "\n"))
	}

	for i := range v.Steps {
		p := &v.Steps[i]
		blocks = append(blocks, "## "+escape(p.Title))
		if p.Source() != "" {
			blocks = append(blocks, "Source: "+code(p.Source()))
		}
		if p.Question != "" {
			blocks = append(blocks, quote(p.Question))
		}
		if p.State != completed {
			blocks = append(blocks, "*"+strings.TrimSuffix(string(p.State)+": "+escape(strings.TrimSpace(p.Note)), ": ")+"*")
		}

		for _, result := range p.Answers() {
			for _, part := range result.Parts {
				blocks = append(blocks, markdownOf(part)...)
			}
		}
	}

	return human.Visible(strings.Join(blocks, "\n\n")) + "\n"
}

// Answers returns the step's results, less the last words of one that went wrong, which are its note.
func (p *Progress) Answers() []timeline.Result {
	return slices.DeleteFunc(p.Results(), func(r timeline.Result) bool { return p.State != completed && !r.IsArtifact })
}

func markdownOf(part protocol.Part) []string {
	switch part.Kind {
	case protocol.FilePart:
		return []string{fmt.Sprintf("File %s (%s)", code(cmp.Or(part.Filename, "unnamed")), human.Bytes(int64(len(part.Content))))}
	case protocol.LinkPart:
		return []string{"Link " + code(part.Content)}
	case protocol.TextPart:
		return []string{quote(part.Content)}
	}

	data, _ := jsondoc.Parse(part.Content)
	if columns, cut := data.Columns(); columns != nil && !cut {
		return []string{table(data, columns)}
	} else if len(data.Members()) == 0 {
		return []string{fence(jsondoc.Indent(part.Content))}
	}

	var blocks, fields []string
	for _, m := range data.Members() {
		if columns, cut := m.Value.Columns(); columns != nil && !cut {
			blocks = append(blocks, table(m.Value, columns))
		} else {
			fields = append(fields, "- "+escape(m.Key)+": "+escape(inWords(m.Value)))
		}
	}

	if fields != nil {
		blocks = append(blocks, strings.Join(fields, "\n"))
	}

	return blocks
}

// inWords spells a list of texts without its brackets and quotes.
func inWords(value *jsondoc.Value) string {
	var texts []string
	for _, item := range value.Items() {
		if item.Kind() != jsondoc.String {
			return value.Text()
		}
		texts = append(texts, item.Str())
	}
	return cmp.Or(strings.Join(texts, "; "), value.Text())
}

func table(records *jsondoc.Value, columns []string) string {
	row := func(cell func(column string) string) string {
		line := "|"
		for _, column := range columns {
			line += " " + cell(column) + " |"
		}
		return line
	}

	lines := []string{row(escape), row(func(string) string { return "---" })}
	for _, item := range records.Items() {
		lines = append(lines, row(func(column string) string { return escape(item.Get(column).Text()) }))
	}

	return strings.Join(lines, "\n")
}

var (
	// An escaped backtick would still close code, so it is written as an entity.
	markup    = strings.NewReplacer("`", "&#96;", `\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, ">", `\>`, "[", `\[`, "]", `\]`, "|", `\|`, "&", `\&`, "~", `\~`, "#", `\#`)
	backticks = regexp.MustCompile("`+")
	// linkable matches what GitHub makes a link of. A backslash does not stop it for an e-mail address, but code does.
	linkable = regexp.MustCompile("(?i)[^\\s|`\\\\]*(?:://|www\\.|@)[^\\s|`\\\\]*")
)

// escape makes a text one line that reads as itself.
func escape(text string) string {
	text = human.Line(text, len(text)+1)
	var out strings.Builder
	done := 0
	for _, at := range linkable.FindAllStringIndex(text, -1) {
		out.WriteString(markup.Replace(text[done:at[0]]) + code(text[at[0]:at[1]]))
		done = at[1]
	}
	return out.String() + markup.Replace(text[done:])
}

// quote keeps an agent's Markdown as that, inside a block quote, unless it could hold a link or HTML.
func quote(text string) string {
	text = human.Visible(strings.TrimSpace(text))
	if strings.ContainsAny(text, "<[") || linkable.MatchString(html.UnescapeString(text)) {
		return fence(text)
	}
	return strings.ReplaceAll("> "+strings.ReplaceAll(text, "\n", "\n> "), "> \n", ">\n")
}

// ticksAround returns more backticks than a text has in a row.
func ticksAround(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func fence(text string) string {
	return ticksAround(text, 3) + "\n" + text + "\n" + ticksAround(text, 3)
}

func code(text string) string {
	text = human.Line(text, len(text)+1)
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return ticksAround(text, 1) + text + ticksAround(text, 1)
}
