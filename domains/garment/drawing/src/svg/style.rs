//! The few properties that decide whether a line shows, and how.

use std::borrow::Cow;

use svgtypes::{Color, Length, LengthListParser, LengthUnit, Paint as Written, PaintFallback};

use super::css::{Declaration, Key};
use super::element::Targets;
use super::variables::Variables;
use crate::StrokeStyle;
use crate::area::FillRule;
use crate::paint::Paint;

/// Those up to `Color` are inherited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub(super) enum Property {
    Visibility,
    Fill,
    FillOpacity,
    FillRule,
    ClipRule,
    TextAnchor,
    Stroke,
    StrokeOpacity,
    StrokeWidth,
    Cap,
    Dashes,
    MarkerStart,
    MarkerMid,
    MarkerEnd,
    Color,
    /// The frame inherits it, as a number.
    FontSize,
    Display,
    Opacity,
    Overflow,
    Clip,
    Mask,
    Filter,
    Transform,
    TransformBox,
    TransformOrigin,
}

const PROPERTIES: usize = Property::TransformOrigin as usize + 1;
pub(super) const MARKERS: [Property; 3] = [Property::MarkerStart, Property::MarkerMid, Property::MarkerEnd];

impl Property {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "visibility" => Self::Visibility,
            "fill" => Self::Fill,
            "fill-opacity" => Self::FillOpacity,
            "fill-rule" => Self::FillRule,
            "clip-rule" => Self::ClipRule,
            "text-anchor" => Self::TextAnchor,
            "stroke" => Self::Stroke,
            "stroke-opacity" => Self::StrokeOpacity,
            "stroke-width" => Self::StrokeWidth,
            "stroke-linecap" => Self::Cap,
            "stroke-dasharray" => Self::Dashes,
            "marker-start" => Self::MarkerStart,
            "marker-mid" => Self::MarkerMid,
            "marker-end" => Self::MarkerEnd,
            "color" => Self::Color,
            "font-size" => Self::FontSize,
            "display" => Self::Display,
            "opacity" => Self::Opacity,
            "overflow" => Self::Overflow,
            "clip-path" => Self::Clip,
            "mask" => Self::Mask,
            "filter" => Self::Filter,
            "transform" => Self::Transform,
            "transform-box" => Self::TransformBox,
            "transform-origin" => Self::TransformOrigin,
            _ => return None,
        })
    }

    /// Whether a value holds as it is written, whatever is around the element.
    pub(super) fn is_plain(self, value: &str) -> bool {
        !value.contains("var(") && !is_one_of(value, &["inherit", "initial", "unset", "revert"]) && self.accepts(value)
    }

    /// Whether a browser takes the value. If not, it keeps the one from before, as with `stroke: undefined`.
    fn accepts(self, value: &str) -> bool {
        // CSS keeps gaining functions and system colours, so these count as some colour.
        let is_newer = || value.contains('(') || is_one_of(value, &["canvastext", "rebeccapurple", "currentcolor"]);
        match self {
            Self::Fill | Self::Stroke => Written::from_str(value).is_ok() || is_one_of(value, &["none"]) || is_newer(),
            Self::Visibility => is_one_of(value, &["visible", "hidden", "collapse"]),
            Self::StrokeWidth => value.parse::<Length>().map_or_else(|_| is_newer(), |width| width.number >= 0.0),
            Self::Opacity | Self::FillOpacity | Self::StrokeOpacity => value.parse::<Length>().is_ok() || is_newer(),
            _ => !value.is_empty(),
        }
    }

    fn initial(self) -> Option<&'static str> {
        match self {
            Self::Fill | Self::Color => Some("black"),
            Self::Visibility => Some("visible"),
            Self::FillOpacity | Self::StrokeOpacity | Self::StrokeWidth => Some("1"),
            _ => (self <= Self::Color).then_some("none"),
        }
    }
}

/// The values that hold for an element.
#[derive(Clone, Debug, Default)]
pub(super) struct Style<'a> {
    values: [Option<Cow<'a, str>>; PROPERTIES],
    variables: Variables<'a>,
    /// The names and values of its own that may change the drawing, and are not applied.
    pub(super) unapplied: Vec<(&'static str, &'a str)>,
}

impl<'a> Style<'a> {
    /// From an element's declarations, of which the later ones win.
    pub(super) fn new(declared: &[Declaration<&'a str>], parent: &Self) -> Self {
        let mut style = Self { variables: parent.variables.with(declared), ..Self::default() };
        let inherited = ..=Property::Color as usize;
        style.values[inherited].clone_from_slice(&parent.values[inherited]);
        for &Declaration { ref key, value, is_plain, .. } in declared {
            match *key {
                Key::Property(property) if is_plain => style.values[property as usize] = Some(value.into()),
                Key::Property(property) => style.set(property, value, parent),
                Key::Markers => MARKERS.into_iter().for_each(|marker| style.set(marker, value, parent)),
                Key::Unapplied(name) => style.unapplied.push((name, value)),
                Key::Variable(_) => {}
            }
        }
        style
    }

    fn set(&mut self, property: Property, written: &'a str, parent: &Self) {
        let inherited = || parent.values[property as usize].clone();
        self.values[property as usize] = match self.variables.substitute(written) {
            Some(value) if is_one_of(&value, &["inherit"]) => inherited(),
            Some(value) if is_one_of(&value, &["initial"]) => property.initial().map(Cow::from),
            Some(value) if is_one_of(&value, &["unset", "revert"]) => {
                inherited().filter(|_| property <= Property::Color)
            }
            Some(value) if property.accepts(&value) => Some(value),
            // A value turns out to be wrong only once its variables are known, when the earlier ones are lost.
            Some(Cow::Owned(_)) | None => inherited().filter(|_| property <= Property::Color),
            Some(Cow::Borrowed(_)) => return,
        };
    }

    pub(super) fn get(&self, property: Property) -> Option<&str> {
        self.values[property as usize].as_deref()
    }

    /// The value, unless it is `none`.
    pub(super) fn some(&self, property: Property) -> Option<&str> {
        self.get(property).filter(|value| !value.eq_ignore_ascii_case("none"))
    }

    pub(super) fn is(&self, property: Property, words: &[&str]) -> bool {
        self.get(property).is_some_and(|value| is_one_of(value, words))
    }

    /// Whether neither the element nor anything in it can show.
    pub(super) fn hides_all(&self) -> bool {
        self.is(Property::Display, &["none"]) || self.is_zero(Property::Opacity)
    }

    pub(super) fn is_visible(&self) -> bool {
        !self.is(Property::Visibility, &["hidden", "collapse"])
    }

    /// Whether a line of no length is drawn as a dot.
    pub(super) fn has_caps(&self) -> bool {
        self.is(Property::Cap, &["round", "square"])
    }

    pub(super) fn fill(&self, targets: &Targets) -> Option<Paint> {
        self.paint(self.get(Property::Fill).unwrap_or("black"), Property::FillOpacity, targets)
    }

    pub(super) fn stroke(&self, targets: &Targets) -> Option<Paint> {
        let has_only_gaps = || {
            let lengths = self.dash_lengths();
            has_gaps(&lengths) && lengths.iter().chain(&lengths).step_by(2).all(|&dash| dash == 0.0) && !self.has_caps()
        };
        let paint = self.some(Property::Stroke).filter(|_| !has_only_gaps() && !self.is_zero(Property::StrokeWidth));
        self.paint(paint.unwrap_or("none"), Property::StrokeOpacity, targets)
    }

    /// What its stroke looks like, if it has one. A pattern with no gaps, such as `0` or `5, 0`, is solid.
    pub(super) fn stroke_style(&self) -> StrokeStyle {
        let lengths = self.dash_lengths();
        if has_gaps(&lengths) {
            StrokeStyle::Dashed(crate::digest(lengths.iter().map(|length| length.to_bits()).collect::<Vec<_>>()))
        } else {
            StrokeStyle::Solid
        }
    }

    pub(super) fn dash_lengths(&self) -> Vec<f64> {
        let dashes = LengthListParser::from(self.some(Property::Dashes).unwrap_or_default());
        dashes.map_while(Result::ok).map(|length| length.number).collect()
    }

    pub(super) fn rule(&self, property: Property) -> FillRule {
        if self.is(property, &["evenodd"]) { FillRule::EvenOdd } else { FillRule::NonZero }
    }

    /// How much of the element, with all in it, covers what is under it.
    pub(super) fn opacity(&self) -> f32 {
        let is_blended = self.some(Property::Mask).or(self.some(Property::Filter)).is_some()
            || self.unapplied.iter().any(|&(name, value)| name == "mix-blend-mode" && value != "normal");
        self.share(Property::Opacity) * if is_blended { Paint::SEE_THROUGH } else { 1.0 }
    }

    fn paint(&self, paint: &str, opacity: Property, targets: &Targets) -> Option<Paint> {
        let of_colour = |colour: Color| Paint::of_rgba([colour.red, colour.green, colour.blue, colour.alpha]);
        if !self.is_visible() || is_one_of(paint, &["none"]) {
            return None;
        }
        let paint = match Written::from_str(paint) {
            Ok(Written::FuncIRI(id, fallback)) => match (targets.with_id(id), fallback) {
                (Some(server), _) if server.has_tag_name("pattern") => Paint::MANY_COLOURS.faded(Paint::SEE_THROUGH),
                (None, None | Some(PaintFallback::None)) => return None,
                (None, Some(PaintFallback::Color(colour))) => of_colour(colour),
                _ => Paint::MANY_COLOURS,
            },
            Ok(Written::Color(colour)) => of_colour(colour),
            Ok(Written::CurrentColor) => {
                self.get(Property::Color).and_then(|colour| colour.parse().ok()).map_or(Paint::BLACK, of_colour)
            }
            _ => Paint::MANY_COLOURS,
        };
        Some(paint.faded(self.share(opacity))).filter(|paint| paint.opacity > 0.0)
    }

    /// An opacity, from 0 to 1.
    fn share(&self, property: Property) -> f32 {
        let share = self.get(property).and_then(|value| value.parse::<Length>().ok());
        let share =
            share.map_or(1.0, |share| share.number / if share.unit == LengthUnit::Percent { 100.0 } else { 1.0 });
        share.clamp(0.0, 1.0) as f32
    }

    fn is_zero(&self, property: Property) -> bool {
        self.get(property).is_some_and(|value| value.parse::<Length>().is_ok_and(|length| length.number <= 0.0))
    }
}

/// An odd number of lengths is gone through twice.
fn has_gaps(dash_lengths: &[f64]) -> bool {
    dash_lengths.iter().chain(dash_lengths).skip(1).step_by(2).any(|&gap| gap > 0.0)
}

fn is_one_of(value: &str, words: &[&str]) -> bool {
    words.iter().any(|word| value.eq_ignore_ascii_case(word))
}
