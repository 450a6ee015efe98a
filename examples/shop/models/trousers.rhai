// Straight trousers with a zip fly, a waistband and patch pockets at the back.
//
// Each leg has its crease at x = 0, the waist at y = 0 and the side seam on the left.

import "blocks/allowance" as allowance;
import "blocks/pocket" as pocket;
import "blocks/waist" as waist;

// From the waist over the hip to the knee, and straight on to the hem.
fn side_seam(top, hip, knee, hem) {
    let over_hip = heading(top.between(hip, 0.5), hip.between(knee, 0.25));
    curve(top, "free", hip, over_hip) + curve(hip, over_hip, knee, heading(knee, hem)) + line(knee, hem)
}

// From the hem up to the fork.
fn inseam(hem, knee, fork) {
    line(hem, knee) + curve(knee, heading(hem, knee), fork, "free")
}

fn opposite(at) {
    point(-at.x, at.y)
}

// All of a leg but the seam that joins it to the other.
fn leg(name, waistline, side, knee, fork) {
    let hem = side.end;
    let leg = piece(name);
    leg.seam("waist", waistline);
    leg.seam("side", side);
    leg.seam("hem", line(hem, opposite(hem)));
    leg.seam("inseam", inseam(opposite(hem), opposite(knee), fork));
    leg.allowance(allowance::SEAM);
    leg.allowance("hem", allowance::HEM);
    leg.notch(knee);
    leg.notch(opposite(knee));
    leg.grain(point(0, knee.y - 80), point(0, hem.y - 80));
    leg.cut_pair("fabric");
    leg
}

// A strip behind the zip, drawn with the waist on the left and the rounded end on the right.
fn fly_piece(name, length, width) {
    let top = point(0, 0);
    let bottom = top.right(length);
    let turn = bottom.left(width).down(width);
    let strip = piece(name);
    strip.seam("fly", line(top, bottom));
    strip.seam("edge", curve(bottom, "down", turn, "left") + line(turn, top.down(width)));
    strip.seam("waist", line(top.down(width), top));
    strip.allowance(allowance::CURVE);
    strip.allowance("waist", allowance::SEAM);
    strip.grain(point(6, width / 2), point(46, width / 2));
    strip
}

title(`Trousers for ${option("name", "a customer")}`);

// ---- The frame

let girth = waist::half_girths(50);
let rise = measurement("waist_height") - measurement("inseam") + 25;
if rise < 150 {
    refuse(`the waist is only ${round(rise - 25)} mm above the crotch, which leaves no room for a fly`);
}
let hip_level = 0.68 * rise;
let knee_level = measurement("waist_height") - measurement("knee_height");
let hem_level = measurement("waist_height") - option("hem_height", 40);

let front_width = girth.hip / 2 - 10;
let back_width = girth.hip / 2 + 10;
let front_fork = 0.085 * girth.hip;
let back_fork = 0.2 * girth.hip;
let thigh_shortfall = measurement("thigh") + 50 - (girth.hip + front_fork + back_fork);
if thigh_shortfall > 0 {
    // Full thighs get their room at the forks, most of it behind.
    front_fork += thigh_shortfall / 3;
    back_fork += 2 * thigh_shortfall / 3;
}

// The more the seat stands out, the more the back seam leans, and the longer it gets.
let seat_lean = 25;
if measurement("hip") - measurement("waist") > 200 {
    seat_lean = 40;
}

// Under a broad seat the leg stays wide, or it would look pinched at the knee.
let knee_girth = max(measurement("knee") + 80, 0.9 * girth.hip);
let hem_girth = max(knee_girth - 50, measurement("heel") + 40);
let front_lean = 8;
let intake = waist::share_out(girth.hip - girth.waist - front_lean);

// ---- Front

let hip = point(-(front_width + front_fork) / 2, hip_level);
let knee = point(-(knee_girth / 4 - 10), knee_level);
let hem = point(-(hem_girth / 4 - 10), hem_level);
let fork = point(-hip.x, rise);
let fly_end = hip.right(front_width);
let centre_waist = point(fly_end.x - front_lean, 5 - waist::belly_lift());
let side = side_seam(point(hip.x + intake.side, 0), hip, knee, hem);

let front = leg("Trouser front", line(centre_waist, side.start), side, knee, fork);
front.seam("crotch", curve(fork, 165, fly_end, heading(fly_end, centre_waist)));
front.seam("fly", line(fly_end, centre_waist));
front = waist::with_darts(front, intake.front, 0.55 * hip_level);
front.allowance("crotch", allowance::CURVE);
front.allowance("fly", allowance::CURVE);
front.notch(hip);
front.notch(fly_end);
draw(front);

// ---- Back: 20 mm wider than the front down the leg, with its seams trued to the front's

let hip = point(-(back_width + back_fork) / 2 - 5, hip_level);
let knee = knee.left(20);
let hem = hem.left(20);
let seat = hip.right(back_width).up(seat_lean / 2);
let centre_waist = point(seat.x - seat_lean, -seat_lean);

let side_x = centre_waist.x - sqrt((back_width - intake.side) ** 2 - seat_lean ** 2);
let side_y = solve(-40, 40, front.length("side"), |y| side_seam(point(side_x, y), hip, knee, hem).length);
let side = side_seam(point(side_x, side_y), hip, knee, hem);

let fork_x = seat.x + back_fork;
let stretch = 5;
let fork_y = solve(rise - 20, rise + 90, front.length("inseam") - stretch, |y| {
    inseam(opposite(hem), opposite(knee), point(fork_x, y)).length
});
let fork = point(fork_x, fork_y);

let back = leg("Trouser back", line(centre_waist, side.start), side, knee, fork);
back.seam("seat", curve(fork, 175, seat, heading(seat, centre_waist)) + line(seat, centre_waist));
let dart_depth = 0.5 * hip_level;
back = waist::with_darts(back, intake.back, dart_depth);
back.allowance("seat", allowance::CURVE);
back.notch(hip);
back.notch(seat);

// The pocket sits under the darts, parallel to the waist.
let pocket_width = if girth.hip > 580 { 150 } else { 130 };
let across = heading(side.start, centre_waist);
let pocket_top = side.start.between(centre_waist, 0.53).step(across - 90, dart_depth + 15);
back.drill_hole(pocket_top.step(across, -pocket_width / 2));
back.drill_hole(pocket_top.step(across, pocket_width / 2));
draw(back);

// ---- Small parts

draw(waist::band(front.length("waist"), back.length("waist")));
draw(pocket::patch(pocket_width, 2));

let facing = fly_piece("Fly facing", front.length("fly"), 30);
facing.cut(1, "fabric");
draw(facing);

let shield = fly_piece("Fly shield", front.length("fly"), waist::UNDERLAP);
shield.cut_pair("fabric");
draw(shield);
