//! Arithmetic as on paper: `7 / 2` is 3.5, `7` goes wherever `7.0` does, and no result is NaN or infinite.

use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};

use super::Outcome;

/// Halving this often narrows any range on a pattern to a millionth of a millimetre or so.
const HALVINGS: usize = 32;
/// `solve` is done when it is this near its target: a hundredth of what two seams may differ by.
const SOLVED_MM: f64 = 0.01;

type Operation = fn(f64, f64) -> f64;
type Function = fn(f64) -> f64;

pub(super) fn register(engine: &mut Engine) {
    // Otherwise Rhai does not look for operators other than its own.
    engine.set_fast_operators(false);
    let keep_whole_numbers: [(_, Operation); 4] =
        [("+", |a, b| a + b), ("-", |a, b| a - b), ("*", |a, b| a * b), ("%", |a, b| a % b)];
    for (symbol, operation) in keep_whole_numbers {
        register_operator(engine, symbol, operation);
    }
    let give_fractions: [(_, Operation); 2] = [("/", |a, b| a / b), ("**", f64::powf)];
    for (symbol, operation) in give_fractions {
        register_operator(engine, symbol, operation);
        engine.register_fn(symbol, move |a: i64, b: i64| apply(symbol, operation, a as f64, b as f64));
        // `x /= 2` may have to turn a whole number into a fraction, so it takes the variable whatever it holds.
        engine.register_fn(format!("{symbol}="), move |a: &mut Dynamic, b: i64| {
            apply(symbol, operation, number(a)?, b as f64).map(|result| *a = result.into())
        });
    }

    let functions: [(_, Function); 7] = [
        ("sqrt", f64::sqrt),
        ("sin", |degrees| degrees.to_radians().sin()),
        ("cos", |degrees| degrees.to_radians().cos()),
        ("tan", |degrees| degrees.to_radians().tan()),
        ("asin", |ratio| ratio.asin().to_degrees()),
        ("acos", |ratio| ratio.acos().to_degrees()),
        ("atan", |ratio| ratio.atan().to_degrees()),
    ];
    for (name, function) in functions {
        engine.register_fn(name, move |x: Dynamic| finite(function(number(&x)?), || format!("{name}({x})")));
    }
    // Whole numbers, so that they can count a loop.
    let roundings: [(_, Function); 3] = [("round", f64::round), ("floor", f64::floor), ("ceiling", f64::ceil)];
    for (name, rounding) in roundings {
        engine.register_fn(name, move |x: Dynamic| number(&x).map(|x| rounding(x) as i64));
    }
    engine.register_fn("clamp", |x: Dynamic, least: Dynamic, most: Dynamic| clamp(&x, &least, &most));
    engine.register_fn("solve", |context: NativeCallContext, low: Dynamic, high: Dynamic, to: Dynamic, of: FnPtr| {
        solve([number(&low)?, number(&high)?], number(&to)?, |x| number(&of.call_within_context(&context, (x,))?))
    });
}

/// A whole number or a fraction.
pub(super) fn number(value: &Dynamic) -> Outcome<f64> {
    let number = value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64));
    let number = number.map_err(|kind| {
        let kind = if value.is_unit() { "nothing" } else { kind.rsplit("::").next().unwrap_or(kind) };
        format!("a number is needed here, not {}", kind.to_lowercase())
    })?;
    finite(number, || number.to_string())
}

/// For every pair of operands with a fraction in it.
fn register_operator(engine: &mut Engine, symbol: &'static str, operation: Operation) {
    engine
        .register_fn(symbol, move |a: f64, b: f64| apply(symbol, operation, a, b))
        .register_fn(symbol, move |a: f64, b: i64| apply(symbol, operation, a, b as f64))
        .register_fn(symbol, move |a: i64, b: f64| apply(symbol, operation, a as f64, b));
    let assign = move |a: &mut f64, b: f64| apply(symbol, operation, *a, b).map(|result| *a = result);
    engine
        .register_fn(format!("{symbol}="), assign)
        .register_fn(format!("{symbol}="), move |a: &mut f64, b: i64| assign(a, b as f64));
}

fn apply(symbol: &str, operation: Operation, a: f64, b: f64) -> Outcome<f64> {
    finite(operation(a, b), || format!("{} {symbol} {}", Dynamic::from(a), Dynamic::from(b)))
}

fn finite(result: f64, formula: impl FnOnce() -> String) -> Outcome<f64> {
    if result.is_finite() { Ok(result) } else { Err(format!("{} is not a finite number", formula()).into()) }
}

fn clamp(x: &Dynamic, least: &Dynamic, most: &Dynamic) -> Outcome<f64> {
    let (least, most) = (number(least)?, number(most)?);
    if least > most {
        return Err(format!("the range runs backwards, from {least:.1} to {most:.1}").into());
    }
    Ok(number(x)?.clamp(least, most))
}

/// Where in a range a function reaches a target, by bisection.
fn solve([mut low, mut high]: [f64; 2], target: f64, function: impl Fn(f64) -> Outcome<f64>) -> Outcome<f64> {
    let (at_low, at_high) = (function(low)?, function(high)?);
    if !(at_low.min(at_high)..=at_low.max(at_high)).contains(&target) {
        let range = format!("from {low:.1} to {high:.1} the result runs from {at_low:.1} to {at_high:.1}");
        return Err(format!("{range}, and does not reach {target:.1}").into());
    }
    for _ in 0..HALVINGS {
        let middle = low.midpoint(high);
        *(if (function(middle)? < target) == (at_low < at_high) { &mut low } else { &mut high }) = middle;
    }
    if (function(low)? - target).abs() > SOLVED_MM {
        return Err(format!("the result jumps past {target:.1} at {low:.1}").into());
    }
    Ok(low)
}
