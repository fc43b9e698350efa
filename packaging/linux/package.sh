#!/bin/sh
# Builds the .deb, the tarball and the headless binary. To package existing binaries without
# building them, pass the paths of the full program and the headless program.
set -eu
. packaging/common.sh

arch=$(go env GOARCH)
program=${1:-$work/a2adesk} headless=${2:-$work/headless}
if [ $# = 0 ]; then
	(export CGO_ENABLED=1 && build "$program" release)
	(export CGO_ENABLED=0 && build "$headless" headless)
fi

# put PATH writes stdin to PATH under the prefix.
put() { install -D -m 644 /dev/stdin "$prefix/$1"; }

prefix=$work/a2adesk-$version-linux-$arch
install -D "$program" "$prefix/bin/a2adesk"
fill packaging/linux/app.desktop | put "share/applications/$id.desktop"
fill packaging/linux/app.metainfo.xml -e "s|@DATE@|$(date -d "@$SOURCE_DATE_EPOCH" +%F)|" | put "share/metainfo/$id.metainfo.xml"
fill packaging/linux/a2adesk.1 | gzip -9n | put share/man/man1/a2adesk.1.gz
put "share/icons/hicolor/scalable/apps/$id.svg" <"$icon"
for size in 16 24 32 48 64 128 256 512; do
	render $size "$prefix/share/icons/hicolor/${size}x$size/apps/$id.png"
done
for script in bash:bash-completion/completions/a2adesk zsh:zsh/site-functions/_a2adesk fish:fish/vendor_completions.d/a2adesk.fish; do
	"$program" completion "${script%:*}" >"$work/script"
	put "share/${script#*:}" <"$work/script"
done
doc=$prefix/share/doc/a2adesk
mkdir -p "$doc"
cp -R README.md docs "$doc"
notices >"$doc/third-party-notices.txt"
gzip -9n <CHANGELOG.md >"$doc/NEWS.gz"
chmod -R u=rwX,go=rX "$prefix"

tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" \
	-czf "$dist/${prefix##*/}.tar.gz" "${prefix##*/}"
install "$headless" "$dist/a2adesk-headless-$version-linux-$arch"
install -m 644 "$doc/third-party-notices.txt" "$dist/a2adesk-$version-linux-notices.txt"

if [ ! -e /etc/debian_version ]; then
	echo "There is no .deb, as only Debian and its relatives can work out its dependencies." >&2
	checksums
	exit
fi

root=$work/debian/a2adesk
mkdir -p "$root/DEBIAN"
mv "$prefix" "$root/usr"
prefix=$root/usr
mv "$prefix/share/zsh/site-functions" "$prefix/share/zsh/vendor-completions" # Debian's zsh looks only there.

# The Maintainer field is required. An address under .invalid can never receive mail.
maintainer=${DEB_MAINTAINER:-$name <a2adesk@packages.invalid>}
printf 'a2adesk (%s) unstable; urgency=medium\n\n  * See NEWS.gz.\n\n -- %s  %s\n' \
	"$version" "$maintainer" "$(date -R -d "@$SOURCE_DATE_EPOCH")" >"$work/debian/changelog"
gzip -9n <"$work/debian/changelog" | put share/doc/a2adesk/changelog.gz
cp packaging/linux/control "$work/debian/control"
(
	cd "$work"
	dpkg-shlibdeps --warnings=0 "$prefix/bin/a2adesk"
	dpkg-gencontrol -P"$root" -DMaintainer="$maintainer"
	cd "$root"
	find usr -type f | sort | xargs md5sum >DEBIAN/md5sums
)
dpkg-deb --root-owner-group -Zxz --build "$root" "$dist" # Older Debians cannot read Ubuntu's default, zstd.
checksums
