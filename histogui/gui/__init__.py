"""The window. `assembly` lists its features; each is a module or package with a `plug_in`."""
