//! A zip file, of which each member is read, or harmless, or compared byte for byte.

use std::fs::File;
use std::io::{self, Read};

use imvar_engine::{Header, is_harmless_file};
use zip::ZipArchive;

use crate::formats::read_whole;

/// Of the members that are only compared, unpacked.
const MOST_COMPARED_BYTES: u64 = 16 << 30;

pub(crate) struct Archive {
    zip: ZipArchive<File>,
    /// The name and the index of each member that counts, and has not been taken.
    unread: Vec<(String, usize)>,
}

impl Archive {
    pub(crate) fn open(file: File) -> Result<Self, String> {
        let damaged = |error| format!("it is cut off, or no zip file ({error}).");
        let zip = ZipArchive::new(file).map_err(damaged)?;
        let names = zip.file_names().map(|name| Ok(name?.replace('\\', "/")));
        let names = names.collect::<Result<Vec<_>, _>>().map_err(damaged)?;
        let unread = names.into_iter().zip(0..).filter(|(name, _)| !name.ends_with('/') && !is_harmless_file(name));
        Ok(Self { unread: unread.collect(), zip })
    }

    /// Of the members that have not been taken.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.unread.iter().map(|(name, _)| name.as_str())
    }

    /// Reads the member of a name, in any case.
    pub(crate) fn take(&mut self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let Some(index) = self.pass_over(name) else { return Ok(None) };
        let member = self.zip.by_index(index)?;
        let size = member.size();
        // The checksum is only looked at by a read past the end.
        read_whole(member, size.saturating_add(1)).map(Some)
    }

    /// Leaves out a member that the profile does not want, and returns its index.
    pub(crate) fn pass_over(&mut self, name: &str) -> Option<usize> {
        let place = self.names().position(|own| own.eq_ignore_ascii_case(name))?;
        Some(self.unread.remove(place).1)
    }

    /// States each member that was not taken, under the name that it has in both versions.
    pub(crate) fn state_rest(
        mut self,
        header: &mut Header,
        lasting_name: impl Fn(&str) -> String,
    ) -> Result<(), String> {
        let mut left = MOST_COMPARED_BYTES;
        for (name, index) in self.unread {
            let mut hasher = blake3::Hasher::new();
            let member = self.zip.by_index(index).map_err(io::Error::from);
            let outcome = member.and_then(|member| hasher.update_reader(member.take(left + 1)).map(|_| ()));
            outcome.map_err(|error| format!("its member {name} cannot be read: {error}."))?;
            let too_large = || format!("it unpacks to more than the limit of {} GiB.", MOST_COMPARED_BYTES >> 30);
            left = left.checked_sub(hasher.count()).ok_or_else(too_large)?;
            header.state_hash(format!("member {}", lasting_name(&name)), hasher.finalize());
        }
        Ok(())
    }
}
