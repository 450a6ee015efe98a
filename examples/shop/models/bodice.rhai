// A fitted bodice with short sleeves, a faced neck, a band at the waist and an open-ended zip at the centre back.

import "blocks/allowance" as allowance;
import "blocks/sleeve" as sleeve;
import "blocks/torso" as torso;
import "blocks/waist" as waist;

// All of a panel but its centre.
fn panel(name, neckline, armhole, side) {
    let panel = piece(name);
    panel.seam("neck", neckline);
    panel.seam("shoulder", line(neckline.end, armhole.start));
    panel.seam("armhole", armhole);
    panel.seam("side", side);
    panel.seam("waist", line(side.end, point(0, side.end.y)));
    panel.allowance(allowance::SEAM);
    panel.allowance("neck", allowance::CURVE);
    panel.grain(point(35, neckline.start.y + 50), point(35, side.end.y - 50));
    panel
}

// Takes `intake` out of the waist, in darts that point up at `apex`.
fn with_waist_darts(panel, level, apex, intake) {
    let depth = level - apex.y;
    if intake > 36 {
        panel.dart(point(apex.x - 12, level), 0.55 * intake, depth);
        panel.dart(point(apex.x + 45, level), 0.45 * intake, 0.8 * depth);
    } else if intake > 0 {
        panel.dart(point(apex.x, level), intake, depth);
    }
    panel
}

// All of a neck facing but its centre.
fn facing(name, neckline, shoulder, width) {
    let on_shoulder = neckline.end.toward(shoulder, width);
    let facing = piece(name);
    facing.seam("neck", neckline);
    facing.seam("shoulder", line(neckline.end, on_shoulder));
    facing.seam("edge", curve(on_shoulder, -105, neckline.start.down(width), "left"));
    facing.allowance(allowance::SEAM);
    facing.allowance("neck", allowance::CURVE);
    facing.allowance("edge", 0);
    facing.grain(neckline.start.right(10).down(6), neckline.start.right(10).down(width - 6));
    facing
}

title(`Bodice for ${option("name", "a customer")}`);

// ---- The frame

let frame = torso::frame(70, 30);
let neck = frame.neck.toward(frame.shoulder, 12);
let waist_level = frame.waist_level - option("waistband_depth", 35) / 2;
if waist_level - frame.bust.y < 60 {
    refuse("the bust is so near the waist that there is no room for darts");
}

let bust_intake = 20;
if torso::has_full_bust() {
    bust_intake = 45;
}

// What each quarter loses between chest and waist. It is negative where the waist is the larger.
let surplus = frame.underarm.x - (measurement("waist") + 40) / 4;
let waist_intake = 0;
if surplus > 15 {
    waist_intake = 0.7 * surplus;
}
let side = line(frame.underarm, point(frame.underarm.x - (surplus - waist_intake), waist_level));

// ---- Back: its shoulder is longer, and is eased over the shoulder blade

let back_neck = curve(point(0, 8), "right", neck, 55);
let back_shoulder = frame.shoulder.toward(neck, -6);
let back = panel("Bodice back", back_neck, torso::armhole(back_shoulder, frame.back_pitch, frame.underarm), side);
back.seam("centre back", line(point(0, waist_level), back_neck.start));
back = with_waist_darts(back, waist_level, point(frame.bust.x, frame.underarm.y), waist_intake);
back = sleeve::with_armhole_notches(back, sleeve::BACK_NOTCHES);
back.allowance("centre back", allowance::ZIP);
back.cut_pair("fabric");
draw(back);

// ---- Front: longer than the back by what the bust dart takes up

let front_neck = curve(point(0, neck.x + option("neck_drop", 10)), "right", neck, "up");
let front_side = line(side.start, side.end.toward(side.start, -bust_intake));
let front_level = front_side.end.y;
let front_armhole = torso::armhole(frame.shoulder, frame.front_pitch, frame.underarm);
let front = panel("Bodice front", front_neck, front_armhole, front_side);
front.fold(point(0, front_level), front_neck.start);
front = torso::with_bust_dart(front, front_side, frame.bust, bust_intake);
front = with_waist_darts(front, front_level, frame.bust.down(30), waist_intake);
front = sleeve::with_armhole_notches(front, sleeve::FRONT_NOTCHES);
front.drill_hole(frame.bust);
front.cut(1, "fabric");
draw(front);

// ---- Sleeve

let cap = sleeve::cap(front.length("armhole") + back.length("armhole"), 20, 45, 0.76);
let underarm_length = 0.16 * measurement("arm_length");
let front_corner = cap.start.down(underarm_length);
let back_corner = cap.end.down(underarm_length);
let short_sleeve = sleeve::open_sleeve(cap, front_corner, back_corner);
short_sleeve.seam("hem", line(back_corner, front_corner));
short_sleeve.allowance("hem", allowance::HEM);
draw(sleeve::with_notches(short_sleeve, front.length("armhole"), back.length("armhole")));

// ---- Small parts

let facing_width = 50;

let front_facing = facing("Front facing", front_neck, frame.shoulder, facing_width);
front_facing.fold(front_neck.start.down(facing_width), front_neck.start);
front_facing.cut(1, "fabric");
draw(front_facing);

let back_facing = facing("Back facing", back_neck, frame.shoulder, facing_width);
back_facing.seam("centre back", line(back_neck.start.down(facing_width), back_neck.start));
back_facing.allowance("centre back", allowance::ZIP);
back_facing.cut_pair("fabric");
draw(back_facing);

draw(waist::band(back.length("waist"), front.length("waist")));
