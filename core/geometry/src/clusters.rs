//! Single-linkage clustering by place.

use kurbo::Rect;

use crate::Boxes;

/// Gathers items into clusters of their indices, in the order of each cluster's first item.
///
/// An item takes in every other whose box is within `reach` of its own along both axes, and that it `links` to.
///
/// ```
/// use imvar_geometry::{Rect, clusters};
///
/// let boxes = [0.0, 9.0, 2.0, 4.0].map(|x| Rect::new(x, 0.0, x + 1.0, 1.0));
/// assert_eq!(clusters(&boxes, 1.0, |_, _| true), [vec![0, 2, 3], vec![1]]);
/// assert_eq!(clusters(&boxes, 1.0, |_, other| other != 3), [vec![0, 2], vec![1], vec![3]]);
/// ```
pub fn clusters(boxes: &[Rect], reach: f64, links: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    // An item leaves the tree once it is found, so a dense cluster takes no quadratic time.
    let mut unclaimed = Boxes::new(boxes.iter().copied());
    let (mut is_taken, mut clusters) = (vec![false; boxes.len()], Vec::new());
    for first in 0..boxes.len() {
        let (mut cluster, mut waiting) = (Vec::new(), vec![first]);
        while let Some(item) = waiting.pop() {
            if std::mem::replace(&mut is_taken[item], true) {
                continue;
            }
            cluster.push(item);
            for other in unclaimed.drain(boxes[item].inflate(reach, reach)) {
                if links(item, other) { waiting.push(other) } else { unclaimed.insert(other, boxes[other]) }
            }
        }
        clusters.extend((!cluster.is_empty()).then_some(cluster));
    }
    clusters
}
