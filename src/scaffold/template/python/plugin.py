"""An imvar plugin. `python3 -m pydoc imvar.plugin` shows all that it can use."""

from imvar.plugin import HARMLESS, Metrics, Plugin, Scene

plugin = Plugin("@name@", about="How far the knife travels to cut a pattern out", unmoved_by=HARMLESS)
CUT_LENGTH = plugin.metric("cut_length_mm", "length to cut", "mm")


@plugin.measure
def measure(scene: Scene, out: Metrics) -> None:
    """The knife follows a piece's cut line or, without one, its seam line."""
    for piece in scene.objects:
        lines = piece.paths_of("cut-line") or piece.paths_of("outline")
        out.record(piece, CUT_LENGTH, sum(line.length for line in lines))


if __name__ == "__main__":
    plugin.serve()
