# macOS: for this user or, when root installs, for everyone.
if [ "$(id -u)" = 0 ]; then
  prefix=/opt/histogui app=/Applications/HistoGUI.app
else
  prefix=$HOME/Library/HistoGUI app=$HOME/Applications/HistoGUI.app
fi

# shellcheck disable=SC2016
IN_USE='in_use() { [ -e "$1" ] && lsof -t "$1" >/dev/null 2>&1; }'

check_system() {
  [ "$(uname -sm)" = "Darwin arm64" ] || fail "This installer is for Macs with Apple silicon."
  [ "$(sw_vers -productVersion | cut -d . -f 1)" -ge @MACOS_MAJOR@ ] ||
    fail "HistoGUI needs macOS @MACOS_MAJOR@ or later."
}

# Finder hands files over as events and not as arguments, so an applet passes them on.
add_to_desktop() {
  mkdir -p "${app%/*}"
  rm -rf "$app"
  osacompile -o "$app" <<END
on run
  launchWith({})
end run
on open slides
  launchWith(slides)
end open
on launchWith(slides)
  set shellLine to quoted form of "$prefix/histogui"
  repeat with slide in slides
    set shellLine to shellLine & " " & quoted form of POSIX path of slide
  end repeat
  do shell script shellLine & " >/dev/null 2>&1 &"
end launchWith
END
  suffixes=$(printf '"%s",' @SUFFIXES@)
  plist=$app/Contents/Info.plist
  plutil -replace CFBundleIdentifier -string org.histogui.HistoGUI "$plist"
  plutil -replace CFBundleDocumentTypes -json "[{\"CFBundleTypeName\": \"Whole-slide image\",
    \"CFBundleTypeRole\": \"Viewer\", \"CFBundleTypeExtensions\": [${suffixes%,}]}]" "$plist"
  rm -f "$app/Contents/Resources/Assets.car" # whose icon would come first
  cp "$payload/histogui.icns" "$app/Contents/Resources/droplet.icns"
  printf '%s\n' "$prefix" >"$app/Contents/Resources/prefix"
  codesign --force --sign - "$app"
}

# Unless a later installation in another folder has taken it over.
remove_from_desktop() {
  printf '%s\n' "if grep -qsxF \"$prefix\" \"$app/Contents/Resources/prefix\"; then rm -rf \"$app\"; fi"
}
