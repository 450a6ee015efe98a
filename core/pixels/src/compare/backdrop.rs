//! On white, a white road over nothing could not be seen. So pictures are laid on a colour that neither has.

use crate::{Picture, Rgb};

/// Each channel is divided into so many ranges.
const RANGES: usize = 4;
const RANGE: usize = 256 / RANGES;

/// The middle of the range of colours that fewest pixels are in.
pub(super) fn unused_colour(pictures: &[Picture; 2]) -> Rgb {
    let mut counts = [0_usize; RANGES.pow(3)];
    for colour in pictures.iter().flat_map(Picture::sampled_colours) {
        counts[colour.iter().fold(0, |index, &level| index * RANGES + usize::from(level) / RANGE)] += 1;
    }
    let middle = |index: usize| [2, 1, 0].map(|place| (index / RANGES.pow(place) % RANGES * RANGE + RANGE / 2) as u8);
    // A hairline may not be among the samples, and is most likely black, white or grey.
    let spread = |[red, green, blue]: Rgb| red.max(green).max(blue) - red.min(green).min(blue);
    let weight =
        |&index: &usize| (counts[index], spread(middle(index)) < 2 * RANGE as u8, middle(index)[1].abs_diff(128));
    middle((0..counts.len()).min_by_key(weight).unwrap_or_default())
}
