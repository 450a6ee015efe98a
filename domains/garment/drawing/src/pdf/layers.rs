//! Optional content: what a layer is called, and whether it shows on paper (ISO 32000-1, 8.11).

use std::collections::HashSet;

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, String as PdfString};

/// An optional-content group, or a membership of several.
#[derive(Clone)]
pub(super) struct Layer {
    /// That of the first group.
    pub(super) name: Option<String>,
    pub(super) is_off: bool,
}

/// The states that a file's groups have when it is opened.
#[derive(Default)]
pub(super) struct LayerStates {
    are_off_by_default: bool,
    /// The groups whose state is not the default.
    exceptions: HashSet<ObjectIdentifier>,
}

impl LayerStates {
    pub(super) fn of(pdf: &Pdf) -> Self {
        let catalog = pdf.xref().get::<Dict>(pdf.xref().root_id());
        let Some(usual) = catalog.and_then(|catalog| catalog.get::<Dict>("OCProperties")?.get::<Dict>("D")) else {
            return Self::default();
        };
        let are_off_by_default = has_name(&usual, "BaseState", "OFF");
        let listed = usual.get::<Array>(if are_off_by_default { "ON" } else { "OFF" }).unwrap_or_default();
        Self { are_off_by_default, exceptions: listed.filter_iter::<Dict>().filter_map(|it| it.obj_id()).collect() }
    }

    pub(super) fn layer(&self, entry: &Dict) -> Layer {
        let members: Vec<Dict> = match entry.get::<Object>("OCGs") {
            Some(Object::Array(groups)) => groups.filter_iter::<Dict>().collect(),
            Some(Object::Dict(group)) => vec![group],
            _ if has_name(entry, "Type", "OCMD") => Vec::new(),
            _ => vec![entry.clone()],
        };
        let on_count = members.iter().filter(|group| self.is_on(group)).count();
        let shows = match (entry.get::<Object>("VE"), entry.get::<Name>("P").as_ref().map(Name::as_str)) {
            (Some(expression), _) => self.holds(&expression, 0),
            _ if members.is_empty() => true,
            (_, Some("AllOn")) => on_count == members.len(),
            (_, Some("AnyOff")) => on_count < members.len(),
            (_, Some("AllOff")) => on_count == 0,
            _ => on_count > 0,
        };
        // Unicode starts with a byte order mark. PDF's own encoding agrees with this one in the letters.
        let name = members.first().and_then(|group| group.get::<PdfString>("Name"));
        let name = name.map(|name| encoding_rs::WINDOWS_1252.decode(name.as_bytes()).0.into_owned());
        Layer { name, is_off: !shows }
    }

    fn is_on(&self, group: &Dict) -> bool {
        let printing = group.get::<Dict>("Usage").and_then(|usage| usage.get::<Dict>("Print"));
        let is_exception = group.obj_id().is_some_and(|id| self.exceptions.contains(&id));
        is_exception == self.are_off_by_default && !printing.is_some_and(|print| has_name(&print, "PrintState", "OFF"))
    }

    /// Evaluates a visibility expression.
    fn holds(&self, expression: &Object, depth: usize) -> bool {
        /// Real expressions are two or three deep. This ends one that contains itself.
        const MOST_DEPTH: usize = 6;
        match expression {
            Object::Dict(group) => self.is_on(group),
            Object::Array(items) if depth < MOST_DEPTH => {
                let mut items = items.iter::<Object>();
                let operator = items.next().and_then(Object::into_name);
                match operator.as_ref().map(Name::as_str) {
                    Some("And") => items.all(|operand| self.holds(&operand, depth + 1)),
                    Some("Not") => !items.any(|operand| self.holds(&operand, depth + 1)),
                    _ => items.any(|operand| self.holds(&operand, depth + 1)),
                }
            }
            _ => true,
        }
    }
}

pub(super) fn has_name(entries: &Dict, key: &str, name: &str) -> bool {
    entries.get::<Name>(key).is_some_and(|value| value.as_str() == name)
}
