# shellcheck shell=sh
# Shared by the Linux, Windows and macOS packaging scripts, which run from the repository's root.

setting() { sed -n "s/^$1 = \"\(.*\)\"/\1/p" FyneApp.toml; }
name=$(setting Name) id=$(setting ID) version=$(setting Version) icon=$(setting Icon)

# File timestamps come from the commit, so that a commit always produces identical packages.
export SOURCE_DATE_EPOCH="${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}"
export LC_ALL=C TZ=UTC
umask 022

mkdir -p "${DIST:=dist}"
dist=$(cd "$DIST" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM

# build OUTPUT TAG [LINKER FLAGS]
build() { go build -trimpath -buildvcs=false -tags "$2" -ldflags "-s -w ${3:-}" -o "$1" .; }

# fill TEMPLATE [SED ARGUMENT...]
fill() {
	template=$1
	shift
	sed -e "s|@NAME@|$name|g; s|@ID@|$id|g; s|@VERSION@|$version|g" "$@" "$template"
}

# render PIXELS OUTPUT
render() {
	mkdir -p "$(dirname "$2")"
	rsvg-convert --width "$1" --height "$1" --output "$2" "$icon"
}

# notices prints the licences of all linked modules, which must be distributed with every copy.
notices() {
	modules=$(CGO_ENABLED=1 go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' .)
	echo "$name contains Go's standard library and the modules below, under these terms."
	{
		echo "go $(go env GOVERSION) $(go env GOROOT)"
		echo "$modules" | sort -u
	} | while read -r module release folder; do
		depth=3 # Deep enough to find the licences of Fyne's fonts and GLFW's sources.
		[ "$module" != go ] || depth=1
		find "$folder/" -maxdepth $depth -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) \
			! -name '*.go' ! -path '*/testdata/*' | sort | while read -r file; do
			printf '\n==== %s %s: %s\n\n' "$module" "$release" "${file#"$folder"/}"
			cat "$file"
		done
	done
}

# checksums covers every package in dist, so it does not matter which system was packaged last.
checksums() (
	cd "$dist" || exit
	sum=sha256sum
	command -v $sum >/dev/null || sum="shasum -a 256"
	$sum a2adesk* >SHA256SUMS
	ls -l
)
