"""The area of each piece, as a plugin in Python. benches/worker holds it against the built-in one."""

from imvar.plugin import Metrics, Plugin, Scene

plugin = Plugin("area")
AREA = plugin.metric("area_mm2", "area", "mm²")


@plugin.measure
def measure(scene: Scene, out: Metrics) -> None:
    for piece in scene.objects:
        out.record(piece, AREA, piece.geometry.area)
    out.total(AREA, sum(piece.geometry.area for piece in scene.objects))


if __name__ == "__main__":
    plugin.serve()
