//! Accounts for every file in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Context;
use glob::{MatchOptions, Pattern};
use imvar_engine::files::{self, Found};
use imvar_report::{PassedOver, Reason};

use super::Profiles;
use super::file_types::{self, FileType};

/// The patterns of what to pass over.
pub(super) struct Skip(Vec<Pattern>);

impl Skip {
    pub(super) fn new(patterns: &[String]) -> anyhow::Result<Self> {
        let parse = |typed: &String| {
            Pattern::new(typed.trim_start_matches("./").trim_end_matches('/'))
                .with_context(|| format!("--skip {typed}: it is no glob"))
        };
        patterns.iter().map(parse).collect::<Result<_, _>>().map(Self)
    }

    /// Whether a pattern has the name or the path of a file, or of a folder that it is in.
    fn covers(&self, relative: &Path) -> bool {
        let options = MatchOptions { case_sensitive: false, require_literal_separator: true, ..MatchOptions::new() };
        let spellings =
            || relative.ancestors().filter_map(|path| Some([path.as_os_str(), path.file_name()?])).flatten();
        self.0.iter().any(|pattern| spellings().any(|it| pattern.matches_with(&it.to_string_lossy(), options)))
    }
}

/// What is in a folder, by paths from it. A file that is read as part of an image is in no list.
pub(super) struct Contents {
    pub(super) images: Vec<PathBuf>,
    /// Images too, but of a type that the profiles do not read.
    pub(super) unreadable: Vec<(PathBuf, FileType)>,
    pub(super) others: Vec<(PathBuf, Reason)>,
}

impl Contents {
    pub(super) fn of(folder: &Path, profiles: &Profiles, skip: &Skip) -> Self {
        let Found { mut images, other_files, hidden, .. } = files::find(folder, |path| profiles.recognises(path));
        let shapefiles = images.iter().filter(|image| file_types::is_shapefile(image));
        let shapefiles: HashSet<_> = shapefiles.map(|image| image.with_extension("")).collect();
        let parts: HashSet<_> = images.iter().flat_map(|image| profiles.parts(&folder.join(image))).collect();
        let is_part = |file: &Path| {
            parts.contains(&folder.join(file))
                || (file_types::is_shapefile_part(file) && shapefiles.contains(&file.with_extension("")))
        };

        let mut others: Vec<_> = hidden.into_iter().map(|path| (path, Reason::Hidden)).collect();
        others.extend(images.extract_if(.., |image| skip.covers(image)).map(|image| (image, Reason::Skipped)));
        let mut unreadable = Vec::new();
        for file in other_files.into_iter().filter(|file| !is_part(file)) {
            match FileType::of(&file) {
                _ if skip.covers(&file) => others.push((file, Reason::Skipped)),
                Some(file_type) => unreadable.push((file, file_type)),
                None => others.push((file, Reason::OtherType)),
            }
        }
        Self { images, unreadable, others }
    }

    /// All but the images, where there is no other version to hold them against.
    pub(super) fn passed_over(&self, folder: &Path) -> impl Iterator<Item = PassedOver> {
        let listed = move |file: &Path, reason| PassedOver::new(folder.join(file).display().to_string(), reason);
        let unreadable =
            self.unreadable.iter().map(move |(file, it)| listed(file, Reason::Unreadable).in_format(it.format));
        unreadable.chain(self.others.iter().map(move |(file, reason)| listed(file, *reason)))
    }
}

/// Whether a path is a folder of images, and not one image.
pub(super) fn is_collection(path: &Path, profiles: &Profiles) -> bool {
    path.is_dir() && !profiles.recognises(path)
}
