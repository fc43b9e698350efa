package route

import "strings"

// stopWords say nothing about a subject. They add to the stemmer's own list.
var stopWords = wordSet(`
	please kindly could would shall may might must need needs want wants like let us also really quite still yet
	hi hello hey thanks thank ok okay yes something anything someone anyone thing things
	first last next much many per via every etc soon
	won cannot doesn didn isn aren wasn haven hasn couldn wouldn shouldn ll ve re
	` + numberAndDateWords + foreignStopWords)

// numberAndDateWords are English and Portuguese.
const numberAndDateWords = `
	one two three four five six seven eight nine ten
	today tonight tomorrow yesterday day days week weeks weekend month months year years
	monday tuesday wednesday thursday friday saturday sunday
	january february march april june july august september october november december
	dois duas tres quatro cinco seis sete oito nove dez
	hoje amanha ontem dia dias semana semanas meses ano anos
	segunda terca quarta quinta sexta feira sabado domingo
	janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro`

// foreignStopWords are Spanish, French, German, Portuguese, Italian and Dutch, without their accents.
// Those that mean something in English, such as son, hat and era, are left out.
const foreignStopWords = `
	el la los las un una uno unos unas del de al en por para con que mi mis tu su sus es se lo este esta esto estan
	donde como cual cuando cuanto quiero quisiera necesito puedo puedes tengo tiene hola favor gracias hoy manana
	le les une des du pour avec dans je nous vous mon ma mes votre ce cet cette ces est suis sont sur au aux ne pas
	qui quel quelle ou voudrais veux besoin peux bonjour merci
	der die das den dem ein eine einen einem einer mit fur von im zu zum zur ich wir sie mein meine meinen mir mich
	ist sind habe hatte nicht nach auf bei wie wo bitte brauche mochte kann heute
	um uma uns umas em na nas nos da dos ao aos os pela pelo pra num numa ate meu minha meus minhas nosso nossa seu
	sua eu voce isso esse essa isto nao sim onde qual quais quando quanto quem quero queremos queria gostaria preciso
	precisa precisamos pode poderia tem temos tenho vou vai vamos ser sera sao somos estou mais muito ja ola oi
	obrigado obrigada proxima proximo fim
	il di gli della sono siamo mio mia dove vorrei voglio ho
	het een ik mijn voor naar wil`

// foreignEndings inflect a word in the languages of foreignStopWords. We cannot tell which of those languages
// a text is in, so we cannot choose a stemmer for it.
var foreignEndings = wordSet("a e i o n as es os en ar er ir")

// vagueStems occur in the skills of any domain, so they only help to choose among skills that already fit.
var vagueStems = stemSet(`
	search find get list create make check plan show look lookup give tell help ask use run new add set manage
	provide return send take handle process generate prepare write start go put work answer question information
	info data text detail result request task message agent service tool api assistant general basic simple sample
	example demo user specialist skill best good given based using`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func stemSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[stemOf(word)] = true
	}
	return set
}
