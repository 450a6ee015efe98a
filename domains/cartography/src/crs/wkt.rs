//! Well-known text of a CRS, as a tree.

/// Real definitions go five deep.
const MOST_DEPTH: usize = 16;

/// `KEYWORD["text", 1.5, CHILD[…]]`.
#[derive(Debug, Default)]
pub(crate) struct Wkt<'t> {
    pub(super) keyword: &'t str,
    /// Its texts, numbers and bare words.
    pub(super) values: Vec<&'t str>,
    pub(super) children: Vec<Wkt<'t>>,
}

impl<'t> Wkt<'t> {
    /// The first tree in a text.
    pub(crate) fn parse(text: &'t str) -> Option<Self> {
        let mut open = vec![Self::default()];
        let mut rest = text;
        while let Some(at) = rest.find(['[', ']', '(', ')', ',', '"']) {
            let (word, mark) = (rest[..at].trim(), rest.as_bytes()[at]);
            rest = &rest[at + 1..];
            match mark {
                b'[' | b'(' if open.len() > MOST_DEPTH => return None,
                b'[' | b'(' => open.push(Self { keyword: word, ..Self::default() }),
                b'"' => {
                    let quoted;
                    (quoted, rest) = rest.split_once('"')?;
                    open.last_mut()?.values.push(quoted);
                }
                _ => {
                    open.last_mut()?.values.extend(Some(word).filter(|word| !word.is_empty()));
                    if mark != b',' {
                        let closed = open.pop()?;
                        if open.len() == 1 {
                            return Some(closed);
                        }
                        open.last_mut()?.children.push(closed);
                    }
                }
            }
        }
        None
    }

    pub(super) fn is(&self, keyword: &str) -> bool {
        self.keyword.eq_ignore_ascii_case(keyword)
    }

    pub(crate) fn child(&self, keyword: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keyword))
    }

    /// Itself or the first below it that has the keyword.
    pub(crate) fn find(&self, keyword: &str) -> Option<&Self> {
        if self.is(keyword) { Some(self) } else { self.children.iter().find_map(|child| child.find(keyword)) }
    }

    pub(super) fn name(&self) -> &'t str {
        self.values.first().unwrap_or(&"")
    }

    /// Its own code, such as `EPSG:3067`.
    pub(crate) fn code(&self) -> Option<String> {
        let id = self.child("AUTHORITY").or(self.child("ID"))?;
        Some(format!("{}:{}", id.name().to_ascii_uppercase(), id.values.get(1)?))
    }

    /// The metres to a unit of its axes.
    pub(super) fn length_unit(&self) -> Option<f64> {
        let own = |wkt: &Self| wkt.child("UNIT").or(wkt.child("LENGTHUNIT"))?.number(1);
        own(self).or_else(|| own(self.child("AXIS")?))
    }

    pub(crate) fn number(&self, index: usize) -> Option<f64> {
        self.values.get(index)?.parse().ok()
    }
}
