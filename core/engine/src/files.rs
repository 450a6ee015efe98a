//! Finds the images in folders, and matches those of two folders by relative path.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use walkdir::WalkDir;
use wildmatch::WildMatch;

/// The names of the files and folders that say nothing of any image. Every other file counts.
const HARMLESS_NAMES: [&str; 3] = [
    // What file managers, archivers and version control leave.
    ".DS_Store ._* __MACOSX Thumbs.db desktop.ini .directory .git .gitkeep .gitignore .gitattributes .hg .svn",
    // What shows that a program has a file open.
    "*.lock *.lck .~lock.*# ~$* .*.swp *.dwl *.dwl2 *-shm",
    // Indexes, which a program makes again from the data.
    "*.qix *.sbn *.sbx *.ain *.aih *.atx *.spx DICOMDIR",
];

/// Whether a relative path is, or lies in, something that says nothing of any image, such as `.DS_Store` or a lock file.
pub fn is_harmless_file(relative: impl AsRef<Path>) -> bool {
    static PATTERNS: LazyLock<Vec<WildMatch>> = LazyLock::new(|| {
        HARMLESS_NAMES.iter().flat_map(|names| names.split(' ')).map(WildMatch::new_case_insensitive).collect()
    });
    let mut names = relative.as_ref().iter().map(OsStr::to_string_lossy);
    names.any(|name| PATTERNS.iter().any(|pattern| pattern.matches(&name)))
}

/// Whether a path's extension is one of these, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// The images under a folder.
#[derive(Debug, Default)]
pub struct Found {
    /// Their paths from the folder, sorted. What could not be looked at is among them, so that it becomes an error.
    pub images: Vec<PathBuf>,
    /// The paths of all files that are neither images nor harmless, sorted.
    pub other_files: Vec<PathBuf>,
    /// The paths of the [harmless](is_harmless_file) files and folders, sorted. Nothing in such a folder was looked at.
    pub harmless: Vec<PathBuf>,
}

/// Walks a folder, through links, and past the folders that are harmless.
pub fn find(folder: &Path, is_image: impl Fn(&Path) -> bool) -> Found {
    let (mut images, mut other_files, mut harmless) = (Vec::new(), Vec::new(), Vec::new());
    let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_owned();
    let mut walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if is_harmless_file(entry.file_name()) || is_image(entry.path()) => {
                if is_harmless_file(entry.file_name()) { &mut harmless } else { &mut images }
                    .push(relative(entry.path()));
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
            }
            Ok(entry) => other_files.extend((!entry.file_type().is_dir()).then(|| relative(entry.path()))),
            // A link back to a folder above leads to nothing that is not walked anyway.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => images.extend(error.path().map(relative)),
        }
    }
    Found { images, other_files, harmless }
}

/// An image's path in either folder.
#[derive(Debug, PartialEq, Eq)]
pub enum Sides {
    /// It is in both: the baseline's path, then the candidate's.
    Both(PathBuf, PathBuf),
    /// It is in the baseline's folder only.
    Baseline(PathBuf),
    /// It is in the candidate's folder only.
    Candidate(PathBuf),
}

impl Sides {
    /// The path that names the case: the baseline's, if there is one.
    pub fn path(&self) -> &Path {
        let (Self::Both(path, _) | Self::Baseline(path) | Self::Candidate(path)) = self;
        path
    }
}

/// Matches relative paths. Where that leaves no doubt, the extension does not count, so formats may differ.
pub fn match_up(baselines: Vec<PathBuf>, candidates: Vec<PathBuf>) -> Vec<Sides> {
    let mut alike: BTreeMap<PathBuf, [Vec<PathBuf>; 2]> = BTreeMap::new();
    for (side, paths) in [baselines, candidates].into_iter().enumerate() {
        for path in paths {
            let of_stem = &mut alike.entry(stem(&path)).or_default()[side];
            // There is nearly always just one, and a push alone would make room for four.
            of_stem.reserve_exact(1);
            of_stem.push(path);
        }
    }
    let mut matched = Vec::with_capacity(alike.len());
    for [baselines, mut candidates] in alike.into_values() {
        let is_unambiguous = baselines.len() == 1 && candidates.len() == 1;
        for baseline in baselines.iter().cloned() {
            let extension = |path: &Path| path.extension().map(OsStr::to_ascii_lowercase);
            let is_alike = |other: &&PathBuf| extension(other) == extension(&baseline);
            let is_only_one = baselines.iter().filter(is_alike).count() == 1;
            let exact = candidates.iter().position(|candidate| is_unambiguous || *candidate == baseline);
            matched.push(match exact.or_else(|| candidates.iter().position(|it| is_only_one && is_alike(&it))) {
                Some(index) => Sides::Both(baseline, candidates.remove(index)),
                None => Sides::Baseline(baseline),
            });
        }
        matched.extend(candidates.into_iter().map(Sides::Candidate));
    }
    matched
}

/// A path without its extension, of which `.nii.gz` and `.seg.nrrd` are one each.
pub fn stem(path: &Path) -> PathBuf {
    let name = path.as_os_str().to_string_lossy().to_ascii_lowercase();
    let stem = path.with_extension("");
    if [".gz", ".seg.nrrd"].iter().any(|end| name.ends_with(end)) { stem.with_extension("") } else { stem }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths<const N: usize>(names: [&str; N]) -> Vec<PathBuf> {
        names.map(PathBuf::from).into()
    }

    #[test]
    fn finds_images_in_subfolders_and_lists_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["b.img", "sub/a.img", "notes.txt", ".d.img", "._b.img", ".git/c.img", "series.img/slice"] {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let found = find(folder.path(), |path| path.extension().is_some_and(|extension| extension == "img"));
        assert_eq!(found.images, paths([".d.img", "b.img", "series.img", "sub/a.img"]));
        assert_eq!(found.other_files, paths(["notes.txt"]));
        assert_eq!(found.harmless, paths(["._b.img", ".git"]));
    }

    #[test]
    fn an_extension_counts_only_where_it_must() {
        let matched = match_up(paths(["a.img", "b.IMG", "b.img", "c.img"]), paths(["a.pic", "b.img", "d.img"]));
        let expected = [
            Sides::Both("a.img".into(), "a.pic".into()),
            Sides::Baseline("b.IMG".into()),
            Sides::Both("b.img".into(), "b.img".into()),
            Sides::Baseline("c.img".into()),
            Sides::Candidate("d.img".into()),
        ];
        assert_eq!(matched, expected);
    }
}
