package route

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/russian"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// fillers say nothing of a subject, besides those that the stemmer's own list has.
var fillers = setOf(`please kindly could would shall may might must need needs want wants like let us also really quite still yet hi hello hey thanks thank
	ok okay yes something anything someone anyone thing things one two three four five six seven eight nine ten first last next much many per via every etc
	today tonight tomorrow yesterday soon day days week weeks weekend month months year years monday tuesday wednesday thursday friday saturday sunday
	january february march april june july august september october november december
	won cannot doesn didn isn aren wasn haven hasn couldn wouldn shouldn ll ve re
	` + foreignFillers)

// foreignFillers are Spanish, French, German, Portuguese, Italian and Dutch, without their accents.
// Those that mean something in English, such as son, hat and era, are left out.
const foreignFillers = `el la los las un una uno unos unas del de al en por para con que mi mis tu su sus es se lo este esta esto estan donde como cual cuando cuanto
	quiero quisiera necesito puedo puedes tengo tiene hola favor gracias hoy manana
	le les une des du pour avec dans je nous vous mon ma mes votre ce cet cette ces est suis sont sur au aux ne pas qui quel quelle ou voudrais veux besoin peux bonjour merci
	der die das den dem ein eine einen einem einer mit fur von im zu zum zur ich wir sie mein meine meinen mir mich ist sind habe hatte nicht nach auf bei wie wo bitte brauche mochte kann heute
	um uma em na da dos meu minha nao onde quero preciso il di gli della sono siamo mio mia dove vorrei voglio ho het een ik mijn voor naar wil`

// vague words are in the skills of any trade, so they only help to choose among skills that fit already.
var vague = func() map[string]bool {
	stems := map[string]bool{}
	for word := range setOf(`search find get list create make check plan show look lookup give tell help ask use run new add set manage provide return send
		take handle process generate prepare write start go put work answer question information info data text detail result request task message agent service
		tool api assistant general basic simple sample example demo user specialist skill best good given based using`) {
		stems[stem(word)] = true
	}
	return stems
}()

var withoutMarks = runes.Remove(runes.In(unicode.Mn))

// plain takes the accents off a text, and spells out ligatures and the like.
func plain(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			folded, _, _ := transform.String(transform.Chain(norm.NFKD, withoutMarks, norm.NFC), text)
			return strings.ReplaceAll(folded, "ß", "ss")
		}
	}
	return text
}

// unspaced reports whether a letter is of a script that puts no spaces between words or, as Korean, before their particles.
func unspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Hangul)
}

func inWord(r rune) bool {
	return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// eachWord visits the words of a plain text, with where each starts. It splits camelCase, and takes
// each pair of letters for a word where a script has no spaces.
func eachWord(text string, visit func(word string, at int)) {
	start := -1
	last := rune(0)
	for i, r := range text {
		isLetter := inWord(r)
		switch {
		case r == '-' && start >= 0 && i-start == 1 && last|0x20 == 'e': // E-mail is one word.
		case start >= 0 && unspaced(r) && unspaced(last):
			visit(text[start:i+utf8.RuneLen(r)], start)
			start = -1
		case start >= 0 && (!isLetter || r >= 'A' && r <= 'Z' && last >= 'a' && last <= 'z' && i-start > 2 || unspaced(r) != unspaced(last)):
			visit(text[start:i], start)
			start = -1
		}

		last = r
		if start < 0 && isLetter {
			start = i
		}
	}

	if start >= 0 {
		visit(text[start:], start)
	}
}

// stem takes a word in lower case. British and American spellings come out alike.
func stem(word string) string {
	if first, _ := utf8.DecodeRuneInString(word); unicode.Is(unicode.Cyrillic, first) {
		return russian.Stem(word, true)
	}
	return english.Stem(strings.ReplaceAll(word, "z", "s"), true)
}

// termOf returns a word's stem, or "" for a filler or a number. In capitals, IT and US are no fillers.
func termOf(word string, shouted bool) string {
	lower := strings.Replace(strings.ToLower(word), "-", "", 1)
	isInitials := !shouted && len(word) == 2 && word == strings.ToUpper(word)
	if utf8.RuneCountInString(lower) < 2 || strings.Trim(lower, "0123456789") == "" || !isInitials && (fillers[lower] || english.IsStopWord(lower) || russian.IsStopWord(lower)) {
		return ""
	}
	return stem(lower)
}

// endings inflect a word in the languages of foreignFillers, for which there is no telling which stemmer to use.
var endings = setOf("a e i o n as es os en ar er ir")

// akin reports whether two stems are of one word, which the stemmer misses for summary and summarise,
// or for biglietto and biglietti.
func akin(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}

	shared := 0
	for shared < len(a) && a[shared] == b[shared] {
		shared++
	}

	if shared == len(a) {
		return a == b || shared >= 6 && len(b)-shared <= 2 || shared >= 5 && endings[b[shared:]]
	}

	return shared >= 5 && endings[a[shared:]] && endings[b[shared:]]
}
