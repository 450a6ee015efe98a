// The upper body, for the bodice and the shirt.
//
// Front and back have their centre at x = 0 and the nape at y = 0.

// The levels and widths that front and back share.
fn frame(chest_ease, neck_ease) {
    let chest = measurement("chest");
    let width = (chest + chest_ease) / 4;
    let nape = measurement("nape_height");

    let armhole_depth = max(nape - measurement("underarm_height") + 40, chest / 8 + 80);
    if armhole_depth < 0.62 * measurement("biceps") {
        // A full arm needs a deeper armhole than the chest asks for.
        armhole_depth = 0.62 * measurement("biceps");
    }

    // On a very broad chest the seam moves out past the bone, or the armhole would be all scoop.
    let shoulder_x = clamp(measurement("shoulder_width") / 2, width - 115, width - 25);
    let neck = point((measurement("neck") + neck_ease) / 5.3, -20);
    if shoulder_x - neck.x < 70 {
        refuse("the neck is so wide for the shoulders that it leaves no shoulder seam");
    }

    #{
        neck: neck,
        shoulder: point(shoulder_x, neck.y + (shoulder_x - neck.x) * tan(20)),
        underarm: point(width, armhole_depth),
        back_pitch: point(clamp(measurement("back_width") / 2, shoulder_x - 20, shoulder_x - 6), 0.6 * armhole_depth),
        front_pitch: point(shoulder_x - 22, 0.66 * armhole_depth),
        bust: point(0.42 * width, max(nape - measurement("bust_height") + 25, armhole_depth + 40)),
        waist_level: measurement("back_length"),
    }
}

// A chest that is large for its back carries the difference in front.
fn has_full_bust() {
    measurement("chest") > 2.65 * measurement("back_width")
}

// From the shoulder, past the narrowest point, to the underarm.
fn armhole(shoulder, pitch, underarm) {
    curve(shoulder, "free", pitch, "down") + curve(pitch, "down", underarm, "right")
}

// Cuts a dart into the side seam, aimed at the bust and stopping short of it.
fn with_bust_dart(front, side, bust, intake) {
    let mouth = side.nearest(bust);
    let highest = side.along(intake / 2 + 25);
    if mouth.y < highest.y {
        mouth = highest;
    }
    front.dart(mouth, intake, distance(mouth, bust) - 30);
    front
}
