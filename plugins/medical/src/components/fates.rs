//! The parts that are new, gone, split or merged.

use imvar_api::parts::Part;
use imvar_api::scan::Sampling;
use imvar_api::{Figure, Grid, Metric, Metrics, Subject};

use super::{GONE, Linked, MERGED, MOST_NAMED, NEW, SPLIT, TOO_SMALL};

/// Each with its kind, and the version that has such a part.
const FATES: [(Metric, &str, usize); 4] =
    [(NEW, "new", 1), (GONE, "gone", 0), (SPLIT, "split", 0), (MERGED, "merged", 1)];

pub(super) fn record(region: impl Subject, linked: &Linked, out: &mut Metrics) {
    let sampling = Sampling::of_lesions(linked.scenes[0]);
    let is_too_small = |part: &Part| part.partners.is_empty() && sampling.is_some_and(|it| it.can_miss(part.size));
    for (metric, kind, side) in FATES {
        let is_lone = [NEW, GONE].contains(&metric);
        let has_fate = |part: &Part| if is_lone { part.partners.is_empty() } else { part.partners.len() > 1 };
        let parts = linked.parts[side].all.iter().enumerate();
        let mut found: Vec<_> = parts.filter(|(_, part)| has_fate(part) && !is_too_small(part)).collect();
        found.sort_by(|(_, a), (_, b)| b.size.total_cmp(&a.size));
        let count = found.len() as f64;
        for &(number, part) in found.iter().take(MOST_NAMED) {
            let (size, unit, place) = (Figure(part.size), linked.unit(side), linked.place(side, part));
            let (partners, mut sizes) = (part.partners.len(), [linked.whole(1 - side, &part.partners).size; 2]);
            sizes[side] = part.size;
            let mut annotation = out.record(region, metric, count);
            annotation.kind(kind).at(part.centroid).field("size").old_and_new(sizes[0], sizes[1]);
            match metric {
                NEW => annotation.phrase("a new part of {} {} at ({})", &[&size, &unit, &place]),
                GONE => annotation.phrase("the part of {} {} at ({}) is gone", &[&size, &unit, &place]),
                SPLIT => {
                    annotation.phrase("the part of {} {} at ({}) has split into {}", &[&size, &unit, &place, &partners])
                }
                _ => annotation
                    .phrase("{} have merged into the part of {} {} at ({})", &[&partners, &size, &unit, &place]),
            };
            let mut diameters = [linked.diameter(1 - side, &part.partners); 2];
            diameters[side] = linked.diameter(side, &[number]);
            let [Some(before), Some(after)] = diameters else { continue };
            annotation.explained_by(crate::pose::UNTRUSTED.name);
            if is_lone {
                annotation.aside(&format!(", diameter {} mm", [before, after][side]));
            } else {
                let [old, new] = sizes.map(Figure);
                annotation.aside(&format!(": in all {old} → {new} {unit}, diameter {before} → {after} mm"));
            }
            if is_lone && !covers(linked.grids[1 - side], part.centroid) {
                annotation.aside(&format!("; the {} scan does not reach there", ["later", "earlier"][side]));
            }
        }
        if found.len() > MOST_NAMED {
            out.record(region, metric, count)
                .kind(kind)
                .phrase("{} smaller parts are {} too", &[&(found.len() - MOST_NAMED), &kind]);
        }
    }

    let too_small = linked.parts.each_ref().map(|parts| parts.all.iter().filter(|part| is_too_small(part)).count());
    let all = linked.parts.iter().flat_map(|parts| &parts.all).filter(|part| is_too_small(part));
    if let Some(largest) = all.max_by(|a, b| a.size.total_cmp(&b.size)) {
        let form = "of parts that sampling alone can make or miss, {} came and {} went; the largest is {} {}";
        out.record(region, TOO_SMALL, (too_small[0] + too_small[1]) as f64)
            .at(largest.centroid)
            .phrase(form, &[&too_small[1], &too_small[0], &Figure(largest.size), &linked.unit(0)]);
    }
}

fn covers(grid: &Grid, place: [f64; 3]) -> bool {
    grid.is_flat()
        || grid
            .index(place)
            .into_iter()
            .zip(grid.size)
            .all(|(index, size)| (-0.5..f64::from(size) - 0.5).contains(&index))
}
