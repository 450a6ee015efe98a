//! What a DICOM header says of each frame.

use dicom_dictionary_std::tags;
use glam::DVec3;

use super::data_set::DataSet;

pub(super) struct Frame {
    /// The centre of its first pixel.
    pub(super) position: Option<DVec3>,
    /// Along a row, and down a column.
    pub(super) directions: Option<[DVec3; 2]>,
    /// Between columns, and between rows.
    pub(super) spacing: Option<[f64; 2]>,
    /// Between slices, as stated. Positions overrule it.
    pub(super) stated_step: Option<f64>,
    pub(super) thickness: Option<f64>,
    pub(super) slope: f64,
    pub(super) intercept: f64,
    pub(super) segment: Option<i64>,
    /// What a viewer calls it: its instance number or, in a file of many frames, its place there.
    pub(super) number: Option<i64>,
}

impl Frame {
    /// A dose grid lists the `offsets` of its frames along their normal.
    pub(super) fn new(file: &DataSet, index: usize, offsets: &[f64]) -> Result<Self, String> {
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
            // The file's own position is its first frame's.
            let offset = offsets.get(index).map(|offset| offset - offsets[0]);
            position = position
                .zip(offset)
                .zip(directions)
                .map(|((first, offset), [along, down])| first + along.cross(down) * offset);
        }
        let spacing = measures.numbers(tags::PIXEL_SPACING)?.filter(|&[a, b]| a > 0.0 && b > 0.0);
        let spacing = spacing.or(file.numbers(tags::IMAGER_PIXEL_SPACING)?.filter(|&[a, b]| a > 0.0 && b > 0.0));
        let spacing = spacing.or_else(|| ultrasound_spacing(file));
        let segment = group(tags::SEGMENT_IDENTIFICATION_SEQUENCE).map(|it| it.number(tags::REFERENCED_SEGMENT_NUMBER));
        let lenient = |tag| file.number(tag).ok().flatten().map(|number| number as i64);
        let is_one_of_many = lenient(tags::NUMBER_OF_FRAMES).is_some_and(|count| count > 1);
        Ok(Self {
            number: if is_one_of_many { i64::try_from(index + 1).ok() } else { lenient(tags::INSTANCE_NUMBER) },
            position,
            directions,
            spacing: spacing.map(|[between_rows, between_columns]| [between_columns, between_rows]),
            stated_step: measures.number(tags::SPACING_BETWEEN_SLICES)?.map(f64::abs).filter(|&step| step > 0.0),
            thickness: measures.number(tags::SLICE_THICKNESS).ok().flatten().filter(|&it| it > 0.0),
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

/// Between rows and between columns, if all regions of an ultrasound image are in centimetres and have one scale.
fn ultrasound_spacing(file: &DataSet) -> Option<[f64; 2]> {
    const CENTIMETRES: i64 = 3;
    let axes = [
        (tags::PHYSICAL_UNITS_Y_DIRECTION, tags::PHYSICAL_DELTA_Y),
        (tags::PHYSICAL_UNITS_X_DIRECTION, tags::PHYSICAL_DELTA_X),
    ];
    let mut spacings = file.items(tags::SEQUENCE_OF_ULTRASOUND_REGIONS).iter().map(|region| {
        let [down, across] = axes.map(|(unit, step)| {
            let is_length = region.number(unit).ok()?? as i64 == CENTIMETRES;
            region.number(step).ok()?.filter(|&step| is_length && step > 0.0).map(|centimetres| centimetres * 10.0)
        });
        Some([down?, across?])
    });
    let first = spacings.next()?;
    first.filter(|_| spacings.all(|spacing| spacing == first))
}
