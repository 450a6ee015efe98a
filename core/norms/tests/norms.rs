//! Norms of tables whose formulas are known.

use imvar_norms::{
    Breach, Cause, Column, Doubt, Inputs, Judgement, Norms, Outlier, Slip, Table, Tolerance, equal_sums,
};
use serde_json::json;

const TOLERANCE: Tolerance = Tolerance { errors: 5.0, times_the_worst: 2.5 };

#[derive(Clone, Copy)]
struct Body {
    chest: f64,
    waist: f64,
    arm: f64,
    is_long: bool,
}

const ANNA: Body = Body { chest: 1000.0, waist: 850.0, arm: 590.0, is_long: false };

impl Body {
    fn random(dice: &mut fastrand::Rng) -> Self {
        let chest = 1000.0 + 80.0 * normal(dice);
        let (waist, arm) = (chest - 150.0 + 40.0 * normal(dice), 500.0 + chest / 10.0 + 15.0 * normal(dice));
        Self { chest, waist, arm, is_long: dice.bool() }
    }

    fn inputs(self) -> Inputs {
        let style = if self.is_long { "long" } else { "short" };
        let inputs = json!({"chest": self.chest, "waist": self.waist, "arm": self.arm, "style": style});
        inputs.as_object().cloned().unwrap_or_default()
    }
}

/// Nearly normal, with a standard deviation of 1.
fn normal(dice: &mut fastrand::Rng) -> f64 {
    (0..12).map(|_| dice.f64()).sum::<f64>() - 6.0
}

fn bodies(seed: u64, count: usize) -> Vec<Body> {
    let mut dice = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| Body::random(&mut dice)).collect()
}

fn draft(body: Body) -> Vec<f64> {
    let Body { chest, waist, arm, is_long } = body;
    vec![
        0.28 * chest + 12.0,
        0.25 * waist + 0.1 * chest,
        arm + if is_long { 80.0 } else { 20.0 },
        0.5 * (chest - waist - 150.0).max(0.0) + 30.0,
        chest * arm / 2000.0,
        0.2 * chest - 0.1 * arm,
    ]
}

fn table(bodies: &[Body], mut draft: impl FnMut(usize, Body) -> Vec<f64>) -> Table {
    let rows: Vec<_> = bodies.iter().enumerate().map(|(case, &body)| draft(case, body)).collect();
    let column = |column| Column::lengths(rows.iter().map(|row| row[column]).collect());
    let inputs = bodies.iter().map(|body| body.inputs()).collect();
    Table { inputs, numbers: (0..rows[0].len()).map(column).collect(), facts: Vec::new() }
}

fn learned(seed: u64) -> Norms {
    Norms::learn(&table(&bodies(seed, 100), |_, body| draft(body)), TOLERANCE)
}

fn judged(norms: &Norms, told: Body, numbers: &[f64]) -> Judgement {
    norms.judge(&told.inputs(), numbers, &[])
}

#[test]
fn formulas_are_those_of_the_draft() {
    let norms = learned(1);
    let formulas: Vec<_> = norms.fits().iter().map(|fit| norms.formula(fit)).collect();
    assert_eq!(
        [&formulas[0], &formulas[2], &formulas[4]],
        ["0.28 × chest + 12", "arm − 60 × [style = short] + 80", "0.0005 × chest × arm"]
    );
    assert!(formulas[3].contains("max("), "{}", formulas[3]);
    assert!(norms.outliers().is_empty());
}

#[test]
fn sound_cases_pass_and_three_millimetres_do_not() {
    for seed in 0..8 {
        let (norms, mut alarms) = (learned(seed), 0);
        for (case, body) in bodies(100 + seed, 120).into_iter().enumerate() {
            let mut numbers = draft(body);
            let sound = judged(&norms, body, &numbers);
            alarms += usize::from(!sound.deviations.is_empty() || !sound.doubts.is_empty());
            numbers[case % 3] += 3.0;
            assert_eq!(judged(&norms, body, &numbers).deviations[0].fit, case % 3, "seed {seed}");
        }
        assert!(alarms <= 2, "seed {seed}: {alarms}");
    }
}

#[test]
fn one_cause_accounts_for_many_numbers() {
    let norms = learned(2);
    let cause = |numbers: Vec<f64>| judged(&norms, ANNA, &numbers).cause;
    let Some(Cause::Scale(scale)) = cause(draft(ANNA).iter().map(|length| 0.75 * length).collect()) else { panic!() };
    assert!((scale - 0.75).abs() < 1e-3);
    let Some(Cause::Input { input, implied, .. }) = cause(draft(Body { chest: 1060.0, ..ANNA })) else { panic!() };
    assert_eq!((input.as_str(), implied.round()), ("chest", 1060.0));
    let swapped = draft(Body { chest: ANNA.waist, waist: ANNA.chest, ..ANNA });
    assert_eq!(cause(swapped), Some(Cause::Swapped(["chest".into(), "waist".into()])));
}

#[test]
fn a_slip_in_typing_is_guessed() {
    let norms = learned(3);
    for (arm, guess) in [(59.0, Slip::Centimetres), (23.2, Slip::Inches), (950.0, Slip::Transposed(590.0))] {
        let typed = Body { arm, ..ANNA };
        let doubts = judged(&norms, typed, &draft(typed)).doubts;
        assert!(
            matches!(&doubts[..], [Doubt::Unlikely { input, slip, .. }] if input == "arm" && *slip == Some(guess)),
            "{doubts:?}"
        );
    }
}

#[test]
fn an_input_that_is_new_or_lacking_is_in_doubt() {
    let mut inputs = ANNA.inputs();
    inputs.remove("arm");
    inputs.extend([("style".to_owned(), json!("cropped")), ("pocket".to_owned(), json!(true))]);
    let unseen = |input: &str, value: Option<&str>| Doubt::Unseen { input: input.into(), value: value.map(Into::into) };
    let expected = [unseen("arm", None), unseen("style", Some("cropped")), unseen("pocket", Some("true"))];
    assert_eq!(learned(4).judge(&inputs, &draft(ANNA), &[]).doubts, expected);
}

#[test]
fn faulty_cases_are_named_and_left_out() {
    let faulty = |case, body| {
        let mut numbers = draft(body);
        match case {
            10 => numbers[0] += 6.0,
            20 => numbers[0] -= 25.0,
            30 => numbers.iter_mut().for_each(|length| *length *= 0.9),
            _ => (),
        }
        numbers
    };
    let norms = Norms::learn(&table(&bodies(5, 100), faulty), TOLERANCE);
    assert_eq!(norms.outliers().iter().map(|outlier| outlier.case).collect::<Vec<_>>(), [10, 20, 30]);
    assert!(matches!(norms.outliers()[0].breach, Breach::Number { fit: 0, excess } if (excess - 6.0).abs() < 0.1));
    assert_eq!((norms.formula(&norms.fits()[0]).as_str(), norms.fits()[0].limit(1.0)), ("0.28 × chest + 12", 1.0));
}

#[test]
fn other_numbers_narrow_one_that_the_inputs_leave_open() {
    let mut dice = fastrand::Rng::with_seed(6);
    let organs = |_, _| {
        let build = 20.0 * normal(&mut dice);
        vec![200.0 + build + normal(&mut dice), 400.0 + 2.0 * build + normal(&mut dice)]
    };
    let norms = Norms::learn(&table(&bodies(6, 100), organs), TOLERANCE);
    assert!(judged(&norms, ANNA, &[230.0, 460.0]).deviations.is_empty());
    assert!(!judged(&norms, ANNA, &[230.0, 400.0]).deviations.is_empty());
}

#[test]
fn positions_may_have_any_origin() {
    let mut dice = fastrand::Rng::with_seed(7);
    let corners = |body: Body, origin: f64| vec![origin, origin + 0.25 * body.chest, origin + 0.25 * body.chest + 40.0];
    let mut table = table(&bodies(7, 30), |_, body| corners(body, 1000.0 * dice.f64()));
    table.numbers.iter_mut().for_each(|column| column.axis = Some(0));
    let (norms, mut moved) = (Norms::learn(&table, TOLERANCE), corners(ANNA, -77.0));
    assert!(judged(&norms, ANNA, &moved).deviations.is_empty());
    moved[2] += 5.0;
    assert_eq!(
        judged(&norms, ANNA, &moved).excesses.iter().map(|excess| excess.round()).collect::<Vec<_>>(),
        [0.0, 0.0, 5.0]
    );
}

#[test]
fn a_fact_is_one_that_was_seen_with_the_same_choice() {
    let bodies = bodies(8, 60);
    let buttons = bodies.iter().map(|body| Some(if body.is_long { "7" } else { "5" }.to_owned())).collect();
    let notches = (0..bodies.len()).map(|case| Some(if case == 9 { "3" } else { "4" }.to_owned())).collect();
    let norms =
        Norms::learn(&Table { facts: vec![buttons, notches], ..table(&bodies, |_, body| draft(body)) }, TOLERANCE);
    let surprises =
        |facts: [&str; 2]| norms.judge(&ANNA.inputs(), &draft(ANNA), &facts.map(|fact| Some(fact.into()))).surprises;
    assert_eq!(surprises(["5", "4"]), []);
    assert_eq!(surprises(["7", "3"]), [(0, vec!["5".to_owned()]), (1, vec!["4".to_owned()])]);
    assert_eq!(norms.outliers(), [Outlier { case: 9, breach: Breach::Fact(1) }]);
}

#[test]
fn a_cap_is_the_sum_of_two_armholes_and_an_ease() {
    let lengths =
        |_, body: Body| vec![0.2 * body.chest, 0.4 * body.arm, 0.2 * body.chest + 0.4 * body.arm + 15.0, body.waist];
    let table = table(&bodies(9, 30), lengths);
    let columns: Vec<_> = table.numbers.iter().map(|column| column.values.as_slice()).collect();
    let [sum] = &equal_sums(&columns, 4.0, 30.0, |_, _| true)[..] else { panic!() };
    assert_eq!((sum.whole, &sum.parts[..], sum.difference.map(f64::round)), (2, &[0, 1][..], [15.0; 2]));
}
