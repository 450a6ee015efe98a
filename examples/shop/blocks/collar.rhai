// A two-piece shirt collar. Both halves have the centre back at x = 0.

import "blocks/allowance" as allowance;

// The stand curves up toward the front, so that it leans in to the neck.
private fn neck_edge(reach) {
    curve(point(0, 0), "right", point(reach, -14), "free")
}

// `back` and `front` are the lengths of half the neckline, and `overlap` how far it runs past the centre front.
fn stand(back, front, overlap, height) {
    let length = back + front;
    let neck = neck_edge(solve(length - 20, length, length, |reach| neck_edge(reach).length));
    let centre_front = neck.along(length - overlap);
    let forward = neck.heading(centre_front);
    let collar_end = centre_front.step(forward + 90, height - 4);
    let top = neck.start.up(height);

    let stand = piece("Collar stand");
    stand.seam("neck", neck);
    stand.seam("end", curve(neck.end, forward + 90, collar_end, forward + 180));
    stand.seam("collar", curve(collar_end, "free", top, "left"));
    stand.fold(top, neck.start);
    stand.allowance(allowance::SMALL);
    stand.allowance("neck", allowance::CURVE);
    stand.notch(neck.along(back));
    stand.notch(collar_end);
    let fastening = centre_front.step(forward + 90, height / 2 - 2);
    stand.buttonhole(fastening.step(forward, 2), fastening.step(forward, -11));
    stand.grain(point(10, -height / 2), point(60, -height / 2));
    stand.cut(2, "fabric");
    stand.cut(1, "interfacing");
    stand
}

// The fall curves the other way, which gives its outer edge the length to lie over the stand.
private fn sewn_edge(reach) {
    curve(point(0, 0), "right", point(reach, 12), "free")
}

fn fall(length, depth) {
    let sewn = sewn_edge(solve(length - 20, length, length, |reach| sewn_edge(reach).length));
    let tip = sewn.end.step(72, option("collar_point", 68));
    let top = sewn.start.up(depth);

    let collar = piece("Collar");
    collar.seam("stand", sewn);
    collar.seam("end", line(sewn.end, tip));
    collar.seam("edge", curve(tip, "free", top, "left"));
    collar.fold(top, sewn.start);
    collar.allowance(allowance::SMALL);
    collar.grain(point(10, -depth / 2), point(60, -depth / 2));
    collar.cut(2, "fabric");
    collar.cut(1, "interfacing");
    collar
}
