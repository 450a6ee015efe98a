//! Results as Markdown, for a pull request's comment or a job's summary.

use std::io::{self, Write};

use crate::Report;
use crate::text::{breaking_baselines, counted, left_out, plain, summary};
use crate::worst::{self, WorstCase};

/// With these, a report stays under the 65,536 characters that GitHub takes in a comment.
const MOST_GROUPS: usize = 24;
const MOST_ITEMS: usize = 8;
const LONGEST_TEXT: usize = 200;

/// Writes the tally, the groups, the errors and the files that were passed over.
pub fn report(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    writeln!(out, "### imvar: {}", summary(report))?;
    left_out(report)
        .into_iter()
        .chain(breaking_baselines(report))
        .try_for_each(|sentence| writeln!(out, "\n{sentence}"))?;
    let worst = worst::cases(&report.cases);
    if !worst.is_empty() {
        writeln!(out, "\n**The worst cases**\n")?;
        let line = |worst: &WorstCase| format!("{}: {} {}", text(worst.case), text(worst.region), worst.says);
        list(out, worst.iter().map(line), "more case")?;
    }
    for group in report.groups.iter().take(MOST_GROUPS) {
        let (title, changes) = report.told(group);
        writeln!(out, "\n**{}** (group `{}`)\n", text(&title), group.id)?;
        group.cause.iter().try_for_each(|cause| writeln!(out, "- Cause: {}", text(&cause.summary)))?;
        list(out, changes.iter().map(|change| text(change)), "more change")?;
        let names: Vec<_> = group.cases.iter().take(MOST_ITEMS).map(|name| text(name)).collect();
        let more = if group.cases.len() > MOST_ITEMS { ", …" } else { "" };
        writeln!(out, "- Cases: {}{more}", names.join(", "))?;
    }
    if report.groups.len() > MOST_GROUPS {
        writeln!(out, "\n… and {}.", counted(report.groups.len() - MOST_GROUPS, "more group"))?;
    }

    let errors: Vec<_> = report.cases.iter().filter_map(|case| Some((&case.name, case.error.as_ref()?))).collect();
    if !errors.is_empty() {
        writeln!(out, "\n**Errors**\n")?;
        let line = |(name, error): &(&String, &String)| {
            format!("{}: {}", text(name), text(error.lines().next().unwrap_or_default()))
        };
        list(out, errors.iter().map(line), "more error")?;
    }
    if !report.passed_over.is_empty() {
        writeln!(out, "\n**Passed over**\n")?;
        list(out, report.passed_over.iter().map(|file| format!("{}: {}", text(&file.path), file.why())), "more file")?;
    }
    if let Some((label, bands)) = &report.bands {
        writeln!(out, "\n| Change in total {} | Cases |\n|---|---|", text(label))?;
        bands.iter().try_for_each(|band| writeln!(out, "| {} | {} |", text(&band.range), band.cases))?;
    }
    Ok(())
}

fn list(out: &mut dyn Write, items: impl ExactSizeIterator<Item = String>, more: &str) -> io::Result<()> {
    let others = items.len().saturating_sub(MOST_ITEMS);
    items.take(MOST_ITEMS).try_for_each(|item| writeln!(out, "- {item}"))?;
    if others > 0 { writeln!(out, "- … and {}", counted(others, more)) } else { Ok(()) }
}

/// Users' text, so that it makes no markup, link, mention or reference.
fn text(text: &str) -> String {
    /// It shows as nothing, and keeps a host from taking `@name`, `#12` or `http://` for its own.
    const WORD_JOINER: char = '\u{2060}';
    let text = plain(text.trim_start());
    let mut escaped = String::new();
    let mut characters = text.chars().take(LONGEST_TEXT).peekable();
    while let Some(character) = characters.next() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' | '#' => escaped.extend(['\\', character]),
            // At the start of a list's item, these would open another list or draw a rule.
            '-' | '+' if escaped.is_empty() => escaped.extend(['\\', character]),
            '.' | ')' if escaped.bytes().all(|byte| byte.is_ascii_digit()) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
        let starts_a_link = (character == ':' && characters.peek() == Some(&'/')) || escaped.ends_with("www");
        escaped.extend((starts_a_link || "@#".contains(character)).then_some(WORD_JOINER));
    }
    escaped.extend(text.chars().nth(LONGEST_TEXT).map(|_| '…'));
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_opens_no_list_and_no_block_of_code() {
        let escaped = ["1. item", "12) item", "- item", "+ item", "     item", "side 1.5 - 2"].map(text);
        assert_eq!(escaped, [r"1\. item", r"12\) item", r"\- item", r"\+ item", "item", "side 1.5 - 2"]);
    }
}
