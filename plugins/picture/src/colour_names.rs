//! A plain word for a colour. Like things get one word, however they were smoothed or compressed.

use imvar_api::picture::Colour;

/// The hue, in degrees, at which each name ends.
const HUES: [(f64, &str); 8] = [
    (15.0, "red"),
    (45.0, "orange"),
    (70.0, "yellow"),
    (170.0, "green"),
    (260.0, "blue"),
    (300.0, "purple"),
    (345.0, "pink"),
    (360.0, "red"),
];
/// A colour whose channels are nearer to each other, of 255, is a grey.
const LEAST_CHROMA: f64 = 20.0;

pub(crate) fn name(colour: Colour) -> &'static str {
    let Colour::Solid(levels) = colour else { return "transparent" };
    let [red, green, blue] = levels.map(f64::from);
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    if most - least < LEAST_CHROMA {
        return match most.midpoint(least) {
            ..90.0 => "black",
            232.0.. => "white",
            _ => "grey",
        };
    }
    let hue = (3.0_f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees().rem_euclid(360.0);
    match HUES.iter().find(|(end, _)| hue < *end).map_or("red", |(_, name)| name) {
        "orange" if most < 225.0 => "brown",
        name => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_colours_of_a_map_have_their_usual_names() {
        let names = ["#aad3df", "#add19e", "#c4b6ab", "#222222", "#f2efe9", "#fcb68a", "#bf0000", "#999999"]
            .map(|hex| name(Colour::parse(hex).unwrap()));
        assert_eq!(names, ["blue", "green", "brown", "black", "white", "orange", "red", "grey"]);
    }
}
