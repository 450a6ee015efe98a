//! HPGL.

use std::f64::consts::PI;

use crate::printing::{Lines, as_svg, bodice};
use crate::support::{
    assert_any, assert_close, assert_fields, assert_wording, between, each, measure_file, names, refusal,
};

fn plot(lines: &Lines, more: &str) -> String {
    let units = |line: &[(f64, f64)]| {
        line.iter().map(|(x, y)| format!("{},{}", 40.0 * x, 40.0 * y)).collect::<Vec<_>>().join(",")
    };
    let lines: Vec<_> =
        lines.iter().map(|line| format!("PU{};PD{};\n", units(&line[..1]), units(&line[1..]))).collect();
    format!("IN;SP1;PA;{}PU;{more}SP0;", lines.concat())
}

#[test]
fn a_plot_equals_its_svg_and_a_change_shows() {
    assert_fields!(between(("a.svg", as_svg(&bodice(520.0))), ("b.plt", plot(&bodice(520.0), "")), &[]), []);
    let raised = between(("a.hpgl", plot(&bodice(520.0), "")), ("b.PLT", plot(&bodice(523.0), "")), &[]);
    assert_fields!(raised[0], {"metric": "deviation_mm", "direction": "out", "value": 3});
}

#[test]
fn relative_moves_arcs_and_scaling_are_followed() {
    let area = |plot: &str| measure_file("a.plt", plot, &[])["objects"][0]["metrics"]["area_mm2"].take();
    assert_close(&area("in sp1 pu0 0 pr pd8000 0 0+4000-8000 0 0-4000;"), 200.0 * 100.0);
    assert_close(&area("IN;SP1;PU4000,0;PD;AA0,0,180;PD4000,0;"), PI * 100.0 * 100.0 / 2.0);
    assert_close(&area("IN;IP0,0,4000,4000;SC0,100,0,100;SP1;PU0,0;EA300,200;"), 300.0 * 200.0);
    assert_close(&area("IN;PS8000,4000;SC0,100,0,100;SP1;PU0,0;EA100,100;!PG;"), 200.0 * 100.0);
    assert_close(
        &area("IN;SC0,100,0,100,2;IP0,0,4000,4000;SC0,100,0,100;IP0,0,8000,8000;SP1;PU0,0;EA100,50;"),
        200.0 * 100.0,
    );
}

#[test]
fn curves_are_followed_and_an_arc_turns_with_the_axes() {
    let area = |plot: &str| measure_file("a.plt", plot, &[])["objects"][0]["metrics"]["area_mm2"].take();
    // Under a Bézier curve whose handles stand upright on its ends lie three fifths of their box.
    assert_close(&area("IN;SP1;PU0,0;PD;BZ0,4000,8000,4000,8000,0;PD0,0;"), 0.6 * 200.0 * 100.0);
    assert_close(&area("IN;SP1;PU400,400;PD;BR0,4000,8000,4000,8000,0;PD400,400;"), 0.6 * 200.0 * 100.0);
    let quarter_disc = PI * 100.0 * 100.0 / 4.0;
    assert_close(&area("IN;SP1;PU0,0;PD4000,0;AT0,4000,0,-4000;PD0,0;"), 3.0 * quarter_disc);
    assert_close(
        &area("IN;IP0,0,8000,8000;SC0,8000,8000,0;SP1;PU0,8000;PD4000,8000;AA0,8000,-90;PD0,8000;"),
        quarter_disc,
    );
}

#[test]
fn letters_that_are_placed_one_by_one_make_words() {
    let row = |y: u32, letters: &[(u32, char)]| {
        letters.iter().map(|(x, letter)| format!("PU{x},{y};LB{letter}\x03;")).collect::<Vec<_>>().concat()
    };
    let name = row(12000, &[(4000, 'B'), (4298, 'a'), (4562, 'c'), (4794, 'k')]);
    let count = row(11500, &[(4000, 'C'), (4258, 'u'), (4493, 't'), (4755, '2')]);
    let file = measure_file("a.plt", plot(&bodice(520.0), &format!("DI100,8.9e-09;SI0.39,0.39;{name}{count}")), &[]);
    assert_eq!((names(&file), each(&file, "cut_quantity")), (vec!["Back"], vec![2.0]));
}

#[test]
fn an_instruction_that_is_not_followed_is_compared() {
    let with = |instruction| plot(&bodice(520.0), instruction);
    assert_fields!(between(("a.plt", with("ZZ1;")), ("b.plt", with("ZZ1;\n")), &[]), []);
    assert_any!(between(("a.plt", with("ZZ1;")), ("b.plt", with("ZZ2;")), &[]), {"metric": "rest_changed", "part": "instruction ZZ", "kind": "changed"});
}

#[test]
fn a_plot_that_is_cut_off_or_is_none_is_refused_with_its_line() {
    assert_wording(&refusal("a.plt", "IN;SP1;\nPU0,0;PD400,0,400,4"));
    assert_wording(&refusal("a.plt", "# gnuplot\n"));
}
