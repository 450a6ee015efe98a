//! The change in the size of each part. Parts that split or merged count together, so that no growth hides in that.

use imvar_api::parts::Part;
use imvar_api::scan::Sampling;
use imvar_api::{Figure, Metrics, Pair};

use super::{Linked, MOST_NAMED, RESIZED};

/// Parts of both versions that are linked by their partners.
struct Cluster {
    members: [Vec<usize>; 2],
    /// Those of each version as one.
    wholes: [Part; 2],
    /// How much of the change may be due to sampling, in percent.
    uncertainty: f64,
}

impl Cluster {
    fn new(members: [Vec<usize>; 2], linked: &Linked) -> Self {
        let (wholes, baseline) = ([0, 1].map(|side| linked.whole(side, &members[side])), linked.scenes[0]);
        let sizes = wholes.each_ref().map(|whole| whole.size);
        let error = match (Sampling::of_surfaces(baseline), Sampling::of_lesions(baseline)) {
            (Some(sampling), _) => {
                let voxels: f64 = members[0].iter().map(|&part| sampling.size_error(linked.runs(0, part))).sum();
                voxels * linked.grids[0].voxel_size()
            }
            (_, Some(sampling)) if sampling.can_resize(sizes) => (sizes[1] - sizes[0]).abs(),
            _ => 0.0,
        };
        Self { members, wholes, uncertainty: error / sizes[0] * 100.0 }
    }

    fn percent(&self) -> f64 {
        (self.wholes[1].size / self.wholes[0].size - 1.0) * 100.0
    }
}

/// Records the clusters that grew most, and those that shrank most.
pub(super) fn record(pair: Pair, linked: &Linked, out: &mut Metrics) {
    // Of a region in one piece, the region's own size says as much.
    if linked.parts[0].all.len() < 2 {
        return;
    }
    let clusters =
        imvar_api::parts::clusters(&linked.parts).into_iter().filter(|members| members.iter().all(|it| !it.is_empty()));
    let all: Vec<_> = clusters.map(|members| Cluster::new(members, linked)).collect();
    for way in [1.0, -1.0] {
        let sure = |cluster: &Cluster| way * cluster.percent() - cluster.uncertainty;
        let mut changed: Vec<_> = all.iter().filter(|cluster| way * cluster.percent() > 0.0).collect();
        changed.sort_by(|a, b| sure(b).total_cmp(&sure(a)));
        for cluster @ Cluster { members, wholes: [before, after], .. } in changed.into_iter().take(MOST_NAMED) {
            let (size, unit, place) = (Figure(before.size), linked.unit(0), linked.place(0, before));
            let percent = format!("{:+}", Figure(cluster.percent()));
            let subject = if members[0].len() == 1 { "part".to_owned() } else { format!("{} parts", members[0].len()) };
            let mut annotation = out.record(pair, RESIZED, cluster.percent());
            annotation.change_from(100.0).field("size").old_and_new(before.size, after.size).at(before.centroid);
            annotation.uncertain_by(cluster.uncertainty);
            annotation.phrase("the {} of {} {} at ({}) changed by {}%", &[&subject, &size, &unit, &place, &percent]);
            if let [Some(old), Some(new)] = [0, 1].map(|side| linked.diameter(side, &members[side])) {
                annotation.aside(&format!(" to {} {unit}, diameter {old} → {new} mm", Figure(after.size)));
            }
        }
    }
}
