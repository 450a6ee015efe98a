// A patch pocket with a pointed bottom and a hemmed opening.

import "blocks/allowance" as allowance;

fn patch(width, count) {
    let left = point(0, 0);
    let right = left.right(width);
    let tip = point(width / 2, 1.15 * width);

    let pocket = piece("Pocket");
    pocket.seam("opening", line(left, right));
    pocket.seam("edge", line([right, right.down(width), tip, left.down(width), left]));
    pocket.allowance(allowance::CURVE);
    pocket.allowance("opening", allowance::HEM);
    pocket.grain(point(15, 20), point(15, width - 15));
    pocket.cut(count, "fabric");
    pocket
}
