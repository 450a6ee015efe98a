//! Reads one map, or two that are to be compared.

use std::path::Path;

use imvar_api::{Scene, SceneBuilder, Space};
use imvar_engine::ReadError;

use crate::converted::{Converted, Foreign};
use crate::draft::{Draft, Plan};
use crate::formats::{self, Format};
use crate::options::Options;
use crate::raster;

type Read<T> = Result<T, ReadError>;

/// A map in a format that is read here. It may be read twice, and is converted once.
struct Source<'p> {
    path: &'p Path,
    converted: Option<Converted>,
}

impl<'p> Source<'p> {
    fn new(path: &'p Path) -> Read<Self> {
        Ok(Self { path, converted: Foreign::of(path).map(|format| format.convert(path)).transpose()? })
    }

    fn read(&self, options: &Options) -> Read<Draft> {
        let Some(Converted { file, header }) = &self.converted else { return formats::read(self.path, options) };
        let draft = formats::read(&file.path, options)?;
        let mut scene = SceneBuilder::from(draft.scene);
        header.write_to(&mut scene);
        Ok(Draft { scene: scene.finish(), ..draft })
    }
}

pub(crate) fn one(path: &Path, options: &Options) -> Read<Scene<'static>> {
    let source = Source::new(path)?;
    let mut draft = source.read(options)?;
    let plan = Plan::alone(&draft, options);
    if !plan.suits(&draft) {
        draft = source.read(&options.in_own_coordinates())?;
    }
    let anchor = draft.anchor().unwrap_or_default();
    draft.place(&plan, anchor).map_err(ReadError::new)
}

pub(crate) fn both(paths: [&Path; 2], options: &Options) -> [Read<Scene<'static>>; 2] {
    let nothing = || SceneBuilder::new(Space::GLOBE, "").finish();
    let failed = |drafts: [Read<Draft>; 2]| drafts.map(|draft| draft.map(|_| nothing()));
    let sources = match rayon::join(|| Source::new(paths[0]), || Source::new(paths[1])) {
        (Ok(before), Ok(after)) => [before, after],
        sources => return <[_; 2]>::from(sources).map(|source| source.map(|_| nothing())),
    };
    let mut drafts = match read(&sources, options) {
        [Ok(before), Ok(after)] => [before, after],
        drafts => return failed(drafts),
    };
    let plans = match Plan::of_both(drafts.each_ref(), options) {
        Ok(plans) => plans,
        Err(why) => return [Ok(nothing()), Err(ReadError::new(why))],
    };
    if !plans.iter().zip(&drafts).all(|(plan, draft)| plan.suits(draft)) {
        drop(drafts);
        drafts = match read(&sources, &options.in_own_coordinates()) {
            [Ok(before), Ok(after)] => [before, after],
            drafts => return failed(drafts),
        };
    }
    let anchor = drafts.iter().find_map(Draft::anchor).unwrap_or_default();
    let [before, after] = drafts;
    let placed = rayon::join(|| before.place(&plans[0], anchor), || after.place(&plans[1], anchor));
    <[_; 2]>::from(placed).map(|scene| scene.map_err(ReadError::new))
}

fn read(sources: &[Source; 2], options: &Options) -> [Read<Draft>; 2] {
    let paths = sources.each_ref().map(|source| source.path);
    if paths.map(Format::of) == [Some(Format::GeoTiff); 2] {
        return raster::read_both(paths, options);
    }
    rayon::join(|| sources[0].read(options), || sources[1].read(options)).into()
}
