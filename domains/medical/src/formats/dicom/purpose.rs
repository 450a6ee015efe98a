//! Which elements of a DICOM file are applied or harmless, and what the others are there for.

use dicom_core::{Tag, VR};
use dicom_dictionary_std::tags;

use crate::unapplied::Purpose;

/// The reader applies these, so a change in one shows in the voxels, the grid or the regions.
const APPLIED: &[Tag] = &[
    tags::SPECIFIC_CHARACTER_SET,
    tags::SAMPLES_PER_PIXEL,
    tags::NUMBER_OF_FRAMES,
    tags::ROWS,
    tags::COLUMNS,
    tags::BITS_ALLOCATED,
    tags::BITS_STORED,
    tags::HIGH_BIT,
    tags::PIXEL_REPRESENTATION,
    tags::PIXEL_DATA,
    tags::FLOAT_PIXEL_DATA,
    tags::DOUBLE_FLOAT_PIXEL_DATA,
    tags::RESCALE_SLOPE,
    tags::RESCALE_INTERCEPT,
    tags::DOSE_GRID_SCALING,
    tags::IMAGE_POSITION_PATIENT,
    tags::IMAGE_ORIENTATION_PATIENT,
    tags::PIXEL_SPACING,
    tags::SPACING_BETWEEN_SLICES,
    tags::GRID_FRAME_OFFSET_VECTOR,
    // It is stated with the stack, where positions do not overrule it.
    tags::SLICE_THICKNESS,
    // These two are stated frame by frame.
    tags::SHARED_FUNCTIONAL_GROUPS_SEQUENCE,
    tags::PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE,
    tags::SEGMENT_NUMBER,
    tags::SEGMENT_LABEL,
    tags::REFERENCED_SEGMENT_NUMBER,
    tags::ROI_NUMBER,
    tags::ROI_NAME,
    tags::REFERENCED_ROI_NUMBER,
    tags::CONTOUR_DATA,
    tags::CONTOUR_GEOMETRIC_TYPE,
];

/// So are all UIDs, dates and times, but for a date of birth.
const HARMLESS: &[Tag] = &[
    // How it is stored.
    tags::PLANAR_CONFIGURATION,
    tags::EXTENDED_OFFSET_TABLE,
    tags::EXTENDED_OFFSET_TABLE_LENGTHS,
    tags::DATA_SET_TRAILING_PADDING,
    tags::LOSSY_IMAGE_COMPRESSION,
    tags::LOSSY_IMAGE_COMPRESSION_RATIO,
    tags::LOSSY_IMAGE_COMPRESSION_METHOD,
    tags::FRAME_INCREMENT_POINTER,
    tags::DIMENSION_ORGANIZATION_TYPE,
    tags::DIMENSION_INDEX_SEQUENCE,
    tags::TIMEZONE_OFFSET_FROM_UTC,
    // What wrote it, and from which files.
    tags::MANUFACTURER,
    tags::MANUFACTURER_MODEL_NAME,
    tags::DEVICE_SERIAL_NUMBER,
    tags::SOFTWARE_VERSIONS,
    tags::CONTRIBUTING_EQUIPMENT_SEQUENCE,
    tags::SEGMENT_ALGORITHM_NAME,
    tags::SEGMENTATION_ALGORITHM_IDENTIFICATION_SEQUENCE,
    tags::DERIVATION_DESCRIPTION,
    tags::DERIVATION_CODE_SEQUENCE,
    tags::DERIVATION_IMAGE_SEQUENCE,
    tags::SOURCE_IMAGE_SEQUENCE,
    tags::CONTOUR_IMAGE_SEQUENCE,
    // Running numbers.
    tags::SERIES_NUMBER,
    tags::INSTANCE_NUMBER,
    tags::IMAGE_INDEX,
    tags::IN_STACK_POSITION_NUMBER,
    tags::DIMENSION_INDEX_VALUES,
    tags::OBSERVATION_NUMBER,
    tags::CONTOUR_NUMBER,
    // What follows from the voxels and their places.
    tags::SLICE_LOCATION,
    tags::NUMBER_OF_SLICES,
    tags::IMAGES_IN_ACQUISITION,
    tags::NUMBER_OF_CONTOUR_POINTS,
    tags::ROI_VOLUME,
    tags::SEGMENTS_OVERLAP,
    tags::SMALLEST_IMAGE_PIXEL_VALUE,
    tags::LARGEST_IMAGE_PIXEL_VALUE,
    tags::SMALLEST_PIXEL_VALUE_IN_SERIES,
    tags::LARGEST_PIXEL_VALUE_IN_SERIES,
    tags::ICON_IMAGE_SEQUENCE,
];

const DISPLAY: &[Tag] = &[
    tags::PHOTOMETRIC_INTERPRETATION,
    tags::PRESENTATION_LUT_SHAPE,
    tags::WINDOW_CENTER,
    tags::WINDOW_WIDTH,
    tags::WINDOW_CENTER_WIDTH_EXPLANATION,
    tags::VOILUT_FUNCTION,
    tags::VOILUT_SEQUENCE,
    tags::PIXEL_PADDING_VALUE,
    tags::PIXEL_PADDING_RANGE_LIMIT,
    tags::RECOMMENDED_DISPLAY_CIE_LAB_VALUE,
    tags::RECOMMENDED_DISPLAY_GRAYSCALE_VALUE,
    tags::ROI_DISPLAY_COLOR,
];

const DESCRIPTION: &[Tag] =
    &[tags::STUDY_ID, tags::ACQUISITION_NUMBER, tags::POSITION_REFERENCE_INDICATOR, tags::IMAGE_COMMENTS];

/// Their codes name anatomy or a unit. A code elsewhere may stand for a person or a hospital.
const PUBLIC_CODES: &[Tag] = &[
    tags::SEGMENTED_PROPERTY_CATEGORY_CODE_SEQUENCE,
    tags::SEGMENTED_PROPERTY_TYPE_CODE_SEQUENCE,
    tags::SEGMENTED_PROPERTY_TYPE_MODIFIER_CODE_SEQUENCE,
    tags::RTROI_IDENTIFICATION_CODE_SEQUENCE,
    tags::ANATOMIC_REGION_SEQUENCE,
    tags::MEASUREMENT_UNITS_CODE_SEQUENCE,
];

pub(super) const PATIENT_GROUP: u16 = 0x0010;

/// `None` if it is applied or harmless. An element that is on no list has the purpose of the sequence that it is in.
pub(super) fn of(tag: Tag, vr: VR, of_sequence: Option<Purpose>) -> Option<Purpose> {
    // A private element has no type in a file of implicit syntax, so its type must not decide.
    let is_uid_or_date = matches!(vr, VR::UI | VR::DA | VR::TM | VR::DT) && !is_private(tag);
    let is_group_length = tag.element() == 0;
    if (is_uid_or_date && tag.group() != PATIENT_GROUP)
        || is_group_length
        || APPLIED.contains(&tag)
        || HARMLESS.contains(&tag)
    {
        return None;
    }
    let is_description = match tag {
        // The study and the equipment; the patient; a trial; the request; the visit.
        Tag(0x0008 | PATIENT_GROUP | 0x0012 | 0x0032 | 0x0038, _) => true,
        // The acquisition. The regions of an ultrasound image follow, and they give its scale.
        Tag(0x0018, element) => element < tags::SEQUENCE_OF_ULTRASOUND_REGIONS.element(),
        _ => is_private(tag) || DESCRIPTION.contains(&tag),
    };
    Some(match of_sequence {
        _ if DISPLAY.contains(&tag) => Purpose::Display,
        None if [tags::PATIENT_NAME, tags::PATIENT_ID].contains(&tag) => Purpose::Identity,
        Some(purpose) if !is_private(tag) => purpose,
        _ if is_description => Purpose::Description,
        _ => Purpose::Meaning,
    })
}

pub(super) fn is_private(tag: Tag) -> bool {
    tag.group() % 2 == 1
}

pub(super) fn has_public_codes(sequence: Tag) -> bool {
    PUBLIC_CODES.contains(&sequence)
}
