//! Finds the input that tells a group's cases from the other cases of the same models.

use std::collections::{HashMap, HashSet};

use imvar_api::Figure;
use imvar_engine::{Case, Verdict};
use serde_json::Value;

use super::Inputs;
use super::kinds::Member;

/// The odds against some input separating so many cases from so many by chance must be at least this.
const LEAST_ODDS: f64 = 20.0;

/// Words such as "all have chest over 1,100". `alike` names the cases that have the group's change, in it or not.
pub(super) fn find(
    members: &[&Member],
    cases: &[Case],
    alike: &HashSet<&str>,
    inputs: &HashMap<&str, &Inputs>,
) -> Option<String> {
    let inputs_of = |case: &Case| inputs.get(case.name.as_str()).copied();
    let inside: Vec<_> = members.iter().map(|member| inputs_of(member.case)).collect::<Option<_>>()?;
    let models: HashSet<_> = members.iter().map(|member| model(member.case)).collect();
    let compared = cases.iter().filter(|case| matches!(case.verdict, Verdict::Pass | Verdict::Review));
    let rest = compared.filter(|case| models.contains(model(case)) && !alike.contains(case.name.as_str()));
    let rest: Vec<_> = rest.filter_map(inputs_of).collect();

    let names: Vec<_> = inside[0].keys().filter(|name| *name != "name").collect();
    let (fewer, all) = (inside.len().min(rest.len()), inside.len() + rest.len());
    let ways_to_choose: f64 = (0..fewer).map(|chosen| (all - chosen) as f64 / (chosen + 1) as f64).product();
    if ways_to_choose < LEAST_ODDS * 2.0 * names.len() as f64 {
        return None;
    }
    let separates = |name: &String| {
        let own: Vec<_> = inside.iter().map(|inputs| inputs.get(name)).collect::<Option<_>>()?;
        let others: Vec<_> = rest.iter().filter_map(|inputs| inputs.get(name)).collect();
        by_threshold(&own, &others).or_else(|| by_value(&own, &others)).map(|words| format!("{name} {words}"))
    };
    let verb = if inside.len() == 1 { "it alone has" } else { "all have" };
    names.into_iter().find_map(separates).map(|words| format!("{verb} {words}"))
}

fn model(case: &Case) -> &str {
    case.name.split_once('/').map_or("", |(model, _)| model)
}

fn by_threshold(own: &[&Value], others: &[&Value]) -> Option<String> {
    let range = |values: &[&Value]| {
        let mut numbers = values.iter().map(|value| value.as_f64());
        let first = numbers.next()??;
        numbers.try_fold((first, first), |(least, most), number| Some((least.min(number?), most.max(number?))))
    };
    let ((least, most), (others_least, others_most)) = (range(own)?, range(others)?);
    if least > others_most {
        Some(format!("over {}", Figure(roundest(others_most, least))))
    } else {
        (most < others_least).then(|| format!("under {}", Figure(-roundest(-others_least, -most))))
    }
}

fn by_value(own: &[&Value], others: &[&Value]) -> Option<String> {
    let value = own[0];
    let is_theirs_alone = own.iter().all(|&it| it == value) && !others.contains(&value);
    is_theirs_alone.then(|| value.as_str().map_or_else(|| value.to_string(), |text| format!("\"{text}\"")))
}

/// The number with the fewest digits from `low` up to, but not including, `high`. It is likely the script's own.
fn roundest(low: f64, high: f64) -> f64 {
    let steps = (-6..=9).rev().flat_map(|power| [10_f64.powi(power), 10_f64.powi(power) / 2.0]);
    steps.map(|step| (low / step).ceil() * step).find(|&round| round < high).unwrap_or(low)
}
