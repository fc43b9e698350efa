package snippet

import (
	"crypto/rand"
	"strings"

	"a2adesk/core/base/variable"
)

// A marker keeps the place of a value inside a string. It has the form of {{name}}, which the masking rules leave
// alone. Its start cannot be guessed, so that no text of the user's or an agent's is taken for one.
var markerStart = "{{_" + rand.Text()[:12] + "_"

const markerEnd = "}}"

// pieceKind says what a piece of a string is. It is also the first letter inside a marker.
type pieceKind byte

const (
	literal pieceKind = 'l'
	// standIn has the name of a workspace's secret.
	standIn pieceKind = 's'
	// textRead has the name of an environment variable.
	textRead pieceKind = 't'
	// numberRead is a textRead that stands for a JSON number. It is always the whole string.
	numberRead pieceKind = 'n'
	// expression has code of our own that gives a string.
	expression pieceKind = 'e'
)

// piece is literal text, or the name in a marker.
type piece struct {
	kind pieceKind
	text string
}

func marker(kind pieceKind, name string) string { return markerStart + string(kind) + name + markerEnd }

func hasMarker(text string) bool { return strings.Contains(text, markerStart) }

func isMarker(text string) bool { return hasMarker(text) && len(split(text)) == 1 }

// split cuts a string at its markers. An empty string is one empty piece.
func split(text string) []piece {
	var pieces []piece
	for {
		before, rest, _ := strings.Cut(text, markerStart)
		inside, after, isClosed := strings.Cut(rest, markerEnd)
		if !isClosed || inside == "" {
			break
		}

		if before != "" {
			pieces = append(pieces, piece{kind: literal, text: before})
		}
		pieces = append(pieces, piece{kind: pieceKind(inside[0]), text: inside[1:]})
		text = after
	}

	if text != "" || pieces == nil {
		pieces = append(pieces, piece{kind: literal, text: text})
	}

	return pieces
}

// StandIns returns variables in which each secret has a stand-in for its value. Expanding a request with them opens
// no keychain and needs no approval, and Write turns each stand-in into a read of the environment.
func StandIns(variables *variable.Set) *variable.Set {
	if variables == nil {
		return nil
	}

	var replaced []variable.Variable
	for _, name := range variables.Names() {
		if v, _ := variables.Lookup(name); v.IsSecret() { // The name is the set's own.
			v.ReadSecret = func() (string, error) { return marker(standIn, name), nil }
			replaced = append(replaced, v)
		}
	}

	return variables.With(replaced...)
}
