//! The fields of a NIfTI or an Analyze header that the reader does not apply.
//!
//! Harmless, and so left out, are `descrip`, where programs sign, the fields about time, since there is one volume, and
//! those that NIfTI only keeps from Analyze.

use super::{Header, LAYOUTS};
use crate::samples::{Number, word};
use crate::unapplied::{Content, Purpose, Unapplied};

#[derive(Clone, Copy)]
enum Kind {
    Real,
    /// Of so many bytes in each version.
    Whole([usize; 2]),
    /// Of up to so many bytes.
    Text(usize),
}

/// Each with its offset in NIfTI-1 and in NIfTI-2. ITK writes none of them, so a candidate may leave them out.
const FIELDS: [(&str, [usize; 2], Kind); 11] = [
    ("intent_code", [68, 504], Kind::Whole([2, 4])),
    ("intent_p1", [56, 80], Kind::Real),
    ("intent_p2", [60, 88], Kind::Real),
    ("intent_p3", [64, 96], Kind::Real),
    ("intent_name", [328, 508], Kind::Text(16)),
    ("dim_info", [39, 524], Kind::Whole([1, 1])),
    ("slice_code", [122, 496], Kind::Whole([1, 4])),
    ("slice_start", [74, 224], Kind::Whole([2, 8])),
    ("slice_end", [120, 232], Kind::Whole([2, 8])),
    ("slice_duration", [132, 208], Kind::Real),
    ("aux_file", [228, 320], Kind::Text(24)),
];
const WINDOW: [(&str, [usize; 2]); 2] = [("cal_max", [124, 192]), ("cal_min", [128, 200])];
/// Each with its offset and its length. No two programs read the orientation and the origin alike.
const OF_ANALYZE: [(&str, usize, usize, Purpose); 3] = [
    ("vox_units", 56, 4, Purpose::Description),
    ("orient and originator", 252, 7, Purpose::Meaning),
    ("patient_id", 283, 10, Purpose::Description),
];

impl Header {
    pub(super) fn unapplied(&self, extensions: &[u8]) -> Unapplied {
        let (mut found, version) = (Unapplied::default(), usize::from(self.layout.length != LAYOUTS[0].length));
        let number = |number: f64| number.is_normal().then_some(Content::Number(number));
        let hidden = |bytes: &[u8]| bytes.iter().any(|&byte| byte != 0).then(|| Content::Hidden(bytes.to_vec()));
        // Both versions are to give the same number, and the first has single precision.
        let real = |at: usize| number(f64::from(self.real(at, 0) as f32));
        let mut state = |name: &str, purpose, content: Option<Content>| {
            content.into_iter().for_each(|content| found.state(name, purpose, content));
        };
        for (name, offsets) in WINDOW {
            state(name, Purpose::Palette, real(offsets[version]));
        }
        if self.is_analyze {
            for (name, at, length, purpose) in OF_ANALYZE {
                state(name, purpose, hidden(&self.bytes[at..at + length]));
            }
            return found;
        }
        for (name, offsets, kind) in FIELDS {
            let at = offsets[version];
            let content = match kind {
                Kind::Real => real(at),
                Kind::Whole(widths) => number(self.number(at, Number::Signed, widths[version])),
                Kind::Text(length) => self.bytes[at..at + length].split(|&byte| byte == 0).next().and_then(hidden),
            };
            state(name, Purpose::Description, content);
        }
        state("the template space", Purpose::Description, self.template().map(|name| Content::Quoted(name.to_owned())));

        let mut rest =
            extensions.split_first_chunk::<4>().filter(|(flags, _)| flags[0] != 0).map_or(&[][..], |(_, rest)| rest);
        while let Some((size, code)) = rest.split_off(..4).zip(rest.split_off(..4)) {
            let [size, code] = [size, code].map(|bytes| word(bytes, self.is_big_endian) as usize);
            let data = rest.split_off(..size.saturating_sub(8).min(rest.len()));
            state(&format!("extension {code}"), Purpose::Description, data.and_then(hidden));
        }
        found
    }

    /// Programs write the codes for a scanner's and an aligned space as they like, so only the others say something.
    fn template(&self) -> Option<&'static str> {
        [1, 0].into_iter().find_map(|form| match self.whole(self.layout.qform_code, form) {
            ..=2 => None,
            3 => Some("Talairach"),
            4 => Some("MNI 152"),
            _ => Some("another template"),
        })
    }
}
