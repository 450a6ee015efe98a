// A one-piece sleeve, drafted to the armhole that it is sewn into.
//
// The top of the cap is at the origin, and the front is on the left.

import "blocks/allowance" as allowance;

// The front is hollowed more than the back, because the arm reaches forward.
private fn cap_line(width, height) {
    let top = point(0, 0);
    let front = point(-width / 2, height);
    let back = point(width / 2, height);
    bezier(front, front.right(0.24 * width), top.left(0.24 * width), top)
        + bezier(top, top.right(0.26 * width), back.left(0.17 * width), back)
}

// The cap for an armhole. `least_width` is a share of the armhole: the more, the flatter and easier the sleeve.
fn cap(armhole, cap_ease, arm_ease, least_width) {
    let width = measurement("biceps") + arm_ease;
    if width < least_width * armhole {
        // On a slim arm the cap would be too tall to set in.
        width = least_width * armhole;
    }
    if width > 0.95 * armhole {
        refuse("the upper arm is too full for any sleeve that fits this armhole");
    }
    let cap_height = solve(20, 400, armhole + cap_ease, |height| cap_line(width, height).length);
    cap_line(width, cap_height)
}

// A sleeve from its front corner up, over the cap and down to its back corner. The model adds the lower edge.
fn open_sleeve(cap, front_corner, back_corner) {
    let sleeve = piece("Sleeve");
    sleeve.seam("front underarm", line(front_corner, cap.start));
    sleeve.seam("cap", cap);
    sleeve.seam("back underarm", line(cap.end, back_corner));
    sleeve.allowance(allowance::SEAM);
    sleeve.allowance("cap", allowance::CURVE);
    sleeve.grain(point(0, 30), point(0, min(front_corner.y - 30, 330)));
    sleeve.cut_pair("fabric");
    sleeve
}

// Balance marks, measured up from the underarm: one in front and two behind. All the ease lies above them.
export const FRONT_NOTCHES = [75];
export const BACK_NOTCHES = [75, 87];

// `front` and `back` are the lengths of the armhole on either side of the shoulder seam.
fn with_notches(sleeve, front, back) {
    let length = sleeve.length("cap");
    for up in global::FRONT_NOTCHES { sleeve.notch(sleeve.along("cap", up)); }
    for up in global::BACK_NOTCHES { sleeve.notch(sleeve.along("cap", length - up)); }
    sleeve.notch(sleeve.along("cap", length * front / (front + back)));
    sleeve
}

// The same marks on an armhole, which is drawn down to the underarm.
fn with_armhole_notches(panel, notches) {
    for up in notches { panel.notch(panel.along("armhole", panel.length("armhole") - up)); }
    panel.allowance("armhole", allowance::CURVE);
    panel
}
