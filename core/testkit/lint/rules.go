//go:build ruleguard

// Package lint holds the project's own style rules, which golangci-lint applies through gocritic.
package lint

import "github.com/quasilyte/go-ruleguard/dsl"

// statementInHeader allows only a declaration or an error check in the header of an if or a switch.
func statementInHeader(m dsl.Matcher) {
	m.Match(
		`if $init; $_ { $*_ }`,
		`if $init; $_ { $*_ } else { $*_ }`,
		`if $init; $_ { $*_ } else if $*_ { $*_ }`,
		`switch $init; { $*_ }`,
		`switch $init; $_ { $*_ }`,
	).
		Where(!m["init"].Text.Matches(`^(\w+(, \w+)* :=|err =) `)).
		At(m["init"]).
		Report(`put this statement on its own line`)

	m.Match(`if err = $_; $cond { $*_ }`, `if err = $_; $cond { $*_ } else { $*_ }`).
		Where(!m["cond"].Text.Matches(`\berr\b`)).
		Report(`put the assignment to err on its own line`)
}

func mapAsTernary(m dsl.Matcher) {
	m.Match(`map[$_]$_{$*_}[$_]`).
		Report(`use an if or a switch, or name the map`)
}
