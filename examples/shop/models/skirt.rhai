// A knee-length skirt with a slight flare, a waistband and a zip at the centre back.
//
// Each panel has its centre at x = 0 and the waist at y = 0.

import "blocks/allowance" as allowance;
import "blocks/waist" as waist;

// All of a panel but its centre. The side seam is the same on both, so that they match.
fn panel(name, side, centre_waist) {
    let panel = piece(name);
    panel.seam("waist", curve(centre_waist, "right", side.start, "free"));
    panel.seam("side", side);
    panel.seam("hem", curve(side.end, "free", point(0, side.end.y + 8), "left"));
    panel.allowance(allowance::SEAM);
    panel.allowance("hem", allowance::HEM);
    panel.grain(point(50, 190), point(50, side.end.y - 60));
    panel
}

title(`Skirt for ${option("name", "a customer")}`);

let girth = waist::half_girths(40);
let intake = waist::share_out(girth.hip - girth.waist);
// Where the seat is high, the side seam still needs room to curve.
let hip_depth = max(measurement("waist_height") - measurement("hip_height"), 150);
let length = option("skirt_length", measurement("waist_height") - measurement("knee_height"));
if length < hip_depth + 150 {
    refuse(`a skirt of ${round(length)} mm would not cover the seat`);
}

let flare = 35;
if length > 600 {
    // A long skirt needs more hem to walk in.
    flare = 60;
}

let hip = point(girth.hip / 2, hip_depth);
let hem = point(hip.x + flare, length - 8);
let side_waist = point(hip.x - intake.side, -10);
let side = curve(side_waist, "free", hip, heading(hip, hem)) + line(hip, hem);
// The front is a little wider than the back, which sets the side seam back from view.
let balance = 8;

let front_waist = point(0, -waist::belly_lift());
let front = panel("Skirt front", side.right(balance), front_waist);
front.fold(point(0, length), front_waist);
front = waist::with_darts(front, intake.front, 0.55 * hip_depth);
front.notch(hip.right(balance));
front.cut(1, "fabric");
draw(front);

let back_waist = point(0, 0);
let zip_end = back_waist.down(hip_depth + 30);
let back = panel("Skirt back", side.left(balance), back_waist);
back.seam("centre back", line(point(0, length), back_waist));
back = waist::with_darts(back, intake.back, 0.8 * hip_depth);
back.allowance("centre back", allowance::ZIP);
back.notch(hip.left(balance));
back.notch(zip_end);
back.cut_pair("fabric");
back.label("Zip down to the notch");
draw(back);

draw(waist::band(back.length("waist"), front.length("waist")));
