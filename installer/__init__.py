"""Builds HistoGUI's offline installers. It needs the standard library only; see docs/install.md."""
