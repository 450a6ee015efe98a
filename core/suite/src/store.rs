//! Images, compressed and named by their content. One that many cases share is stored once.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::disk::{self, Destination, Staged, Survives};
use crate::error::{At, Error, Result};
use crate::image::ImageId;
use crate::scratch::Scratch;

/// On patterns, higher levels save a few percent and take many times as long.
const ZSTD_LEVEL: i32 = 9;

/// An unpacked image. The file goes when this is dropped.
#[derive(Debug)]
pub struct ImageFile {
    path: PathBuf,
    _folder: Scratch,
}

impl ImageFile {
    /// Where it is. The name ends in the image's extension.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

pub(crate) struct Store {
    folder: PathBuf,
    staging: PathBuf,
    survives: Survives,
}

impl Store {
    /// For images that cannot be made again.
    pub(crate) fn lasting(folder: PathBuf, staging: PathBuf) -> Self {
        Self { folder, staging, survives: Survives::PowerCut }
    }

    /// For images that a run can make again.
    pub(crate) fn passing(folder: PathBuf) -> Self {
        Self { staging: folder.clone(), folder, survives: Survives::Kill }
    }

    pub(crate) fn path(&self, image: &ImageId) -> PathBuf {
        Self::path_in(&self.folder, image)
    }

    /// The first two digits of the hash make a subfolder, so that no folder grows too long to list.
    pub(crate) fn path_in(folder: &Path, image: &ImageId) -> PathBuf {
        let name = format!("{image}.zst");
        folder.join(&name[..2]).join(&name)
    }

    pub(crate) fn contains(&self, image: &ImageId) -> bool {
        self.path(image).is_file()
    }

    /// Stores a file under its id. It writes over an earlier copy, which mends one that was damaged.
    pub(crate) fn put(&self, image: &ImageId, file: &Path) -> Result<()> {
        let source = File::open(file).at(file)?;
        let pack = |packed: &mut File| {
            let mut encoder = zstd::Encoder::new(packed, ZSTD_LEVEL)?;
            // Told the size, zstd sets up tables to fit it and not for a stream of any length.
            encoder.set_pledged_src_size(Some(source.metadata()?.len()))?;
            io::copy(&mut &source, &mut encoder)?;
            encoder.finish().map(drop)
        };
        self.write(image, pack)
    }

    /// Takes an image from another store, once it is sure that the bytes are those that the id names.
    pub(crate) fn copy_from(&self, other: &Self, image: &ImageId) -> Result<()> {
        other.verify(image)?;
        let mut source = other.open(image)?;
        self.write(image, |copy| io::copy(&mut source, copy).map(drop))
    }

    /// Stores an image that is packed already.
    pub(crate) fn write(&self, image: &ImageId, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        Staged::new(Destination::by_way_of(&self.staging, self.path(image)), self.survives, write)?.commit()
    }

    pub(crate) fn unpack(&self, image: &ImageId, folder: Scratch) -> Result<ImageFile> {
        self.verify(image)?;
        let (packed, path) = (self.open(image)?, folder.path().join(image.extension.on("image")));
        File::create(&path).and_then(|file| zstd::stream::copy_decode(packed, file)).at(&path)?;
        Ok(ImageFile { path, _folder: folder })
    }

    /// Every image in the store. Files of other kinds are not its own, and it leaves them alone.
    pub(crate) fn images(&self) -> Result<Vec<ImageId>> {
        let id = |path: &PathBuf| {
            let image = ImageId::try_from(path.file_stem()?.to_str()?.to_owned()).ok()?;
            (self.path(&image) == *path).then_some(image)
        };
        let mut images = Vec::new();
        for folder in self.subfolders()? {
            images.extend(disk::list(&folder)?.iter().filter_map(id));
        }
        Ok(images)
    }

    pub(crate) fn remove(&self, image: &ImageId) -> Result<()> {
        disk::remove(&self.path(image))
    }

    pub(crate) fn remove_unfinished(&self) -> Result<()> {
        self.subfolders()?.iter().chain([&self.staging]).try_for_each(|folder| disk::remove_unfinished(folder))
    }

    fn subfolders(&self) -> Result<Vec<PathBuf>> {
        Ok(disk::list(&self.folder)?.into_iter().filter(|path| path.is_dir()).collect())
    }

    fn open(&self, image: &ImageId) -> Result<File> {
        let path = self.path(image);
        let file = disk::if_present(File::open(&path)).at(&path)?;
        file.ok_or_else(|| {
            Error::invalid(
                path.display(),
                "the image is missing from the store. Restore the folder that `store` names.",
            )
        })
    }

    fn verify(&self, image: &ImageId) -> Result<()> {
        let mut hasher = blake3::Hasher::new();
        match zstd::stream::copy_decode(self.open(image)?, &mut hasher) {
            Ok(()) if hasher.finalize() == image.hash => Ok(()),
            _ => Err(Error::invalid(
                self.path(image).display(),
                "the image is damaged: it does not match its hash. Restore it from git.",
            )),
        }
    }
}
