"""The kit for plugins in Python. Shapes and voxels need the extra: `pip install 'imvar[plugins]'`.

A script makes a `Plugin`, declares its metrics, marks a function with `Plugin.measure` or `Plugin.compare`, and calls
`Plugin.serve`. `imvar plugin new NAME --lang python` writes one.
"""

from imvar.plugin._metrics import Metric, Metrics
from imvar.plugin._plugin import HARMLESS, Plugin, Refusal, Setting
from imvar.plugin._scene import Comparison, Grid, Leftover, Object, Pair, Path, Scene, Unpaired

__all__ = [
    "HARMLESS",
    "Comparison",
    "Grid",
    "Leftover",
    "Metric",
    "Metrics",
    "Object",
    "Pair",
    "Path",
    "Plugin",
    "Refusal",
    "Scene",
    "Setting",
    "Unpaired",
]
