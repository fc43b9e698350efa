package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// maxStemLength, in characters, keeps a file's name within what any file system allows.
const maxStemLength = 50

var (
	notInStem = regexp.MustCompile(`[^\pL\pN]+`)
	// deviceName matches the names that a file cannot have on Windows, where the workspace may be cloned.
	deviceName = regexp.MustCompile(`(?i)^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)`)
)

// Stem makes a file's name, without an extension, from a title. The noun says what the file holds, and is used if the
// title alone will not do.
func Stem(title, noun string) string {
	letters := []rune(notInStem.ReplaceAllString(strings.ToLower(title), "-"))
	stem := strings.Trim(string(letters[:min(len(letters), maxStemLength)]), "-")

	if deviceName.MatchString(stem) {
		return stem + "-" + noun
	}
	return cmp.Or(stem, noun)
}

// IsPortableName reports whether a file or a folder can have a name on every system, and would be listed.
func IsPortableName(name string) bool {
	isReserved := func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"/\|?*`, r) }
	isTrimmed := name == strings.Trim(name, ". ")

	return name != "" && isTrimmed && !strings.ContainsFunc(name, isReserved) && !deviceName.MatchString(name)
}

// AtFreePath calls write with a YAML file's path in a subfolder, and then with numbered ones, until the error is not
// that the file exists.
func AtFreePath(subfolder, stem string, write func(name string) error) (name string, err error) {
	start := path.Join(subfolder, stem)
	name = start + ".yaml"

	for number := 2; ; number++ {
		if err := write(name); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
		name = start + "-" + strconv.Itoa(number) + ".yaml"
	}
}
