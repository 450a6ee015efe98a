//! Gathers the frames of one file, or of the files of a series, into a volume.

use std::collections::BTreeMap;

use dicom_dictionary_std::tags;

use super::data_set::DataSet;
use super::frame::Frame;
use super::stack::Stack;
use super::{elements, pixels};
use crate::formats::{Convert, Hints, Slice, Volume, pixel_grid};
use crate::samples::Coding;
use crate::unapplied::{Content, Purpose, Unapplied};

/// The frames that have been read.
pub(super) struct Reading<T> {
    frames: Vec<(Frame, T)>,
    /// The elements of each file, with the place of its first frame in `frames`.
    of_files: Vec<(usize, Unapplied)>,
    /// Those of each frame of a file that has many.
    of_frames: Vec<(usize, Unapplied)>,
    /// Those that such frames share.
    shared: Unapplied,
    size: Option<[u64; 2]>,
    segments: BTreeMap<i64, String>,
    is_fractional: bool,
    has_burned_in_text: bool,
}

impl<T: Clone> Reading<T> {
    pub(super) fn new() -> Self {
        Self {
            frames: Vec::new(),
            of_files: Vec::new(),
            of_frames: Vec::new(),
            shared: Unapplied::default(),
            size: None,
            segments: BTreeMap::new(),
            is_fractional: false,
            has_burned_in_text: false,
        }
    }

    pub(super) fn add(
        &mut self,
        file: &DataSet,
        syntax: &str,
        hints: &Hints,
        convert: &mut Convert<T>,
    ) -> Result<(), String> {
        let pixels = pixels::Pixels::new(file, syntax)?;
        let [columns, rows, count] = pixels.size;
        pixel_grid([columns, rows, count + self.frames.len() as u64])?;
        if *self.size.get_or_insert([columns, rows]) != [columns, rows] {
            return Err("it has another size than the slices before it.".to_owned());
        }
        for segment in file.items(tags::SEGMENT_SEQUENCE) {
            let name = file.label(segment.word(tags::SEGMENT_LABEL));
            self.segments.extend(segment.number(tags::SEGMENT_NUMBER)?.map(|number| (number as i64, name)));
        }
        let is_share = file.word(tags::SEGMENTATION_TYPE) == b"FRACTIONAL";
        let whole =
            file.number(tags::MAXIMUM_FRACTIONAL_VALUE)?.filter(|&it| is_share && hints.wants_shares && it > 0.0);
        self.is_fractional |= is_share;
        self.has_burned_in_text |= file.word(tags::BURNED_IN_ANNOTATION) == b"YES";
        let elements = |data_set| elements::unapplied(file, data_set, hints.pairing_names(&self.segments));
        self.of_files.push((self.frames.len(), elements(file)));
        let shared = file.items(tags::SHARED_FUNCTIONAL_GROUPS_SEQUENCE).first().map(elements);
        for (own, frame) in file.items(tags::PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE).iter().zip(0..count as usize) {
            self.of_frames.push((self.frames.len() + frame, elements(own)));
        }
        self.shared.add_slices(shared.into_iter().collect());
        let offsets = file.all_numbers(tags::GRID_FRAME_OFFSET_VECTOR)?;
        for index in 0..count as usize {
            let frame = Frame::new(file, index, &offsets)?;
            // Frames that have places show by those whether they are of one time.
            if index == 1 && frame.position.is_none() && is_in_time(file) {
                return Err("its frames are points in time. Save the one to measure on its own.".to_owned());
            }
            let (slope, is_segment) = (frame.slope / whole.unwrap_or(1.0), frame.segment.is_some() && !is_share);
            let coding = Coding { slope, intercept: frame.intercept, is_segment, is_share, ..pixels.coding };
            let content = pixels.convert(index, coding, convert)?;
            self.frames.push((frame, content));
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<Volume<T>, String> {
        let Self { frames, of_files, of_frames, shared: mut unapplied, size, segments, .. } = self;
        let (frames, contents): (Vec<_>, Vec<_>) = frames.into_iter().unzip();
        let Stack { grid, is_oriented, spans, uneven_gaps } =
            Stack::new(&frames, size.ok_or("the folder has no DICOM files.")?, !segments.is_empty())?;

        for mut parts in [of_files, of_frames] {
            parts.sort_by_key(|&(frame, _)| (frames[frame].segment, spans[frame].start));
            unapplied.add_slices(parts.into_iter().map(|(_, elements)| elements).collect());
        }
        let has_places = frames.len() > 1 && frames.iter().all(|frame| frame.position.is_some());
        if let Some(thickness) = frames[0].thickness.filter(|_| !has_places) {
            unapplied.state("SliceThickness", Purpose::Description, Content::Number(thickness));
        }
        for gap in uneven_gaps {
            unapplied.state(
                "the steps between slices",
                Purpose::Meaning,
                Content::Number((gap * 100.0).round() / 100.0),
            );
        }

        let slices = frames.iter().zip(spans).zip(contents).flat_map(|((frame, span), content)| {
            let copies = std::iter::repeat_n(content, span.len());
            span.zip(copies).map(|(index, content)| Slice {
                number: frame.number,
                segment: frame.segment,
                ..Slice::new(index, content)
            })
        });
        Ok(Volume {
            slices: slices.collect(),
            segments,
            is_fractional: self.is_fractional,
            has_burned_in_text: self.has_burned_in_text,
            unapplied,
            ..Volume::new("dicom", grid, is_oriented, Vec::new())
        })
    }
}

/// Whether the frames of a file are a film.
fn is_in_time(file: &DataSet) -> bool {
    let counts = [tags::NUMBER_OF_TEMPORAL_POSITIONS, tags::NUMBER_OF_TIME_SLICES, tags::NUMBER_OF_TIME_SLOTS];
    let moments = file
        .items(tags::PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE)
        .iter()
        .flat_map(|it| it.items(tags::FRAME_CONTENT_SEQUENCE));
    let is_several = |fields: &DataSet, tag| fields.number(tag).is_ok_and(|count| count > Some(1.0));
    [tags::FRAME_TIME, tags::FRAME_TIME_VECTOR, tags::TIME_SLICE_VECTOR]
        .into_iter()
        .any(|tag| !file.word(tag).is_empty())
        || counts.into_iter().any(|tag| is_several(file, tag))
        || moments.into_iter().any(|content| is_several(content, tags::TEMPORAL_POSITION_INDEX))
}
