// Package typed parses numbers, dates and times as people type them. If a text could mean
// two things, it returns an error that names both. Errors are sentences to show under a field.
package typed

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	numberParts = regexp.MustCompile(`^([+-]?) ?([\d.,' _]*\d[\d.,' _]*)([eE][+-]?\d+)?$`)
	// grouped matches groups of three digits, or the Indian groups of two before the last three.
	grouped         = regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d{2})+,\d{3})$`)
	plainDigits     = regexp.MustCompile(`^\d*$`)
	lookAlikes      = strings.NewReplacer("−", "-", "–", "-", "’", "'")
	groupSeparators = strings.NewReplacer(".", ",", "'", ",", " ", ",", "_", ",")
	errNotNumber    = errors.New("Must be a number")
)

// normalize maps full-width digits, no-break spaces and typographic signs to plain ones.
func normalize(text string) string {
	text = norm.NFKC.String(text)
	text = lookAlikes.Replace(text)
	return strings.TrimSpace(text)
}

func ambiguityError(text, first, second string) error {
	return fmt.Errorf("%s could mean %s or %s; type the one you mean", text, first, second)
}

// NormalizeNumber returns a number as JSON, with every digit kept. Set whole if only a whole number makes sense,
// which settles what "1,500" means.
func NormalizeNumber(text string, whole bool) (string, error) {
	match := numberParts.FindStringSubmatch(normalize(text))
	if match == nil || strings.ContainsAny(text, "⁰¹²³⁴⁵⁶⁷⁸⁹") { // Normalizing turns 10² into 102.
		return "", errNotNumber
	}
	sign := strings.TrimPrefix(match[1], "+")
	digits := match[2]
	exponent := match[3]

	integer, fraction, err := splitDecimal(digits, whole)
	if err != nil {
		return "", err
	}

	if !plainDigits.MatchString(integer) {
		integer = groupSeparators.Replace(integer)
		if !grouped.MatchString(integer) {
			return "", errNotNumber
		}
		integer = strings.ReplaceAll(integer, ",", "")
	}
	if !plainDigits.MatchString(fraction) {
		return "", errNotNumber
	}

	integer = strings.TrimLeft(integer, "0")
	if integer == "" {
		integer = "0"
	}

	isZeroFraction := strings.Trim(fraction, "0") == ""
	if fraction == "" || (whole && isZeroFraction) {
		return sign + integer + exponent, nil
	}
	return sign + integer + "." + fraction + exponent, nil
}

// splitDecimal splits digits at the decimal separator, which is the last point or comma unless that one is repeated.
func splitDecimal(digits string, whole bool) (integer, fraction string, err error) {
	at := strings.LastIndexAny(digits, ".,")
	if at < 0 {
		return digits, "", nil
	}

	separator := digits[at : at+1]
	if strings.Count(digits, separator) > 1 {
		return digits, "", nil
	}

	integer = digits[:at]
	fraction = digits[at+1:]

	// A single separator before three digits could also be a thousands separator.
	couldBeThousands := plainDigits.MatchString(integer) && grouped.MatchString(integer+","+fraction)
	isComma := separator == ","
	switch {
	case couldBeThousands && isComma && whole:
		return integer + fraction, "", nil
	case couldBeThousands && (isComma || whole):
		asDecimal := integer + "." + strings.TrimRight(fraction, "0")
		return "", "", ambiguityError(digits, integer+fraction, strings.TrimSuffix(asDecimal, "."))
	default:
		return integer, fraction, nil
	}
}
