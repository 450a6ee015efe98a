//! The objects of a GeoJSON file, with every member that they have.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, de};
use serde_json::value::RawValue;

use crate::shape::Position;

/// In the file's order.
type Members<'t> = Vec<(Text<'t>, &'t RawValue)>;

/// Any GeoJSON object.
pub(super) struct Node<'t> {
    pub(super) kind: &'t RawValue,
    pub(super) features: Option<Vec<Node<'t>>>,
    geometry: Option<Box<Node<'t>>>,
    geometries: Option<Vec<Node<'t>>>,
    pub(super) coordinates: Option<&'t RawValue>,
    pub(super) properties: Members<'t>,
    pub(super) id: Option<&'t RawValue>,
    /// The others that are not null, but for `bbox`, which follows from the coordinates.
    foreign: Members<'t>,
}

impl<'t> Node<'t> {
    /// One that the standard does not define.
    pub(super) fn member(&self, name: &str) -> Option<&'t RawValue> {
        self.foreign.iter().find(|(own, _)| own.0 == name).map(|&(_, value)| value)
    }

    /// The geometry of a feature, or those of a collection of geometries.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Self> {
        self.geometry.as_deref().into_iter().chain(self.geometries.iter().flatten())
    }

    /// Refuses a member that defines another type of object, as the standard does. It would not be read.
    pub(super) fn check_members(&self) -> Result<(), String> {
        let is = |kind: &str| self.kind.get().trim_matches('"').eq_ignore_ascii_case(kind);
        let holds_others = || is("FeatureCollection") || is("Feature") || is("GeometryCollection");
        let misplaced = match self {
            Self { features: Some(_), .. } if !is("FeatureCollection") => "features",
            Self { geometry: Some(_), .. } if !is("Feature") => "geometry",
            Self { geometries: Some(_), .. } if !is("GeometryCollection") => "geometries",
            Self { coordinates: Some(_), .. } if holds_others() => "coordinates",
            _ => return Ok(()),
        };
        Err(format!("a {} cannot have `{misplaced}`.", self.kind))
    }

    /// Visits the members that are not read, its parts' too, each with a prefix to its name. The file's `crs` is read,
    /// and GeoServer's `geometry_name` is only that of a column.
    pub(super) fn each_foreign_member(
        &self,
        prefix: &str,
        crs: Option<&RawValue>,
        visit: &mut impl FnMut(String, &'t RawValue),
    ) {
        for (Text(name), value) in &self.foreign {
            if !(name == "crs" && crs.is_some_and(|crs| crs.get() == value.get())) && name != "geometry_name" {
                visit(format!("{prefix}{name}"), value);
            }
        }
        for (index, part) in self.parts().enumerate().filter(|(_, part)| part.may_have_more()) {
            let prefix =
                if self.geometry.is_some() { format!("{prefix}geometry.") } else { format!("{prefix}{index}.") };
            part.id.into_iter().for_each(|id| visit(format!("{prefix}id"), id));
            part.properties.iter().for_each(|(Text(name), value)| visit(format!("{prefix}{name}"), value));
            part.each_foreign_member(&prefix, crs, visit);
        }
    }

    fn may_have_more(&self) -> bool {
        !self.foreign.is_empty() || !self.properties.is_empty() || self.id.is_some() || self.parts().next().is_some()
    }
}

impl<'de: 't, 't> Deserialize<'de> for Node<'t> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Object;
        impl<'de> Visitor<'de> for Object {
            type Value = Node<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a GeoJSON object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let (mut kind, mut features, mut geometry, mut geometries, mut coordinates, mut id) =
                    Default::default();
                let (mut properties, mut foreign) = (None, Vec::new());
                while let Some(name) = map.next_key::<Text>()? {
                    let was_set = match &*name.0 {
                        "type" => fill(&mut kind, &mut map)?,
                        "features" => fill(&mut features, &mut map)?,
                        "geometry" => fill(&mut geometry, &mut map)?,
                        "geometries" => fill(&mut geometries, &mut map)?,
                        "coordinates" => fill(&mut coordinates, &mut map)?,
                        "properties" => fill(&mut properties, &mut map)?,
                        "id" => fill(&mut id, &mut map)?,
                        _ => {
                            let value = map.next_value::<Option<&RawValue>>()?.filter(|_| name.0 != "bbox");
                            foreign.extend(value.map(|value| (name, value)));
                            continue;
                        }
                    };
                    if was_set {
                        return Err(de::Error::custom(format_args!("duplicate field `{}`", name.0)));
                    }
                }
                let kind = Option::ok_or_else(kind, || de::Error::missing_field("type"))?;
                let properties = properties.map_or_else(Vec::new, |Properties(members)| members);
                Ok(Node { kind, features, geometry, geometries, coordinates, properties, id, foreign })
            }
        }
        deserializer.deserialize_map(Object)
    }
}

/// Reads the next value, which may be null, and returns whether there was one already.
fn fill<'de, T: Deserialize<'de>, A: MapAccess<'de>>(slot: &mut Option<T>, map: &mut A) -> Result<bool, A::Error> {
    Ok(std::mem::replace(slot, map.next_value()?).is_some())
}

/// Borrowed, unless it has escapes.
#[derive(Deserialize)]
pub(super) struct Text<'t>(#[serde(borrow)] pub(super) Cow<'t, str>);

struct Properties<'t>(Members<'t>);

impl<'de: 't, 't> Deserialize<'de> for Properties<'t> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries;
        impl<'de> Visitor<'de> for Entries {
            type Value = Properties<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object of properties")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Properties)
            }

            // PHP writes an empty object as an empty list.
            fn visit_seq<A: SeqAccess<'de>>(self, _: A) -> Result<Self::Value, A::Error> {
                Ok(Properties(Vec::new()))
            }
        }
        deserializer.deserialize_any(Entries)
    }
}

pub(super) struct Place {
    /// `None` if it is empty.
    pub(super) position: Option<Position>,
    /// Whether it holds anything else, such as a time.
    pub(super) has_more: bool,
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Numbers;
        impl<'de> Visitor<'de> for Numbers {
            type Value = Place;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a position such as [24.9, 60.2]")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Place, A::Error> {
                let Some(x) = numbers.next_element()? else { return Ok(Place { position: None, has_more: false }) };
                let y = numbers.next_element()?.ok_or_else(|| de::Error::invalid_length(1, &self))?;
                let z = numbers.next_element::<Option<f64>>()?.flatten().unwrap_or(f64::NAN);
                let m = numbers.next_element::<serde_json::Value>()?.unwrap_or_default();
                let mut has_more = !(m.is_null() || m.is_number());
                while numbers.next_element::<IgnoredAny>()?.is_some() {
                    has_more = true;
                }
                Ok(Place { position: Some([x, y, z, m.as_f64().unwrap_or(f64::NAN)]), has_more })
            }
        }
        deserializer.deserialize_seq(Numbers)
    }
}
