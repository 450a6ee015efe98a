/// Below this Jaro similarity a name is more likely another word than a slip. Clap draws the line at the same place.
const LIKELY_SLIP: f64 = 0.7;

/// The sentence to follow "unknown NAME": the nearest right name if one is near, else all of them.
///
/// ```
/// use imvar_engine::suggestion;
///
/// assert_eq!(suggestion("aera", ["area", "lines"]), "Did you mean `area`?");
/// assert_eq!(suggestion("volume", ["area", "lines"]), "Choose from: area, lines.");
/// ```
pub fn suggestion<'a>(wrong: &str, right: impl IntoIterator<Item = &'a str>) -> String {
    let right: Vec<_> = right.into_iter().collect();
    let wrong = wrong.to_lowercase();
    // A name that holds the word is nearer than any slip.
    let holds = |name: &str| name.split([' ', '/']).any(|word| word == wrong.trim_matches('*'));
    let score = |name: &str| strsim::jaro(&wrong, name) + f64::from(holds(name));
    let scored = right.iter().map(|name| (score(&name.to_lowercase()), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, name)) if score > LIKELY_SLIP => format!("Did you mean `{name}`?"),
        Some(_) => format!("Choose from: {}.", right.join(", ")),
        None => "There are none to choose from.".to_owned(),
    }
}
