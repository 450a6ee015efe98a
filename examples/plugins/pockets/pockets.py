"""A shop's own rule: a hand must fit into each pocket."""

from imvar.plugin import HARMLESS, Metrics, Plugin, Refusal, Scene

plugin = Plugin("pockets", about="The opening of each pocket", unmoved_by=HARMLESS)
OPENING = plugin.metric("pocket_opening_mm", "pocket opening", "mm")


@plugin.measure
def measure(scene: Scene, out: Metrics) -> None:
    for piece in scene.objects:
        if "pocket" in piece.name.lower():
            seams = piece.paths_of("seam", "opening")
            if not seams:
                raise Refusal(f"{piece.name} has no seam that is named `opening`.")
            out.record(piece, OPENING, sum(seam.length for seam in seams), at=seams[0].geometry.centroid)


if __name__ == "__main__":
    plugin.serve()
