//! Follows each lesion over the visits of one patient, under one name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use imvar_api::parts::{Part, Parts};
use imvar_api::scan::{BURDEN, RegionKind};
use imvar_api::{Grid, Run, voxels};

use crate::mask::{Mask, Region};
use crate::options::Options;
use crate::pose::{Motion, REACH_MM};
use crate::reading;
use crate::visits::{Kinds, Visit};

/// A region of more lesions is noise under a threshold, and its smallest are not followed.
const MOST_LESIONS: usize = 200;

/// Each visit, with a further region for each lesion and one for all of them. A visit that cannot be read is passed over.
pub(crate) fn follow(paths: &[&Path], options: &Options, kinds: &Kinds) -> Vec<Result<Mask, String>> {
    let (mut tracks, mut last) = (BTreeMap::<String, Tracks>::new(), None::<Visit>);
    let mut follow = |path: &&Path| {
        let mut visit = reading::visit(path, options)?;
        kinds.tell(&mut visit.mask, last.as_ref().map(|last| &last.mask));
        let motion = last.as_mut().map(|last| last.lay_on(&mut visit));
        let with_lesions = visit.mask.regions.iter().filter(|region| region.kind == RegionKind::Lesions);
        with_lesions.for_each(|region| _ = tracks.entry(region.name.clone()).or_default());

        let (mut mask, earlier) = (visit.mask.clone(), last.as_ref().map_or(&visit.mask, |last| &last.mask));
        for (name, tracks) in &mut tracks {
            let runs = |mask| Mask::region(mask, name).map_or(&[][..], |region| &region.runs);
            let before = if last.is_some() { runs(earlier) } else { &[] };
            mask.regions.extend(tracks.advance(
                name,
                [before, runs(&visit.mask)],
                [&earlier.grid, &visit.mask.grid],
                motion.as_ref(),
            ));
        }
        let all = tracks.keys().filter_map(|name| visit.mask.region(name)).flat_map(|region| region.runs.clone());
        mask.regions.push(Region { name: BURDEN.to_owned(), runs: voxels::joined(all.collect()), ..Region::default() });
        last = Some(visit);
        Ok(mask)
    };
    let mut masks: Vec<Result<Mask, String>> = paths.iter().map(&mut follow).collect();

    // The row of a lone lesion would repeat that of its region, and the burden needs a lesion.
    let lone = tracks.iter().filter(|(_, tracks)| tracks.count == 1).map(|(name, _)| lesion_name(name, 1));
    let needless: BTreeSet<_> = lone.chain(tracks.is_empty().then(|| BURDEN.to_owned())).collect();
    masks.iter_mut().flatten().for_each(|mask| mask.regions.retain(|region| !needless.contains(&region.name)));
    masks
}

fn lesion_name(region: &str, number: usize) -> String {
    format!("{region} #{number}")
}

/// The lesions of one region, up to the last visit.
#[derive(Default)]
struct Tracks {
    /// For each part of that visit, the number of its lesion, from 1.
    numbers: Vec<usize>,
    /// The lesions that it lacks, as they were last seen. They may come back.
    gone: Vec<(usize, Part)>,
    count: usize,
}

impl Tracks {
    /// A region for each lesion so far. One that splits keeps its name; of some that merge, the largest does.
    fn advance(&mut self, name: &str, runs: [&[Run]; 2], grids: [&Grid; 2], motion: Option<&Motion>) -> Vec<Region> {
        let mut parts = [0, 1].map(|side| Parts::of(runs[side], grids[side]));
        for (number, mut part) in self.gone.drain(..) {
            part.centroid =
                motion.map_or(part.centroid, |motion| motion.affine.transform_point3(part.centroid.into()).into());
            self.numbers.push(number);
            parts[0].all.push(part);
        }
        imvar_api::parts::link(&mut parts, grids, REACH_MM);

        let mut clusters = imvar_api::parts::clusters(&parts);
        let size = |side: usize, members: &[usize]| members.iter().map(|&part| parts[side].all[part].size).sum::<f64>();
        clusters.sort_by(|[_, a], [_, b]| size(1, b).total_cmp(&size(1, a)));
        let (mut numbers, mut merged) = (vec![0; parts[1].all.len()], BTreeMap::new());
        for [old, new] in clusters {
            let largest = old.iter().copied().max_by(|&a, &b| size(0, &[a]).total_cmp(&size(0, &[b])));
            self.count += usize::from(largest.is_none());
            let number = largest.map_or(self.count, |part| self.numbers[part]);
            new.iter().for_each(|&part| numbers[part] = number);
            merged.extend(old.iter().map(|&part| (self.numbers[part], number)).filter(|(own, into)| own != into));
            self.gone.extend(largest.filter(|_| new.is_empty()).map(|part| (number, parts[0].all[part].clone())));
        }

        let mut lesions = vec![Vec::new(); self.count];
        parts[1].runs().into_iter().zip(&numbers).for_each(|(runs, number)| lesions[number - 1].extend(runs));
        self.numbers = numbers;
        let region = |(runs, number): (Vec<Run>, usize)| Region {
            name: lesion_name(name, number),
            merged_into: merged.get(&number).filter(|_| runs.is_empty()).map(|&into| lesion_name(name, into)),
            runs: voxels::joined(runs),
            ..Region::default()
        };
        lesions.into_iter().zip(1..=MOST_LESIONS).map(region).collect()
    }
}
