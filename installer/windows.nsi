; Installs HistoGUI for the present user. wrapping.py defines VERSION, FLAVOUR, PAYLOAD, INSTALLER,
; SUFFIXES and, where the packages are in a folder beside the installer, BESIDE.

!if /FileExists "${NSISDIR}\Stubs\zlib-amd64-unicode"
  Target amd64-unicode
!else
  Unicode true
!endif
SetCompress off ; but for Python itself, all is compressed already
ManifestDPIAware true
RequestExecutionLevel user

!include LogicLib.nsh
!include FileFunc.nsh
!include WordFunc.nsh
!include MUI2.nsh

!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\HistoGUI"
!define CLASSES "Software\Classes"
!define KIND "HistoGUI.Slide"
!define MARK "$INSTDIR\.histogui-installation"
!define RUNTIME "$INSTDIR\runtime"
!define UNPACKED "$INSTDIR\.unpacked"
!define ICON "$INSTDIR\histogui.ico"
!define START "-I -m histogui"
!define LONGEST_FOLDER 80 ; PyTorch's own paths take the rest of the 260 characters that Windows allows

Name "HistoGUI"
Caption "HistoGUI ${VERSION} (${FLAVOUR})"
BrandingText " "
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\HistoGUI"
InstallDirRegKey HKCU "${LISTED}" InstallLocation

!define MUI_ICON "${PAYLOAD}\histogui.ico"
!define MUI_UNICON "${PAYLOAD}\histogui.ico"
!define MUI_FINISHPAGE_RUN "${RUNTIME}\pythonw.exe"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${START}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "HistoGUI will be removed. Projects, results and trained models stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A silent run shows nothing, so each cause has its own exit code.
!macro Fail CODE TEXT
  MessageBox MB_ICONSTOP "${TEXT}" /SD IDOK
  SetErrorLevel ${CODE}
  Abort "${TEXT}"
!macroend

; Windows refuses to open a library that is in use for writing. Every version of Python loads this
; one with its first extension module.
!macro RefuseWhileRunning
  ${If} ${FileExists} "${RUNTIME}\python3.dll"
    ClearErrors
    FileOpen $0 "${RUNTIME}\python3.dll" a
    ${If} ${Errors}
      !insertmacro Fail 3 "HistoGUI is running from $INSTDIR; close it and try again."
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

!macro ForEachSuffix ACTION
  StrCpy $1 1
  ${Do}
    ClearErrors
    ${WordFind} "${SUFFIXES}" " " "E+$1" $0
    ${IfThen} ${Errors} ${|} ${ExitDo} ${|}
    !insertmacro ${ACTION} "${CLASSES}\.$0"
    IntOp $1 $1 + 1
  ${Loop}
  ${RefreshShellIcons}
!macroend

; Always under "Open with", but the default only where no other viewer is.
!macro Associate KEY
  WriteRegStr HKCU "${KEY}\OpenWithProgids" "${KIND}" ""
  ReadRegStr $2 HKCR ".$0" ""
  ${IfThen} $2 == "" ${|} WriteRegStr HKCU "${KEY}" "" "${KIND}" ${|}
!macroend

!macro Dissociate KEY
  DeleteRegValue HKCU "${KEY}\OpenWithProgids" "${KIND}"
  ReadRegStr $2 HKCU "${KEY}" ""
  ${IfThen} $2 == "${KIND}" ${|} DeleteRegValue HKCU "${KEY}" "" ${|}
!macroend

; Runs the command on the stack, and leaves its exit code in $0 and its words in install.log.
Function Run
  Pop $0
  nsExec::Exec '"$SYSDIR\cmd.exe" /d /s /c "$0 >>..\install.log 2>&1"'
  Pop $0
FunctionEnd

!macro Step COMMAND
  Push `${COMMAND}`
  Call Run
  ${If} $0 != 0
    Call RollBack
    !insertmacro Fail 6 "HistoGUI could not be installed, and what was there is kept; see $INSTDIR\install.log."
  ${EndIf}
!macroend

; Puts back what an upgrade had set aside, also after one that was cut off by a power failure.
Function RollBack
  SetOutPath "$INSTDIR"
  RMDir /r "${UNPACKED}"
  ${If} ${FileExists} "${RUNTIME}.old"
    RMDir /r "${RUNTIME}"
    Rename "${RUNTIME}.old" "${RUNTIME}"
  ${EndIf}
FunctionEnd

Function .onInstFailed
  ${IfThen} ${FileExists} "${UNPACKED}" ${|} Call RollBack ${|}
FunctionEnd

Section "Checks"
  StrLen $0 "$INSTDIR"
  ${If} $0 > ${LONGEST_FOLDER}
    !insertmacro Fail 4 "The path $INSTDIR is too long; choose one of at most ${LONGEST_FOLDER} characters."
  ${EndIf}
  ${DirState} "$INSTDIR" $0
  ${If} $0 = 1
  ${AndIfNot} ${FileExists} "${MARK}"
    !insertmacro Fail 4 "$INSTDIR holds other files; give HistoGUI a folder of its own."
  ${EndIf}
  !ifdef BESIDE
    ${IfNot} ${FileExists} "$EXEDIR\${BESIDE}\*.whl"
      !insertmacro Fail 5 "The folder ${BESIDE} is missing; copy it beside this installer."
    ${EndIf}
  !endif
  !insertmacro RefuseWhileRunning
  CreateDirectory "$INSTDIR"
  ClearErrors
  FileOpen $0 "${MARK}" a
  ${If} ${Errors}
    !insertmacro Fail 4 "$INSTDIR cannot be written to; choose a folder of your own."
  ${EndIf}
  FileClose $0
SectionEnd

Section "Runtime"
  Call RollBack
  Delete "$INSTDIR\install.log"
  SetOutPath "${UNPACKED}"
  File /r /x python "${PAYLOAD}\*"
  !ifdef BESIDE
    CreateDirectory "${UNPACKED}\packages"
    CopyFiles /SILENT "$EXEDIR\${BESIDE}\*" "${UNPACKED}\packages"
  !endif
  CreateDirectory "${RUNTIME}"
  ClearErrors
  Rename "${RUNTIME}" "${RUNTIME}.old"
  ${If} ${Errors}
    !insertmacro Fail 3 "Another program is using ${RUNTIME}; close it and try again."
  ${EndIf}

  DetailPrint "Installing Python"
  SetOutPath "${RUNTIME}"
  SetCompress auto
  File /r "${PAYLOAD}\python\*"
  SetCompress off
  SetOutPath "${UNPACKED}"
  !insertmacro Step '..\runtime\python.exe -I -m zipfile --extract packages\rest.zip ..\runtime'
  System::Call 'kernel32::SetEnvironmentVariable(t "PIP_CONFIG_FILE", t "nul")' ; deaf to the user's own
  DetailPrint "Installing HistoGUI, which takes some minutes"
  !insertmacro Step '..\runtime\python.exe -I -X utf8 -m pip install --isolated --no-index --no-deps --no-cache-dir --no-compile --no-warn-script-location --requirement wheels.txt'
  !insertmacro Step '..\runtime\python.exe ${START} --version'
  DetailPrint "Preparing a quick start"
  ; Some libraries hold files that are not meant to compile, so this cannot fail the installation.
  Push '..\runtime\python.exe -I -m compileall -qq -j 0 -x \Wtests\W "${RUNTIME}\Lib"'
  Call Run

  Rename "${RUNTIME}.old" "${UNPACKED}\replaced"
  SetOutPath "$INSTDIR"
  CopyFiles /SILENT "${UNPACKED}\THIRD-PARTY-NOTICES.txt" "$INSTDIR"
  CopyFiles /SILENT "${UNPACKED}\histogui.ico" "$INSTDIR"
  RMDir /r "${RUNTIME}.old"
  RMDir /r "${UNPACKED}"
SectionEnd

Section "Desktop"
  FileOpen $0 "$INSTDIR\histogui.cmd" w
  FileWrite $0 '@"%~dp0runtime\python.exe" ${START} %*$\r$\n'
  FileClose $0
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS" ; where file dialogs begin
  CreateShortcut "$SMPROGRAMS\HistoGUI.lnk" "${RUNTIME}\pythonw.exe" "${START}" "${ICON}"
  WriteRegStr HKCU "${CLASSES}\${KIND}" "" "Whole-slide image"
  WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "${CLASSES}\${KIND}\Application" ApplicationName "HistoGUI"
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open" FriendlyAppName "HistoGUI"
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"${RUNTIME}\pythonw.exe" ${START} "%1"'
  !insertmacro ForEachSuffix Associate

  WriteRegStr HKCU "${LISTED}" DisplayName "HistoGUI"
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
SectionEnd

; Each thing is removed by name, so whatever else someone has put into the folder stays.
Section "Uninstall"
  ${IfNot} ${FileExists} "${MARK}"
    !insertmacro Fail 4 "$INSTDIR holds no installation of HistoGUI."
  ${EndIf}
  !insertmacro RefuseWhileRunning
  ReadRegStr $0 HKCU "${LISTED}" InstallLocation
  ${If} $0 == "$INSTDIR" ; else a later installation in another folder has taken these over
    Delete "$SMPROGRAMS\HistoGUI.lnk"
    DeleteRegKey HKCU "${LISTED}"
    DeleteRegKey HKCU "${CLASSES}\${KIND}"
    !insertmacro ForEachSuffix Dissociate
  ${EndIf}
  RMDir /r "${RUNTIME}"
  RMDir /r "${RUNTIME}.old"
  Delete "$INSTDIR\histogui.cmd"
  Delete "${ICON}"
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
  Delete "$INSTDIR\install.log"
  Delete "$INSTDIR\uninstall.exe"
  Delete "${MARK}"
  ClearErrors
  RMDir "$INSTDIR"
  ${If} ${Errors} ; so that HistoGUI can be installed there again
    FileOpen $0 "${MARK}" w
    FileClose $0
  ${EndIf}
SectionEnd
