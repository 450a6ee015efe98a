//! Accounts for every file in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Context;
use glob::{MatchOptions, Pattern};
use imvar_engine::files::{self, Found};
use imvar_report::{PassedOver, Reason};

use super::Profiles;
use super::file_types::FileType;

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
    /// The files that the profiles do not read, with their type if they are known to be images too.
    pub(super) unread: Vec<(PathBuf, Option<FileType>)>,
    /// Those that are skipped or harmless.
    pub(super) excused: Vec<(PathBuf, Reason)>,
}

impl Contents {
    pub(super) fn of(folder: &Path, profiles: &Profiles, skip: &Skip) -> Self {
        let Found { mut images, other_files, harmless } = files::find(folder, |path| profiles.recognises(path));
        let parts: HashSet<_> = images.iter().flat_map(|image| profiles.parts(&folder.join(image))).collect();
        let is_part = |file: &Path| parts.contains(&folder.join(file));

        let (skipped, unread): (Vec<_>, Vec<_>) =
            other_files.into_iter().filter(|file| !is_part(file)).partition(|file| skip.covers(file));
        let skipped = images.extract_if(.., |image| skip.covers(image)).chain(skipped);
        let harmless = harmless.into_iter().map(|path| (path, Reason::Harmless));
        let excused = skipped.map(|file| (file, Reason::Skipped)).chain(harmless).collect();
        let unread = unread.into_iter().map(|file| (file.clone(), FileType::of(&file))).collect();
        Self { images, unread, excused }
    }

    /// All but the images, where there is no other version to hold them against.
    pub(super) fn passed_over(&self, folder: &Path) -> impl Iterator<Item = PassedOver> {
        let listed = move |file: &Path, reason| PassedOver::new(folder.join(file).display().to_string(), reason);
        let unread = self.unread.iter().map(move |(file, file_type)| {
            let reason = if file_type.is_some() { Reason::Unreadable } else { Reason::OtherType };
            listed(file, reason).in_format(file_type.map(|file_type| file_type.format))
        });
        unread.chain(self.excused.iter().map(move |(file, reason)| listed(file, *reason)))
    }
}

/// Whether a path is a folder of images, and not one image.
pub(super) fn is_collection(path: &Path, profiles: &Profiles) -> bool {
    path.is_dir() && !profiles.recognises(path)
}
