#!/bin/sh
# Cross-builds the Windows zip. A Windows program is either a GUI or a console application, so it builds both.
set -eu
. packaging/common.sh

# The linker reads resource files only from the Go package's own folder.
resources=rsrc_windows_amd64.syso
trap 'rm -rf "$work" $resources' EXIT

for size in 16 24 32 48 64 256; do
	render $size "$work/$size.png"
done

folder=a2adesk-$version-windows-amd64
mkdir "$work/$folder"

# exe FILE DESCRIPTION CGO TAG [LINKER FLAGS]
exe() {
	fill packaging/windows/winres.json -e "s|@FILE@|$1|; s|@DESCRIPTION@|$2|" >"$work/winres.json"
	go run github.com/tc-hib/go-winres@v0.3.3 make --in "$work/winres.json" --arch amd64
	(
		export GOOS=windows GOARCH=amd64 CGO_ENABLED="$3" CC=x86_64-w64-mingw32-gcc
		build "$work/$folder/$1" "$4" "${5:-}"
	)
}
exe "$name.exe" "$name" 1 release "-H windowsgui"
exe a2adesk.exe "$name command line" 0 headless

cp -R README.md CHANGELOG.md docs "$work/$folder"
(export GOOS=windows GOARCH=amd64 && notices) >"$work/$folder/third-party-notices.txt"

rm -f "$dist/$folder.zip"
(
	cd "$work"
	find "$folder" -exec touch -d "@$SOURCE_DATE_EPOCH" {} +
	find "$folder" | sort | zip -q -X -@ "$dist/$folder.zip"
)
checksums
