//! How far each pixel is from all that the other picture has within a pixel of it.
//!
//! Both are blurred a little first, since renderers spread the same ink over the pixels in different ways.

use super::block::{Block, Plane, blurred, combined, greatest, is_all_zero, least, outside, raise};
use super::{EXACT_TOLERANCE, shape};

/// What a renderer's antialiasing or a JPEG's ringing adds to the tolerance at any edge, of 255.
const AT_AN_EDGE: u8 = 4;
/// And in 256ths of the edge's contrast, in the version where that is lower and where it is higher. A hairline is a
/// quarter darker or lighter as it falls on the pixels, but only if both versions have it.
const OF_THE_CONTRAST: [u16; 2] = [64, 26];

/// The changed pixels of a block.
pub(super) struct Residual {
    /// By how many levels each is past what is harmless.
    pub(super) excess: Plane,
    /// Not 0 where a pixel changed. The rim of a changed area has no excess, since that lies within a pixel of its place.
    pub(super) changed: Plane,
}

/// `None` if nothing changed.
pub(super) fn of(block: &Block, tolerance: u8, compares_shapes: bool) -> Option<Residual> {
    let [old, new] = &block.planes;
    if old == new {
        return None;
    }
    let is_lossy = tolerance > EXACT_TOLERANCE;
    let mut excess = vec![0; old[0].len()];
    for (channel, both) in luma_and_chroma(old).into_iter().zip(luma_and_chroma(new)).enumerate() {
        // JPEG keeps chroma at half the resolution.
        let blurs = if channel > 0 && is_lossy { 3 } else { 1 };
        let both = <[Plane; 2]>::from(both).map(|plane| (0..blurs).fold(plane, |plane, _| blurred(&plane)));
        raise(&mut excess, &channel_excess(&both, tolerance));
        if channel == 0 && compares_shapes {
            shape::raise_excess(block, &both, &mut excess);
        }
    }
    if is_all_zero(&excess) {
        return None;
    }
    let mut apart = vec![0; excess.len()];
    old.iter().zip(new).for_each(|(old, new)| raise(&mut apart, &combined(old, new, u8::abs_diff)));
    let near = greatest(&greatest(&excess));
    // Beside a strong change, a faint one is the noise that all edges have.
    let changed = combined(&apart, &near, |apart, near| u8::from(near > 0 && apart > tolerance.max(near / 4)));
    Some(Residual { excess, changed })
}

fn channel_excess([old, new]: &[Plane; 2], tolerance: u8) -> Plane {
    let [[old_least, old_greatest], [new_least, new_greatest]] =
        [old, new].map(|plane| [least(plane), greatest(plane)]);
    let mut residual = outside(old, [&new_least, &new_greatest]);
    raise(&mut residual, &outside(new, [&old_least, &old_greatest]));
    let contrasts =
        [combined(&old_greatest, &old_least, u8::wrapping_sub), combined(&new_greatest, &new_least, u8::wrapping_sub)];
    let allowed = combined(&contrasts[0], &contrasts[1], |old, new| {
        let part = |contrast: u8, share: u16| (u16::from(contrast).wrapping_mul(share) >> 8) as u8;
        let of_contrast = part(old.min(new), OF_THE_CONTRAST[0]).saturating_add(part(old.max(new), OF_THE_CONTRAST[1]));
        tolerance.saturating_add(old.max(new).min(AT_AN_EDGE)).saturating_add(of_contrast)
    });
    combined(&residual, &allowed, u8::saturating_sub)
}

/// Y, Cb and Cr, as JPEG has them.
fn luma_and_chroma([red, green, blue]: &[Plane; 3]) -> [Plane; 3] {
    /// Each row gives 256 times a channel, modulo 2¹⁶: the weights of red, green and blue, and an offset.
    const WEIGHTS: [[i32; 4]; 3] = [[77, 150, 29, 128], [-43, -84, 127, 32896], [127, -106, -21, 32896]];
    WEIGHTS.map(|weights| {
        let [of_red, of_green, of_blue, offset] = weights.map(|weight| weight as u16);
        let level = |((&red, &green), &blue): ((&u8, &u8), &u8)| {
            let terms = [(red, of_red), (green, of_green), (blue, of_blue)];
            let sum =
                terms.iter().fold(offset, |sum, &(level, weight)| sum.wrapping_add(weight.wrapping_mul(level.into())));
            (sum >> 8) as u8
        };
        red.iter().zip(green).zip(blue).map(level).collect()
    })
}
