//! Splits a plot into its instructions.

use imvar_engine::ReadError;

const ESCAPE: u8 = 0x1b;
/// What ends a label, unless the plot names something else.
const END_OF_TEXT: u8 = 0x03;

pub(super) struct Instruction<'b> {
    /// In upper case.
    pub(super) name: [u8; 2],
    pub(super) numbers: Vec<f64>,
    /// All that follows its name, without what ends it.
    pub(super) text: &'b [u8],
    /// Where it starts in the file.
    offset: usize,
}

pub(super) struct Scanner<'b> {
    plot: &'b [u8],
    at: usize,
    label_end: u8,
}

impl<'b> Scanner<'b> {
    pub(super) fn new(plot: &'b [u8]) -> Self {
        Self { plot, at: 0, label_end: END_OF_TEXT }
    }

    pub(super) fn next(&mut self) -> Result<Option<Instruction<'b>>, ReadError> {
        self.skip_to_a_name();
        let offset = self.at;
        let name = match self.plot[offset..] {
            [] => return Ok(None),
            [first, second, ..] if first.is_ascii_alphabetic() && second.is_ascii_alphabetic() => {
                [first, second].map(|letter| letter.to_ascii_uppercase())
            }
            _ => return Err(self.fault_at(offset, "no instruction starts here. Is it an HPGL file, and whole?")),
        };
        self.at += name.len();
        let (text, has_numbers) = match &name {
            b"LB" | b"BL" => (self.until(|byte, end| byte == end), false),
            b"PE" => (self.until(|byte, _| byte == b';'), false),
            b"DT" | b"SM" => (self.until(|byte, _| byte == b';').or(Some(&[])), false),
            _ => (self.parameters(), true),
        };
        let text = text.ok_or_else(|| self.fault_at(offset, crate::CUT_OFF))?;
        match &name {
            b"DT" => self.label_end = text.first().copied().unwrap_or(END_OF_TEXT),
            b"IN" | b"DF" => self.label_end = END_OF_TEXT,
            _ => {}
        }
        let numbers = if has_numbers && !text.contains(&b'"') { numbers(text) } else { Some(Vec::new()) };
        let numbers = numbers.ok_or_else(|| self.fault_at(offset, "a parameter is not a number"))?;
        Ok(Some(Instruction { name, numbers, text, offset }))
    }

    pub(super) fn fault(&self, instruction: &Instruction, problem: impl std::fmt::Display) -> ReadError {
        self.fault_at(instruction.offset, format!("{} {problem}", String::from_utf8_lossy(&instruction.name)))
    }

    fn fault_at(&self, offset: usize, problem: impl Into<String>) -> ReadError {
        ReadError::at(1 + memchr::memchr_iter(b'\n', &self.plot[..offset]).count(), problem)
    }

    /// Takes what comes before the next byte that ends something, and that byte. `None` if the file ends first.
    fn until(&mut self, mut is_end: impl FnMut(u8, u8) -> bool) -> Option<&'b [u8]> {
        let rest = &self.plot[self.at..];
        let length = rest.iter().position(|&byte| is_end(byte, self.label_end));
        self.at += length.map_or(rest.len(), |length| length + 1);
        Some(&rest[..length?])
    }

    /// Takes all before the next `;` or name. The last instruction needs neither, unless it stops amid its numbers.
    fn parameters(&mut self) -> Option<&'b [u8]> {
        let (rest, mut is_quoted) = (&self.plot[self.at..], false);
        let length = (0..rest.len()).find(|&at| {
            is_quoted ^= rest[at] == b'"';
            match rest[at..] {
                _ if is_quoted => false,
                // HPGL has no exponents, but programs print them all the same. A name has two letters.
                [b'e' | b'E', b'+' | b'-' | b'0'..=b'9', ..] => false,
                _ => rest[at] == b';' || rest[at] == ESCAPE || rest[at].is_ascii_alphabetic(),
            }
        });
        self.at += length.unwrap_or(rest.len());
        length.map(|length| &rest[..length]).or(Some(rest).filter(|rest| rest.len() <= 1 || rest.ends_with(b"\n")))
    }

    /// Passes over separators, and over what is meant for the printer or the port that the plot goes through.
    fn skip_to_a_name(&mut self) {
        loop {
            match self.plot[self.at..] {
                [b'@', b'P', b'J', b'L', ..] => _ = self.until(|byte, _| byte == b'\n'),
                [ESCAPE, b'.', _, ..] => {
                    let parameters = self.plot[self.at + 3..].iter().take_while(|it| b"0123456789;:".contains(it));
                    self.at += 3 + parameters.count();
                }
                [ESCAPE, ..] => _ = self.until(|byte, _| byte.is_ascii_uppercase()),
                // Roland's cutters put a `!` before their own instructions, such as `!PG`, which feeds the roll.
                [b'!', first, second, ..] if first.is_ascii_uppercase() && second.is_ascii_uppercase() => self.at += 1,
                [byte, ..] if byte <= b' ' || byte == b';' => self.at += 1,
                _ => return,
            }
        }
    }
}

fn numbers(text: &[u8]) -> Option<Vec<f64>> {
    // A sign parts two numbers, as a comma or a space does.
    let spaced =
        str::from_utf8(text).ok()?.to_ascii_lowercase().replace('-', " -").replace('+', " +").replace("e ", "e");
    let words = spaced.split(|letter: char| letter == ',' || letter <= ' ').filter(|word| !word.is_empty());
    words.map(|word| word.parse().ok()).collect()
}
