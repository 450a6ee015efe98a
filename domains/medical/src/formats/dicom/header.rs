//! What a DICOM header says of each frame.

use dicom_core::{DataDictionary, Tag, VR};
use dicom_dictionary_std::{StandardDataDictionary, tags};
use dicom_object::InMemDicomObject;
use glam::DVec3;

pub(super) trait Fields {
    /// `None` if the field is absent or empty.
    fn all_numbers(&self, tag: Tag) -> Result<Option<Vec<f64>>, String>;
    fn text(&self, tag: Tag) -> Option<String>;
    fn items(&self, tag: Tag) -> &[InMemDicomObject];

    fn numbers<const N: usize>(&self, tag: Tag) -> Result<Option<[f64; N]>, String> {
        self.all_numbers(tag)?.map(|numbers| numbers.try_into().map_err(|_| unusable(tag))).transpose()
    }

    fn number(&self, tag: Tag) -> Result<Option<f64>, String> {
        Ok(self.numbers(tag)?.map(|[number]| number))
    }
}

pub(super) fn unusable(tag: Tag) -> String {
    format!("its {} is missing or unusable.", StandardDataDictionary.by_tag(tag).map_or("header", |entry| entry.alias))
}

impl Fields for InMemDicomObject {
    fn all_numbers(&self, tag: Tag) -> Result<Option<Vec<f64>>, String> {
        let Some(field) = self.get(tag) else { return Ok(None) };
        let own_vr = StandardDataDictionary.by_tag(tag).map(|entry| entry.vr.relaxed());
        let numbers: Option<Vec<_>> = match (field.vr(), own_vr) {
            // A field of unknown type holds its bytes as they would be with its own.
            (VR::UN, Some(VR::US)) => field
                .to_bytes()
                .ok()
                .map(|bytes| bytes.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it).into()).collect()),
            (_, Some(VR::DS | VR::IS)) => {
                let text = self.text(tag).unwrap_or_default().replace(',', ".");
                text.split_terminator('\\').map(|number| number.trim().parse().ok()).collect()
            }
            _ => field.to_multi_float64().ok(),
        };
        let numbers = numbers.filter(|all| all.iter().all(|it| it.is_finite())).ok_or_else(|| unusable(tag))?;
        Ok(Some(numbers).filter(|numbers| !numbers.is_empty()))
    }

    fn text(&self, tag: Tag) -> Option<String> {
        let field = self.get(tag)?;
        let text = if field.vr() == VR::UN {
            String::from_utf8_lossy(&field.to_bytes().ok()?).into_owned()
        } else {
            field.to_str().ok()?.into_owned()
        };
        Some(text.trim_matches([' ', '\0']).to_owned())
    }

    fn items(&self, tag: Tag) -> &[InMemDicomObject] {
        self.get(tag).and_then(|field| field.items()).unwrap_or_default()
    }
}

pub(super) struct Frame {
    /// The centre of its first pixel.
    pub(super) position: Option<DVec3>,
    /// Along a row, and down a column.
    pub(super) directions: Option<[DVec3; 2]>,
    /// Between columns, and between rows.
    pub(super) spacing: Option<[f64; 2]>,
    /// Between slices, as stated. Positions overrule it.
    pub(super) stated_step: Option<f64>,
    pub(super) slope: f64,
    pub(super) intercept: f64,
    pub(super) segment: Option<i64>,
}

impl Frame {
    pub(super) fn new(file: &InMemDicomObject, index: usize) -> Result<Self, String> {
        // An enhanced image keeps each kind of field in a group: the frame's own, or else one that all share.
        let groups = [
            file.items(tags::PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE).get(index),
            file.items(tags::SHARED_FUNCTIONAL_GROUPS_SEQUENCE).first(),
        ];
        let group = |sequence| groups.iter().flatten().find_map(|groups| groups.items(sequence).first());
        let holder = |sequence| group(sequence).unwrap_or(file);
        let (measures, values) =
            (holder(tags::PIXEL_MEASURES_SEQUENCE), holder(tags::PIXEL_VALUE_TRANSFORMATION_SEQUENCE));
        if !values.items(tags::MODALITY_LUT_SEQUENCE).is_empty() {
            return Err("its values go through a modality look-up table, which is not supported.".to_owned());
        }
        let directions = holder(tags::PLANE_ORIENTATION_SEQUENCE).numbers::<6>(tags::IMAGE_ORIENTATION_PATIENT)?;
        let directions = directions.and_then(|both| {
            Some([DVec3::from_slice(&both[..3]).try_normalize()?, DVec3::from_slice(&both[3..]).try_normalize()?])
        });
        let mut position =
            holder(tags::PLANE_POSITION_SEQUENCE).numbers(tags::IMAGE_POSITION_PATIENT)?.map(DVec3::from_array);
        if group(tags::PLANE_POSITION_SEQUENCE).is_none() && index > 0 {
            // The file's own position is its first frame's. A dose grid lists how far the others are from it.
            let offsets = file.all_numbers(tags::GRID_FRAME_OFFSET_VECTOR)?;
            let offset = offsets.and_then(|offsets| Some(offsets.get(index)? - offsets[0]));
            position = position
                .zip(offset)
                .zip(directions)
                .map(|((first, offset), [along, down])| first + along.cross(down) * offset);
        }
        let spacing = measures.numbers(tags::PIXEL_SPACING)?.filter(|&[a, b]| a > 0.0 && b > 0.0);
        let spacing = spacing.or(file.numbers(tags::IMAGER_PIXEL_SPACING)?.filter(|&[a, b]| a > 0.0 && b > 0.0));
        let segment = group(tags::SEGMENT_IDENTIFICATION_SEQUENCE).map(|it| it.number(tags::REFERENCED_SEGMENT_NUMBER));
        Ok(Self {
            position,
            directions,
            spacing: spacing.map(|[between_rows, between_columns]| [between_columns, between_rows]),
            stated_step: measures.number(tags::SPACING_BETWEEN_SLICES)?.map(f64::abs).filter(|&step| step > 0.0),
            slope: values
                .number(tags::RESCALE_SLOPE)?
                .or(file.number(tags::DOSE_GRID_SCALING)?)
                .filter(|&it| it != 0.0)
                .unwrap_or(1.0),
            intercept: values.number(tags::RESCALE_INTERCEPT)?.unwrap_or_default(),
            segment: segment.transpose()?.flatten().map(|number| number as i64),
        })
    }
}
