//! The colours of a picture's even areas.

use foldhash::HashMap;

use super::LEAST_SAMPLES;
use crate::Rgb;

/// Colours are looked up by the upper bits of their channels.
const BITS: usize = 6;
const NONE: u16 = u16::MAX;
/// A map with shaded relief has a few hundred.
const MOST_COLOURS: usize = 4096;

pub(super) struct Palette {
    /// The most frequent first.
    pub(super) colours: Vec<Rgb>,
    /// For each bin of colours, the index of the most frequent colour that is within the tolerance.
    indices: Vec<u16>,
}

impl Palette {
    pub(super) fn of(samples: impl Iterator<Item = (Rgb, u64)>, tolerance: u8) -> Self {
        let mut counts = HashMap::<Rgb, u64>::default();
        samples.for_each(|(colour, count)| *counts.entry(colour).or_default() += count);
        let mut counts: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= LEAST_SAMPLES).collect();
        counts.sort_unstable_by_key(|&(colour, count)| (std::cmp::Reverse(count), colour));

        let mut palette = Self { colours: Vec::new(), indices: vec![NONE; 1 << (3 * BITS)] };
        for (colour, _) in counts {
            if palette.index(colour).is_some() || palette.colours.len() == MOST_COLOURS {
                continue;
            }
            let [reds, greens, blues] = colour.map(|level| {
                let reach = tolerance >> (8 - BITS) << (8 - BITS);
                (level.saturating_sub(reach)..=level.saturating_add(reach)).step_by(1 << (8 - BITS))
            });
            for (red, green) in reds.flat_map(|red| greens.clone().map(move |green| (red, green))) {
                for blue in blues.clone() {
                    let index = &mut palette.indices[bin([red, green, blue])];
                    *index = (*index).min(palette.colours.len() as u16);
                }
            }
            palette.indices[bin(colour)] = palette.colours.len() as u16;
            palette.colours.push(colour);
        }
        palette
    }

    pub(super) fn index(&self, colour: Rgb) -> Option<usize> {
        Some(self.indices[bin(colour)]).filter(|&index| index != NONE).map(usize::from)
    }
}

fn bin(colour: Rgb) -> usize {
    colour.iter().fold(0, |bin, level| bin << BITS | usize::from(level >> (8 - BITS)))
}
