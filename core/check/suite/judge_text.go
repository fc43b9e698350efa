package suite

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// checkText reads the data's values if the answer has no text.
func (j *judge) checkText(c *criteria) {
	if c.texts == nil && c.matches == nil {
		return
	}

	text := j.output.text
	if text == "" {
		text = j.output.dataText()
	}

	folded := foldText(text)
	for _, want := range c.texts {
		if !strings.Contains(folded, want.folded) {
			message := fmt.Sprintf("The result's text does not have %q", want.shown)
			j.fail(c.pointer+"/text", ruleText.At("", message), text)
		}
	}

	for _, want := range c.matches {
		if !want.pattern.MatchString(text) {
			message := fmt.Sprintf("The result's text does not match `%s`", want.shown)
			j.fail(c.pointer+"/matches", ruleText.At("", message), text)
		}
	}
}

// checkAbsence reads the data's values too, since what must not be said must not be there either.
func (j *judge) checkAbsence(c *criteria) {
	if c.notTexts == nil && c.notMatches == nil {
		return
	}

	text := j.output.text
	dataText := j.output.dataText()
	shown := cmp.Or(j.output.text, j.output.describeData())

	folded := foldText(text) + "\n" + foldText(dataText)
	for _, unwanted := range c.notTexts {
		if strings.Contains(folded, unwanted.folded) {
			message := fmt.Sprintf("The result has %q, which it must not", unwanted.shown)
			j.fail(c.pointer+"/notText", ruleText.At("", message), shown)
		}
	}

	for _, unwanted := range c.notMatches {
		if unwanted.pattern.MatchString(text) || (dataText != "" && unwanted.pattern.MatchString(dataText)) {
			message := fmt.Sprintf("The result matches `%s`, which it must not", unwanted.shown)
			j.fail(c.pointer+"/notMatches", ruleText.At("", message), shown)
		}
	}
}

// foldText removes differences of letter case, of spacing, and of how an accent is encoded.
func foldText(text string) string {
	words := strings.Fields(norm.NFC.String(text))
	return strings.ToLower(strings.Join(words, " "))
}
