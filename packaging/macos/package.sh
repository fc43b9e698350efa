#!/bin/sh
# Builds the zipped universal .app, for Apple silicon and Intel. It must run on a Mac.
set -eu
. packaging/common.sh

export MACOSX_DEPLOYMENT_TARGET=12.0 # The oldest macOS that Go 1.26 supports.
app=$work/$name.app
mkdir -p "$app/Contents/MacOS" "$app/Contents/Resources"

for arch in arm64 amd64; do
	(export CGO_ENABLED=1 GOARCH=$arch && build "$work/$arch" release)
done
lipo -create -output "$app/Contents/MacOS/a2adesk" "$work/arm64" "$work/amd64"

for size in 16 32 128 256 512; do
	render $size "$work/icon.iconset/icon_${size}x$size.png"
	render $((size * 2)) "$work/icon.iconset/icon_${size}x$size@2x.png"
done
iconutil --convert icns --output "$app/Contents/Resources/icon.icns" "$work/icon.iconset"
fill packaging/macos/Info.plist -e "s|@MINIMUM@|$MACOSX_DEPLOYMENT_TARGET|" >"$app/Contents/Info.plist"
notices >"$app/Contents/Resources/third-party-notices.txt"

# Apple silicon does not run unsigned code. This is an ad hoc signature, so Gatekeeper still asks the user.
codesign --force --sign - "$app"
ditto -c -k --keepParent "$app" "$dist/a2adesk-$version-macos-universal.zip"
checksums
