//! The values of a data set's fields, as numbers, text and items.

use dicom_core::{DataDictionary, Tag, VR};
use dicom_dictionary_std::{StandardDataDictionary, tags};
use dicom_encoding::text::{SpecificCharacterSet, TextCodec};

use super::data_set::{DataSet, Value};
use crate::samples::{Coding, Number};

pub(super) fn unusable(tag: Tag) -> String {
    format!("its {} is missing or unusable.", StandardDataDictionary.by_tag(tag).map_or("header", |entry| entry.alias))
}

impl<'b> DataSet<'b> {
    /// None if the field is absent.
    pub(super) fn all_numbers(&self, tag: Tag) -> Result<Vec<f64>, String> {
        let Some(&Value::Bytes { bytes, vr, is_big_endian }) = self.get(tag) else { return Ok(Vec::new()) };
        let binary = |number, width| {
            let coding = Coding { is_big_endian, ..Coding::plain(number, width) };
            Some(bytes.chunks_exact(width).map(|sample| coding.value(sample)).collect())
        };
        let numbers: Option<Vec<f64>> = match vr {
            VR::US => binary(Number::Unsigned, 2),
            VR::UL => binary(Number::Unsigned, 4),
            VR::SS => binary(Number::Signed, 2),
            VR::SL => binary(Number::Signed, 4),
            VR::FL => binary(Number::Float, 4),
            VR::FD => binary(Number::Float, 8),
            _ => {
                let text = String::from_utf8_lossy(self.word(tag)).replace(',', ".");
                text.split_terminator('\\').map(|number| number.trim().parse().ok()).collect()
            }
        };
        numbers.filter(|all| all.iter().all(|it| it.is_finite())).ok_or_else(|| unusable(tag))
    }

    /// `None` if the field is absent or empty.
    pub(super) fn numbers<const N: usize>(&self, tag: Tag) -> Result<Option<[f64; N]>, String> {
        let numbers = Some(self.all_numbers(tag)?).filter(|numbers| !numbers.is_empty());
        numbers.map(|numbers| numbers.try_into().map_err(|_| unusable(tag))).transpose()
    }

    pub(super) fn number(&self, tag: Tag) -> Result<Option<f64>, String> {
        Ok(self.numbers(tag)?.map(|[number]| number))
    }

    /// A code or an id, without its padding. It is empty if the field is absent.
    pub(super) fn word(&self, tag: Tag) -> &'b [u8] {
        let Some(&Value::Bytes { bytes, .. }) = self.get(tag) else { return &[] };
        bytes.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii()
    }

    /// Decodes what someone has called a segment, without any word that is the patient's name, id or date of birth.
    pub(super) fn label(&self, bytes: &[u8]) -> String {
        let words =
            |text: &str| text.split(|it: char| !it.is_alphanumeric()).map(str::to_lowercase).collect::<Vec<_>>();
        let own = [tags::PATIENT_NAME, tags::PATIENT_ID, tags::PATIENT_BIRTH_DATE].map(|tag| self.text(self.word(tag)));
        // Initials and small numbers also tell structures apart, as in `Lung_L` and `PTV 1`.
        let secrets: Vec<_> = own.iter().flat_map(|it| words(it)).filter(|word| word.chars().count() > 2).collect();
        let hidden = |piece: &str| {
            let word = piece.trim_end_matches(|it: char| !it.is_alphanumeric());
            if secrets.contains(&word.to_lowercase()) {
                format!("…{}", &piece[word.len()..])
            } else {
                piece.to_owned()
            }
        };
        self.text(bytes).split_inclusive(|it: char| !it.is_alphanumeric()).map(hidden).collect()
    }

    /// Decodes the text of a field of this data set or of one of its items.
    pub(super) fn text(&self, bytes: &[u8]) -> String {
        let codes = String::from_utf8_lossy(self.word(tags::SPECIFIC_CHARACTER_SET));
        let characters = codes.split('\\').find_map(SpecificCharacterSet::from_code).unwrap_or_default();
        characters.decode(bytes).unwrap_or_default()
    }

    pub(super) fn items(&self, tag: Tag) -> &[Self] {
        if let Some(Value::Items(items)) = self.get(tag) { items } else { &[] }
    }
}
