// A buttoned cuff, and the two strips that finish the slit above it.

import "blocks/allowance" as allowance;

// How much of the cuff is sewn to the placket, which laps over the slit.
export const PLACKET_WIDTH = 24;

// Folded along its length.
fn barrel(length, depth) {
    let start = point(0, 0);
    let end = start.right(length);
    let cuff = piece("Cuff");
    cuff.seam("sleeve", line(start, end));
    cuff.seam("end", line(end, end.down(2 * depth)));
    cuff.seam("inside", line(end.down(2 * depth), start.down(2 * depth)));
    cuff.seam("end", line(start.down(2 * depth), start));
    cuff.allowance(allowance::SMALL);
    cuff.allowance("sleeve", allowance::SEAM);
    cuff.inner_line(line(start.down(depth), end.down(depth)));
    cuff.buttonhole(start.right(10).down(depth / 2), start.right(23).down(depth / 2));
    cuff.button(end.left(12).down(depth / 2));
    cuff.grain(start.right(40).down(1.5 * depth), end.left(40).down(1.5 * depth));
    cuff.cut_pair("fabric");
    cuff.cut_pair("interfacing");
    cuff
}

// The lap over the slit. It folds lengthwise, and its outer half ends in a point above the slit.
fn placket(slit) {
    let width = global::PLACKET_WIDTH;
    let foot = point(0, 0);
    let head = foot.right(slit);
    let shoulder = head.right(20);
    let placket = piece("Sleeve placket");
    placket.seam("slit", line(foot, head));
    placket.seam("edge", line([
        head, head.down(width), shoulder.down(width), shoulder.right(12).down(1.5 * width),
        shoulder.down(2 * width), foot.down(2 * width),
    ]));
    placket.seam("wrist", line(foot.down(2 * width), foot.down(width)));
    placket.seam("inner wrist", line(foot.down(width), foot));
    placket.allowance(allowance::SMALL);
    placket.allowance("wrist", allowance::SEAM);
    placket.allowance("inner wrist", allowance::SEAM);
    placket.grain(foot.right(15).down(width), head.left(15).down(width));
    placket.cut_pair("fabric");
    placket
}

// Wraps the other edge of the slit.
fn binding(slit) {
    let foot = point(0, 0);
    let head = foot.right(slit);
    let binding = piece("Slit binding");
    binding.seam("slit", line(foot, head));
    binding.seam("edge", line([head, head.down(20), foot.down(20)]));
    binding.seam("wrist", line(foot.down(20), foot));
    binding.allowance(allowance::SMALL);
    binding.allowance("wrist", allowance::SEAM);
    binding.grain(foot.right(8).down(10), foot.right(48).down(10));
    binding.cut(2, "fabric");
    binding
}
