//! What a reading can say since version 1.0, whose `Detail` can gain no field.
//!
//! These facts cross as lines of `KEY=VALUE`, in a further `Detail` that follows the reading's own. No row points to that
//! one, so a host on 1.0 never looks at it, and a plugin on 1.0 simply has none.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::{Annotation, Reading, Value};

const FIELD: &str = "field";
const OLD: &str = "old";
const NEW: &str = "new";
const DIRECTION: &str = "direction";
const LAYER: &str = "layer";
const MEMBER: &str = "member";
const FORM: &str = "form";
const TERM: &str = "term";
const ASIDE: &str = "aside";
const UNCERTAINTY: &str = "uncertainty";

/// Which way a line moved, as seen from its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Direction {
    /// Into the object, which is smaller there.
    In,
    /// Away from it.
    Out,
    /// In at one place, and out at another.
    Both,
}

impl Direction {
    /// "in", "out" or "both".
    pub fn name(self) -> &'static str {
        ["in", "out", "both"][self as usize]
    }
}

impl Annotation<'_> {
    /// Names the value that changed, such as a column of a map. Without this, it is named as the metric is.
    pub fn field(&mut self, name: &str) -> &mut Self {
        self.state(FIELD, [name])
    }

    /// Gives that value in the baseline and in the candidate, whole. [`change_from`](Self::change_from) implies them.
    pub fn old_and_new<'v>(&mut self, old: impl Into<Value<'v>>, new: impl Into<Value<'v>>) -> &mut Self {
        self.state(OLD, [json(old.into())]).state(NEW, [json(new.into())])
    }

    /// Says which way a line moved.
    pub fn direction(&mut self, direction: Direction) -> &mut Self {
        self.state(DIRECTION, [direction.name()])
    }

    /// Names the layer that a total is about. That of an object is known.
    pub fn layer(&mut self, name: &str) -> &mut Self {
        self.state(LAYER, [name])
    }

    /// Names the other objects that take part, such as all that this one was split into.
    pub fn members<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) -> &mut Self {
        self.state(MEMBER, names)
    }

    /// Says how much of a difference between the versions may be due to how they were sampled, in the metric's unit.
    /// Limits on a comparison, and on the change of a measurement, widen by that.
    pub fn uncertain_by(&mut self, amount: f64) -> &mut Self {
        self.state(UNCERTAINTY, [amount])
    }

    /// Gives the [`words`](Self::words) as a form, with a term for each `{}` in it. A group of cases can then say them
    /// once for all: "hem is 4–6 mm longer". Whatever differs from case to case belongs among the terms.
    pub fn phrase(&mut self, form: &str, terms: &[&dyn Display]) -> &mut Self {
        self.words(fill(form, terms)).state(FORM, [form]).state(TERM, terms)
    }

    /// Adds to the words what a picture's label, or the line of a group, can do without: ", 453 → 459".
    pub fn aside(&mut self, words: &str) -> &mut Self {
        self.detail().words.push_str(words);
        self.facts().push(format!("{ASIDE}={words}").into());
        self
    }

    /// New words take the place of a phrase, and of what was added to it.
    pub(crate) fn forget_phrase(&mut self) {
        if self.has_facts() {
            self.facts().retain(|line| [FORM, TERM, ASIDE].iter().all(|key| value_of(line, key).is_none()));
        }
    }

    fn state(&mut self, key: &str, values: impl IntoIterator<Item = impl Display>) -> &mut Self {
        let facts = self.facts();
        facts.retain(|line| value_of(line, key).is_none());
        facts.extend(values.into_iter().map(|value| format!("{key}={value}").into()));
        self
    }
}

impl<'r> Reading<'r> {
    /// See [`Annotation::field`].
    pub fn field(&self) -> Option<&'r str> {
        self.stated(FIELD).next()
    }

    /// See [`Annotation::old_and_new`]. Each is JSON.
    pub fn old_and_new(&self) -> Option<[&'r str; 2]> {
        Some([self.stated(OLD).next()?, self.stated(NEW).next()?])
    }

    /// See [`Annotation::direction`].
    pub fn direction(&self) -> Option<Direction> {
        let name = self.stated(DIRECTION).next()?;
        [Direction::In, Direction::Out, Direction::Both].into_iter().find(|direction| direction.name() == name)
    }

    /// See [`Annotation::layer`].
    pub fn layer(&self) -> Option<&'r str> {
        self.stated(LAYER).next().filter(|layer| !layer.is_empty())
    }

    /// See [`Annotation::members`].
    pub fn members(&self) -> impl Iterator<Item = &'r str> + use<'r> {
        self.stated(MEMBER)
    }

    /// See [`Annotation::uncertain_by`]. It is 0 unless that gave a finite amount above 0.
    pub fn uncertainty(&self) -> f64 {
        let amount = self.stated(UNCERTAINTY).find_map(|amount| amount.parse().ok());
        amount.filter(|&it: &f64| it.is_finite() && it > 0.0).unwrap_or_default()
    }

    /// The form and the terms of [`Annotation::phrase`], and all that [`Annotation::aside`] added.
    pub fn phrase(&self) -> Option<(&'r str, Vec<&'r str>, String)> {
        Some((self.stated(FORM).next()?, self.stated(TERM).collect(), self.stated(ASIDE).collect()))
    }

    fn stated(&self, key: &'static str) -> impl Iterator<Item = &'r str> + use<'r> {
        self.facts.iter().filter_map(move |line| value_of(line, key))
    }
}

fn value_of<'l>(line: &'l str, key: &str) -> Option<&'l str> {
    line.strip_prefix(key)?.strip_prefix('=')
}

/// A form with each `{}` in it replaced by the next term, for as long as there are any.
#[doc(hidden)]
pub fn fill(form: &str, terms: &[impl Display]) -> String {
    let mut around = form.splitn(terms.len() + 1, "{}");
    let mut words = around.next().unwrap_or_default().to_owned();
    for (term, after) in terms.iter().zip(around) {
        words.extend([&term.to_string(), after]);
    }
    words
}

/// A value as JSON of its own type.
#[doc(hidden)]
pub fn json(value: Value) -> serde_json::Value {
    match value {
        Value::Null => serde_json::Value::Null,
        Value::Flag(flag) => flag.into(),
        Value::Integer(integer) => integer.into(),
        Value::Number(number) => number.into(),
        Value::Text(text) => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use crate::{Direction, Metric, Metrics, Value};

    const MOVED: Metric = Metric::new("moved_mm", "move", "mm");

    #[test]
    fn facts_stay_with_their_reading_and_out_of_all_that_1_0_reads() {
        let mut out = Metrics::new(&[MOVED], true);
        out.total(MOVED, 1.0).part("before");
        let mut annotation = out.total(MOVED, 2.0);
        annotation.direction(Direction::Both).old_and_new("a=\"b\"", Value::Null).members(["x", "y"]);
        annotation.phrase("{} moved {} mm", &[&"{}", &2]).aside(", a lot").part("hem").explained_by("other");
        out.total(MOVED, 3.0).phrase("{}", &[&"first"]).words("second");
        let readings = out.finish().unwrap();
        let [plain, full, reworded] = readings.iter().collect::<Vec<_>>()[..] else { panic!() };

        assert_eq!((plain.direction(), plain.phrase(), plain.members().count()), (None, None, 0));
        assert_eq!((full.words(), full.part()), (Some("{} moved 2 mm, a lot"), Some("hem")));
        assert_eq!(full.causes().collect::<Vec<_>>(), ["other"]);
        assert_eq!(full.phrase(), Some(("{} moved {} mm", vec!["{}", "2"], ", a lot".to_owned())));
        assert_eq!((full.direction(), full.old_and_new()), (Some(Direction::Both), Some([r#""a=\"b\"""#, "null"])));
        assert_eq!(full.members().collect::<Vec<_>>(), ["x", "y"]);
        assert_eq!((reworded.words(), reworded.phrase()), (Some("second"), None));
    }
}
