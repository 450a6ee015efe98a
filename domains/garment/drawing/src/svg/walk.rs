//! Walks the elements that show.

use std::rc::Rc;

use foldhash::HashMap;
use imvar_engine::ReadError;
use kurbo::{Affine, Point, Rect, Size};
use roxmltree::{Document, Node, NodeId};

use super::cascade::Cascade;
use super::element::Targets;
use super::guard::{self, Expansion};
use super::rules::Rules;
use super::style::{Property, Style};
use super::viewport::Frame;
use super::{names, origin, shapes};
use crate::area::{Area, ring_around};
use crate::clip::Clip;
use crate::flatten::Flattener;
use crate::plotter::Subpath;
use crate::visibility::Canvas;
use crate::{Drawing, Nature, Options, Tip, Unread, digest};

/// They change the drawing as time passes, wherever they stand.
const ANIMATIONS: [&str; 5] = ["script", "set", "animate", "animateMotion", "animateTransform"];

pub(super) fn draw<'a>(document: &'a Document<'a>, options: &'a Options<'a>) -> Result<Drawing, ReadError> {
    let root = document.root_element();
    let (frame, page) = Frame::of_root(root, options.dpi.unwrap_or_else(|| origin::dpi(document)))?;
    let rules = Rules::of(document);
    let mut walk = Walk {
        options,
        namespace: root.tag_name().namespace(),
        cascade: Cascade::new(&rules),
        targets: Targets::new(document),
        expansion: Expansion::default(),
        reused_shapes: HashMap::default(),
        open_markers: Vec::new(),
        flattener: Flattener::default(),
        canvas: Canvas::default(),
        drawing: Drawing { page, ..Drawing::default() },
    };
    let group = walk.drawing.group(None, None, Nature::Plain, []);
    let outside =
        Context { frame, style: Rc::default(), opacity: 1.0, clip: None, group, symbol: None, tip: None, depth: 0 };
    if let Some(context) = walk.enter(root, &outside)? {
        walk.children(root, &context)?;
    }

    let Walk { mut drawing, targets, canvas, .. } = walk;
    canvas.develop(&mut drawing, page)?;
    drawing.drop_hidden();
    for rule in rules.unapplied() {
        drawing.unread.push(Unread::new("style rule", digest(rule.split_whitespace().collect::<String>()), group));
    }
    for animation in document.descendants().filter(|node| ANIMATIONS.contains(&node.tag_name().name())) {
        drawing.unread.push(Unread::new("script or animation", targets.fingerprint(animation), group));
    }
    Ok(drawing)
}

pub(super) struct Walk<'a> {
    options: &'a Options<'a>,
    /// The root's, which may be none. Elements of any other are an editor's own.
    namespace: Option<&'a str>,
    pub(super) cascade: Cascade<'a>,
    pub(super) targets: Targets<'a>,
    pub(super) expansion: Expansion,
    /// A notch is placed at dozens of angles, and read once.
    pub(super) reused_shapes: HashMap<NodeId, Rc<[Subpath]>>,
    /// Those that are being drawn.
    pub(super) open_markers: Vec<NodeId>,
    pub(super) flattener: Flattener,
    pub(super) canvas: Canvas,
    pub(super) drawing: Drawing,
}

/// What an element hands down to its content.
#[derive(Clone)]
pub(super) struct Context<'a> {
    pub(super) frame: Frame,
    pub(super) style: Rc<Style<'a>>,
    /// That of all the elements around it together.
    pub(super) opacity: f32,
    pub(super) clip: Option<Rc<Clip>>,
    pub(super) group: usize,
    pub(super) symbol: Option<usize>,
    pub(super) tip: Option<Tip>,
    pub(super) depth: usize,
}

impl<'a> Walk<'a> {
    pub(super) fn children(&mut self, parent: Node<'a, 'a>, context: &Context<'a>) -> Result<(), ReadError> {
        parent.children().filter(Node::is_element).try_for_each(|child| self.element(child, context))
    }

    fn element(&mut self, element: Node<'a, 'a>, outer: &Context<'a>) -> Result<(), ReadError> {
        const OTHERS: [&str; 9] = ["g", "a", "svg", "switch", "use", "text", "flowRoot", "image", "foreignObject"];
        let tag = element.tag_name();
        let is_drawn = shapes::TAGS.contains(&tag.name()) || OTHERS.contains(&tag.name());
        if !is_drawn || tag.namespace() != self.namespace || !is_for_every_viewer(element) {
            return Ok(());
        }
        match self.content(element, outer) {
            Err(_) if self.options.excuses(names::all(element)) => {
                let group = self.drawing.group(Some(outer.group), None, Nature::Plain, names::all(element));
                self.drawing.unread.push(Unread::new("faulty element", self.targets.fingerprint(element), group));
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn content(&mut self, element: Node<'a, 'a>, outer: &Context<'a>) -> Result<(), ReadError> {
        let Some(context) = self.enter(element, outer)? else { return Ok(()) };
        match context.style.some(Property::Mask).and_then(|link| self.targets.linked(link)) {
            Some(mask) => self.masked(element, mask, &context),
            None => self.draw(element, &context),
        }
    }

    pub(super) fn draw(&mut self, element: Node<'a, 'a>, context: &Context<'a>) -> Result<(), ReadError> {
        match element.tag_name().name() {
            "g" | "a" => self.children(element, context),
            "svg" => self.viewport(&[element], context.clone()),
            "switch" => {
                let mut choices = element.children().filter(|child| child.is_element() && is_for_every_viewer(*child));
                let choice = choices.find(|it| !["title", "desc", "foreignObject"].contains(&it.tag_name().name()));
                choice.map_or(Ok(()), |child| self.element(child, context))
            }
            "use" => self.place(element, context.clone()),
            "text" | "flowRoot" => self.text(element, context),
            "image" => self.picture("embedded picture", element, context),
            "foreignObject" => self.picture("foreign object", element, context),
            _ => self.shape(element, context),
        }
    }

    /// The context inside an element; `None` if nothing in it can show.
    pub(super) fn enter(
        &mut self,
        element: Node<'a, 'a>,
        outer: &Context<'a>,
    ) -> Result<Option<Context<'a>>, ReadError> {
        if outer.depth > guard::MOST_DEPTH {
            return Err(guard::nested_too_deep(element));
        }
        let style = self.cascade.style(element, &outer.style)?;
        if style.hides_all() {
            return Ok(None);
        }
        let group = self.drawing.group(Some(outer.group), names::telling(element), Nature::Plain, names::all(element));
        let mut frame = outer.frame;
        if let Some(size) = style.get(Property::FontSize).and_then(|size| size.parse().ok()) {
            frame.font_size = frame.resolve(size, frame.font_size);
        }
        if let Some(transform) = style.some(Property::Transform) {
            match frame.transformed(element, transform, style.get(Property::TransformOrigin))? {
                // It is squashed to nothing.
                Some(flat) if flat.to_sheet.determinant() == 0.0 => return Ok(None),
                Some(transformed) => frame = transformed,
                None => self.drawing.unread.push(Unread::new("transform", digest(transform), group)),
            }
        }
        let (opacity, clip, depth) = (outer.opacity * style.opacity(), outer.clip.clone(), outer.depth + 1);
        let mut context = Context { frame, style: Rc::new(style), opacity, clip, group, depth, ..*outer };
        self.keep_unapplied(element, &context);
        self.clip(&mut context)?;
        Ok(Some(context))
    }

    fn keep_unapplied(&mut self, element: Node, Context { style, group, .. }: &Context) {
        let is_void = |&(name, value): &(&str, &str)| {
            // Only a few shapes take their size from a style.
            let is_void_size = ["width", "height"].contains(&name) && !element.has_tag_name("rect");
            is_void_size || ["none", "normal", "auto"].contains(&value)
        };
        let is_turned_in_its_box =
            style.some(Property::Transform).is_some() && !style.is(Property::TransformBox, &["view-box"]);
        let others = [
            ("mask", style.get(Property::Mask)),
            ("filter", style.get(Property::Filter)),
            ("transform-box", style.get(Property::TransformBox).filter(|_| is_turned_in_its_box)),
        ];
        let others = others.into_iter().filter_map(|(name, value)| Some((name, value?)));
        for (name, value) in style.unapplied.iter().copied().chain(others).filter(|it| !is_void(it)) {
            let content = self.targets.linked(value).map_or_else(|| digest(value), |it| self.targets.fingerprint(it));
            self.drawing.unread.push(Unread::new(format!("style `{name}`"), content, *group));
        }
    }

    /// Narrows a context by its `clip-path`. One that points to nothing does nothing.
    fn clip(&mut self, context: &mut Context<'a>) -> Result<(), ReadError> {
        let Some(value) = context.style.some(Property::Clip) else { return Ok(()) };
        let unread = match self.targets.linked(value) {
            Some(path) if !path.has_tag_name("clipPath") => return Ok(()),
            None if value.starts_with("url(") => return Ok(()),
            None => digest(value),
            Some(path) => match self.clip_shapes(path, context)? {
                Some(shapes) => {
                    context.clip = Some(Clip::new(shapes, context.clip.take()));
                    return Ok(());
                }
                None => self.targets.fingerprint(path),
            },
        };
        self.drawing.unread.push(Unread::new("clip path", unread, context.group));
        Ok(())
    }

    /// The shapes in a `clipPath`. `None` if it is more than shapes in the user's units.
    fn clip_shapes(&mut self, path: Node<'a, 'a>, user: &Context<'a>) -> Result<Option<Vec<Area>>, ReadError> {
        self.expansion.admit(path, &self.targets)?;
        if path.attribute("clipPathUnits") == Some("objectBoundingBox") {
            return Ok(None);
        }
        let mut shapes = Vec::new();
        let is_content = |child: &Node| shapes::TAGS.iter().chain(&["use", "text"]).any(|&tag| child.has_tag_name(tag));
        'shapes: for child in path.children().filter(is_content) {
            let target = child.has_tag_name("use").then(|| self.targets.of(child)).transpose()?;
            let (mut frame, mut style) = (user.frame, Style::default());
            for element in [path, child].into_iter().chain(target) {
                style = self.cascade.style(element, &style)?;
                if element != path && (style.is(Property::Display, &["none"]) || !style.is_visible()) {
                    continue 'shapes;
                }
                let transform = style.some(Property::Transform).unwrap_or_default();
                match frame.transformed(element, transform, style.get(Property::TransformOrigin))? {
                    Some(inner) if style.some(Property::Clip).is_none() => frame = inner,
                    _ => return Ok(None),
                }
                if element.has_tag_name("use") {
                    frame = placed(element, frame)?;
                }
            }
            let shape = target.unwrap_or(child);
            if !shapes::TAGS.contains(&shape.tag_name().name()) {
                return Ok(None);
            }
            let subpaths = shapes::subpaths(shape, &frame)?;
            let rings = subpaths.iter().map(|subpath| self.points(shape, subpath, frame.to_sheet, true));
            shapes.push(Area::new(rings.collect::<Result<_, _>>()?, style.rule(Property::ClipRule)));
        }
        Ok(Some(shapes))
    }

    fn place(&mut self, element: Node<'a, 'a>, mut context: Context<'a>) -> Result<(), ReadError> {
        let target = self.targets.of(element)?;
        if context.symbol.is_none() {
            self.expansion.admit(element, &self.targets)?;
        }
        context.symbol = Some(context.group);
        context.frame = placed(element, context.frame)?;
        if !["symbol", "svg"].contains(&target.tag_name().name()) {
            return self.element(target, &context);
        }
        self.enter(target, &context)?.map_or(Ok(()), |inner| self.viewport(&[element, target], inner))
    }

    /// Draws the last of these elements, an `svg` or a `symbol`, in the room that the first to say so gives it.
    fn viewport(&mut self, elements: &[Node<'a, 'a>], mut context: Context<'a>) -> Result<(), ReadError> {
        let (element, room) = (elements[elements.len() - 1], context.frame.room(elements)?);
        let outer = placed(element, context.frame)?;
        context.confine(outer, room);
        context.frame = outer.enter(element, room)?;
        self.children(element, &context)
    }
}

impl Context<'_> {
    /// Hides what is outside a viewport, unless its style lets that show.
    pub(super) fn confine(&mut self, frame: Frame, room: Size) {
        if !self.style.is(Property::Overflow, &["visible", "auto"]) && !room.is_zero_area() {
            self.clip = Some(Clip::of_ring(ring(room.to_rect(), frame.to_sheet), self.clip.take()));
        }
    }
}

pub(super) fn ring(area: Rect, to_sheet: Affine) -> Vec<Point> {
    ring_around(area).into_iter().map(|corner| to_sheet * corner).collect()
}

pub(super) fn placed(element: Node, frame: Frame) -> Result<Frame, ReadError> {
    Ok(frame.then(Affine::translate(frame.vector(element, "x", "y")?)))
}

/// Whether it shows in a browser that is set to English, as one is unless its user says otherwise.
fn is_for_every_viewer(element: Node) -> bool {
    let is_english = |languages: &str| languages.split(',').any(|it| it.trim().split('-').next() == Some("en"));
    !element.has_attribute("requiredExtensions") && element.attribute("systemLanguage").is_none_or(is_english)
}
