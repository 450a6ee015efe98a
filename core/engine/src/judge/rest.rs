//! Makes findings of the changes in what belongs to no object.

use imvar_api::{Comparison, Figure, Leftover, Value};

use crate::{Finding, Profile, RestChange, RestEvent, RestWeight};

/// The `plugin` of these findings.
const REST: &str = "rest";
/// Of each weight. Nobody reads more, and the last says how many follow.
const MOST_LISTED: usize = 20;

/// The changes that get a finding each, weightiest first, with how many more each stands for.
pub(super) fn listed(profile: &Profile, comparison: &Comparison) -> Vec<(RestChange, usize)> {
    let mut changes = if profile.pairing.is_enabled { profile.reader.compare_rest(comparison) } else { Vec::new() };
    let size = |change: &RestChange| change.amount.map_or(f64::INFINITY, |(amount, _)| amount);
    changes.sort_by(|a, b| a.weight.cmp(&b.weight).then(size(b).total_cmp(&size(a))));
    let alike = changes.chunk_by(|a, b| a.weight == b.weight);
    let listed = alike.flat_map(|all| {
        let others = move |number| if number == MOST_LISTED { all.len() - number } else { 0 };
        all.iter().zip(1..=MOST_LISTED).map(move |(change, number)| (change.clone(), others(number)))
    });
    listed.collect()
}

pub(super) fn findings(profile: &Profile, comparison: &Comparison) -> Vec<Finding> {
    let finding = |(number, (change, others)): (usize, (RestChange, usize))| {
        let before = change.baseline.map(|index| comparison.baseline().leftover(index));
        let after = change.candidate.map(|index| comparison.candidate().leftover(index));
        let name = before.or(after).map_or("", |leftover| leftover.name());
        let kind = match change.event {
            RestEvent::Gone | RestEvent::Shrunk => "gone",
            RestEvent::New | RestEvent::Grown => "new",
            RestEvent::Changed => "changed",
            RestEvent::Moved => "moved",
            RestEvent::Redrawn => "redrawn",
        };
        let [old, new] = [before, after].map(|leftover| leftover?.attribute(Leftover::TEXT).and_then(Value::as_text));
        let subject = old.or(new).map_or_else(|| name.to_owned(), |text| format!("{name} \"{text}\""));
        let amount = change.amount.map(|(amount, unit)| format!("{} {unit}", Figure(amount)));
        let is_furniture = before.iter().chain(&after).any(Leftover::is_furniture);
        let owner = if is_furniture { String::new() } else { format!(" of no {}", profile.domain.noun()) };
        let words = match (change.event, amount, new) {
            (RestEvent::Changed, _, Some(text)) => format!("{subject}{owner} → \"{text}\""),
            (RestEvent::Changed, Some(amount), _) => format!("{subject}{owner} changed by up to {amount}"),
            (RestEvent::Shrunk, Some(amount), _) => format!("{subject}{owner} lost {amount} of line"),
            (RestEvent::Grown, Some(amount), _) => format!("{subject}{owner} gained {amount} of line"),
            (RestEvent::Moved, Some(amount), _) => format!("{subject}{owner} moved {amount}"),
            (RestEvent::Redrawn, Some(amount), _) => format!("{subject}{owner} is redrawn over {amount}"),
            (RestEvent::Gone | RestEvent::New, Some(amount), _) => {
                format!("{subject}{owner} is {kind}: {amount} of line")
            }
            (RestEvent::Gone | RestEvent::New, ..) => format!("{subject}{owner} is {kind}"),
            _ => format!("{subject}{owner} {kind}"),
        };
        Finding {
            plugin: REST.to_owned(),
            metric: if change.weight == RestWeight::Furniture { "furniture_changed" } else { "rest_changed" }
                .to_owned(),
            leftover: Some(number),
            part: Some(name.to_owned()),
            value: change.amount.map_or(1.0, |(amount, _)| amount),
            unit: change.amount.map_or("", |(_, unit)| unit).to_owned(),
            severity: profile.rest.severity(change.weight),
            kind: Some(kind.to_owned()),
            message: if others > 0 { format!("{words}, and {others} more changes like it") } else { words },
            spot: change.spot,
            ..Finding::default()
        }
    };
    listed(profile, comparison).into_iter().enumerate().map(finding).collect()
}
