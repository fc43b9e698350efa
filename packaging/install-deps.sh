#!/bin/sh
# Installs a set of system packages, unless they are all installed already. The argument names the set:
#   window            to build and open the window
#   e2e               to test it under Xvfb and against a real keychain
#   package, windows  to build the Linux and the Windows packages
#   package-test      to validate the packages
set -eu

[ "$(uname)" = Linux ] || exit 0 # Other systems need only a C compiler.

have() {
	for program; do command -v "$program" >/dev/null || return 1; done
}

case "$1" in
window)
	have gcc pkg-config && pkg-config --exists gl egl x11 xcursor xrandr xinerama xi xxf86vm wayland-client xkbcommon && exit 0
	apt="gcc libc6-dev pkg-config libgl-dev libegl-dev libgl1-mesa-dri libx11-dev libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev
		libxxf86vm-dev libwayland-dev libxkbcommon-dev"
	dnf="gcc pkgconf mesa-libGL-devel mesa-libEGL-devel libX11-devel libXcursor-devel libXrandr-devel libXinerama-devel libXi-devel
		libXxf86vm-devel wayland-devel libxkbcommon-devel"
	;;
e2e)
	have Xvfb xdotool node npm curl git dbus-daemon dbus-send gnome-keyring-daemon && exit 0
	apt="xvfb xdotool libgl1-mesa-dri"
	dnf="xorg-x11-server-Xvfb xdotool mesa-dri-drivers"
	have node npm || { apt="$apt nodejs npm" dnf="$dnf nodejs npm"; }
	have dbus-daemon dbus-send gnome-keyring-daemon || { apt="$apt dbus-daemon dbus-bin gnome-keyring" dnf="$dnf dbus-daemon dbus-tools gnome-keyring"; }
	have curl || { apt="$apt curl" dnf="$dnf curl"; }
	have git || { apt="$apt git" dnf="$dnf git"; }
	;;
package)
	have rsvg-convert && { have dpkg-shlibdeps || [ ! -e /etc/debian_version ]; } && exit 0
	apt="librsvg2-bin dpkg-dev"
	dnf="librsvg2-tools"
	;;
package-test)
	have desktop-file-validate appstreamcli && [ -e /usr/share/bash-completion/bash_completion ] && exit 0
	apt="desktop-file-utils appstream bash-completion"
	dnf=$apt
	;;
windows)
	have x86_64-w64-mingw32-gcc rsvg-convert zip && exit 0
	apt="gcc-mingw-w64-x86-64-win32 librsvg2-bin zip"
	dnf="mingw64-gcc librsvg2-tools zip"
	;;
esac

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo

# The package lists are unquoted on purpose, so that they split into words.
# shellcheck disable=SC2086
if have apt-get; then
	echo Installing $apt
	$sudo apt-get update -qq
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $apt
elif have dnf; then
	echo Installing $dnf
	$sudo dnf install -y $dnf
else
	echo "Please install your system's equivalents of these Debian packages:" $apt >&2
	exit 1
fi
