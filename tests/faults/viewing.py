"""`python -m tests.faults.viewing SLIDE`: the real window, which looks at two tiles and closes.

It prints each message, and the colour in each tile.
"""

import sys
from pathlib import Path

from histogui.domain.region import Region
from histogui.gui import app
from histogui.gui.background import Background
from histogui.gui.shell.messages import MessageBar


def look(bench):
    def colours(slide):
        return [slide.view(Region(at, at, 8, 8), 1)[0, 0].tolist() for at in (0, 600)]

    def done(found):
        print(*found)
        bench.window.close()

    bench.session.slide.watch(
        lambda slide: slide and bench.background.read(lambda: colours(slide), done)
    )


def main(path):
    launch = app.launch
    app.launch = lambda ready, paths: launch(lambda bench: (look(bench), ready(bench)), paths)
    MessageBar._show = lambda _, text, role: print(text, flush=True)
    Background.run = lambda *_, **__: None  # no model is needed
    sys.exit(app.run([Path(path)]))


if __name__ == "__main__":
    main(sys.argv[1])
