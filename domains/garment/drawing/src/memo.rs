//! Results that are kept from one file to the next. The files of one generator repeat their style sheets, symbols
//! and captions.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

/// Results by the whole of their input, so that a kept one is the very same as a new one.
#[derive(Debug)]
pub struct Memo<T> {
    results: RefCell<HashMap<Vec<u8>, Rc<T>>>,
    bytes: Cell<usize>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { results: RefCell::default(), bytes: Cell::new(0) }
    }
}

impl<T> Memo<T> {
    /// A style sheet or a logo takes some 30 KiB.
    const MOST_BYTES: usize = 4 << 20;

    /// The result for a text, which `work` gives if it is not kept. A result takes about as much room as its text.
    pub fn of_text(&self, text: &str, work: impl FnOnce(&str) -> T) -> Rc<T> {
        let known = self.results.borrow().get(text.as_bytes()).cloned();
        known.unwrap_or_else(|| self.keep(Input(text.into()), work(text), text.len()))
    }

    pub(crate) fn get(&self, input: &Input) -> Option<Rc<T>> {
        self.results.borrow().get(&input.0).cloned()
    }

    /// Keeps a result that takes about so many bytes, unless it is too large. A full memo starts afresh.
    pub(crate) fn keep(&self, input: Input, result: T, bytes: usize) -> Rc<T> {
        let (result, bytes) = (Rc::new(result), bytes + input.0.len() + size_of::<T>());
        if bytes <= Self::MOST_BYTES {
            let mut results = self.results.borrow_mut();
            if self.bytes.get() + bytes > Self::MOST_BYTES {
                results.clear();
                self.bytes.set(0);
            }
            results.insert(input.0, Rc::clone(&result));
            self.bytes.update(|kept| kept + bytes);
        }
        result
    }
}

/// All that a result depends on.
pub(crate) struct Input(Vec<u8>);

impl Default for Input {
    fn default() -> Self {
        /// Enough for a notch or an arrowhead, of which a file has hundreds.
        const USUAL_BYTES: usize = 256;
        Self(Vec::with_capacity(USUAL_BYTES))
    }
}

impl Input {
    pub(crate) fn number(&mut self, number: f64) {
        self.0.extend(number.to_le_bytes());
    }

    pub(crate) fn flag(&mut self, flag: bool) {
        self.0.push(flag.into());
    }

    pub(crate) fn text(&mut self, text: &str) {
        self.0.extend(text.len().to_le_bytes());
        self.0.extend_from_slice(text.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(texts: &[&str]) -> Input {
        let mut input = Input::default();
        texts.iter().for_each(|text| input.text(text));
        input
    }

    #[test]
    fn a_result_is_found_by_its_own_input_until_the_memo_is_full() {
        let memo = Memo::default();
        memo.keep(input(&["ab", "c"]), 1, 3 << 20);
        assert_eq!([["ab", "c"], ["a", "bc"]].map(|texts| memo.get(&input(&texts))), [Some(Rc::new(1)), None]);
        memo.keep(input(&["d"]), 2, 3 << 20);
        assert_eq!([memo.get(&input(&["ab", "c"])), memo.get(&input(&["d"]))], [None, Some(Rc::new(2))]);
    }
}
