//! Puts a judgement into findings. One stands for each cause, and the numbers that follow from it are folded under that.

use std::collections::HashSet;

use imvar_api::{Figure, Spot};
use imvar_engine::{Dimension, Finding, Phrase, Sample};
use imvar_norms::{Cause, Deviation, Doubt, Judgement, Quantity, Slip};

use super::learning::Learned;
use super::schema::{PRESENCE, PRESENT, Row};

const PLUGIN: &str = "norms";
/// The metric of a measurement that does not go with the others.
pub(super) const UNLIKELY: &str = "input_unlikely";

/// Worst first.
pub(super) fn all(learned: &Learned, sample: &Sample, row: &Row, judgement: &Judgement) -> Vec<Finding> {
    let mut findings: Vec<_> = judgement.doubts.iter().map(of_doubt).collect();
    let doubt = findings.first().map(|doubt| doubt.metric.clone());
    let cause = judgement.cause.as_ref().map(of_cause);
    let root = doubt.clone().or_else(|| Some(cause.as_ref()?.metric.clone()));
    findings.extend(cause.map(|cause| Finding { explained_by: doubt.clone(), ..cause }));

    let strangers =
        sample.objects.iter().filter(|&object| !learned.schema.facts.contains(&(object.clone(), PRESENCE.to_owned())));
    let facts = judgement.surprises.iter().map(|(fact, expected)| {
        of_fact(&learned.schema.facts[*fact], row.facts[*fact].as_deref().unwrap_or_default(), expected)
    });
    let facts = facts.chain(strangers.map(|object| of_presence(object, true))).chain(unlearned(learned, sample));
    findings.extend(facts.map(|fact| Finding { explained_by: doubt.clone(), ..fact }));

    // A piece that is off in one place is so in its lengths, widths and corners together. So one number stands for all: the
    // worst that has a place.
    let mut told = HashSet::new();
    let deviations = judgement.deviations.iter().filter(|deviation| told.insert(deviation.fit));
    let mut numbers: Vec<_> = deviations.map(|deviation| of_deviation(learned, sample, judgement, deviation)).collect();
    numbers.sort_by_key(|finding| finding.spot.is_none());
    let mut leads = Vec::<Finding>::new();
    for mut finding in numbers {
        let lead = leads.iter().find(|lead| lead.object == finding.object).map(|lead| lead.metric.clone());
        if lead.is_none() {
            leads.push(finding.clone());
        }
        finding.explained_by = root.clone().or(lead);
        findings.push(finding);
    }
    findings
}

pub(super) fn too_few(learned: &Learned, model: &str, fewest: usize) -> Finding {
    let count = learned.norms.cases();
    let form = "{} has too few accepted cases to vet by: {}. Accept {} more, of bodies that differ";
    let finding = saying("too_few_cases", Phrase::new(form, &[&model, &count, &(fewest - count)]));
    Finding { value: count as f64, limit: fewest as f64, ..finding }
}

fn saying(metric: &str, phrase: Phrase) -> Finding {
    Finding { plugin: PLUGIN.to_owned(), metric: metric.to_owned(), value: 1.0, ..Finding::default() }.saying(phrase)
}

pub(super) fn of_doubt(doubt: &Doubt) -> Finding {
    const ADVICE: &str = ". If the order is sound, accept it and a few more like it";
    let (input, metric, phrase, given) = match doubt {
        Doubt::Unseen { input, value: Some(value) } => (
            input,
            "input_unseen",
            Phrase::new("no accepted case has {} = {}", &[input, value]).beside(ADVICE),
            value.as_str().into(),
        ),
        Doubt::Unseen { input, value: None } => {
            let phrase = Phrase::new("the order has no {}, which every accepted case has", &[input]);
            (input, "input_unseen", phrase, serde_json::Value::Null)
        }
        Doubt::Unlikely { input, value, range: [least, most], slip } => {
            let guess = match slip {
                Some(Slip::Centimetres) => "; it may be in centimetres".to_owned(),
                Some(Slip::Inches) => "; it may be in inches".to_owned(),
                Some(Slip::Transposed(meant)) => format!("; {meant} may be meant"),
                None => String::new(),
            };
            let phrase = Phrase::new("{} {} is unlikely for this body", &[input, &Figure(*value)]);
            let against = format!(" (likely {} to {})", Figure(roughly(*least)), Figure(roughly(*most)));
            (input, UNLIKELY, Phrase { against, ..phrase.beside(guess) }, (*value).into())
        }
        Doubt::Outside { input, value, range: [least, most] } => {
            let form = "{} {} is far outside the accepted cases, which have {} to {}";
            let phrase = Phrase::new(form, &[input, &Figure(*value), &Figure(*least), &Figure(*most)]);
            (input, "input_outside", phrase.beside(ADVICE), (*value).into())
        }
    };
    let kind = match doubt {
        Doubt::Unlikely { slip: Some(Slip::Centimetres), .. } => Some("centimetres"),
        Doubt::Unlikely { slip: Some(Slip::Inches), .. } => Some("inches"),
        Doubt::Unlikely { slip: Some(Slip::Transposed(_)), .. } => Some("transposed"),
        _ => None,
    };
    Finding {
        part: Some(input.clone()),
        field: Some(input.clone()),
        new: Some(given),
        kind: kind.map(str::to_owned),
        ..saying(metric, phrase)
    }
}

/// To three significant digits, which is all that the bound of a range means.
fn roughly(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

fn of_cause(cause: &Cause) -> Finding {
    match cause {
        Cause::Scale(scale) => {
            let percent = 100.0 * scale;
            let phrase = Phrase::new(
                "everything is drawn at {}% of its size. Was it exported at another scale?",
                &[&Figure(percent)],
            );
            Finding { value: percent, unit: "%".to_owned(), ..saying("scale_pct", phrase) }
        }
        Cause::Input { input, given, implied } => {
            let form = "it is drawn as if {} were {}, where the order has {}";
            let finding = saying("input_implied", Phrase::new(form, &[input, &Figure(*implied), &Figure(*given)]));
            let (part, field) = (Some(input.clone()), Some(input.clone()));
            Finding {
                part,
                field,
                value: implied - given,
                old: Some((*given).into()),
                new: Some((*implied).into()),
                ..finding
            }
        }
        Cause::Swapped([first, second]) => {
            let phrase = Phrase::new("it is drawn as if {} and {} had changed places", &[first, second]);
            Finding { members: vec![first.clone(), second.clone()], ..saying("inputs_swapped", phrase) }
        }
    }
}

pub(super) fn of_fact((object, metric): &(String, String), value: &str, expected: &[String]) -> Finding {
    if metric == PRESENCE {
        return of_presence(object, value == PRESENT);
    }
    let usual = expected.join(" or ");
    let finding = saying(metric, Phrase::new("{}, where every accepted {} like it has {}", &[&value, object, &usual]));
    Finding {
        object: Some(object.clone()),
        field: Some(metric.clone()),
        old: Some(usual.into()),
        new: Some(value.into()),
        ..finding
    }
}

fn of_presence(object: &str, is_present: bool) -> Finding {
    let (metric, form) = if is_present {
        ("added", "no accepted case like it has this")
    } else {
        ("removed", "it is missing, and every accepted case like it has it")
    };
    Finding { object: Some(object.to_owned()), kind: Some(metric.to_owned()), ..saying(metric, Phrase::new(form, &[])) }
}

/// The objects that so few accepted cases have that none of their numbers has a norm.
fn unlearned<'l>(learned: &'l Learned, sample: &'l Sample) -> impl Iterator<Item = Finding> {
    let object = |column: usize| learned.schema.dimensions[column].object.as_ref();
    let learned_objects: HashSet<_> =
        learned.norms.fits().iter().filter_map(|fit| object(fit.quantity.column)).collect();
    let measured: HashSet<_> =
        learned.schema.dimensions.iter().filter_map(|dimension| dimension.object.as_ref()).collect();
    let form = "too few accepted cases have this to vet it by. It takes {}";
    let rare =
        sample.objects.iter().filter(move |object| measured.contains(object) && !learned_objects.contains(object));
    rare.map(move |object| Finding {
        object: Some(object.clone()),
        ..saying("too_few_cases", Phrase::new(form, &[&imvar_norms::FEWEST_CASES]))
    })
}

fn of_deviation(learned: &Learned, sample: &Sample, judgement: &Judgement, deviation: &Deviation) -> Finding {
    let Quantity { column, from } = learned.norms.fits()[deviation.fit].quantity;
    // Of the two ends of a distance, the one that is out of step with the other positions has moved.
    let is_reversed = from.is_some_and(|from| judgement.excesses[from].abs() > judgement.excesses[column].abs());
    let (own, other, way) =
        if is_reversed { (from.unwrap_or(column), Some(column), -1.0) } else { (column, from, 1.0) };
    let dimension = &learned.schema.dimensions[own];
    let (value, expected) = (way * deviation.value, way * deviation.expected);
    let (excess, unit) = (value - expected, dimension.measure.unit.to_string());

    let mut phrase = off_the_norm(dimension, excess);
    let origin = other.map(|other| format!(" from {}", learned.schema.dimensions[other].subject));
    let shown = if other.is_some() { expected.abs() } else { expected };
    phrase.against = format!(
        " ({} ± {}{})",
        Figure((shown * 10.0).round() / 10.0),
        amount(deviation.limit, &unit),
        origin.unwrap_or_default()
    );
    let place = sample.numbers.iter().find(|number| number.dimension == *dimension).and_then(|number| number.place);
    Finding {
        object: dimension.object.clone(),
        part: Some(dimension.part.clone()).filter(|part| !part.is_empty()),
        value: excess,
        limit: deviation.limit,
        field: Some(dimension.measure.metric.to_string()),
        old: Some(expected.into()),
        new: Some(value.into()),
        spot: place.map(|(at, direction)| Spot::from((at - direction * excess, at))),
        unit,
        ..saying(&dimension.measure.metric, phrase)
    }
}

pub(super) fn off_the_norm(Dimension { subject, measure, .. }: &Dimension, excess: f64) -> Phrase {
    let (gap, word) = (gap_before(&measure.unit), &measure.comparatives[usize::from(excess > 0.0)]);
    Phrase::new(&format!("{{}} is {{}}{gap}{{}} {word}"), &[subject, &Figure(excess.abs()), &measure.unit])
        .beside(" than this body suggests")
}

pub(super) fn amount(number: f64, unit: &str) -> String {
    format!("{}{}{unit}", Figure(number), gap_before(unit))
}

fn gap_before(unit: &str) -> &'static str {
    if unit.starts_with(char::is_alphabetic) { " " } else { "" }
}
