//! Scenes that a faulty generator can make, and that an author seldom thinks of.

use imvar_api::testing::block;
use imvar_api::{Grid, Point, Role, Scene, SceneBuilder, Space};

use super::samples::{GRID, placement};

const OUTLINES: [(&str, &[(f64, f64)]); 5] = [
    ("an outline that is one point", &[(5.0, 5.0); 3]),
    ("an outline with no area", &[(0.0, 0.0), (100.0, 0.0), (50.0, 0.0)]),
    ("an outline that crosses itself", &[(0.0, 0.0), (100.0, 100.0), (100.0, 0.0), (0.0, 100.0)]),
    ("an outline with repeated points", &[(0.0, 0.0), (0.0, 0.0), (0.0, 90.0), (90.0, 0.0), (90.0, 0.0)]),
    ("a tiny outline", &[(0.0, 0.0), (0.0, 1e-6), (1e-6, 0.0)]),
];

/// A scene with no object.
pub(super) fn empty(space: Space) -> Scene<'static> {
    scene(space, GRID, |_| {})
}

/// Each with what to call it.
pub(super) fn all(space: Space) -> Vec<(&'static str, Scene<'static>)> {
    let mut all = vec![("an object with no geometry", scene(space, GRID, |scene| _ = scene.object("")))];
    if space == Space::VOXELS {
        let regions = [
            ("a region of one voxel", GRID, [0..1, 0..1, 0..1]),
            ("a region that fills its grid", Grid { size: [4; 3], ..GRID }, [0..4, 0..4, 0..4]),
            ("an image of one slice", Grid { size: [64, 64, 1], ..GRID }, [2..9, 3..7, 0..1]),
            ("an image with no spacing", Grid { is_physical: false, ..GRID }, [2..9, 3..7, 1..4]),
        ];
        all.extend(
            regions.map(|(what, grid, it)| (what, scene(space, grid, |scene| _ = scene.object("it").runs(block(it))))),
        );
        return all;
    }
    let mut shapes = Vec::from(OUTLINES.map(|(what, corners)| (what, Role::OUTLINE, corners)));
    if space == Space::GLOBE {
        shapes.extend([
            ("a line with no length", Role::LINE, &[(5.0, 5.0)][..]),
            ("a point", Role::POINT, &[(5.0, 5.0)]),
        ]);
    }
    all.extend(shapes.into_iter().map(|(what, role, corners)| {
        let points = corners.iter().map(|&corner| placement(space) * Point::from(corner));
        let draw = |scene: &mut SceneBuilder| match role {
            Role::POINT => _ = scene.object("it").path(role, points),
            _ => _ = scene.object("it").ring(role, points),
        };
        (what, scene(space, GRID, draw))
    }));
    all
}

fn scene(space: Space, grid: Grid, draw: impl FnOnce(&mut SceneBuilder)) -> Scene<'static> {
    let mut scene = SceneBuilder::new(space, "sample");
    if space == Space::VOXELS {
        scene.grid(grid);
    }
    draw(&mut scene);
    scene.finish()
}
