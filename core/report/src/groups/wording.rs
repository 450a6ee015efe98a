//! One phrase for findings whose messages differ only in their numbers.

use imvar_engine::Finding;

/// A message in turns of words and numbers, without the limit at its end.
fn runs(message: &str) -> Vec<&str> {
    let message =
        [" (limit ", " (at least "].iter().find_map(|it| message.rsplit_once(it)).map_or(message, |(words, _)| words);
    let bytes = message.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let is_in_number =
        |at: usize| is_digit(at) || (b",.".contains(&bytes[at]) && at > 0 && is_digit(at - 1) && is_digit(at + 1));
    let mut starts: Vec<_> =
        (0..bytes.len()).filter(|&at| at == 0 || is_in_number(at) != is_in_number(at - 1)).collect();
    starts.push(bytes.len());
    starts.windows(2).map(|run| &message[run[0]..run[1]]).collect()
}

fn number(run: &str) -> Option<f64> {
    run.starts_with(|first: char| first.is_ascii_digit()).then(|| run.replace(',', "").parse().unwrap_or_default())
}

pub(super) fn without_numbers(message: &str) -> String {
    runs(message).into_iter().map(|run| if number(run).is_some() { "#" } else { run }).collect()
}

/// "Sleeve hem allowance 30 → 10 mm", with a range wherever the numbers differ.
pub(super) fn together(findings: &[&Finding]) -> String {
    let messages: Vec<_> = findings.iter().map(|finding| runs(&finding.message)).collect();
    let mut words = String::new();
    for (index, &run) in messages[0].iter().enumerate() {
        let numbers = messages.iter().filter_map(|runs| Some((number(runs.get(index)?)?, runs[index])));
        let by_size = |a: &(f64, &str), b: &(f64, &str)| a.0.total_cmp(&b.0);
        match numbers.clone().min_by(by_size).zip(numbers.max_by(by_size)) {
            Some(((_, least), (_, most))) if least != most => {
                // A closing clause such as ", 453 → 459" only gives the sizes of one body.
                if words.ends_with(", ") {
                    words.truncate(words.len() - ", ".len());
                    break;
                }
                words.extend([least, "–", most]);
            }
            _ => words.push_str(run),
        }
    }
    let phrase = match &findings[0].object {
        Some(object)
            if ["the ", "a ", "it "].iter().any(|word| words.starts_with(word))
                || !words.starts_with(char::is_alphabetic) =>
        {
            format!("{object}: {words}")
        }
        Some(object) => format!("{object} {words}"),
        None => words,
    };
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
