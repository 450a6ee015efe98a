//! How much of a sheet belongs to no piece. Where that is a lot, the sheet was probably not read as it was meant.

use imvar_api::{Figure, Harmless, Invariant, Leftover, Metric, Metrics, Result, Role, Scene};

const LENGTH: Metric = Metric::new("rest_length_mm", "length of the lines of no piece", "mm")
    .of_scene()
    .means("The length of the lines that belong to no piece, without furniture, lettering and dimensions");
const SHARE: Metric = Metric::new("rest_share_pct", "share of the lines that belong to no piece", "%")
    .of_scene()
    .means("That length, as a share of itself and the pieces' lines");
const UNREAD: Metric = Metric::new("unread_count", "number of things that could not be applied", "")
    .of_scene()
    .means("The pictures, masks, styles and entities that are compared only as they are written");
const PAGE_FAULTS: Metric = Metric::new("page_faults", "fault in the pages", "")
    .of_scene()
    .means("1 for each page of a PDF that is missing, doubled or misplaced");

/// Seams only repeat the outline, and the others are symbols.
const DRAWN: [Role; 6] = [Role::OUTLINE, Role::HOLE, Role::CUT_LINE, Role::GRAIN, Role::FOLD, Role::INNER_LINE];

/// The lines of no piece, and what the reader could not apply.
#[derive(Debug, Default)]
pub(crate) struct Rest;

impl Invariant for Rest {
    const NAME: &str = "rest";
    const ABOUT: &str = "How much of a sheet belongs to no piece";
    const METRICS: &[Metric] = &[LENGTH, SHARE, UNREAD, PAGE_FAULTS];
    const FOLLOWS_INK: bool = true;
    const UNMOVED_BY: &[Harmless] = Harmless::ALL;

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let rest = scene.leftovers().filter(|leftover| !leftover.is_furniture());
        let lines = rest.clone().flat_map(|leftover| leftover.paths()).filter(|path| path.role() == Role::LINE);
        let length = lines.clone().fold(0.0, |sum, line| sum + line.length());
        let on_pieces = scene.objects().flat_map(|piece| piece.paths()).filter(|path| DRAWN.contains(&path.role()));
        let whole = on_pieces.fold(length, |sum, line| sum + line.length());
        out.total(LENGTH, length);

        let share = if whole > 0.0 { 100.0 * length / whole } else { 0.0 };
        let mut annotation = out.total(SHARE, share);
        annotation.phrase("{}% of the lines belong to no piece; `imvar show` draws them", &[&Figure(share)]);
        let longest = lines.max_by(|a, b| a.length().total_cmp(&b.length()));
        longest.and_then(|line| line.points().next()).map(|start| annotation.at(start));

        let unread = rest.filter(|leftover| leftover.digest().is_some());
        let (faults, unread): (Vec<_>, Vec<_>) = unread.partition(Leftover::is_fault);
        for fault in faults {
            let mut annotation = out.total(PAGE_FAULTS, 1.0);
            annotation.kind(fault.name()).phrase("there is a {}", &[&fault.name()]);
            fault.paths().flat_map(|frame| frame.points()).next().map(|corner| annotation.at(corner));
        }
        let mut names: Vec<_> = unread.iter().map(Leftover::name).collect();
        let mut annotation = out.total(UNREAD, names.len() as f64);
        names.sort_unstable();
        names.dedup();
        annotation.phrase("not applied, and compared only as written: {}", &[&names.join(", ")]);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{measure, rectangle};
    use imvar_api::{SceneBuilder, Space};

    use super::*;

    #[test]
    fn furniture_does_not_count() {
        let mut scene = SceneBuilder::new(Space::PLANE, "");
        scene.object("front").ring(Role::OUTLINE, rectangle(0.0, 0.0, 100.0, 50.0));
        scene.rest("line").path(Role::LINE, [(0.0, 90.0), (100.0, 90.0)]);
        scene.rest("mask").digest(7_i64);
        scene.furniture("logo").digest(8_i64).path(Role::LINE, [(0.0, 0.0), (900.0, 0.0)]);
        let recorded = measure(&Rest, &scene.finish()).unwrap();
        assert_eq!([LENGTH, SHARE, UNREAD].map(|metric| recorded.values(metric)), [[100.0], [25.0], [1.0]]);
    }
}
