"""Machine output: what is asked for, the file that holds it, and what is derived on reading."""
