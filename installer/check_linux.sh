#!/bin/bash
# Tries a Linux installer as a lab would: sudo installer/check_linux.sh INSTALLER [OLDER-INSTALLER]
#
# Root is needed only to take the network away and to become an ordinary user. The older installer,
# or else the same one, is installed first and then upgraded. Set SCREENSHOT to keep a PNG of the demo.
# Needs Xvfb, openbox, xdotool, ImageMagick, gio, desktop-file-utils and shared-mime-info.
set -euo pipefail
[ $# -ge 1 ] || { sed -n '2,6s/^# \?//p' "$0" && exit 2; }
[ -n "${CUT_OFF:-}" ] || CUT_OFF=yes exec unshare --net --mount bash "$0" "$@"

place=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || :; wait; rm -rf "$place"' EXIT
home="$place/Hôpital Nord"
prefix="$home/Mes programmes/HistoGUI é"
data="$home/.local/share/HistoGUI"
entry="$home/.local/share/applications/histogui.desktop"

fail() { echo "FAILED: $*" >&2 && exit 1; }
step() { printf '\n== %s\n' "$*"; }
as_user() { "${user[@]}" "$@"; }
run_installer() { as_user sh "$1" --silent --prefix "$prefix"; }
windows() { xdotool search --onlyvisible --name "$1" 2>/dev/null; }
work() { (cd "$home" && find "$data"/{project,results,models} "$prefix/My project" -type f -exec sha256sum {} + | sort); }

within() {
  local deadline=$((SECONDS + $1))
  until "${@:2}" >/dev/null; do
    [ $SECONDS -lt $deadline ] || fail "waited $1 s for: ${*:2}"
    sleep 1
  done
}

refused() {
  local said
  if said=$("${@:2}" 2>&1); then fail "not refused: ${*:2}"; fi
  grep -F "$1" <<<"$said" || fail "$said"
}

analysed() {
  as_user "$prefix/runtime/bin/python" -I -c '
import sys
from histogui.analysis.scan import request_for
from histogui.catalog.library import find_model
from histogui.results.reader import read_results
from histogui.sample import sample_slide
from histogui.slides import open_slide

with open_slide(sample_slide()) as slide:
    found = read_results(request_for(slide.info, find_model("thyroid"), find_model("nuclei")))
if not found or len(found.areas) < len(found.grid.under(None)) or len(found.ids) < 100:
    sys.exit(1)
print(len(found.ids), "nuclei")'
}

quit() {
  xdotool windowactivate --sync "$(windows "$1")" key ctrl+q
  within 60 idle
}
idle() { (: >>"$prefix/runtime/bin/python") 2>/dev/null; }

step "An ordinary user, no network, no Python"
chmod 755 "$place"
mkdir "$place/bin" "$place/tmp" "$home"
find /usr/bin/ -mindepth 1 -maxdepth 1 -regextype egrep ! -regex '.*/(py|pip|conda|m(icrom)?amba).*' \
  -exec ln -st "$place/bin" {} +
chown nobody "$home" "$place/tmp"
install -m 644 "$1" "$place/new.sh"
install -m 644 "${2:-$1}" "$place/old.sh"
Xvfb -displayfd 3 -screen 0 1366x768x24 3>"$place/display" 2>/dev/null &
started+=($!)
within 30 test -s "$place/display"
DISPLAY=:$(cat "$place/display") && export DISPLAY
openbox 2>/dev/null &
started+=($!)
user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups env -i -C "$home"
  HOME="$home" PATH="$place/bin" TMPDIR="$place/tmp" LANG=C.UTF-8 DISPLAY="$DISPLAY")
if as_user sh -c 'command -v python || command -v python3'; then fail "Python is on the PATH"; fi
[ "$(wc -l </proc/net/route)" -le 1 ] || fail "there is a network"

step "Install"
refused "cannot be written to" as_user sh "$place/old.sh" --silent --prefix /usr/histogui
as_user touch "$home/notes.txt"
refused "holds other files" as_user sh "$place/old.sh" --silent --prefix "$home"
began=$SECONDS
run_installer "$place/old.sh"
install_s=$((SECONDS - began))
installed_mb=$(du -s --block-size=MB "$prefix" | cut -f 1)
as_user "$prefix/runtime/bin/python" -I -m pip check
grep -q "GNU LESSER GENERAL PUBLIC LICENSE" "$prefix/THIRD-PARTY-NOTICES.txt" || fail "no notices"
desktop-file-validate "$entry"

step "Self-test"
as_user "$home/.local/bin/histogui" selftest | tee "$place/selftest"
grep -q "^ok .*on xcb" "$place/selftest" || fail "the window was not tried on X"

step "The demo"
"${user[@]}" "$prefix/histogui" demo &
demo=$!
started+=("$demo")
within 180 windows "Synthetic thyroid smear"
within 300 analysed
analysed
[ "$(windows HistoGUI | wc -l)" = 1 ] || fail "there is more than one window"
[ -z "${SCREENSHOT:-}" ] || { sleep 5 && import -window root "$SCREENSHOT"; }
refused "is running" run_installer "$place/new.sh"
refused "is running" as_user "$prefix/uninstall"
quit "Synthetic thyroid smear"
wait "$demo"

step "A slide opens from the file manager"
as_user cp "$data"/sample/*/*.tiff "$home/Lame été.svs"
kind=$(as_user gio info -a standard::content-type "$home/Lame été.svs" | sed -n 's/.*content-type: //p')
as_user gio mime "$kind" | grep "^Default.*histogui.desktop" || fail "$kind is not HistoGUI's"
as_user gio launch "$entry" "$home/Lame été.svs"
within 120 windows "Lame "
quit "Lame "

step "A damaged installer leaves the installation as it was"
as_user mkdir -p "$data/models"
as_user cp -r "$prefix"/runtime/lib/python3.??/site-packages/histogui/bundled/models/thyroid "$data/models/thyroid-lab-1"
as_user cp -r "$data/project" "$prefix/My project"
before=$(work)
cp "$place/new.sh" "$place/damaged.sh"
printf 'damage' | dd of="$place/damaged.sh" bs=1 seek=$(($(stat -c %s "$1") / 2)) conv=notrunc status=none
refused "what was there is kept" run_installer "$place/damaged.sh"
rm "$place/damaged.sh"
analysed

step "Upgrade, on a system that lacks a library"
as_user touch "$prefix/runtime/left-by-the-old-one"
hidden=$(ldconfig -p | awk '/libxkbcommon-x11.so.0 .*x86-64/ && !seen++ { print $NF }')
mount --bind /dev/null "$hidden"
began=$SECONDS
run_installer "$place/new.sh" 2>&1 | tee "$place/upgrade"
upgrade_s=$((SECONDS - began))
grep -q "needs libxkbcommon-x11.so.0" "$place/upgrade" || fail "the missing library was not named"
refused "needs libxkbcommon-x11.so.0" as_user "$prefix/histogui"
umount "$hidden"
[ ! -e "$prefix/runtime/left-by-the-old-one" ] || fail "the old runtime is still there"
as_user "$prefix/histogui" selftest
[ "$(work)" = "$before" ] || fail "the upgrade changed the lab's work"

step "Uninstall"
as_user "$prefix/uninstall"
[ "$(work)" = "$before" ] || fail "uninstalling changed the lab's work"
[ "$(ls "$prefix")" = "My project" ] || fail "left in the folder: $(ls "$prefix")"
left=$(find "$home" -path "$data" -prune -o \( -name 'histogui*' -o -name '*conda*' -o -name '*mamba*' \) -print)
[ -z "$left" ] || fail "left behind: $left"

step "Passed: installer $(($(stat -c %s "$1") / 1000000)) MB, installed $installed_mb, install $install_s s, upgrade $upgrade_s s"
