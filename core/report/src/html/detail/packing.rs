//! The geometry of features as text, at some 4 bytes a vertex.

use imvar_api::{Object, Role};

/// For each path its role, its number of vertices, and each vertex as its step from the one before.
pub(super) fn packed<'s>(features: impl Iterator<Item = Object<'s>>, steps_per_degree: f64, one_in: usize) -> String {
    const ROLES: [Role; 4] = [Role::OUTLINE, Role::HOLE, Role::LINE, Role::POINT];
    let (mut text, mut last) = (String::new(), [0, 0]);
    for path in features.flat_map(|feature| feature.paths()) {
        let Some((end, rest)) = path.coordinates().split_last() else { continue };
        let kept = rest.iter().step_by(one_in.min(rest.len() / 4).max(1));
        push(&mut text, (0..).zip(ROLES).find(|&(_, role)| role == path.role()).map_or(2, |(code, _)| code));
        push(&mut text, i64::try_from(kept.len() + 1).unwrap_or_default());
        for vertex in kept.chain([end]) {
            for (degrees, last) in vertex.iter().zip(&mut last) {
                let steps = (degrees * steps_per_degree).round() as i64;
                push(&mut text, steps - std::mem::replace(last, steps));
            }
        }
    }
    text
}

/// As in an encoded polyline: the sign in the lowest bit, then five bits to a letter, with a sixth if more follow.
fn push(text: &mut String, number: i64) {
    let mut rest = ((number << 1) ^ (number >> 63)).cast_unsigned();
    while rest >= 32 {
        text.push(char::from(b'?' + 32 + (rest % 32) as u8));
        rest /= 32;
    }
    text.push(char::from(b'?' + rest as u8));
}
