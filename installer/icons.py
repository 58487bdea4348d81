"""`python icons.py DRAWING.svg ICON`, in the tools' environment. The suffix decides the format."""

import io
import sys

from PIL import Image
from resvg_py import svg_to_bytes

if __name__ == "__main__":
    drawing, icon = sys.argv[1:]
    side = 1024 if icon.endswith(".icns") else 256
    Image.open(io.BytesIO(svg_to_bytes(svg_path=drawing, width=side, height=side))).save(icon)
