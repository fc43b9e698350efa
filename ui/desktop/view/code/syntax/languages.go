package syntax

import (
	"strings"
	"sync"
)

// Named returns the language that a code fence names, or Plain if we have none by that name.
func Named(name string) *Language {
	if language, found := languagesByName()[strings.ToLower(name)]; found {
		return language
	}
	return Plain
}

// languagesByName is built on first use, so that it adds nothing to the program's start.
var languagesByName = sync.OnceValue(func() map[string]*Language {
	languages := map[string]*Language{}
	add := func(names string, language *Language) {
		for name := range strings.FieldsSeq(names) {
			languages[name] = language
		}
	}

	add("json jsonl ndjson geojson", JSON)
	add("yaml yml", YAML)
	add("diff patch", &Language{scan: scanDiff})
	add("html xml svg xhtml vue", &Language{scan: scanMarkup})
	for names, grammar := range grammars() {
		add(names, grammar.language())
	}

	return languages
})

// grammars returns each grammar under the names that fences use for it.
func grammars() map[string]grammar {
	var (
		slashes    = span{kind: Comment, opener: "//", raw: true}
		dashes     = span{kind: Comment, opener: "--", raw: true}
		hash       = span{kind: Comment, opener: "#", raw: true, afterSpace: true}
		starred    = span{kind: Comment, opener: "/*", closer: "*/", raw: true, multiLine: true}
		double     = span{kind: String, opener: `"`, closer: `"`}
		single     = span{kind: String, opener: "'", closer: "'"}
		rawSingle  = span{kind: String, opener: "'", closer: "'", raw: true, multiLine: true}
		template   = span{kind: String, opener: "`", closer: "`", multiLine: true}
		backquoted = span{kind: String, opener: "`", closer: "`", raw: true, multiLine: true}
		triple     = span{kind: String, opener: `"""`, closer: `"""`, multiLine: true}
		tripleTick = span{kind: String, opener: "'''", closer: "'''", multiLine: true}
	)

	const likeC = "break case const continue default do else enum false for if return static switch true void while "
	const withClasses = likeC + "catch class finally new null private protected public this throw try "

	return map[string]grammar{
		"go golang": {
			spans: []span{slashes, starred, double, single, backquoted},
			keywords: "break case chan const continue default defer else fallthrough false for func go goto if " +
				"import interface iota map nil package range return select struct switch true type var",
		},
		"python py python3": {
			spans: []span{hash, triple, tripleTick, double, single},
			keywords: "False None True and as assert async await break class continue def del elif else except " +
				"finally for from global if import in is lambda nonlocal not or pass raise return try while with yield",
		},
		"javascript js jsx mjs typescript ts tsx jsonc json5": {
			spans: []span{slashes, starred, double, single, template},
			keywords: withClasses + "as async await delete export extends from function implements import in " +
				"instanceof interface let of readonly super type typeof undefined var yield",
		},
		"java kotlin kt scala groovy dart": {
			spans: []span{slashes, starred, triple, double, single},
			keywords: withClasses + "abstract boolean def double extends final fun implements import instanceof int " +
				"interface long object override package super throws val var when",
		},
		"c h cpp c++ cc hpp csharp cs c#": {
			spans: []span{slashes, starred, double, single},
			keywords: withClasses + "async auto await bool char define double float foreach in include int long " +
				"namespace nullptr override sizeof string struct template typedef unsigned using var virtual",
		},
		"rust rs": {
			spans: []span{slashes, starred, double}, // A single quote may also start a lifetime.
			keywords: "as async await break const continue crate dyn else enum false fn for if impl in let loop " +
				"match mod move mut pub ref return self Self static struct trait true type unsafe use where while",
		},
		"swift": {
			spans:    []span{slashes, starred, triple, double},
			keywords: withClasses + "async await extension func guard import in init let nil protocol self struct var",
		},
		"php": {
			spans:    []span{slashes, hash, starred, double, single},
			keywords: withClasses + "as echo elseif extends fn foreach function implements match namespace use",
		},
		"ruby rb": {
			spans: []span{hash, double, single},
			keywords: "begin case class def do else elsif end ensure false if module nil require rescue return self " +
				"then true unless until when while yield",
		},
		"sh bash zsh shell console": {
			spans:    []span{hash, double, rawSingle},
			keywords: "case do done elif else esac export fi for function if in local return then until while",
		},
		"dockerfile docker": {
			spans:    []span{hash, double, single},
			keywords: "ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL RUN USER VOLUME WORKDIR",
		},
		"sql postgresql mysql sqlite": {
			spans:      []span{dashes, starred, rawSingle},
			ignoreCase: true,
			keywords: "all alter and as asc between by case create delete desc distinct drop else end exists false " +
				"from group having in index inner insert into is join key left like limit not null on or order outer " +
				"primary references right select set table then true union update values when where with",
		},
		"toml ini env dotenv hcl terraform": {
			spans:    []span{hash, triple, double, single},
			keywords: "false true",
		},
		"css scss less": {
			spans:    []span{starred, double, single},
			keywords: "import important keyframes media",
		},
		"proto protobuf graphql gql": {
			spans: []span{slashes, hash, starred, triple, double},
			keywords: "enum false fragment import input message mutation oneof option optional package query " +
				"repeated returns rpc service stream syntax true type",
		},
	}
}
