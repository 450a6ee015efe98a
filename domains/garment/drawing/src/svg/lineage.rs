//! Which elements look alike to a style sheet of tags and classes, so that it is matched against one of them only.

use foldhash::HashMap;
use roxmltree::Node;

/// Numbers elements by their own tags and classes, and those of their ancestors.
#[derive(Default)]
pub(super) struct Lineages<'a> {
    by_node: Vec<Option<u32>>,
    /// By the parent's number, the tag and the classes.
    numbers: HashMap<(Option<u32>, &'a str, Option<&'a str>), u32>,
}

impl<'a> Lineages<'a> {
    pub(super) fn of(&mut self, element: Node<'a, 'a>) -> u32 {
        let node = element.id().get_usize();
        if let Some(&Some(known)) = self.by_node.get(node) {
            return known;
        }
        let parent = element.parent_element().map(|parent| self.of(parent));
        let (tag, classes, next) = (element.tag_name().name(), element.attribute("class"), self.numbers.len() as u32);
        let number = *self.numbers.entry((parent, tag, classes)).or_insert(next);
        self.by_node.resize(self.by_node.len().max(node + 1), None);
        self.by_node[node] = Some(number);
        number
    }
}

#[cfg(test)]
mod tests {
    use crate::{Options, svg};

    /// Which of four like lines a selector hides. The second is in another kind of group than the rest.
    fn hidden_by(selector: &str) -> Vec<u32> {
        let line = |x: u32| format!(r#"<path id="p{x}" class="a" d="M{x} 0v9"/>"#);
        let groups = format!(r#"<g>{}</g><g class="b">{}</g><g>{}{}</g>"#, line(0), line(1), line(2), line(3));
        let page = r#"width="9mm" height="9mm" viewBox="0 0 9 9" stroke="black""#;
        let file = format!("<svg {page}><style>{selector} {{ display: none }}</style>{groups}</svg>");
        let drawing = svg::read(file.as_bytes(), &Options::default()).unwrap();
        (0..4).filter(|&x| drawing.strokes.iter().all(|stroke| stroke.start().x.round() as u32 != x)).collect()
    }

    #[test]
    fn like_elements_share_their_rules_only_if_no_selector_can_tell_them_apart() {
        assert_eq!(hidden_by("svg .b > .a"), [1]);
        assert_eq!(hidden_by("#p2"), [2]);
        assert_eq!(hidden_by(".a + .a"), [3]);
        assert_eq!(hidden_by("path:first-child"), [0, 1, 2]);
        assert_eq!(hidden_by("[d^=M0]"), [0]);
    }
}
