#!/bin/sh
# Installs HistoGUI @VERSION@ (@FLAVOUR@). The packages follow the last line of this script.
# The system's part sets `prefix` and IN_USE, a function's text, and defines check_system,
# add_to_desktop and remove_from_desktop, which prints the uninstaller's lines.
set -eu
umask 022

usage() {
  cat <<END
Installs or upgrades HistoGUI @VERSION@ (@FLAVOUR@), with no network and no administrator.

  sh $0 [--silent] [--prefix FOLDER]

  --silent         ask nothing
  --prefix FOLDER  install there, and not into $prefix
END
}

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

read_arguments() {
  silent=
  while [ $# -gt 0 ]; do
    case $1 in
      --silent) silent=yes ;;
      --prefix) prefix=${2:?--prefix needs a folder} && shift ;;
      --prefix=?*) prefix=${1#*=} ;;
      -h | --help) usage && exit ;;
      *) usage >&2 && exit 2 ;;
    esac
    shift
  done
  if [ -z "$silent" ]; then
    printf 'Install HistoGUI @VERSION@ into %s?\nPress Enter, or type another folder: ' "$prefix"
    read -r answer || fail "Nothing was installed; give --silent to install without being asked."
    case $answer in
      '' | [yY] | [yY]es) ;;
      [nN] | [nN]o) fail "Nothing was installed." ;;
      *) prefix=$answer ;;
    esac
  fi
  case $prefix in
    \~/*) prefix=$HOME/${prefix#??} ;;
    /*) ;;
    *) prefix=$PWD/$prefix ;;
  esac
  prefix=${prefix%/}
}

check_prefix() {
  # A menu entry would take these for its own syntax.
  case $prefix in *[\"\`\$\\%:[:cntrl:]]*)
    fail "HistoGUI cannot run from $prefix; choose a folder without \" \` \$ \\ % or : in its path." ;;
  esac
  mkdir -p "$prefix" 2>/dev/null && [ -w "$prefix" ] ||
    fail "$prefix cannot be written to; choose a folder of your own with --prefix."
  [ -e "$prefix/$MARK" ] || [ -z "$(ls -A "$prefix")" ] ||
    fail "$prefix holds other files; give HistoGUI a folder of its own with --prefix."
  ! in_use "$runtime/bin/python" || fail "HistoGUI is running from $prefix; close it and try again."
  : >"$prefix/$MARK"
}

# Puts back what an upgrade had set aside, also after one that was cut off by a power failure.
roll_back() {
  rm -rf "$payload"
  if [ -d "$runtime.old" ]; then
    rm -rf "$runtime"
    mv "$runtime.old" "$runtime"
  fi
}

install_runtime() {
  echo "Unpacking"
  mkdir "$payload"
  tail -n +$((@LINES@ + 1)) "$0" | tar -xof - -C "$payload" ||
    fail "$0 could not be unpacked; copy it again, and check the free space in $prefix."
  # With nothing to set aside, a first installation that fails rolls back to an empty folder.
  mkdir -p "$runtime"
  mv "$runtime" "$runtime.old"
  (
    cd "$payload" &&
      echo "Installing Python" && quietly ./micromamba create --yes --offline --no-rc \
      --root-prefix "$payload/root" --prefix "$runtime" --file conda.txt &&
      echo "Installing HistoGUI" && quietly "$runtime/bin/python" -I -m pip install --isolated \
      --no-index --no-deps --no-cache-dir --no-compile --requirement wheels.txt &&
      quietly "$runtime/bin/python" -I -m histogui --version
  ) || fail "HistoGUI could not be installed, and what was there is kept; see $log."
  echo "Preparing a quick start"
  # Some libraries hold files that are not meant to compile.
  quietly "$runtime/bin/python" -I -m compileall -q -j 0 -x '/tests/' "$runtime"/lib/python3.?? || :
  mv "$runtime.old" "$payload/replaced"
  cp "$payload/THIRD-PARTY-NOTICES.txt" "$prefix"
}

# Runs a step deaf to the user's own conda and pip, and with nothing left in their home.
quietly() {
  env -i PATH="$PATH" HOME="$payload" TMPDIR="$payload" PIP_CONFIG_FILE=/dev/null "$@" >>"$log" 2>&1
}

write_launcher() {
  cat >"$prefix/histogui" <<END
#!/bin/sh
unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH
exec "$runtime/bin/python" -I -m histogui "\$@"
END
  chmod +x "$prefix/histogui"
}

# Each thing is removed by name, so whatever else someone has put into the folder stays.
write_uninstaller() {
  cat >"$prefix/uninstall" <<END
#!/bin/sh
set -eu
$IN_USE
if in_use "$runtime/bin/python"; then
  echo "HistoGUI is running; close it and try again." >&2
  exit 1
fi
$(remove_from_desktop)
cd "$prefix"
rm -rf runtime runtime.old histogui THIRD-PARTY-NOTICES.txt install.log uninstall
[ "\$(ls -A)" != $MARK ] || { rm $MARK && cd / && rmdir "$prefix"; }
echo "HistoGUI is removed. Projects, results and trained models are where they were."
END
  chmod +x "$prefix/uninstall"
}

@SYSTEM_PART@

MARK=.histogui-installation
eval "$IN_USE"
read_arguments "$@"
runtime=$prefix/runtime payload=$prefix/.unpacked log=$prefix/install.log
check_system
check_prefix
roll_back
trap roll_back EXIT
trap 'exit 1' HUP INT TERM
: >"$log"
install_runtime
write_launcher
write_uninstaller
add_to_desktop
echo "HistoGUI @VERSION@ is installed. Start it from the menu, or check it with: \"$prefix/histogui\" selftest"
"$runtime/bin/python" -I -m histogui.system_libraries || :
exit 0
