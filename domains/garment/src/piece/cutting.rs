//! Reads the cutting instructions among a piece's text: "Cut 2 mirrored from fabric", "Lining, cut 1 on fold",
//! "Quantity: 1,1".

use std::collections::{BTreeMap, BTreeSet};

use imvar_api::{ObjectBuilder, piece as keys};

use crate::words::{self, CUT, MATERIALS};

/// What the text says, whatever the order of its lines.
#[derive(Debug, Default, PartialEq)]
struct Cutting {
    /// By material, which is empty where it is not named.
    counts: BTreeMap<String, u32>,
    /// Named on a line of their own.
    materials: BTreeSet<String>,
    ways: BTreeSet<&'static str>,
}

pub(crate) fn is_instruction(line: &str) -> bool {
    Cutting::read([line]) != Cutting::default()
}

/// Gives an object the attributes that its lines of text state.
pub(super) fn describe<'t>(object: &mut ObjectBuilder, lines: impl IntoIterator<Item = &'t str>) {
    let Cutting { counts, materials, ways } = Cutting::read(lines);
    if !counts.is_empty() {
        object.attribute(keys::QUANTITY, counts.values().map(|&count| i64::from(count)).sum::<i64>());
        object.attribute(keys::CUT_AS, Vec::from_iter(ways).join(", ").as_str());
    }
    let named = counts.iter().filter(|(material, _)| !material.is_empty());
    let shares =
        named.map(|(material, count)| if counts.len() > 1 { format!("{count} {material}") } else { material.clone() });
    let material = shares.chain(materials).collect::<Vec<_>>().join(" + ");
    if !material.is_empty() {
        object.attribute(keys::MATERIAL, material.as_str());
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
            self.ways.extend(is_pair.then_some("mirrored"));
            self.ways.extend(clause.iter().filter_map(|&word| match word {
                "mirrored" => Some("mirrored"),
                "fold" | "onfold" | "onfoldandbias" => Some("on fold"),
                "bias" | "onbias" => Some("on bias"),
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
        let scene = testing::scene(|piece| describe(piece, lines.iter().copied()));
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
