"""A URDF's collision meshes as a few of their outermost points, which are small enough to keep in the URDF itself."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from wordbind.models.arrays import Floats
from wordbind.models.robots.rotations import rotated

DIRECTIONS = 60


def outline(filename: str, folder: Path) -> Floats | None:
    """Points `(n, 3)` on the convex hull of an STL or OBJ file. None without the file, or MuJoCo to read it."""
    path = next((place for place in _places(filename, folder) if place.is_file()), None)
    if path is None or path.suffix.lower() not in (".stl", ".obj") or not find_spec("mujoco"):
        return None
    import mujoco

    spec = mujoco.MjSpec()
    spec.add_mesh(name="mesh", file=str(path), inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL)
    try:
        model = spec.compile()
    except ValueError:
        return None
    # MuJoCo has laid the mesh along its own axes. There it is stretched to a cube, so that the points spread evenly.
    vertices = model.mesh_vert.astype(np.float64)
    points = vertices[np.unique((vertices / (np.ptp(vertices, axis=0) + 1e-12) @ _directions()).argmax(axis=0))]
    return np.array([model.mesh_pos[0] + rotated(np.roll(model.mesh_quat[0], -1), point) for point in points])


def _places(filename: str, folder: Path) -> Iterator[Path]:
    """A ROS package is looked for in the folders that hold the URDF's, whatever it has been renamed to."""
    scheme, _, path = filename.rpartition("://")
    if scheme != "package":
        yield folder / path
        return
    for parent in (folder.resolve(), *folder.resolve().parents):
        yield from (parent / path, parent / path.partition("/")[2])


def _directions() -> Floats:
    """`(3, DIRECTIONS)`, on a Fibonacci spiral over the sphere."""
    z, around = np.linspace(-1, 1, DIRECTIONS), np.arange(DIRECTIONS) * np.pi * (3 - np.sqrt(5))
    return np.array([np.sqrt(1 - z**2) * np.cos(around), np.sqrt(1 - z**2) * np.sin(around), z])
