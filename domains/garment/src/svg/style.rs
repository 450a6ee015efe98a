//! The few properties that decide whether a line shows, and how.

use std::hash::{DefaultHasher, Hash, Hasher};

use svgtypes::{Color, Length, LengthListParser};

use crate::drawing::Ink;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Property {
    Display,
    Visibility,
    Opacity,
    Fill,
    FillOpacity,
    Stroke,
    StrokeOpacity,
    StrokeWidth,
    Dashes,
    MarkerStart,
    MarkerEnd,
    FontSize,
    Transform,
    TransformOrigin,
}

pub(super) const PROPERTIES: usize = Property::TransformOrigin as usize + 1;

impl Property {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "display" => Self::Display,
            "visibility" => Self::Visibility,
            "opacity" => Self::Opacity,
            "fill" => Self::Fill,
            "fill-opacity" => Self::FillOpacity,
            "stroke" => Self::Stroke,
            "stroke-opacity" => Self::StrokeOpacity,
            "stroke-width" => Self::StrokeWidth,
            "stroke-dasharray" => Self::Dashes,
            "marker-start" => Self::MarkerStart,
            "marker-end" => Self::MarkerEnd,
            "font-size" => Self::FontSize,
            "transform" => Self::Transform,
            "transform-origin" => Self::TransformOrigin,
            _ => return None,
        })
    }

    pub(super) fn in_css(name: &str) -> Option<Self> {
        let has_capitals = name.bytes().any(|letter| letter.is_ascii_uppercase());
        if has_capitals { Self::named(&name.to_ascii_lowercase()) } else { Self::named(name) }
    }
}

/// The values that hold for an element.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style<'a>([Option<&'a str>; PROPERTIES]);

impl<'a> Style<'a> {
    pub(super) fn get(&self, property: Property) -> Option<&'a str> {
        self.0[property as usize]
    }

    /// The value, unless it is `none`.
    pub(super) fn some(&self, property: Property) -> Option<&'a str> {
        self.get(property).filter(|value| !value.eq_ignore_ascii_case("none"))
    }

    /// These values, with the parent's where they are inherited. The font size is inherited by the frame.
    pub(super) fn under(mut self, parent: &Self) -> Self {
        use Property::{
            Dashes, Fill, FillOpacity, MarkerEnd, MarkerStart, Stroke, StrokeOpacity, StrokeWidth, Visibility,
        };
        for property in
            [Visibility, Fill, FillOpacity, Stroke, StrokeOpacity, StrokeWidth, Dashes, MarkerStart, MarkerEnd]
        {
            self.0[property as usize] = self.get(property).or(parent.get(property));
        }
        self
    }

    /// Whether neither the element nor anything in it can show.
    pub(super) fn hides_all(&self) -> bool {
        self.get(Property::Display) != self.some(Property::Display) || self.is_zero(Property::Opacity)
    }

    /// How the element shows, if it does.
    pub(super) fn ink(&self) -> Option<Ink> {
        let is_hidden = |value: &str| ["hidden", "collapse"].iter().any(|word| value.eq_ignore_ascii_case(word));
        if self.get(Property::Visibility).is_some_and(is_hidden) {
            return None;
        }
        let is_stroked = self.get(Property::Stroke).is_some_and(paints)
            && !self.is_zero(Property::StrokeOpacity)
            && !self.is_zero(Property::StrokeWidth);
        if is_stroked {
            return Some(self.some(Property::Dashes).and_then(dash_pattern).map_or(Ink::Solid, Ink::Dashed));
        }
        // With no line around it, white is the paper: a background, or a patch behind some text.
        let shows = |fill: &str| paints(fill) && fill.parse().ok() != Some(Color::white());
        (self.get(Property::Fill).is_none_or(shows) && !self.is_zero(Property::FillOpacity)).then_some(Ink::FillOnly)
    }

    fn is_zero(&self, property: Property) -> bool {
        self.get(property).is_some_and(|value| value.parse::<Length>().is_ok_and(|length| length.number <= 0.0))
    }

    pub(super) fn set(&mut self, property: Property, value: &'a str) {
        self.0[property as usize] = Some(value.trim()).filter(|value| !["", "inherit"].contains(value));
    }
}

fn paints(paint: &str) -> bool {
    !paint.eq_ignore_ascii_case("none") && !paint.parse::<Color>().is_ok_and(|colour| colour.alpha == 0)
}

/// `None` if the pattern has no gaps, as in `0` or `5, 0`.
fn dash_pattern(dashes: &str) -> Option<u64> {
    let lengths: Vec<_> = LengthListParser::from(dashes).flatten().map(|length| length.number).collect();
    let mut gaps = lengths.iter().chain(&lengths).skip(1).step_by(2);
    gaps.any(|&gap| gap > 0.0).then(|| {
        let mut hasher = DefaultHasher::new();
        for length in &lengths {
            length.to_bits().hash(&mut hasher);
        }
        hasher.finish()
    })
}
