//! Ordinary scenes of each space, with and without a harmless change.

use imvar_api::feature::{Field, FieldKind, Layer};
use imvar_api::picture::{Colour, Patch};
use imvar_api::piece::{Cutting, Piece};
use imvar_api::testing::block;
use imvar_api::{Affine, Grid, Harmless, Match, ObjectBuilder, Point, Role, Scene, SceneBuilder, Space};

const NAMES: [&str; 3] = ["first", "second", "third"];

/// Hollow on one side, and with no symmetry.
const CORNERS: [(f64, f64); 6] =
    [(0.0, 0.0), (10.0, 410.0), (150.0, 440.0), (170.0, 330.0), (260.0, 300.0), (240.0, 20.0)];

pub(super) const GRID: Grid = Grid {
    size: [64; 3],
    origin: [0.0; 3],
    steps: [[0.7, 0.0, 0.0], [0.0, 0.9, 0.0], [0.0, 0.0, 2.0]],
    is_physical: true,
};

/// Two versions, and which object is which.
pub(super) struct Sample {
    pub(super) baseline: Scene<'static>,
    pub(super) candidate: Scene<'static>,
    pub(super) matches: Vec<Match>,
}

impl Sample {
    /// A scene and its copy.
    pub(super) fn of_one(scene: Scene<'static>) -> Self {
        let matches = (0..scene.objects().len()).map(|index| Match::new(index, index)).collect();
        Self { baseline: scene.clone(), candidate: scene, matches }
    }

    /// A baseline and a candidate that really differs from it, and has had a harmless change too.
    pub(super) fn ordinary(space: Space, change: Option<Harmless>) -> Self {
        // Only pieces on a sheet may move between versions. Maps and scans are compared where they lie, so both move.
        let is_sheet = space == Space::PLANE;
        let shared = change.filter(|change| !is_sheet && matches!(change, Harmless::Shift | Harmless::Rotation));
        let back = if is_sheet { motion(space, change).inverse() } else { Affine::IDENTITY };
        let matches =
            order(change).into_iter().enumerate().map(|(own, other)| Match::new(own, other).aligned(back, back));
        Self { baseline: scene(space, shared, 0), candidate: scene(space, change, 1), matches: matches.collect() }
    }
}

/// Takes a sheet's millimetres to the coordinates of a space. On the globe they become about as many metres.
pub(super) fn placement(space: Space) -> Affine {
    if space == Space::GLOBE { Affine::translate((10.0, 50.0)) * Affine::scale(1e-5) } else { Affine::IDENTITY }
}

fn motion(space: Space, change: Option<Harmless>) -> Affine {
    match change {
        Some(Harmless::Shift) if space == Space::GLOBE => Affine::translate((-37.0, 0.0)),
        Some(Harmless::Shift) => Affine::translate((-1234.5, 678.9)),
        Some(Harmless::Rotation) if space == Space::GLOBE => Affine::scale(-1.0),
        Some(Harmless::Rotation) => Affine::rotate(0.65),
        _ => Affine::IDENTITY,
    }
}

/// It is its own inverse.
fn order(change: Option<Harmless>) -> [usize; 3] {
    if change == Some(Harmless::Order) { [2, 1, 0] } else { [0, 1, 2] }
}

fn scene(space: Space, change: Option<Harmless>, growth: u32) -> Scene<'static> {
    let (mut scene, motion) = (SceneBuilder::new(space, "sample"), motion(space, change));
    if space == Space::VOXELS {
        let origin = motion * Point::ORIGIN;
        let steps = GRID.steps.map(|[x, y, z]| {
            let step = motion * Point::new(x, y) - origin;
            [step.x, step.y, z]
        });
        scene.grid(Grid { origin: [origin.x, origin.y, 0.0], steps, ..GRID });
    } else if space == Space::GLOBE {
        Layer::new("", vec![Field::new("name", FieldKind::Text), Field::new("floors", FieldKind::Real)])
            .describe(&mut scene);
    }
    for index in order(change) {
        let (mut object, step) = (scene.object(NAMES[index]), index as u32);
        if space == Space::VOXELS {
            let left = 20 * step;
            object.runs(block([left..left + 8 + growth, 3..9 + step, 2..5])).runs(block([left..left + 4, 4..7, 5..7]));
            continue;
        }
        let (step, growth) = (f64::from(step), f64::from(growth));
        let own = Affine::translate((220.0 * step, 30.0 * step))
            * Affine::scale_non_uniform(1.0, 1.0 + 0.3 * step + 0.02 * growth);
        let (place, start) =
            (motion * placement(space) * own, if change == Some(Harmless::StartVertex) { 2 } else { 0 });
        let ring = |place: Affine| {
            CORNERS.into_iter().cycle().skip(start).take(CORNERS.len()).map(move |it| place * Point::from(it))
        };
        object.ring(Role::OUTLINE, ring(place));
        if space == Space::GLOBE {
            object.attribute("name", NAMES[index]).attribute("floors", 2.0 + growth);
            object.ring(Role::HOLE, ring(place * Affine::translate((60.0, 90.0)) * Affine::scale(0.2)));
        } else if space == Space::PIXELS {
            let corner = place * Point::ORIGIN;
            let (bounds, colour) = ([corner.x, corner.y, corner.x + 250.0, corner.y + 400.0], [200 * growth as u8; 3]);
            let (colour, detail) = (Colour::Solid(colour), 10.0 * growth * step);
            Patch { bounds, area_px: 9000.0, colour, detail, area_m2: Some(90.0), place: Some(Point::new(10.0, 50.0)) }
                .describe(&mut object);
        } else {
            object.ring(Role::CUT_LINE, ring(place * Affine::scale_about(1.1, (110.0, 200.0))));
            let cutting = Cutting { quantity: Some(2 + growth as i64).into(), ..Cutting::default() };
            mark_up(object.piece(Piece { cutting, ..Piece::default() }), place);
        }
    }
    scene.finish()
}

/// Gives a piece all else that a pattern can have.
fn mark_up(object: &mut ObjectBuilder, place: Affine) {
    let mut draw = |role, label: &str, points: &[(f64, f64)]| {
        object.path(role, points.iter().map(|&point| place * Point::from(point))).label(label);
    };
    for (index, &corner) in CORNERS.iter().enumerate() {
        draw(Role::SEAM, &format!("seam {index}"), &[corner, CORNERS[(index + 1) % CORNERS.len()]]);
    }
    draw(Role::NOTCH, "", &[(250.0, 160.0)]);
    draw(Role::GRAIN, "", &[(100.0, 80.0), (100.0, 300.0)]);
    draw(Role::INNER_LINE, "", &[(40.0, 60.0), (60.0, 180.0), (80.0, 60.0)]);
    draw(Role::MARK, "button", &[(180.0, 120.0)]);
}
