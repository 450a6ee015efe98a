//! What a distance between edges cannot see: which side is inside, how often a line is traced, and which way it runs.

use imvar_api::{Affine, Figure, Metrics, Object, Pair, Path, Point, Role};
use imvar_geometry::{Line, Segments, globe};

use super::{ACCURACY_M, DISPLACEMENT, INSIDE, RETRACED, REVERSED};

/// Edges are straight in degrees, and are measured in pieces no longer than this.
const LONGEST_DEG: f64 = 0.05;
/// What is left of the error of those pieces, as a share.
const ROUNDING: f64 = 1e-5;

#[derive(Default)]
struct Extent {
    area: f64,
    perimeter: f64,
    length: f64,
    line_vertices: usize,
}

impl Extent {
    /// `None` if a ring goes round a pole.
    fn of(feature: Object, motion: Affine) -> Option<Self> {
        let mut extent = Self::default();
        for path in feature.paths().filter(|path| path.role() != Role::POINT) {
            let (west, mut area, mut length) = ((motion * path.points().next()?).x, 0.0, 0.0);
            for edge in globe::edges(path.coordinates()).map(|edge| motion * edge) {
                let pieces = ((edge.p1.y - edge.p0.y).abs() / LONGEST_DEG).ceil().max(1.0);
                let step = (edge.p1 - edge.p0) / pieces;
                for middle in (0..pieces as u32).map(|piece| edge.p0 + step * (f64::from(piece) + 0.5)) {
                    let scale = globe::scale(middle.y);
                    area += (middle.x - west) * scale.x * step.y * scale.y;
                    length += (step.x * scale.x).hypot(step.y * scale.y);
                }
            }
            if path.role() == Role::LINE {
                extent.length += length;
                extent.line_vertices += path.coordinates().len();
            } else if path.coordinates().first() == path.coordinates().last() {
                extent.area += if path.role() == Role::HOLE { -area.abs() } else { area.abs() };
                extent.perimeter += length;
            } else {
                return None;
            }
        }
        Some(extent)
    }
}

/// Records the changes of area and length that edges which moved by `moved_m` cannot account for.
pub(super) fn record(pair: Pair, moved_m: f64, out: &mut Metrics) {
    let Some((old, new)) = Extent::of(pair.baseline, Affine::IDENTITY).zip(Extent::of(pair.candidate, pair.fit()))
    else {
        return;
    };
    let reach = moved_m + ACCURACY_M;
    let mut record = |metric, what: &str, unit: &str, [old, new]: [f64; 2], accounted: f64| {
        if (new - old).abs() > accounted + ROUNDING * old.abs() {
            let mut annotation = out.record(pair, metric, (new - old).abs());
            annotation.kind("reshaped").field(what).old_and_new(old, new).explained_by(DISPLACEMENT.name);
            annotation.phrase("{} {} → {} {}, more than its edges moved", &[&what, &Figure(old), &Figure(new), &unit]);
            annotation.aside(&crate::displacement::parts(pair));
            if let Some(start) = pair.baseline.paths().next().and_then(|path| path.points().next()) {
                annotation.at(start);
            }
        }
    };
    record(INSIDE, "area", "m²", [old.area, new.area], reach * (old.perimeter.max(new.perimeter) + 4.0 * reach));
    // Each vertex can lengthen both its edges, but no noise makes a line half as long again.
    let by_vertices = 2.0 * reach * old.line_vertices.max(new.line_vertices) as f64;
    let accounted = by_vertices.min(old.length.min(new.length) / 2.0 + 4.0 * reach);
    record(RETRACED, "length", "m", [old.length, new.length], accounted);
}

/// It lies where it lay, but a road, a river or a roundabout now runs the other way.
pub(super) fn record_reversal(pair: Pair, out: &mut Metrics) {
    /// A line that is further away than this is another.
    const IN_PLACE_M: f64 = 0.5;
    let lines =
        |feature: Object<'_>| feature.paths_of(Role::LINE).map(|it| it.coordinates().to_vec()).collect::<Vec<_>>();
    let Some(origin) = pair.baseline.paths_of(Role::LINE).next().and_then(|line| line.points().next()) else { return };
    if lines(pair.baseline) == lines(pair.candidate) {
        return;
    }
    let to_metres = globe::to_metres(origin, origin.y);
    let edges = |line: Path<'_>, motion: Affine| {
        globe::edges(line.coordinates()).map(|edge| to_metres * motion * edge).collect::<Vec<_>>()
    };
    let new =
        Segments::of_lines(pair.candidate.paths_of(Role::LINE).flat_map(|line| edges(line, pair.fit())).collect());
    let reversed_at = |line: Path| -> Option<Point> {
        let longest = edges(line, Affine::IDENTITY).into_iter().max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let (middle, mut ways) = (longest.midpoint(), Vec::new());
        let way = |edge: Line| (edge.p1 - edge.p0).dot(longest.p1 - longest.p0);
        let distance = Some(new.distance(middle)).filter(|&it| it <= IN_PLACE_M)?;
        new.within(middle, distance + ACCURACY_M, |segment, _| ways.push(way(new.lines()[segment])));
        (ways.iter().any(|&way| way < 0.0) && ways.iter().all(|&way| way <= 0.0)).then(|| to_metres.inverse() * middle)
    };
    if let Some(place) = pair.baseline.paths_of(Role::LINE).find_map(reversed_at) {
        out.record(pair, REVERSED, 1.0).kind("reversed").words("the line runs the other way").at(place);
    }
}
