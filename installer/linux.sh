# Linux: for this user or, when root installs, for everyone.
if [ "$(id -u)" = 0 ]; then
  prefix=/opt/histogui share=/usr/local/share commands=/usr/local/bin
else
  prefix=$HOME/.local/opt/histogui share=${XDG_DATA_HOME:-$HOME/.local/share} commands=$HOME/.local/bin
fi
entry=$share/applications/histogui.desktop
icon=$share/icons/hicolor/256x256/apps/histogui.png
types=$share/mime/packages/histogui.xml
REFRESH="update-mime-database \"$share/mime\" 2>/dev/null || :
update-desktop-database \"$share/applications\" 2>/dev/null || :"

# Linux refuses to open a running program for writing.
# shellcheck disable=SC2016
IN_USE='in_use() { [ -w "$1" ] && ! (: >>"$1") 2>/dev/null; }'

check_system() {
  [ "$(uname -sm)" = "Linux x86_64" ] || fail "This installer is for Linux on x86-64, not $(uname -sm)."
  glibc=$(getconf GNU_LIBC_VERSION 2>/dev/null) || fail "HistoGUI needs a Linux with glibc, which this one lacks."
  [ "$(echo "$glibc" | cut -d . -f 2)" -ge @GLIBC_MINOR@ ] ||
    fail "HistoGUI needs glibc 2.@GLIBC_MINOR@ or later (Ubuntu 22.04, Debian 12, RHEL 9); this system has $glibc."
}

add_to_desktop() {
  mkdir -p "${entry%/*}" "${icon%/*}" "${types%/*}" "$commands"
  cp "$payload/histogui.png" "$icon"
  ln -sf "$prefix/histogui" "$commands/histogui"
  cat >"$entry" <<END
[Desktop Entry]
Type=Application
Name=HistoGUI
Comment=Review whole-slide images
Exec="$prefix/histogui" %F
Icon=histogui
Categories=Science;MedicalSoftware;
MimeType=image/x-whole-slide;
StartupWMClass=HistoGUI
END
  cat >"$types" <<END
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="image/x-whole-slide">
    <comment>Whole-slide image</comment>
    <icon name="histogui"/>
$(printf '    <glob pattern="*.%s"/>\n' @SUFFIXES@)
  </mime-type>
</mime-info>
END
  eval "$REFRESH"
}

# Unless a later installation in another folder has taken these over.
remove_from_desktop() {
  cat <<END
if grep -qsF "Exec=\\"$prefix/histogui\\"" "$entry"; then
  rm -f "$entry" "$icon" "$types" "$commands/histogui"
$REFRESH
fi
END
}
