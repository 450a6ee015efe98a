//! Features that were split into several, or merged into one.

use geo::{Area, Contains, InteriorPoint};
use imvar_api::feature::Layer;
use imvar_api::{
    Affine, Comparison, Harmless, Invariant, Metric, Metrics, Object, Point, Result, Role, Scene, Space, Subject,
};
use imvar_geometry::{Rect, Segments, bounds, farthest, globe};
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};

const SPLIT_INTO: Metric = Metric::new("split_into", "number of parts that it was split into", "")
    .means("How many features of the candidate make up this one");
const MERGED_FROM: Metric = Metric::new("merged_from", "number of features that it was merged from", "")
    .means("How many features of the baseline make up this one");

/// A part may stand this far out of the whole, which is about a metre.
const SLACK_DEG: f64 = 1e-5;
/// The parts together have the whole's size to within this share.
const SIZE_SLACK: f64 = 0.02;
/// A message names this many parts.
const MOST_NAMED: usize = 5;

/// Finds a feature of one version that several of the other make up exactly.
#[derive(Debug, Default)]
pub(crate) struct Splits;

impl Invariant for Splits {
    const NAME: &str = "splits";
    const ABOUT: &str = "Features that were split or merged";
    const METRICS: &[Metric] = &[SPLIT_INTO, MERGED_FROM];
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;
    const SPACES: &[Space] = &[Space::GLOBE];
    const IGNORES_UNCHANGED: bool = true;

    fn compare(&self, comparison: &Comparison, out: &mut Metrics) -> Result<()> {
        if comparison.candidate().raster().is_some() {
            return Ok(());
        }
        let (removed, added): (Vec<_>, Vec<_>) = (comparison.removed().collect(), comparison.added().collect());
        let (old, new) = (Version::new("old", comparison.baseline()), Version::new("new", comparison.candidate()));
        let split = Story {
            metric: SPLIT_INTO,
            kind: "split",
            of_whole: "split into",
            of_part: "split off",
            versions: [&old, &new],
        };
        let merged = Story {
            metric: MERGED_FROM,
            kind: "merged",
            of_whole: "merged from",
            of_part: "merged into",
            versions: [&new, &old],
        };
        for (story, wholes, parts, is_split) in [(split, &removed, &added, true), (merged, &added, &removed, false)] {
            if parts.is_empty() {
                continue;
            }
            let index = Index::of(parts.iter().map(|part| part.object));
            // In the scene's own order, which is several times quicker to go through than that of the pairs.
            let scene = if is_split { comparison.baseline() } else { comparison.candidate() };
            let has_any_near: Vec<_> = scene.objects().map(|whole| index.within(whole).next().is_some()).collect();
            for pair in comparison.pairs().filter(|pair| pair.fit() == Affine::IDENTITY) {
                let (whole, rest) =
                    if is_split { (pair.baseline, pair.candidate) } else { (pair.candidate, pair.baseline) };
                if !has_any_near[whole.index()] {
                    continue;
                }
                if let Some(found) = index.parts_of(whole, Some(rest)) {
                    story.tell(pair, whole, Some(rest), found.into_iter().map(|part| parts[part]), out);
                }
            }
            for &whole in wholes {
                if let Some(found) = index.parts_of(whole.object, None) {
                    story.tell(whole, whole.object, None, found.into_iter().map(|part| parts[part]), out);
                }
            }
        }
        Ok(())
    }
}

struct Version {
    word: &'static str,
    layers: Vec<Layer>,
}

impl Version {
    fn new(word: &'static str, scene: &Scene) -> Self {
        Self { word, layers: Layer::all(scene) }
    }

    /// Without a key, a feature goes by its row, which in the other version is another feature's.
    fn name_of(&self, feature: Object) -> String {
        let layer = self.layers.iter().find(|layer| layer.name == feature.layer());
        let is_keyless = layer.is_some_and(|layer| layer.key.iter().all(|field| feature.attribute(field).is_none()));
        if is_keyless { format!("{} {}", self.word, feature.name()) } else { feature.name().to_owned() }
    }
}

struct Story<'v> {
    metric: Metric,
    kind: &'static str,
    of_whole: &'static str,
    of_part: &'static str,
    /// The version that has the whole, and that which has the parts.
    versions: [&'v Version; 2],
}

impl Story<'_> {
    fn tell<'s>(
        &self,
        subject: impl Subject,
        whole: Object,
        rest: Option<Object>,
        parts: impl Iterator<Item = imvar_api::Unpaired<'s>> + Clone,
        out: &mut Metrics,
    ) {
        let all: Vec<_> = rest.into_iter().chain(parts.clone().map(|part| part.object)).collect();
        let count = all.len() as f64;
        let shown = all.iter().take(MOST_NAMED).map(|&part| self.versions[1].name_of(part));
        let shown: Vec<_> = shown.chain(all.get(MOST_NAMED).map(|_| "…".to_owned())).collect();
        let mut annotation = out.record(subject, self.metric, count);
        annotation.kind(self.kind).members(all.iter().map(Object::name));
        annotation.phrase("{} {}: {}", &[&self.of_whole, &count, &shown.join(", ")]);
        let of_whole = self.versions[0].name_of(whole);
        for part in parts {
            let mut annotation = out.record(part, self.metric, count);
            annotation.kind(self.kind).members([whole.name()]).phrase("{} {}", &[&self.of_part, &of_whole]);
        }
    }
}

/// The features that have no partner, each as the four edges of its box. That finds those inside another box without a
/// look at all that only overlap it.
struct Index<'s>(RTree<GeomWithData<[f64; 4], Part<'s>>>);

#[derive(Clone, Copy)]
struct Part<'s> {
    index: usize,
    feature: Object<'s>,
    size: f64,
    /// A place on it.
    place: Point,
}

impl<'s> Part<'s> {
    fn new(index: usize, feature: Object<'s>) -> Option<Self> {
        let inner = || feature.polygons().interior_point().map(|it| Point::new(it.x(), it.y()));
        let place = if is_area(feature) { inner() } else { feature.paths().next()?.points().next() };
        Some(Self { index, feature, size: size(feature), place: place? })
    }
}

impl<'s> Index<'s> {
    fn of(parts: impl Iterator<Item = Object<'s>>) -> Self {
        let parts = parts.enumerate().filter_map(|(index, feature)| Part::new(index, feature));
        let boxed = parts.filter(|part| part.size > 0.0).map(|part| {
            let Rect { x0, y0, x1, y1 } = extent(part.feature);
            GeomWithData::new([x0, y0, x1, y1], part)
        });
        Self(RTree::bulk_load(boxed.collect()))
    }

    fn within(&self, whole: Object) -> impl Iterator<Item = Part<'s>> {
        let Rect { x0, y0, x1, y1 } = extent(whole).inflate(SLACK_DEG, SLACK_DEG);
        self.0.locate_in_envelope(AABB::from_corners([x0, y0, x0, y0], [x1, y1, x1, y1])).map(|it| it.data)
    }

    /// The indices of those that make up `whole`, together with what is left of it under its own name.
    fn parts_of(&self, whole: Object, rest: Option<Object>) -> Option<Vec<usize>> {
        /// Its box may hold so many features that are no part of it, and so many more for each that is. Past that it is
        /// reported as gone or reshaped, with no word of a split.
        const MOST_OTHERS: (usize, usize) = (200, 8);
        let is_alike = |part: &Part| part.feature.layer() == whole.layer() && is_area(part.feature) == is_area(whole);
        let mut near = self.within(whole).peekable();
        near.peek()?;
        let (all, left) = (size(whole), rest.map_or(0.0, size));
        if left >= all * (1.0 - f64::from(f32::EPSILON).sqrt()) {
            return None;
        }
        let (cover, left_over) = (Cover::of(whole), rest.map(Cover::of));
        let (mut parts, mut lost) = (Vec::new(), 0.0);
        for (tried, part) in near.filter(is_alike).enumerate() {
            if cover.holds(part) && !left_over.as_ref().is_some_and(|rest| rest.holds(part)) {
                parts.push(part.index);
                lost += part.size;
            }
            if left + lost > all * (1.0 + SIZE_SLACK) || tried > MOST_OTHERS.0 + (1 + MOST_OTHERS.1) * parts.len() {
                return None;
            }
        }
        parts.sort_unstable();
        let adds_up = (left + lost - all).abs() <= (SIZE_SLACK * all).min(lost / 2.0);
        let holds_rest = || rest.is_none_or(|rest| Part::new(0, rest).is_some_and(|rest| cover.holds(rest)));
        (adds_up && parts.len() + usize::from(rest.is_some()) > 1 && holds_rest()).then_some(parts)
    }
}

enum Cover {
    Area(geo::MultiPolygon),
    Lines(Segments),
}

impl Cover {
    fn of(feature: Object) -> Self {
        if is_area(feature) {
            return Self::Area(feature.polygons());
        }
        Self::Lines(Segments::of_all(feature.paths().map(|path| path.points())))
    }

    fn holds(&self, Part { feature, place, .. }: Part) -> bool {
        match self {
            Self::Area(area) => area.contains(&geo::Point::new(place.x, place.y)),
            Self::Lines(lines)
                if feature.paths().flat_map(|it| it.points()).all(|it| lines.is_within(it, SLACK_DEG)) =>
            {
                let edges: Vec<_> = feature.paths().flat_map(|path| globe::edges(path.coordinates())).collect();
                farthest(&edges, lines, SLACK_DEG / 10.0).is_some_and(|gap| gap.distance < SLACK_DEG)
            }
            Self::Lines(_) => false,
        }
    }
}

fn is_area(feature: Object) -> bool {
    feature.outline().is_some()
}

/// In degrees, since only the shares of one whole are compared.
fn size(feature: Object) -> f64 {
    let length = || feature.paths_of(Role::LINE).map(|line| line.length()).sum();
    if is_area(feature) { feature.polygons().unsigned_area() } else { length() }
}

fn extent(feature: Object) -> Rect {
    bounds(feature.paths().flat_map(|path| path.points()))
}

#[cfg(test)]
mod tests {
    use imvar_api::SceneBuilder;
    use imvar_api::testing::{compare, rectangle};

    use super::*;

    fn plots(strips: &[(&str, f64, f64)]) -> Scene<'static> {
        let mut map = SceneBuilder::new(Space::GLOBE, "test");
        for &(name, west, width) in strips {
            map.object(name).ring(Role::OUTLINE, rectangle(west, 0.0, width, 1.0));
        }
        map.finish()
    }

    #[test]
    fn a_split_is_a_merger_seen_from_the_other_side() {
        let (whole, parts) = (plots(&[("a", 0.0, 3.0)]), plots(&[("a", 0.0, 1.0), ("b", 1.0, 2.0), ("c", 3.0, 1.0)]));
        for (before, after, metric) in [(&whole, &parts, SPLIT_INTO), (&parts, &whole, MERGED_FROM)] {
            let members =
                compare(&Splits, before, after).unwrap().each(metric, |reading| reading.members().collect::<String>());
            assert_eq!(members, ["ab", "a"]);
        }
    }

    #[test]
    fn parts_that_leave_a_gap_are_no_split() {
        let recorded =
            compare(&Splits, &plots(&[("a", 0.0, 3.0)]), &plots(&[("a", 0.0, 1.0), ("b", 2.0, 1.0)])).unwrap();
        assert!(recorded.values(SPLIT_INTO).is_empty());
    }
}
