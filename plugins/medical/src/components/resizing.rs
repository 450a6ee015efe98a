//! The change in the size of each part. Parts that split or merged count together, so that no growth hides in that.

use imvar_api::scan::Coarseness;
use imvar_api::{Figure, Grid, Metrics, Pair, voxels};

use super::{Part, RESIZED};

/// Parts of both versions that are linked by their partners.
struct Cluster {
    /// The numbers of the baseline's.
    members: Vec<usize>,
    /// Those as one.
    whole: Part,
    new_size: f64,
    /// How much of the change may be due to resampling, in percent.
    uncertainty: f64,
}

impl Cluster {
    fn percent(&self) -> f64 {
        (self.new_size / self.whole.size - 1.0) * 100.0
    }
}

/// Records the cluster that grew most, and the one that shrank most.
pub(super) fn record(pair: Pair, parts: [&[Part]; 2], grid: &Grid, coarseness: Option<Coarseness>, out: &mut Metrics) {
    // Of a region in one piece, the region's own size says as much.
    if parts[0].len() < 2 {
        return;
    }
    let mut all = clusters(parts);
    if let Some(coarseness) = coarseness {
        let runs = voxels::components(pair.baseline.runs());
        for cluster in &mut all {
            let error: f64 = cluster.members.iter().map(|&part| coarseness.size_error(&runs[part], grid)).sum();
            cluster.uncertainty = error * grid.voxel_size() / cluster.whole.size * 100.0;
        }
    }
    for way in [1.0, -1.0] {
        let sure = |cluster: &Cluster| way * cluster.percent() - cluster.uncertainty;
        let worst = all.iter().filter(|it| way * it.percent() > 0.0).max_by(|a, b| sure(a).total_cmp(&sure(b)));
        let Some(cluster @ Cluster { members, whole, .. }) = worst else { continue };
        let ((size, unit, place), percent) = (whole.described(grid), format!("{:+}", Figure(cluster.percent())));
        let subject = if members.len() == 1 { "part".to_owned() } else { format!("{} parts", members.len()) };
        let mut annotation = out.record(pair, RESIZED, cluster.percent());
        annotation.change_from(100.0).field("size").old_and_new(whole.size, cluster.new_size).at(whole.centroid);
        annotation.uncertain_by(cluster.uncertainty);
        annotation.phrase("the {} of {} {} at ({}) changed by {}%", &[&subject, &size, &unit, &place, &percent]);
    }
}

fn clusters(parts: [&[Part]; 2]) -> Vec<Cluster> {
    let mut is_seen = parts.map(|parts| vec![false; parts.len()]);
    let mut all = Vec::new();
    for first in (0..parts[0].len()).filter(|&first| !parts[0][first].partners.is_empty()) {
        let mut cluster = Cluster { members: Vec::new(), whole: Part::default(), new_size: 0.0, uncertainty: 0.0 };
        let mut waiting = vec![(0, first)];
        while let Some((side, number)) = waiting.pop() {
            if std::mem::replace(&mut is_seen[side][number], true) {
                continue;
            }
            let part = &parts[side][number];
            waiting.extend(part.partners.iter().map(|&partner| (1 - side, partner)));
            if side == 0 {
                cluster.members.push(number);
                cluster.whole.take_in(part.size, part.centroid);
            } else {
                cluster.new_size += part.size;
            }
        }
        all.extend((!cluster.members.is_empty()).then_some(cluster));
    }
    all
}
