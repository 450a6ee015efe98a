//! States the elements that the reader does not apply, in terms that are the same in every transfer syntax.

use std::collections::BTreeMap;

use dicom_core::{DataDictionary, Tag, VR};
use dicom_dictionary_std::{StandardDataDictionary, tags};

use super::data_set::{DataSet, Value};
use super::purpose::{self, PATIENT_GROUP};
use crate::unapplied::{Content, Purpose, Unapplied};

/// A longer list of numbers is a table, which nobody reads in a message.
const MOST_QUOTED_BYTES: usize = 256;

/// The elements of a data set, which is `file` or one of its functional groups. Segments are known by `segment_names`
/// if those have them, and else by their numbers.
pub(super) fn unapplied(file: &DataSet, data_set: &DataSet, segment_names: &BTreeMap<i64, String>) -> Unapplied {
    let mut walk = Walk { file, segment_names, found: Unapplied::default() };
    walk.data_set(data_set, &Place::default());
    walk.found
}

struct Walk<'f> {
    file: &'f DataSet<'f>,
    segment_names: &'f BTreeMap<i64, String>,
    found: Unapplied,
}

/// The sequences that an element is in.
#[derive(Clone, Default)]
struct Place {
    /// What its name starts with.
    prefix: String,
    segment: Option<String>,
    purpose: Option<Purpose>,
    has_public_codes: bool,
    /// Whether it is about the patient, or is of a vendor's own.
    is_confidential: bool,
}

impl Walk<'_> {
    fn data_set(&mut self, data_set: &DataSet, place: &Place) {
        for (tag, value) in data_set.elements() {
            let vr = if let &Value::Bytes { vr, .. } = value { vr } else { VR::SQ };
            let Some(purpose) = purpose::of(tag, vr, place.purpose) else { continue };
            let is_confidential = place.is_confidential || tag.group() == PATIENT_GROUP || purpose::is_private(tag);
            let entry = StandardDataDictionary.by_tag(tag).filter(|_| !purpose::is_private(tag));
            let name =
                entry.map_or_else(|| format!("{}{tag}", place.prefix), |entry| place.prefix.clone() + entry.alias);
            let contents = match value {
                Value::Items(items) => {
                    let has_public_codes = purpose::has_public_codes(tag);
                    let (segment, purpose) = (place.segment.clone(), Some(purpose));
                    self.items(items, &Place { prefix: name, segment, purpose, has_public_codes, is_confidential });
                    continue;
                }
                Value::Fragments(fragments) => vec![Content::Hidden(fragments.concat())],
                &Value::Bytes { bytes, vr, is_big_endian } => {
                    let is_quotable = !is_confidential && bytes.len() <= MOST_QUOTED_BYTES;
                    let quoted = is_quotable.then(|| self.quoted(data_set, tag, vr, place)).flatten();
                    quoted.unwrap_or_else(|| self.hidden(tag, bytes, vr, is_big_endian).into_iter().collect())
                }
            };
            for content in contents {
                self.found.state_of(place.segment.as_deref(), &name, purpose, content);
            }
        }
    }

    fn items(&mut self, items: &[DataSet], sequence: &Place) {
        for (item, number) in items.iter().zip(1..) {
            let segment = [tags::SEGMENT_NUMBER, tags::ROI_NUMBER, tags::REFERENCED_ROI_NUMBER]
                .into_iter()
                .find_map(|tag| Some(item.number(tag).ok()?? as i64))
                .filter(|_| sequence.segment.is_none());
            let mut place = sequence.clone();
            if let Some(segment) = segment {
                place.segment = Some(self.found.segment(segment, self.segment_names.get(&segment).map(String::as_str)));
                place.prefix.clear();
            } else {
                let name = &sequence.prefix;
                place.prefix = if number == 1 { format!("{name}.") } else { format!("{name}[{number}].") };
            }
            self.data_set(item, &place);
        }
    }

    /// Numbers and codes. All other text may hold a name.
    fn quoted(&self, data_set: &DataSet, tag: Tag, vr: VR, place: &Place) -> Option<Vec<Content>> {
        match vr {
            VR::DS | VR::IS | VR::US | VR::UL | VR::SS | VR::SL | VR::FL | VR::FD => {
                Some(data_set.all_numbers(tag).ok()?.into_iter().map(Content::Number).collect())
            }
            _ if vr == VR::CS || (place.has_public_codes && matches!(vr, VR::SH | VR::LO)) => {
                let word = Some(data_set.word(tag)).filter(|word| !word.is_empty());
                Some(word.map(|word| Content::Quoted(self.file.label(word))).into_iter().collect())
            }
            _ => None,
        }
    }

    /// `None` if it is empty, which is as good as absent.
    fn hidden(&self, tag: Tag, bytes: &[u8], vr: VR, is_big_endian: bool) -> Option<Content> {
        let width = match vr {
            VR::US | VR::SS | VR::OW | VR::AT => 2,
            VR::UL | VR::SL | VR::FL | VR::OF | VR::OL => 4,
            VR::FD | VR::OD | VR::OV | VR::SV | VR::UV => 8,
            _ => 1,
        };
        let is_text = matches!(vr, VR::SH | VR::LO | VR::ST | VR::LT | VR::UT | VR::UC | VR::PN);
        let mut bytes = if is_text && !purpose::is_private(tag) {
            self.file.text(bytes).trim_end_matches(['\0', ' ', '^']).trim_start().into()
        } else {
            bytes.to_vec()
        };
        if is_big_endian {
            bytes.chunks_mut(width).for_each(<[u8]>::reverse);
        }
        (!bytes.is_empty()).then_some(Content::Hidden(bytes))
    }
}
