use std::cell::OnceCell;

use imvar_api::piece::Cutting;
use imvar_api::{Object, Path, Point, Role, Vec2};
use imvar_geometry::{Contour, Line, Segments, Station, stations};

/// The roles whose paths can tell which way round a symmetric piece lies. The grain does too, by its angle alone.
const TELLING: [Role; 5] = [Role::NOTCH, Role::MARK, Role::FOLD, Role::INNER_LINE, Role::CUT_LINE];

/// All that pairing needs of a piece.
pub(super) struct Silhouette<'s> {
    pub(super) object: Object<'s>,
    pub(super) contour: Contour,
    /// In lower case and without punctuation, since DXF writes `FRONT_LEFT` for "Front left".
    pub(super) name: Option<String>,
    is_labelled: bool,
    pub(super) cutting: &'s Cutting,
    /// One for each telling role, and for notches one for each kind.
    pub(super) marks: Vec<Marks<'s>>,
    pub(super) grains: Vec<Vec2>,
    /// The way that its first one-way grainline points.
    pub(super) nap: Option<Vec2>,
    /// Only a piece that has changed needs these two.
    seams: OnceCell<Vec<Seam>>,
    probes: OnceCell<Vec<Station>>,
}

pub(super) struct Seam {
    pub(super) name: String,
    pub(super) chord: Line,
    pub(super) middle: Point,
    pub(super) length: f64,
}

/// A piece's paths of one role and kind.
pub(super) struct Marks<'s> {
    pub(super) role: Role,
    pub(super) kind: &'s str,
    pub(super) segments: Segments,
    /// A few places on each path.
    pub(super) probes: Vec<Point>,
}

impl<'s> Silhouette<'s> {
    pub(super) fn new(object: Object<'s>) -> Option<Self> {
        let contour = Contour::new(&object.outline()?.points().collect::<Vec<_>>())?;
        let label = object.piece().label();
        // A piece with no name of its own is numbered by its place in the file, which says nothing.
        let id =
            Some(object.name()).filter(|name| name.strip_prefix("piece ").is_none_or(|it| it.parse::<u32>().is_err()));
        let name = label.or(id).map(imvar_api::folded);

        let telling = object.paths().filter(|path| TELLING.contains(&path.role()));
        let mut kinds: Vec<_> = telling.map(|path| (path.role(), path.label())).collect();
        kinds.sort_unstable();
        kinds.dedup();
        Some(Self {
            object,
            contour,
            name,
            is_labelled: label.is_some(),
            cutting: &object.piece().cutting,
            marks: kinds.into_iter().map(|(role, kind)| Marks::new(object, role, kind)).collect(),
            grains: grains(object),
            nap: object.paths_of(Role::GRAIN).find(Path::is_one_way).and_then(heading),
            seams: OnceCell::new(),
            probes: OnceCell::new(),
        })
    }

    pub(super) fn seams(&self) -> &[Seam] {
        let seam = |path: Path<'s>| {
            let points: Vec<_> = path.points().collect();
            let (chord, middle) = (Line::new(*points.first()?, *points.last()?), stations(&points, 1).next()?.point);
            Some(Seam { name: path.label().to_owned(), chord, middle, length: path.length() })
        };
        self.seams.get_or_init(|| self.object.paths_of(Role::SEAM).filter_map(seam).collect())
    }

    /// Where its grainline and other symbols are drawn, which tells the ends of a symmetric piece apart if nothing else does.
    pub(super) fn centre_of_symbols(&self) -> Point {
        let strokes: Vec<Vec<_>> = self.object.paths_of(Role::DETAIL).map(|stroke| stroke.points().collect()).collect();
        if strokes.is_empty() {
            self.contour.centre()
        } else {
            imvar_geometry::centre(strokes.iter().map(Vec::as_slice))
        }
    }

    /// Evenly spaced places on its outline.
    pub(super) fn probes(&self) -> &[Station] {
        const COUNT: usize = 128;
        self.probes.get_or_init(|| {
            let ring: Vec<_> = self.object.outline().into_iter().flat_map(|outline| outline.points()).collect();
            stations(&ring, COUNT).collect()
        })
    }

    /// Whether two pieces have the same name. `None` if that cannot be told: ids differ for no reason, labels do not.
    pub(super) fn has_name_of(&self, other: &Self) -> Option<bool> {
        let is_same = self.name.as_ref()? == other.name.as_ref()?;
        (is_same || (self.is_labelled && other.is_labelled)).then_some(is_same)
    }

    /// A length that is the same for the same shape, and seldom for another.
    pub(super) fn girth(&self) -> f64 {
        self.contour.length() + self.contour.area() / self.contour.length()
    }

    /// How far the other's length and area are from this one's, as a distance, once the other is scaled.
    pub(super) fn size_difference(&self, other: &Self, scale: f64) -> f64 {
        let (own, other) = (&self.contour, &other.contour);
        (own.length() - other.length() * scale).abs() + (own.area() - other.area() * scale * scale).abs() / own.length()
    }

    /// Whether the other, once scaled, is near enough in length and area to be the same shape.
    pub(super) fn could_equal(&self, other: &Self, scale: f64) -> bool {
        /// Flattened curves and rounded sheet sizes cost a third of this.
        const SHARE: f64 = 1e-3;
        self.size_difference(other, scale) <= SHARE * self.contour.length()
    }
}

/// The directions that its grainlines have.
fn grains(piece: Object) -> Vec<Vec2> {
    /// More tell no better how it lies.
    const MOST: usize = 16;
    /// The sine of a hundredth of a degree.
    const PARALLEL: f64 = 1.7e-4;
    let mut grains: Vec<Vec2> = Vec::new();
    for grain in piece.paths_of(Role::GRAIN).filter_map(heading) {
        if grains.len() < MOST && !grains.iter().any(|it| it.normalize().cross(grain.normalize()).abs() <= PARALLEL) {
            grains.push(grain);
        }
    }
    grains
}

fn heading(line: Path) -> Option<Vec2> {
    Some(line.points().next_back()? - line.points().next()?)
}

impl<'s> Marks<'s> {
    fn new(object: Object<'s>, role: Role, kind: &'s str) -> Self {
        const PROBES_PER_LINE: usize = 12;
        /// An even choice of more tells as well how a piece lies.
        const MOST_PROBES: usize = 1000;
        let paths = object.paths_of(role).filter(|path| path.label() == kind);
        let mut probes = Vec::new();
        for path in paths.clone() {
            let points: Vec<_> = path.points().collect();
            if points.len() <= 2 {
                probes.extend(points);
            } else {
                probes.extend(stations(&points, PROBES_PER_LINE).map(|station| station.point));
            }
        }
        let probes = probes.iter().step_by(probes.len().div_ceil(MOST_PROBES).max(1)).copied().collect();
        Self { role, kind, segments: Segments::of_all(paths.map(|path| path.points())), probes }
    }
}
