name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.system }}-${{ matrix.flavour }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        # The runners have no GPU, so the CUDA flavours are tested as they fall back to the CPU.
        include:
          - { system: linux, flavour: cpu, runner: ubuntu-22.04 }
          - { system: linux, flavour: cuda, runner: ubuntu-22.04 }
          - { system: windows, flavour: cpu, runner: windows-2022 }
          - { system: windows, flavour: cuda, runner: windows-2022 }
          - { system: macos, flavour: cpu, runner: macos-14 }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Prepare Linux
        if: matrix.system == 'linux'
        run: |
          sudo rm -rf /usr/local/lib/android /usr/share/dotnet  # room for the CUDA flavour
          sudo apt-get update
          sudo apt-get install -y xvfb openbox xdotool desktop-file-utils shared-mime-info \
            libglib2.0-bin libegl1 libgl1 libxkbcommon-x11-0
      - name: Prepare Windows
        if: matrix.system == 'windows'
        shell: pwsh
        run: |
          choco install nsis --yes
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"

      - name: Build
        run: python -m installer --flavour ${{ matrix.flavour }} --cache "${{ runner.temp }}/cache"

      - name: Check on Linux
        if: matrix.system == 'linux'
        run: sudo installer/check_linux.sh dist/*.sh
      - name: Check on Windows
        if: matrix.system == 'windows'
        shell: pwsh
        run: installer/check_windows.ps1 (Get-Item dist/*.exe).FullName
      - name: Check on macOS
        if: matrix.system == 'macos'
        run: |
          prefix="$HOME/Hôpital Nord/HistoGUI"
          sh dist/*.sh --silent --prefix "$prefix"
          sh dist/*.sh --silent --prefix "$prefix"
          test -d ~/Applications/HistoGUI.app
          "$prefix/histogui" selftest --device cpu  # a virtual Mac offers MPS, but cannot run it
          "$prefix/uninstall"
          test ! -e "$prefix"
          test ! -e ~/Applications/HistoGUI.app

      - uses: actions/upload-artifact@v4
        with:
          name: HistoGUI-${{ matrix.system }}-${{ matrix.flavour }}
          path: |
            dist/
            installer/locks/${{ matrix.system }}-${{ matrix.flavour }}.*
          compression-level: 0
