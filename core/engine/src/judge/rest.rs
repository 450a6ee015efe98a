//! Makes findings of the changes in what belongs to no object.

use imvar_api::{Comparison, Figure, Leftover};

use crate::outcome::own::{FURNITURE_CHANGED, REST, REST_CHANGED};
use crate::{Finding, Phrase, Profile, RestChange, RestEvent, RestWeight};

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
        let [old, new] = [before, after].map(|leftover| leftover?.text());
        let subject = old.or(new).map_or_else(|| name.to_owned(), |text| format!("{name} \"{text}\""));
        let is_furniture = before.iter().chain(&after).any(Leftover::is_furniture);
        let subject = if is_furniture { subject } else { format!("{subject} of no {}", profile.domain.noun()) };
        let measured =
            |form| change.amount.map(|(amount, unit)| Phrase::new(form, &[&subject, &Figure(amount), &unit]));
        let phrase = match (change.event, new) {
            (RestEvent::Changed, Some(text)) => Some(Phrase::new("{} → \"{}\"", &[&subject, &text])),
            (RestEvent::Changed, None) => measured("{} changed by up to {} {}"),
            (RestEvent::Shrunk, _) => measured("{} lost {} {} of line"),
            (RestEvent::Grown, _) => measured("{} gained {} {} of line"),
            (RestEvent::Moved, _) => measured("{} moved {} {}"),
            (RestEvent::Redrawn, _) => measured("{} is redrawn over {} {}"),
            (RestEvent::Gone, _) => measured("{} is gone: {} {} of line"),
            (RestEvent::New, _) => measured("{} is new: {} {} of line"),
        };
        let bare = if matches!(change.event, RestEvent::Gone | RestEvent::New) { "{} is {}" } else { "{} {}" };
        let phrase = phrase.unwrap_or_else(|| Phrase::new(bare, &[&subject, &kind]));
        let aside = if others > 0 { format!(", and {others} more changes like it") } else { String::new() };
        let text = |text: Option<&str>| (old != new).then(|| text.into());
        let finding = Finding {
            plugin: REST.to_owned(),
            metric: if change.weight == RestWeight::Furniture { FURNITURE_CHANGED } else { REST_CHANGED }.to_owned(),
            leftover: Some(number),
            part: Some(name.to_owned()),
            value: change.amount.map_or(1.0, |(amount, _)| amount),
            unit: change.amount.map_or("", |(_, unit)| unit).to_owned(),
            severity: profile.rest.severity(change.weight),
            kind: Some(kind.to_owned()),
            field: (old != new).then(|| "text".to_owned()),
            old: text(old),
            new: text(new),
            spot: change.spot,
            ..Finding::default()
        };
        finding.saying(Phrase { aside, ..phrase })
    };
    listed(profile, comparison).into_iter().enumerate().map(finding).collect()
}
