// Shaping from the hip in to the waist, and the band that finishes it.

import "blocks/allowance" as allowance;

export const UNDERLAP = 35;

// Half the girth of a garment at the waist and at the hip.
fn half_girths(hip_ease) {
    let waist = (measurement("waist") + 10) / 2;
    let hip = (measurement("hip") + hip_ease) / 2;
    if hip < waist + 15 {
        // The belly is the widest part, so the cloth hangs from there.
        hip = waist + 15;
    }
    #{ waist: waist, hip: hip }
}

// How much higher the centre front must be to sit level over the belly.
fn belly_lift() {
    if measurement("waist") > 0.95 * measurement("hip") { 15 } else { 0 }
}

// Shares out what half a garment must lose between hip and waist: the seat takes more than the front.
fn share_out(surplus) {
    let back = 0.38 * surplus;
    let front = 0.2 * surplus;
    // A dart under 10 mm is not worth sewing. The side seams take it.
    if back < 10 { back = 0; }
    if front < 10 { front = 0; }
    #{ back: back, front: front, side: (surplus - back - front) / 2 }
}

// Takes `intake` out of a panel's waist seam, which is drawn from the centre to the side.
fn with_darts(panel, intake, depth) {
    let length = panel.length("waist");
    if intake > 32 {
        // One dart this wide would end in a poke.
        let inner = panel.along("waist", 0.36 * length);
        let outer = panel.along("waist", 0.68 * length);
        panel.dart(inner, intake / 2, depth);
        panel.dart(outer, intake / 2, 0.85 * depth);
    } else if intake > 0 {
        panel.dart(panel.along("waist", 0.5 * length), intake, depth);
    }
    panel
}

// A straight band, folded along its length. It opens between the two panels whose waist is `first` long.
fn band(first, second) {
    let depth = 2 * option("waistband_depth", 35);
    let start = point(0, depth);
    let end = start.right(2 * (first + second));
    let tab = end.right(global::UNDERLAP);

    let band = piece("Waistband");
    band.seam("waist", line(start, end));
    band.seam("underlap", line(end, tab));
    band.seam("end", line(tab, tab.up(depth)));
    band.seam("inside", line(tab.up(depth), start.up(depth)));
    band.seam("end", line(start.up(depth), start));
    band.allowance(allowance::SEAM);
    for seam in [first, first + second, first + 2 * second, 2 * (first + second)] {
        band.notch(start.right(seam));
    }
    band.buttonhole(start.right(10).up(depth / 4), start.right(28).up(depth / 4));
    band.button(end.right(13).up(depth / 4));
    band.grain(start.right(60).up(depth / 2), start.right(220).up(depth / 2));
    band.cut(1, "fabric");
    band.cut(1, "interfacing");
    band
}
