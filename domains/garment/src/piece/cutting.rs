//! Reads the cutting instructions among a piece's text: "Cut 2 mirrored from fabric", "Lining, cut 1 on fold",
//! "Quantity: 1,1".

use std::collections::{BTreeMap, BTreeSet};

use imvar_api::piece::{self, Material};
use imvar_drawing::Memo;

use crate::words::{self, CUT, MATERIALS};

/// What the text says, whatever the order of its lines.
#[derive(Debug, Default, PartialEq)]
struct Cutting {
    /// By material, which is empty where it is not named.
    counts: BTreeMap<String, u32>,
    /// Named on a line of their own.
    materials: BTreeSet<String>,
    ways: BTreeSet<Way>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Mirrored,
    OnBias,
    OnFold,
}

pub(crate) fn is_instruction(line: &str) -> bool {
    thread_local!(static KNOWN: Memo<bool> = Memo::default());
    *KNOWN.with(|known| known.of_text(line, |line| Cutting::read([line]) != Cutting::default()))
}

/// The instructions that some lines of text state.
pub(super) fn stated<'t>(lines: impl IntoIterator<Item = &'t str>) -> piece::Cutting {
    let Cutting { counts, materials, ways } = Cutting::read(lines.into_iter().filter(|line| is_instruction(line)));
    let quantity = counts.values().map(|&count| i64::from(count)).reduce(|sum, count| sum + count);
    let material = |name: &str, share: Option<i64>| Material { name: name.into(), share: share.into() };
    let named = counts.iter().filter(|(name, _)| !name.is_empty());
    let counted = named.map(|(name, &count)| material(name, (counts.len() > 1).then_some(count.into())));
    // "2 lining + 4 fabric" shares the copies out, but a name may start with a number too, as "12 oz denim" does.
    let listed = materials.iter().flat_map(|line| line.split(" + ")).map(|term| {
        let shared = term.split_once(' ').and_then(|(count, name)| Some((name, i64::from(count.parse::<u32>().ok()?))));
        let shared = shared.filter(|&(_, share)| share < quantity.unwrap_or(1));
        shared.map_or_else(|| material(term, None), |(name, share)| material(name, Some(share)))
    });
    piece::Cutting {
        quantity: quantity.into(),
        materials: counted.chain(listed).collect(),
        is_mirrored: ways.contains(&Way::Mirrored),
        is_on_bias: ways.contains(&Way::OnBias),
        is_on_fold: ways.contains(&Way::OnFold),
    }
}

impl Cutting {
    fn read<'t>(lines: impl IntoIterator<Item = &'t str>) -> Self {
        let mut cutting = Self::default();
        for line in lines {
            let line = line.to_lowercase();
            match line.split_once(':').map(|(key, value)| (key.trim(), value.trim())) {
                // ASTM gives the right and the left ones apart.
                Some(("quantity" | "qty", counts)) => {
                    counts.split(',').filter_map(count).for_each(|it| cutting.add("", it));
                }
                Some(("material" | "fabric", name)) if !name.is_empty() => {
                    cutting.materials.insert(name.to_owned());
                }
                _ => cutting.read_sentence(&line),
            }
        }
        cutting
    }

    fn read_sentence(&mut self, line: &str) {
        let words = words::split(line);
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).filter(|&word| word != "x").collect();
        let mut clauses = words.split(|&word| word == CUT);
        let mut before = clauses.next().unwrap_or_default();
        for clause in clauses {
            // "Cut 2", or "2x cut".
            let alone_before = before.first().filter(|_| before.len() == 1);
            let Some(number) = clause.first().into_iter().chain(alone_before).find_map(|word| count(word)) else {
                continue;
            };
            let is_pair = clause.iter().any(|word| ["pair", "pairs"].contains(word));
            let after_from = clause.iter().skip_while(|&&word| word != "from").nth(1).copied();
            let known = || clause.iter().chain(before).copied().find(|word| MATERIALS.contains(word));
            self.add(
                after_from.or_else(known).unwrap_or_default(),
                if is_pair { number.saturating_mul(2) } else { number },
            );
            self.ways.extend(is_pair.then_some(Way::Mirrored));
            self.ways.extend(clause.iter().filter_map(|&word| match word {
                "mirrored" => Some(Way::Mirrored),
                "fold" | "onfold" | "onfoldandbias" => Some(Way::OnFold),
                "bias" | "onbias" => Some(Way::OnBias),
                _ => None,
            }));
            before = &[];
        }
    }

    fn add(&mut self, material: &str, count: u32) {
        let total = self.counts.entry(material.to_owned()).or_default();
        *total = total.saturating_add(count);
    }
}

fn count(word: &str) -> Option<u32> {
    words::split(word).iter().find(|&word| word != "x")?.parse().ok()
}

#[cfg(test)]
mod tests {
    use imvar_api::{Value, testing};

    use super::*;

    fn read(lines: &[&str]) -> String {
        let scene = testing::scene(|object| {
            _ = object.piece(piece::Piece { cutting: stated(lines.iter().copied()), ..Default::default() });
        });
        let values = scene.object(0).attributes().map(|(_, value)| match value {
            Value::Text(text) => text.to_owned(),
            other => other.as_number().unwrap().to_string(),
        });
        values.collect::<Vec<_>>().join("|")
    }

    #[test]
    fn reads_instructions_as_tools_and_people_write_them() {
        assert_eq!(read(&["ns:cut,2,ns:mirrored,ns:onFold,ns:from,ns:fabric,"]), "2|mirrored, on fold|fabric");
        assert_eq!(read(&["Cut 1 pair on the fold in Fabric"]), "2|mirrored, on fold|fabric");
        assert_eq!(read(&["Lining, Cut 2"]), "2||lining");
        assert_eq!(read(&["CUT x2", "Front"]), "2|");
        assert_eq!(["Cut:2", "2x cut", "2x zuschneiden"].map(|line| read(&[line])), ["2|"; 3]);
        assert_eq!(read(&["Quantity: 1,1", "Material: Denim"]), "2||denim");
        assert_eq!(read(&["Cut two from lining; cut 4 from farbic"]), "6||4 fabric + 2 lining");
    }

    #[test]
    fn other_text_with_the_word_is_no_instruction() {
        assert!(!is_instruction("Cutaway front"));
        assert!(!is_instruction("cut the undercollar 2 mm smaller"));
    }
}
