//! The fields of a scan's file that its reader does not apply, and which of them two versions must agree on.

use std::collections::{BTreeMap, HashSet};

use imvar_engine::Header;

/// What a field is there for. That decides when a difference in it is harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    /// It may say what the values mean, or where they lie. Any difference counts.
    Meaning,
    /// It says how the scan was made, or of whom. A candidate may leave it out, as anonymisers and converters do.
    Description,
    /// As `Description`, but under a threshold another pseudonym is only a note. A mask must stay its patient's.
    Identity,
    /// It steers a viewer. It is harmless under a threshold, which goes by the values alone.
    Display,
    /// As `Display`, but a file may do without it, as a mask does without a palette.
    Palette,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Content {
    Number(f64),
    /// Only for what cannot identify a person, such as a unit or a code.
    Quoted(String),
    Hidden(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    /// The segment or structure that it is about.
    segment: Option<String>,
    name: String,
    purpose: Purpose,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Unapplied {
    fields: BTreeMap<Key, Vec<Content>>,
    /// Also those that have no such field.
    segments: HashSet<String>,
    is_under_threshold: bool,
}

impl Unapplied {
    pub(crate) fn state(&mut self, name: impl Into<String>, purpose: Purpose, content: Content) {
        self.state_of(None, name, purpose, content);
    }

    /// A name that is stated again has a list of values.
    pub(crate) fn state_of(
        &mut self,
        segment: Option<&str>,
        name: impl Into<String>,
        purpose: Purpose,
        content: Content,
    ) {
        let key = Key { segment: segment.map(str::to_owned), name: name.into(), purpose };
        self.fields.entry(key).or_default().push(content);
    }

    /// What to call a segment in the names of its fields, which is what its region is paired by.
    pub(crate) fn segment(&mut self, number: i64, name: Option<&str>) -> String {
        let segment = name.filter(|name| !name.is_empty()).map_or_else(|| number.to_string(), str::to_lowercase);
        self.segments.insert(segment.clone());
        segment
    }

    /// Adds the fields of slices, in their order. One that is the same in all is stated once, however many they are.
    pub(crate) fn add_slices(&mut self, slices: Vec<Self>) {
        let (count, mut columns) = (slices.len(), BTreeMap::<Key, Vec<Vec<Content>>>::new());
        for (index, slice) in slices.into_iter().enumerate() {
            self.segments.extend(slice.segments);
            for (key, contents) in slice.fields {
                columns.entry(key).or_insert_with(|| vec![Vec::new(); count])[index] = contents;
            }
        }
        for (key, mut column) in columns {
            // A slice may do without these, as a file may.
            if matches!(key.purpose, Purpose::Palette | Purpose::Description) {
                column.retain(|contents| !contents.is_empty());
            }
            if column.iter().all(|contents| *contents == column[0]) {
                column.truncate(1);
            }
            // A slice that lacks the field keeps its place in the list.
            column
                .iter_mut()
                .filter(|contents| contents.is_empty())
                .for_each(|lacking| lacking.push(Content::Quoted(String::new())));
            self.fields.entry(key).or_default().extend(column.concat());
        }
    }

    /// Leaves out of a baseline and a candidate what may differ between them.
    pub(crate) fn reconcile([baseline, candidate]: [&mut Self; 2], are_of_one_format: bool, is_threshold: bool) {
        let keep_compared = |own: &mut Self, other: &Self, is_baseline: bool| {
            own.is_under_threshold = is_threshold;
            own.fields.retain(|key, _| {
                // A segment that is in one version only is a finding as a region.
                let has_partner = key.segment.as_ref().is_none_or(|segment| other.segments.contains(segment));
                match key.purpose {
                    Purpose::Display | Purpose::Palette if is_threshold => false,
                    _ if other.fields.contains_key(key) => true,
                    // No format has room for the fields of another.
                    _ if !are_of_one_format || !has_partner => false,
                    Purpose::Meaning | Purpose::Display => true,
                    Purpose::Description | Purpose::Identity => !is_baseline,
                    Purpose::Palette => false,
                }
            });
        };
        keep_compared(baseline, candidate, true);
        keep_compared(candidate, baseline, false);
    }

    pub(crate) fn into_header(self) -> Header {
        let mut header = Header::default();
        for (Key { segment, name, purpose }, contents) in self.fields {
            let name = segment.map_or_else(|| name.clone(), |segment| format!("{name} of segment {segment}"));
            for content in contents {
                match content {
                    Content::Number(number) => header.state(&name, number),
                    Content::Quoted(text) => header.state(&name, text.as_str()),
                    Content::Hidden(bytes) => header.state_bytes(&name, &bytes),
                }
            }
            if purpose == Purpose::Identity && self.is_under_threshold {
                header.make_incidental(&name);
            }
        }
        header
    }
}
