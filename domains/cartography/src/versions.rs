//! Reads one map, or two that are to be compared.

use std::path::Path;

use imvar_api::{Scene, SceneBuilder, Space};
use imvar_engine::ReadError;

use crate::draft::{Draft, Plan};
use crate::formats::{self, Format};
use crate::options::Options;
use crate::raster;

type Read<T> = Result<T, ReadError>;

pub(crate) fn one(path: &Path, options: &Options) -> Read<Scene<'static>> {
    let mut draft = formats::read(path, options)?;
    let plan = Plan::alone(&draft, options);
    if !plan.suits(&draft) {
        draft = formats::read(path, &options.in_own_coordinates())?;
    }
    let anchor = draft.anchor().unwrap_or_default();
    draft.place(&plan, anchor).map_err(ReadError::new)
}

pub(crate) fn both(paths: [&Path; 2], options: &Options) -> [Read<Scene<'static>>; 2] {
    let nothing = || SceneBuilder::new(Space::GLOBE, "").finish();
    let failed = |drafts: [Read<Draft>; 2]| drafts.map(|draft| draft.map(|_| nothing()));
    let mut drafts = match read(paths, options) {
        [Ok(before), Ok(after)] => [before, after],
        drafts => return failed(drafts),
    };
    let plans = match Plan::of_both(drafts.each_ref(), options) {
        Ok(plans) => plans,
        Err(why) => return [Ok(nothing()), Err(ReadError::new(why))],
    };
    if !plans.iter().zip(&drafts).all(|(plan, draft)| plan.suits(draft)) {
        drop(drafts);
        drafts = match read(paths, &options.in_own_coordinates()) {
            [Ok(before), Ok(after)] => [before, after],
            drafts => return failed(drafts),
        };
    }
    let anchor = drafts.iter().find_map(Draft::anchor).unwrap_or_default();
    let [before, after] = drafts;
    let placed = rayon::join(|| before.place(&plans[0], anchor), || after.place(&plans[1], anchor));
    <[_; 2]>::from(placed).map(|scene| scene.map_err(ReadError::new))
}

fn read(paths: [&Path; 2], options: &Options) -> [Read<Draft>; 2] {
    if paths.map(Format::of) == [Some(Format::GeoTiff); 2] {
        return raster::read_both(paths, options);
    }
    rayon::join(|| formats::read(paths[0], options), || formats::read(paths[1], options)).into()
}
