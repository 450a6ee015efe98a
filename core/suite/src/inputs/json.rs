//! JSON: one object, a list of them, or one on each line.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::Fault;
use super::number::DecimalMark;
use super::table::{Line, Table};

pub(super) fn read(text: &str) -> Result<Table, Fault> {
    let mut objects = Vec::new();
    for parsed in serde_json::Deserializer::from_str(text).into_iter() {
        let Objects(more) = parsed.map_err(|error| {
            let place = format!("line {} column {}", error.line(), error.column());
            let problem = error.to_string().replace(&format!(" at {place}"), "");
            Fault::new(place, format!("it is not valid as JSON inputs: {problem}"))
        })?;
        objects.extend(more);
    }
    let lines = (1..).zip(objects).map(|(number, cells)| Line { place: format!("object {number}"), cells });
    Ok(Table { lines: lines.collect(), faults: Vec::new(), usual_mark: Some(DecimalMark::Point) })
}

/// The entries of each object as they were written. A map would keep only the last of two with the same key.
struct Objects(Vec<Vec<(String, Value)>>);

impl<'de> Deserialize<'de> for Objects {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Objects {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of inputs, or a list of them")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        self.0.push(std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>()?);
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(Self(objects)) = list.next_element()? {
            self.0.extend(objects);
        }
        Ok(self)
    }
}
