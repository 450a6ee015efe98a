// A classic shirt: yoke, two-piece collar, button band, chest pocket, and long sleeves with plackets and cuffs.

import "blocks/allowance" as allowance;
import "blocks/collar" as collar;
import "blocks/cuff" as cuff;
import "blocks/pocket" as pocket;
import "blocks/sleeve" as sleeve;
import "blocks/torso" as torso;

// The tail curves down from the side seam to the centre.
fn tail(side_end, centre) {
    let width = side_end.x - centre.x;
    bezier(side_end, side_end.left(0.3 * width), centre.right(0.7 * width), centre)
}

title(`Shirt for ${option("name", "a customer")}`);

// ---- The frame

let frame = torso::frame(120, 20);
let band_width = 30;
let length = frame.waist_level + 0.16 * measurement("height");

// The side seam is hollowed at the waist, unless there is a belly to hang clear of.
let waist_x = (measurement("waist") + 120) / 4;
let hip_x = max((measurement("hip") + 80) / 4, frame.underarm.x - 10);
let back_intake = 0;
if measurement("waist") > 0.95 * measurement("chest") {
    waist_x = max(waist_x, frame.underarm.x);
    hip_x = max(hip_x, waist_x + 5);
} else if waist_x < frame.underarm.x - 40 {
    // The side seam alone would be too hollow to fell, so darts in the back take some.
    back_intake = min(frame.underarm.x - 20 - waist_x, 30);
    waist_x = frame.underarm.x - 20;
} else {
    waist_x = max(waist_x, frame.underarm.x - 20);
}
let waist = point(waist_x, frame.waist_level);
let hip = point(hip_x, length - 55);
let at_waist = heading(frame.underarm, hip);
let side = curve(frame.underarm, "free", waist, at_waist) + curve(waist, at_waist, hip, "down");

// ---- Yoke and back

let back_neck = curve(point(0, 0), "right", frame.neck, 50);
let back_armhole = torso::armhole(frame.shoulder, frame.back_pitch, frame.underarm);
let yoke_end = back_armhole.at_y(frame.shoulder.y + 50);
let yoke_centre = point(0, yoke_end.y);

let yoke = piece("Yoke");
yoke.seam("neck", back_neck);
yoke.seam("shoulder", line(frame.neck, frame.shoulder));
yoke.seam("armhole", back_armhole.part(frame.shoulder, yoke_end));
yoke.seam("back", line(yoke_end, yoke_centre));
yoke.fold(yoke_centre, back_neck.start);
yoke.allowance(allowance::SEAM);
yoke.allowance("neck", allowance::CURVE);
yoke.allowance("armhole", allowance::CURVE);
yoke.notch(yoke_centre.between(yoke_end, 0.5));
yoke.grain(yoke_centre.right(25).up(12), yoke_end.left(25).up(12));
yoke.cut(2, "fabric");
draw(yoke);

let back = piece("Shirt back");
back.seam("yoke", line(yoke_centre, yoke_end));
back.seam("armhole", back_armhole.part(yoke_end, frame.underarm));
back.seam("side", side);
back.seam("hem", tail(hip, point(0, length)));
back.fold(point(0, length), yoke_centre);
back.allowance(allowance::SEAM);
back.allowance("hem", allowance::CURVE);
back = sleeve::with_armhole_notches(back, sleeve::BACK_NOTCHES);
back.notch(yoke_centre.between(yoke_end, 0.5));
back.notch(waist);
if back_intake > 0 {
    let middle = point(0.5 * waist_x, waist.y);
    let top = point(middle.x, frame.underarm.y + 25);
    let bottom = middle.down(130);
    back.inner_line(line([top, middle.right(back_intake / 2), bottom, middle.left(back_intake / 2), top]));
    back.drill_hole(top.down(15));
    back.drill_hole(bottom.up(15));
}
back.grain(point(40, frame.underarm.y), point(40, length - 100));
back.cut(1, "fabric");
draw(back);

// ---- Front

// A dart for a full bust lengthens the front by what it takes up.
let bust_intake = 0;
let front_side = side;
if torso::has_full_bust() {
    bust_intake = 30;
    front_side = line(side.start, side.start.down(bust_intake)) + side.down(bust_intake);
}

let band_top = point(band_width / 2, frame.neck.x - 12);
let band_bottom = point(band_top.x, length + bust_intake);

let front = piece("Shirt front");
front.seam("neck", curve(band_top, 5, frame.neck, "up"));
front.seam("shoulder", line(frame.neck, frame.shoulder));
front.seam("armhole", torso::armhole(frame.shoulder, frame.front_pitch, frame.underarm));
front.seam("side", front_side);
front.seam("hem", tail(front_side.end, band_bottom));
front.seam("band", line(band_bottom, band_top));
if bust_intake > 0 {
    front = torso::with_bust_dart(front, front_side, frame.bust, bust_intake);
}
front.allowance(allowance::SEAM);
for seam in ["neck", "hem", "band"] {
    front.allowance(seam, allowance::CURVE);
}
front = sleeve::with_armhole_notches(front, sleeve::FRONT_NOTCHES);
front.notch(waist.down(bust_intake));

// The pocket is centred between band and armhole. On a narrow chest it shrinks to keep clear of both.
let room = frame.front_pitch.x - band_top.x;
let pocket_width = 115;
if room < pocket_width + 30 {
    pocket_width = room - 30;
}
let pocket_corner = point(band_top.x + (room - pocket_width) / 2, frame.underarm.y - 45);
front.drill_hole(pocket_corner);
front.drill_hole(pocket_corner.right(pocket_width));
front.grain(point(50, frame.bust.y + 70), point(50, length - 100));
front.cut_pair("fabric");
front.label("Pocket on the left only");
draw(front);
draw(pocket::patch(pocket_width, 1));

// ---- Button band: two layers on each front, drawn with the neck on the left

let neck_end = point(0, 0);
let hem_end = neck_end.right(front.length("band"));
let band = piece("Button band");
band.seam("front", line(neck_end, hem_end));
band.seam("hem", line(hem_end, hem_end.down(band_width)));
band.seam("edge", line(hem_end.down(band_width), neck_end.down(band_width)));
band.seam("neck", line(neck_end.down(band_width), neck_end));
band.allowance(allowance::CURVE);

let buttons = 6;
if measurement("height") > 1800 {
    buttons = 7;
} else if measurement("height") < 1550 {
    buttons = 5;
}
let spacing = (hem_end.x - 60 - 150) / (buttons - 1);
for button in 0..buttons {
    let middle = point(60 + button * spacing, band_width / 2);
    band.buttonhole(middle.left(6.5), middle.right(6.5));
}
band.grain(hem_end.left(125).down(band_width / 2), hem_end.left(15).down(band_width / 2));
band.cut(4, "fabric");
draw(band);

// ---- Collar

let stand_height = 30;
if measurement("height") < 1600 {
    // A shorter neck wants a lower collar.
    stand_height = 25;
}
let stand = collar::stand(yoke.length("neck"), front.length("neck") + band_width, band_width / 2, stand_height);
draw(stand);
draw(collar::fall(stand.length("collar"), stand_height + 12));

// ---- Sleeve and cuff

let back_armhole_length = yoke.length("armhole") + back.length("armhole");
let cap = sleeve::cap(front.length("armhole") + back_armhole_length, 8, 70, 0.82);
let cuff_depth = 60;
let cuff_length = measurement("wrist") + 75;
let wrist_level = measurement("arm_length") + 35 - cuff_depth;

// Pleats gather the sleeve into the cuff. A full arm gets two, so that it need not taper so fast.
let pleats = 1;
if cap.end.x - cap.start.x > cuff_length + 180 {
    pleats = 2;
}
let pleat_width = 30;
let wrist_width = cuff_length - cuff::PLACKET_WIDTH + pleats * pleat_width;
let front_corner = point(-wrist_width / 2, wrist_level);
let back_corner = point(wrist_width / 2, wrist_level);
let slit = back_corner.left(wrist_width / 4);
let slit_length = 0.22 * measurement("arm_length");

let long_sleeve = sleeve::open_sleeve(cap, front_corner, back_corner);
let reached = back_corner;
for pleat in 0..pleats {
    let fold = slit.left(25 + pleat * (pleat_width + 15));
    long_sleeve.seam("wrist", line(reached, fold));
    reached = fold.left(pleat_width);
    long_sleeve.seam("pleat", line(fold, reached));
    long_sleeve.notch(fold);
    long_sleeve.notch(reached);
}
long_sleeve.seam("wrist", line(reached, front_corner));
long_sleeve.inner_line(line(slit, slit.up(slit_length)));
draw(sleeve::with_notches(long_sleeve, front.length("armhole"), back_armhole_length));

draw(cuff::barrel(cuff_length, cuff_depth));
draw(cuff::placket(slit_length));
draw(cuff::binding(slit_length));
