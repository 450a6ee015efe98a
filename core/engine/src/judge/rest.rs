//! Makes findings of the changes that no plugin accounts for.

use imvar_api::Figure;

use crate::outcome::own::{FURNITURE_CHANGED, REST, REST_CHANGED};
use crate::{Finding, Phrase, Profile, RestChange, RestEvent, RestWeight};

/// Of each weight. Nobody reads more, and the last says how many follow.
pub(super) const MOST_LISTED: usize = 20;

/// A finding for each of the weightiest changes, which come with their numbers.
pub(super) fn findings<'c>(
    profile: &Profile,
    mut changes: Vec<(usize, &'c RestChange)>,
) -> Vec<(Finding, &'c RestChange)> {
    let size = |change: &RestChange| change.amount.map_or(f64::INFINITY, |(amount, _)| amount);
    let rank = |change: &RestChange| (change.weight, change.cause.is_some());
    changes.retain(|(_, change)| change.weight != RestWeight::Excused);
    changes.sort_by(|(_, a), (_, b)| rank(a).cmp(&rank(b)).then(size(b).total_cmp(&size(a))));
    let listed = changes.chunk_by(|(_, a), (_, b)| rank(a) == rank(b)).flat_map(|all| {
        let others = move |place| if place == MOST_LISTED { all.len() - place } else { 0 };
        all.iter()
            .zip(1..=MOST_LISTED)
            .map(move |(&(number, change), place)| (finding(profile, number, change, others(place)), change))
    });
    listed.collect()
}

fn finding(profile: &Profile, number: usize, change: &RestChange, others: usize) -> Finding {
    let kind = match change.event {
        RestEvent::Gone => "gone",
        RestEvent::New => "new",
        RestEvent::Changed => "changed",
        RestEvent::Moved => "moved",
        RestEvent::Redrawn => "redrawn",
        RestEvent::Reassigned => "reassigned",
        RestEvent::Overlapping => "overlapping",
    };
    let [old, new] = change.text.each_ref().map(Option::as_deref);
    let subject = old.or(new).map_or_else(|| change.name.clone(), |text| format!("{} \"{text}\"", change.name));
    let is_loose = change.sites.is_empty() && change.weight == RestWeight::Change;
    let subject = if is_loose { format!("{subject} of no {}", profile.domain.noun()) } else { subject };
    let measured = |form| change.amount.map(|(amount, unit)| Phrase::new(form, &[&subject, &Figure(amount), &unit]));
    let phrase = match (change.event, new) {
        (RestEvent::Changed, Some(text)) => Some(Phrase::new("{} → \"{}\"", &[&subject, &text])),
        (RestEvent::Changed, None) => measured("{} changed by up to {} {}"),
        (RestEvent::Moved, _) => measured("{} moved {} {}"),
        (RestEvent::Redrawn, _) => measured("{} is redrawn over {} {}"),
        (RestEvent::Gone, _) => measured("{} is gone: {} {} of line"),
        (RestEvent::New, _) => measured("{} is new: {} {} of line"),
        (RestEvent::Reassigned, _) => Some(Phrase::new("{} has another layer, tool or role", &[&subject])),
        (RestEvent::Overlapping, _) => Some(Phrase::new("now overlaps {}", &[&subject])),
    };
    let bare = if matches!(change.event, RestEvent::Gone | RestEvent::New) { "{} is {}" } else { "{} {}" };
    let phrase = phrase.unwrap_or_else(|| Phrase::new(bare, &[&subject, &kind]));
    let aside = if others > 0 { format!(", and {others} more changes like it") } else { change.advice.to_owned() };
    let text = |text: Option<&str>| (old != new).then(|| text.into());
    let finding = Finding {
        plugin: REST.to_owned(),
        metric: if change.weight == RestWeight::Furniture { FURNITURE_CHANGED } else { REST_CHANGED }.to_owned(),
        leftover: Some(number),
        part: Some(change.name.clone()),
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
}
