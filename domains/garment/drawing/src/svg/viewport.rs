//! Units, `viewBox` and transforms.

use imvar_engine::ReadError;
use kurbo::{Affine, Rect, Size, Vec2};
use roxmltree::Node;
use svgtypes::{Align, Angle, AspectRatio, Length, LengthUnit, Transform, TransformOrigin, ViewBox};

use super::element::{fault, parse, unreadable};
use crate::MM_PER_INCH;

/// The size of a pixel in CSS, and so in SVG.
pub(super) const CSS_DPI: f64 = 96.0;

/// The space that an element is drawn in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// From its units to the sheet's millimetres.
    pub(super) to_sheet: Affine,
    /// What percentages are of.
    pub(super) viewport: Size,
    /// How many of its units a length in inches has to the inch.
    pub(super) dpi: f64,
    pub(super) font_size: f64,
}

impl Frame {
    /// The frame inside the outermost `svg`, and the page if that has a size.
    pub(super) fn of_root(root: Node, dpi: f64) -> Result<(Self, Option<Rect>), ReadError> {
        const MEDIUM_FONT: f64 = 16.0;
        let outside = Self { to_sheet: Affine::FLIP_Y, viewport: Size::ZERO, dpi, font_size: MEDIUM_FONT };
        let mm_per_pixel = MM_PER_INCH / dpi;
        let millimetres = |attribute| -> Result<_, ReadError> {
            let length = parse::<Length>(root, attribute)?.filter(|length| length.unit != LengthUnit::Percent);
            Ok(length.map(|length| outside.resolve(length, 0.0) * mm_per_pixel))
        };
        let view = view_box(root)?;
        let page = match (millimetres("width")?, millimetres("height")?, view) {
            (Some(width), Some(height), _) => Some(Size::new(width, height)),
            (Some(width), None, Some(view)) => Some(view.size() * (width / view.width())),
            (None, Some(height), Some(view)) => Some(view.size() * (height / view.height())),
            (_, _, view) => view.map(|view| view.size() * mm_per_pixel),
        };
        if page.is_some_and(|page| page.min_side() <= 0.0) {
            return Err(ReadError::new("the sheet is empty: it has no width or no height. Did the generator fail?"));
        }
        let size = page.unwrap_or_default() / mm_per_pixel;
        let inside = outside.then(Affine::scale(mm_per_pixel)).enter(root, size)?;
        Ok((inside, page.map(|page| Affine::FLIP_Y.transform_rect_bbox(page.to_rect()))))
    }

    /// The frame inside an `svg` or `symbol` that is given this much room.
    pub(super) fn enter(self, element: Node, room: Size) -> Result<Self, ReadError> {
        let Some(view) = view_box(element)? else { return Ok(Self { viewport: room, ..self }) };
        Ok(Self { viewport: view.size(), dpi: CSS_DPI, ..self.then(fit(element, view, room)?) })
    }

    /// The millimetres in one of its units.
    pub(super) fn scale(&self) -> f64 {
        self.to_sheet.determinant().abs().sqrt()
    }

    pub(super) fn then(self, inner: Affine) -> Self {
        Self { to_sheet: self.to_sheet * inner, ..self }
    }

    /// Applies a `transform`, from an attribute or from CSS. `None` if it is CSS that cannot be worked out here.
    pub(super) fn transformed(
        self,
        element: Node,
        transform: &str,
        origin: Option<&str>,
    ) -> Result<Option<Self>, ReadError> {
        let as_attribute = transform.parse().map(|Transform { a, b, c, d, e, f }| Affine::new([a, b, c, d, e, f]));
        let motion = match as_attribute.or_else(|why| self.css_transform(transform).ok_or(why)) {
            Ok(motion) => motion,
            _ if ["calc(", "3d(", "perspective("].iter().any(|function| transform.contains(function)) => {
                return Ok(None);
            }
            Err(why) => return Err(unreadable(element, "transform", transform, why)),
        };
        let origin = origin.map(|origin| {
            origin.parse::<TransformOrigin>().map_err(|why| unreadable(element, "transform-origin", origin, why))
        });
        let pivot = origin.transpose()?.map_or(Vec2::ZERO, |origin| {
            Vec2::new(
                self.resolve(origin.x_offset, self.viewport.width),
                self.resolve(origin.y_offset, self.viewport.height),
            )
        });
        Ok(Some(self.then(motion.pre_translate(-pivot).then_translate(pivot))))
    }

    /// CSS has units, and functions for one axis, which the attribute lacks.
    fn css_transform(&self, list: &str) -> Option<Affine> {
        let across = |text: &str| Some(self.resolve(text.parse().ok()?, self.viewport.width));
        let down = |text: &str| Some(self.resolve(text.parse().ok()?, self.viewport.height));
        let factor = |text: &str| Some(self.resolve(text.parse().ok()?, 1.0));
        let angle = |text: &str| Some(text.parse::<Angle>().ok()?.to_degrees().to_radians());
        let function = |call: &str| {
            let (name, arguments) = call.split_once('(')?;
            let arguments: Vec<_> = arguments.split([',', ' ']).filter(|it| !it.is_empty()).collect();
            Some(match (name.trim().to_ascii_lowercase().as_str(), &arguments[..]) {
                ("translate" | "translatex", [x]) => Affine::translate((across(x)?, 0.0)),
                ("translatey", [y]) => Affine::translate((0.0, down(y)?)),
                ("translate", [x, y]) | ("translate3d", [x, y, _]) => Affine::translate((across(x)?, down(y)?)),
                ("translatez", [_]) => Affine::IDENTITY,
                ("scale", [both]) => Affine::scale(factor(both)?),
                ("scale", [x, y]) => Affine::scale_non_uniform(factor(x)?, factor(y)?),
                ("scalex", [x]) => Affine::scale_non_uniform(factor(x)?, 1.0),
                ("scaley", [y]) => Affine::scale_non_uniform(1.0, factor(y)?),
                ("rotate" | "rotatez", [turn]) => Affine::rotate(angle(turn)?),
                ("rotatex", [turn]) => Affine::scale_non_uniform(1.0, angle(turn)?.cos()),
                ("rotatey", [turn]) => Affine::scale_non_uniform(angle(turn)?.cos(), 1.0),
                ("skew" | "skewx", [x]) => Affine::skew(angle(x)?.tan(), 0.0),
                ("skewy", [y]) => Affine::skew(0.0, angle(y)?.tan()),
                ("skew", [x, y]) => Affine::skew(angle(x)?.tan(), angle(y)?.tan()),
                ("matrix", numbers) => {
                    Affine::new(numbers.iter().map(|it| factor(it)).collect::<Option<Vec<_>>>()?.try_into().ok()?)
                }
                _ => return None,
            })
        };
        list.trim().split_terminator(')').try_fold(Affine::IDENTITY, |motion, call| Some(motion * function(call)?))
    }

    /// An attribute that is a length, in this frame's units.
    pub(super) fn length(&self, element: Node, attribute: &str) -> Result<Option<f64>, ReadError> {
        let whole = match attribute {
            "x" | "x1" | "x2" | "cx" | "rx" | "width" => self.viewport.width,
            "y" | "y1" | "y2" | "cy" | "ry" | "height" => self.viewport.height,
            _ => self.viewport.to_vec2().length() / std::f64::consts::SQRT_2,
        };
        Ok(parse(element, attribute)?.map(|length| self.resolve(length, whole)))
    }

    /// Two attributes that are lengths, each 0 if it is left out.
    pub(super) fn vector(&self, element: Node, x: &str, y: &str) -> Result<Vec2, ReadError> {
        Ok(Vec2::new(self.length(element, x)?.unwrap_or_default(), self.length(element, y)?.unwrap_or_default()))
    }

    /// The room that the first of these elements to say so gives to its content.
    pub(super) fn room(&self, elements: &[Node]) -> Result<Size, ReadError> {
        let first =
            |attribute| elements.iter().find_map(|&element| self.length(element, attribute).transpose()).transpose();
        Ok(Size::new(first("width")?.unwrap_or(self.viewport.width), first("height")?.unwrap_or(self.viewport.height)))
    }

    /// A length in this frame's units, where 100% is `whole`.
    pub(super) fn resolve(&self, length: Length, whole: f64) -> f64 {
        length.number
            * match length.unit {
                LengthUnit::None | LengthUnit::Px => 1.0,
                LengthUnit::Em => self.font_size,
                LengthUnit::Ex => self.font_size / 2.0,
                LengthUnit::In => self.dpi,
                LengthUnit::Cm => self.dpi / MM_PER_INCH * 10.0,
                LengthUnit::Mm => self.dpi / MM_PER_INCH,
                LengthUnit::Pt => self.dpi / 72.0,
                LengthUnit::Pc => self.dpi / 6.0,
                LengthUnit::Percent => whole / 100.0,
            }
    }
}

/// Fits a view into some room, as an element's `preserveAspectRatio` says.
pub(super) fn fit(element: Node, view: Rect, room: Size) -> Result<Affine, ReadError> {
    let aspect: AspectRatio = parse(element, "preserveAspectRatio")?.unwrap_or_default();
    let (x, y) = (room.width / view.width(), room.height / view.height());
    let scale = match aspect.align {
        Align::None => Vec2::new(x, y),
        _ => Vec2::splat(if aspect.slice { x.max(y) } else { x.min(y) }),
    };
    let (across, down) = match aspect.align {
        Align::None | Align::XMinYMin => (0.0, 0.0),
        Align::XMidYMin => (0.5, 0.0),
        Align::XMaxYMin => (1.0, 0.0),
        Align::XMinYMid => (0.0, 0.5),
        Align::XMidYMid => (0.5, 0.5),
        Align::XMaxYMid => (1.0, 0.5),
        Align::XMinYMax => (0.0, 1.0),
        Align::XMidYMax => (0.5, 1.0),
        Align::XMaxYMax => (1.0, 1.0),
    };
    let spare =
        Vec2::new(across * (room.width - view.width() * scale.x), down * (room.height - view.height() * scale.y));
    Ok(Affine::translate(-view.origin().to_vec2()).then_scale_non_uniform(scale.x, scale.y).then_translate(spare))
}

fn view_box(element: Node) -> Result<Option<Rect>, ReadError> {
    match element.attribute("viewBox").map(|text| (text, text.parse::<ViewBox>())) {
        None => Ok(None),
        Some((_, Ok(view))) => Ok(Some(Rect::from_origin_size((view.x, view.y), (view.w, view.h)))),
        Some((_, Err(svgtypes::ViewBoxError::InvalidSize))) => {
            Err(fault(element, "is empty: its viewBox has no width or no height. Did the generator fail?"))
        }
        Some((text, Err(why))) => Err(unreadable(element, "viewBox", text, why)),
    }
}
