package route

import "strings"

// Each language's marks are common in it, and are not words of the other. "De" and "do" are left out, since
// an English request may well name Rio de Janeiro.
var (
	portugueseMarks = wordSet(`um uma para pra com sem nao quero queremos queria preciso precisamos em na nas meu minha
		mais tambem que por voce ao tem qual quais quanto ficar dois duas dias noites semana pessoas
		tire tira remova esqueca cancele adicione inclua alugue planeje troque mude`)
	englishMarks = wordSet("the to for from with without and in on at of is it we my after all please want need")
)

// isPortuguese reports whether a text has more marks of Portuguese than of English.
func isPortuguese(text string) bool {
	lead := 0
	for word := range strings.FieldsSeq(text) {
		if strings.ContainsAny(word, "ãõç") && word == strings.ToLower(word) { // São Paulo is in any language.
			lead++
		}
	}

	visitWords(removeAccents(text), func(word string, _ int) {
		switch lower := strings.ToLower(word); {
		case portugueseMarks[lower]:
			lead++
		case englishMarks[lower]:
			lead--
		}
	})

	return lead > 0
}

// portugueseEndings inflect a word, each with what it stands for and the least that must come before it.
// The first that fits counts.
var portugueseEndings = []struct {
	ending, replacement string
	minRoot             int
}{
	{"oes", "", 3},
	{"aes", "", 3},
	{"ao", "", 3},
	{"eis", "el", 3},
	{"ais", "al", 3},
	{"ns", "m", 3},
	{"ando", "", 2},
	{"endo", "", 3},
	{"indo", "", 3},
	{"amos", "", 2},
	{"emos", "", 3},
	{"imos", "", 3},
	{"guem", "g", 3},
	{"gue", "g", 3},
	{"quem", "c", 3},
	{"que", "c", 3},
	{"ar", "", 2},
	{"er", "", 4},
	{"ir", "", 4},
	{"as", "", 4},
	{"es", "", 4},
	{"os", "", 4},
	{"a", "", 4},
	{"e", "", 4},
	{"o", "", 4},
	{"s", "", 3},
}

// portugueseStem takes the number, the gender or a verb's commonest endings off a word that is in lower case and has
// no accents. It is used only for a request that is known to be in Portuguese.
func portugueseStem(word string) string {
	for _, e := range portugueseEndings {
		if root, found := strings.CutSuffix(word, e.ending); found && len(root) >= e.minRoot {
			return root + e.replacement
		}
	}
	return word
}
