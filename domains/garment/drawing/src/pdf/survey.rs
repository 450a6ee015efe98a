//! Goes through a page before it is drawn, for what the interpreter does not tell: which layer each form is on, what
//! it would pass over in silence, and whether the work is within the limits.

use std::collections::HashSet;
use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use hayro_interpret::hayro_syntax::Filter;
use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::content::ops::TypedInstruction;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, Stream};
use hayro_interpret::hayro_syntax::page::{Page, Resources};

use super::layers::{Layer, LayerStates, has_name};
use crate::{Unread, digest};

const MOST_DEPTH: usize = 32;
/// Of content, in all pages and each time that a form is placed. A hundred tiles that each hold all sizes have 100 MiB.
const MOST_CONTENT_BYTES: usize = 256 << 20;
/// No operator has this name. Content that stops short of it is damaged.
const END: &str = "imvarEnd";

#[derive(Default)]
pub(super) struct Survey {
    /// For each form of the latest page, in the order in which they are placed, the layer that it is on.
    pub(super) forms: Vec<Option<Layer>>,
    pub(super) layers: LayerStates,
    pub(super) unread: Vec<Unread>,
    content_bytes: usize,
}

/// An error is the rest of a sentence about the page.
type Surveyed = Result<(), String>;

impl Survey {
    pub(super) fn page(&mut self, page: &Page) -> Surveyed {
        let streams = match page.raw().get::<Object>("Contents") {
            Some(Object::Array(parts)) => parts.iter::<Object>().map(Object::into_stream).collect(),
            Some(Object::Stream(stream)) => Some(vec![stream]),
            _ => (!page.raw().contains_key("Contents")).then(Vec::new),
        };
        let mut content = Vec::new();
        for stream in streams.ok_or("has lost its content")? {
            content.extend(self.decoded(&stream)?);
        }
        self.forms.clear();
        self.walk(content, page.resources(), 0)?;
        // One that has a look of its own is drawn. A link has none, and shows nothing.
        let annotations = page.raw().get::<Array>("Annots").unwrap_or_default();
        let annotations = annotations.iter::<Object>().filter_map(Object::into_dict);
        for annotation in annotations.filter(|it| !it.contains_key("AP") && !has_name(it, "Subtype", "Link")) {
            self.unread.push(Unread::new("comment", fingerprint(&Object::Dict(annotation)), 0));
        }
        Ok(())
    }

    fn walk(&mut self, mut content: Vec<u8>, resources: &Resources, depth: usize) -> Surveyed {
        if depth > MOST_DEPTH {
            return Err(format!("has forms within forms past the limit of {MOST_DEPTH}"));
        }
        content.extend(END.bytes());
        let mut operations = TypedIter::new(&content);
        while let Some(operation) = operations.next() {
            let unapplied = match operation {
                TypedInstruction::Fallback(operator) if &**operator == END.as_bytes() => return Ok(()),
                TypedInstruction::Fallback(operator) => {
                    self.unread.push(Unread::new(format!("operator {operator}"), 0, 0));
                    None
                }
                TypedInstruction::XObject(name) => {
                    let placed =
                        resources.get_x_object(name.0).ok_or("places a form or a picture that the file lacks")?;
                    self.form(&placed, resources, depth).map(|()| None)?
                }
                TypedInstruction::NonStrokeColorNamed(colour) => pattern(colour.1, resources),
                TypedInstruction::StrokeColorNamed(colour) => pattern(colour.1, resources),
                TypedInstruction::SetGraphicsState(name) => resources
                    .get_ext_g_state(name.0)
                    .and_then(|it| it.get("SMask"))
                    .map(|it| ("mask", Object::Dict(it))),
                _ => None,
            };
            self.unread.extend(unapplied.map(|(what, object)| Unread::new(what, fingerprint(&object), 0)));
        }
        Err("is damaged: its content cannot be read to the end".to_owned())
    }

    fn form(&mut self, placed: &Stream, outer: &Resources, depth: usize) -> Surveyed {
        let facts = placed.dict();
        if has_name(facts, "Subtype", "Image") {
            return Ok(());
        }
        if !has_name(facts, "Subtype", "Form") || facts.get::<[f32; 4]>("BBox").is_none() {
            return Err("places something that is neither a form nor a picture".to_owned());
        }
        self.forms.push(facts.get::<Dict>("OC").map(|entry| self.layers.layer(&entry)));
        let (content, own) = (self.decoded(placed)?, facts.get("Resources").map(Resources::new));
        self.walk(content, own.as_ref().unwrap_or(outer), depth + 1)
    }

    /// With a line break after it.
    fn decoded(&mut self, stream: &Stream) -> Result<Vec<u8>, String> {
        /// What it costs to place a form, however little is in it.
        const PLACING_BYTES: usize = 256;
        let too_much = || format!("takes the file past the limit of {} MiB of content", MOST_CONTENT_BYTES >> 20);
        let damaged = || "is damaged: its content cannot be unpacked".to_owned();
        let (room, raw) = (MOST_CONTENT_BYTES.saturating_sub(self.content_bytes), stream.raw_data());
        // The interpreter's own unpacking knows no limit, and hides damage.
        let mut content = if stream.filters().first() == Some(&Filter::FlateDecode) && !raw.is_empty() {
            let mut inflated = Vec::new();
            ZlibDecoder::new(&*raw)
                .take(room as u64 + 1)
                .read_to_end(&mut inflated)
                .map_err(|_: io::Error| damaged())?;
            let is_plain = stream.filters().len() == 1 && !stream.dict().contains_key("DecodeParms");
            if is_plain || inflated.len() > room { inflated } else { stream.decoded().map_err(|_| damaged())?.into() }
        } else {
            stream.decoded().map_err(|_| damaged())?.into_owned()
        };
        self.content_bytes += content.len() + PLACING_BYTES;
        content.push(b'\n');
        if self.content_bytes > MOST_CONTENT_BYTES { Err(too_much()) } else { Ok(content) }
    }
}

/// A tiling pattern. One that is a shading has only colours.
fn pattern<'a>(name: Option<&Name>, resources: &Resources<'a>) -> Option<(&'static str, Object<'a>)> {
    Some(("pattern", resources.get_pattern(name?).filter(|pattern| matches!(pattern, Object::Stream(_)))?))
}

/// A number that is the same for the same content, wherever its parts lie in a file.
pub(super) fn fingerprint(object: &Object) -> u64 {
    fingerprint_within(object, &mut HashSet::new(), MOST_DEPTH)
}

fn fingerprint_within(object: &Object, seen: &mut HashSet<u64>, depth: usize) -> u64 {
    /// These lead back to the page, or say only when and how it was saved.
    const BESIDE_THE_POINT: [&str; 7] = ["P", "Parent", "M", "CreationDate", "NM", "Length", "Filter"];
    let mut of_dict = |dict: &Dict, depth: usize| {
        let keys = dict.keys().filter(|key| !BESIDE_THE_POINT.contains(&key.as_str()));
        let mut keys: Vec<_> = keys.collect();
        keys.sort_by(|a, b| a.as_str().cmp(b.as_str()));
        let is_new = seen.insert(digest(dict.data()));
        let values = keys.iter().filter(|_| is_new).map(|key| {
            (key.as_str(), dict.get::<Object>(key.as_str()).map(|it| fingerprint_within(&it, seen, depth - 1)))
        });
        digest(values.collect::<Vec<_>>())
    };
    match object {
        _ if depth == 0 => 0,
        Object::Dict(dict) => of_dict(dict, depth),
        Object::Stream(stream) => {
            let (raw, mut inflated) = (stream.raw_data(), Vec::new());
            let is_inflated = stream.filters()[..] == [Filter::FlateDecode]
                && ZlibDecoder::new(&*raw).take(crate::MOST_BYTES).read_to_end(&mut inflated).is_ok()
                && (inflated.len() as u64) < crate::MOST_BYTES;
            digest((of_dict(stream.dict(), depth), if is_inflated { &inflated[..] } else { &raw[..] }))
        }
        Object::Array(items) if seen.insert(digest(items.data())) => {
            digest(items.iter::<Object>().map(|it| fingerprint_within(&it, seen, depth - 1)).collect::<Vec<_>>())
        }
        Object::Number(number) => number.as_f64().to_bits(),
        Object::String(text) => digest(text.as_bytes()),
        Object::Name(name) => digest(&**name),
        Object::Boolean(flag) => u64::from(*flag),
        Object::Array(_) | Object::Null(_) => 0,
    }
}
