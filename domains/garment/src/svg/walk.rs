//! Walks the elements that show, and draws them.

use std::collections::HashMap;
use std::rc::Rc;

use imvar_engine::ReadError;
use kurbo::Affine;
use roxmltree::{Document, Node, NodeId};

use super::cascade::Cascade;
use super::element::{Targets, fault};
use super::guard::{self, Expansion};
use super::style::{Property, Style};
use super::viewport::Frame;
use super::{artwork, names, shapes, text};
use crate::conventions::Conventions;
use crate::drawing::{Drawing, Ink, Pen, Purpose};
use crate::plotter::Subpath;

/// The attribute by which a path names the seam that it traces.
const SEAM_ATTRIBUTE: &str = "data-seam";

pub(super) fn draw<'a>(document: &'a Document<'a>, conventions: &'a Conventions) -> Result<Drawing, ReadError> {
    let root = document.root_element();
    let (frame, page) = Frame::of_root(root, conventions.mm_per_pixel)?;
    let mut walk = Walk {
        conventions,
        namespace: root.tag_name().namespace(),
        cascade: Cascade::new(document)?,
        targets: Targets::new(document),
        expansion: Expansion::default(),
        reused_styles: HashMap::new(),
        reused_shapes: HashMap::new(),
        drawing: Drawing::default(),
    };
    walk.drawing.page = page;
    let outside =
        Context { frame, style: Style::default(), claim: None, hint: None, group: None, symbol: None, depth: 0 };
    if let Some(context) = walk.enter(root, &outside)? {
        walk.children(root, &context)?;
    }
    Ok(walk.drawing)
}

struct Walk<'a> {
    conventions: &'a Conventions,
    /// The root's, which may be none. Elements of any other are an editor's own.
    namespace: Option<&'a str>,
    cascade: Cascade<'a>,
    targets: Targets<'a>,
    expansion: Expansion,
    /// A notch is placed dozens of times, and read once.
    reused_styles: HashMap<NodeId, Style<'a>>,
    reused_shapes: HashMap<NodeId, Rc<[Subpath]>>,
    drawing: Drawing,
}

/// What an element hands down to its content.
#[derive(Clone, Copy)]
struct Context<'a> {
    frame: Frame,
    style: Style<'a>,
    claim: Option<Purpose>,
    hint: Option<Purpose>,
    group: Option<usize>,
    symbol: Option<usize>,
    depth: usize,
}

impl<'a> Walk<'a> {
    fn children(&mut self, parent: Node<'a, 'a>, context: &Context<'a>) -> Result<(), ReadError> {
        parent.children().filter(Node::is_element).try_for_each(|child| self.element(child, context))
    }

    fn element(&mut self, element: Node<'a, 'a>, outer: &Context<'a>) -> Result<(), ReadError> {
        let tag = element.tag_name().name();
        let is_drawn = shapes::TAGS.contains(&tag) || ["g", "a", "svg", "switch", "use", "text"].contains(&tag);
        if !is_drawn || element.tag_name().namespace() != self.namespace {
            return Ok(());
        }
        let Some(mut context) = self.enter(element, outer)? else { return Ok(()) };
        match tag {
            "g" | "a" => self.children(element, &context),
            "svg" => {
                context.frame = placed(element, context.frame)?.enter(element, context.frame.room(&[element])?)?;
                self.children(element, &context)
            }
            "switch" => {
                let is_for_all = |child: &Node| {
                    let asks = ["requiredExtensions", "systemLanguage"].iter().any(|&it| child.has_attribute(it));
                    child.is_element()
                        && !asks
                        && !["title", "desc", "foreignObject"].contains(&child.tag_name().name())
                };
                element.children().find(is_for_all).map_or(Ok(()), |child| self.element(child, &context))
            }
            "use" => self.place(element, context),
            "text" => self.text(element, &context),
            _ => self.shape(element, &context),
        }
    }

    /// The context inside an element; `None` if nothing in it can count.
    fn enter(&mut self, element: Node<'a, 'a>, outer: &Context<'a>) -> Result<Option<Context<'a>>, ReadError> {
        if outer.depth > guard::MOST_DEPTH {
            return Err(guard::nested_too_deep(element));
        }
        let declared = match self.reused_styles.get(&element.id()) {
            Some(&declared) => declared,
            None => self.cascade.declared(element)?,
        };
        if outer.symbol.is_some() {
            self.reused_styles.insert(element.id(), declared);
        }
        let names = names::all(element);
        let claim = self.conventions.claim(&names).or(outer.claim);
        let hint = names.into_iter().find_map(Purpose::suggested_by).or(outer.hint);
        if declared.hides_all() || claim.or(hint) == Some(Purpose::Nothing) {
            return Ok(None);
        }

        let mut frame = outer.frame;
        if let Some(transform) = declared.some(Property::Transform) {
            frame = frame.transformed(element, transform, declared.get(Property::TransformOrigin))?;
        }
        if let Some(size) = declared.get(Property::FontSize).and_then(|size| size.parse().ok()) {
            frame.font_size = frame.resolve(size, frame.font_size);
        }
        let group = Some(self.drawing.group(outer.group, names::telling(element)));
        Ok(Some(Context {
            frame,
            style: declared.under(&outer.style),
            claim,
            hint,
            group,
            depth: outer.depth + 1,
            ..*outer
        }))
    }

    fn place(&mut self, element: Node<'a, 'a>, mut context: Context<'a>) -> Result<(), ReadError> {
        let target = self.targets.of(element)?;
        if context.symbol.is_none() {
            self.expansion.admit(element, &self.targets)?;
        }
        context.symbol = context.group;
        context.frame = placed(element, context.frame)?;
        if !["symbol", "svg"].contains(&target.tag_name().name()) {
            return self.element(target, &context);
        }
        let Some(mut inner) = self.enter(target, &context)? else { return Ok(()) };
        inner.frame = placed(target, inner.frame)?.enter(target, inner.frame.room(&[element, target])?)?;
        self.children(target, &inner)
    }

    fn text(&mut self, element: Node, context: &Context) -> Result<(), ReadError> {
        if context.style.ink().is_some() {
            self.drawing.labels.extend(text::labels(element, &context.frame, context.group)?);
        }
        Ok(())
    }

    fn shape(&mut self, element: Node, context: &Context) -> Result<(), ReadError> {
        let Context { frame, style, claim, hint, group, symbol, .. } = *context;
        let seam = element.attribute(SEAM_ATTRIBUTE).map(str::to_owned);
        // A seam's name is usually on a path that is not painted, since the outline is there already.
        let Some(ink) = style.ink().or(seam.as_ref().map(|_| Ink::Solid)) else { return Ok(()) };
        let markers = [Property::MarkerStart, Property::MarkerEnd].map(|end| style.some(end).map(names::linked));
        let hint = hint.or_else(|| markers.iter().flatten().find_map(|marker| Purpose::suggested_by(marker)));
        if claim.or(hint) == Some(Purpose::Nothing) {
            return Ok(());
        }

        let pen = Pen { ink, has_arrows: markers.iter().all(Option::is_some), claim, hint, seam, group, symbol };
        for subpath in self.subpaths(element, context)?.iter() {
            self.drawing.add(subpath, frame.to_sheet, pen.clone()).map_err(|problem| fault(element, problem))?;
        }
        Ok(())
    }

    fn subpaths(&mut self, element: Node, context: &Context) -> Result<Rc<[Subpath]>, ReadError> {
        if let Some(subpaths) = self.reused_shapes.get(&element.id()) {
            return Ok(Rc::clone(subpaths));
        }
        let mut subpaths = shapes::subpaths(element, &context.frame)?;
        if context.claim.is_none() && artwork::is_artwork(&subpaths) {
            subpaths.clear();
        }
        let subpaths = Rc::from(subpaths);
        // A percentage depends on where the shape is placed.
        if context.symbol.is_some() && !element.attributes().any(|attribute| attribute.value().ends_with('%')) {
            self.reused_shapes.insert(element.id(), Rc::clone(&subpaths));
        }
        Ok(subpaths)
    }
}

fn placed(element: Node, frame: Frame) -> Result<Frame, ReadError> {
    Ok(frame.then(Affine::translate(frame.vector(element, "x", "y")?)))
}
