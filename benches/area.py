"""The area and perimeter of each piece, as a plugin in Python. benches/worker holds it against the built-in one."""

from imvar.plugin import Metrics, Plugin, Scene

plugin = Plugin("area")
AREA = plugin.metric("area_mm2", "area", "mm²")
PERIMETER = plugin.metric("perimeter_mm", "perimeter", "mm")


@plugin.measure
def measure(scene: Scene, out: Metrics) -> None:
    areas = [piece.geometry.area for piece in scene.objects]
    perimeters = [sum(outline.geometry.length for outline in piece.paths_of("outline")) for piece in scene.objects]
    for metric, values in ((AREA, areas), (PERIMETER, perimeters)):
        for piece, value in zip(scene.objects, values, strict=True):
            out.record(piece, metric, value)
        out.total(metric, sum(values))


if __name__ == "__main__":
    plugin.serve()
