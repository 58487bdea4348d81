# Tries a Windows installer: pwsh installer/check_windows.ps1 INSTALLER
# It replaces and then removes this user's menu entry, so run it on a machine kept for tests.
param([Parameter(Mandatory)] [string] $Installer)
$ErrorActionPreference = 'Stop'

$place = Join-Path ([IO.Path]::GetTempPath()) "H$([char]0xF4)pital Nord"
$prefix = Join-Path $place 'HistoGUI'
$env:HISTOGUI_HOME = Join-Path $place 'data'
$project = Join-Path $env:HISTOGUI_HOME 'project\project.sqlite'
$shortcut = Join-Path ([Environment]::GetFolderPath('Programs')) 'HistoGUI.lnk'
$kind = 'HKCU:\Software\Classes\HistoGUI.Slide'

function Expect($holds, $what) { if (-not $holds) { throw "FAILED: $what" } }

function Install { (Start-Process $Installer "/S /D=$prefix" -Wait -PassThru).ExitCode }

function Install-AndTest {
    $code = Install
    if ($code) { Get-Content "$prefix\install.log" -Tail 40 }
    Expect ($code -eq 0) "the installer ended with $code"
    & "$prefix\histogui.cmd" selftest
    Expect ($LASTEXITCODE -eq 0) 'the self-test'
}

Install-AndTest
Expect ((Test-Path $shortcut) -and (Test-Path $kind)) 'the menu entry and the file association'

# As the menu starts it, with no console.
$window = Start-Process "$prefix\runtime\pythonw.exe" '-I -m histogui demo' -PassThru
$deadline = (Get-Date).AddMinutes(5)
while (-not (Test-Path "$env:HISTOGUI_HOME\results\*\*.sqlite")) {
    Expect ((Get-Date) -lt $deadline -and -not $window.HasExited) 'the demo is analysed'
    Start-Sleep 2
}
Expect ((Install) -eq 3) 'an upgrade is refused while the window is open'
$window.Refresh()
Expect ($window.CloseMainWindow() -and $window.WaitForExit(60000)) 'the window closes'

$before = (Get-FileHash $project).Hash
Install-AndTest
Start-Process "$prefix\uninstall.exe" '/S' -Wait
Expect (-not ((Test-Path "$prefix\runtime") -or (Test-Path $shortcut) -or (Test-Path $kind))) 'uninstalling'
Expect ((Get-FileHash $project).Hash -eq $before) 'the project is as it was'
'Passed'
