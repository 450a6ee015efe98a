//! An `image` or a `foreignObject`.

use std::io::Cursor;
use std::rc::Rc;

use data_url::DataUrl;
use image::{ImageFormat, ImageReader, Limits};
use imvar_engine::ReadError;
use kurbo::{Rect, Size};
use roxmltree::Node;

use super::element::{fingerprint, href};
use super::viewport::fit;
use super::walk::{Context, Walk, placed, ring};
use crate::{Drawing, Pixels, TOUCHING_MM, Unread};

const MASK: &str = "style `mask`";

impl<'a> Walk<'a> {
    /// Draws an element that has a mask. If both are one picture in one frame, as PDF's soft masks come out, the mask is
    /// applied. Any other stays unread.
    pub(super) fn masked(
        &mut self,
        element: Node<'a, 'a>,
        mask: Node<'a, 'a>,
        context: &Context<'a>,
    ) -> Result<(), ReadError> {
        let sizes = |drawing: &Drawing| [drawing.strokes.len(), drawing.labels.len(), drawing.unread.len()];
        let ([strokes, labels, first], first_fill) = (sizes(&self.drawing), self.canvas.len());
        self.draw(element, context)?;
        self.canvas.fade_from(first_fill);
        if sizes(&self.drawing) != [strokes, labels, first + 1] || mask.has_attribute("maskContentUnits") {
            return Ok(());
        }

        self.expansion.admit(mask, &self.targets)?;
        let canvas = std::mem::take(&mut self.canvas);
        let drawn = self.children(mask, &Context { style: Rc::default(), clip: None, ..context.clone() });
        self.canvas = canvas;
        drawn?;
        let has_only_pictures = sizes(&self.drawing)[..2] == [strokes, labels];
        self.drawing.strokes.truncate(strokes);
        self.drawing.labels.truncate(labels);
        let shading = self.drawing.unread.split_off(first + 1);
        let picture = &mut self.drawing.unread[first];
        if let ([Unread { pixels: Some(shades), frame, .. }], Some(pixels)) = (&shading[..], &mut picture.pixels)
            && has_only_pictures
            && frame.iter().zip(&picture.frame).all(|(own, other)| own.distance(*other) <= TOUCHING_MM)
        {
            pixels.mask(shades);
            let own = self.drawing.unread[..first].iter().rposition(|unread| unread.what == MASK);
            own.into_iter().for_each(|own| _ = self.drawing.unread.remove(own));
        }
        Ok(())
    }

    pub(super) fn picture(&mut self, what: &str, element: Node, context: &Context) -> Result<(), ReadError> {
        if !context.style.is_visible() {
            return Ok(());
        }
        let frame = placed(element, context.frame)?;
        let room = frame.vector(element, "width", "height")?.to_size();
        let written = fingerprint(element, &["x", "y", "width", "height", "transform", "style", "class"]);
        let mut picture = Unread::new(what, written, context.group);
        picture.frame = ring(room.to_rect(), frame.to_sheet);
        if let Some((pixels, size)) = decoded(href(element)) {
            let room = if room.is_zero_area() { size } else { room };
            let area = Rect::from_origin_size((0.0, 0.0), size);
            (picture.frame, picture.pixels) = (ring(area, frame.to_sheet * fit(element, area, room)?), Some(pixels));
        }
        picture.paint(&mut self.canvas, context.clip.as_ref(), context.opacity, false);
        context.clip.iter().for_each(|clip| clip.cut_picture(&mut picture));
        self.drawing.unread.push(picture);
        Ok(())
    }
}

/// The pixels in a `data:` address, and how many there are.
fn decoded(address: &str) -> Option<(Pixels, Size)> {
    /// A larger picture is compared as it is written. This is 80 million pixels with alpha.
    const MOST_BYTES: u64 = 320_000_000;
    let (file, _) = DataUrl::process(address).ok()?.decode_to_vec().ok()?;
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format().ok()?;
    let (is_lossy, mut limits) = (reader.format() == Some(ImageFormat::Jpeg), Limits::default());
    limits.max_alloc = Some(MOST_BYTES);
    reader.limits(limits);
    let picture = reader.decode().ok()?.into_rgba8();
    let size = Size::new(picture.width().into(), picture.height().into());
    Some((Pixels::of_rgba(picture, is_lossy), size))
}
