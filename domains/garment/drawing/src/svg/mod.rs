//! SVG, resolved into a drawing: nothing after this module knows of CSS, units or `use`.

mod cascade;
mod css;
mod element;
mod figure;
mod guard;
mod lineage;
mod markers;
mod names;
mod origin;
mod paint;
mod path_data;
mod picture;
mod rules;
mod shapes;
mod style;
mod subject;
mod text;
mod variables;
mod viewport;
mod walk;

use flate2::read::MultiGzDecoder;
use imvar_engine::ReadError;
use roxmltree::{Document, ParsingOptions};

use crate::{Drawing, Options};

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

pub(crate) fn read(bytes: &[u8], options: &Options) -> Result<Drawing, ReadError> {
    let inflated = bytes.starts_with(GZIP_MAGIC).then(|| crate::read_all(MultiGzDecoder::new(bytes), 0)).transpose()?;
    let bytes = inflated.as_deref().unwrap_or(bytes);
    let (xml, ..) = xmldecl::parse(bytes).unwrap_or(encoding_rs::UTF_8).decode(bytes);
    if !xml.trim_start().starts_with('<') {
        return Err(ReadError::new("it is not an SVG file: it does not start with a tag"));
    }
    guard::inspect(&xml)?;

    let limits = ParsingOptions { allow_dtd: true, nodes_limit: guard::MOST_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&xml, limits).map_err(|error| explain(&error, &xml))?;
    let root = document.root_element().tag_name().name();
    if root != "svg" {
        return Err(ReadError::new(format!("it is not an SVG file: it starts with <{root}>")));
    }
    walk::draw(&document, options)
}

fn explain(error: &roxmltree::Error, xml: &str) -> ReadError {
    use roxmltree::Error::{EntityReferenceLoop, NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
    let (line, last_line) = (error.pos().row as usize, xml.lines().count());
    match error {
        NodesLimitReached => ReadError::new(format!("it has more than the limit of {} XML nodes", guard::MOST_NODES)),
        EntityReferenceLoop(_) => ReadError::at(line, "its entities expand without end, or past the limit"),
        _ if matches!(error, UnclosedRootNode | UnexpectedEndOfStream) || !xml.trim_end().ends_with('>') => {
            ReadError::at(last_line, crate::CUT_OFF)
        }
        _ => ReadError::at(line, format!("it is not well-formed XML: {error}")),
    }
}
