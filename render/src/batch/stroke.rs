//! The outline of a line drawn along a polygon's edge.

use glam::Vec2;

/// A corner whose tip would reach further than this many half widths is cut flat, as in SVG.
const MITER_LIMIT: f32 = 4.0;

/// Two contours that together wind around every point of the line, and around no other.
pub(super) fn outline(points: &[Vec2], width: f32) -> [Vec<Vec2>; 2] {
    let mut corners = points.to_vec();
    corners.dedup();
    corners.pop_if(|last| Some(&*last) == points.first());
    let one_side = side(&corners, width / 2.0);
    corners.reverse();
    [one_side, side(&corners, width / 2.0)]
}

/// The path that runs at `distance` beside the corners.
fn side(corners: &[Vec2], distance: f32) -> Vec<Vec2> {
    let count = corners.len();
    let mut path = Vec::with_capacity(count);
    for (index, &corner) in corners.iter().enumerate() {
        let arriving = corner - corners[(index + count - 1) % count];
        let leaving = corners[(index + 1) % count] - corner;
        let [before, after] = [arriving, leaving].map(|edge| edge.normalize_or_zero().perp());
        let miter = (before + after) / (1.0 + before.dot(after));
        let inside = arriving.perp_dot(leaving) > 0.0;
        let miter_fits = if inside {
            let cut_back = (miter - before).length() * distance;
            cut_back <= arriving.length().min(leaving.length()) / 2.0
        } else {
            miter.length() <= MITER_LIMIT && before.dot(after) > -0.99
        };
        if miter_fits {
            path.push(corner + miter * distance);
        } else {
            path.push(corner + before * distance);
            // Going by the corner keeps the winding from cancelling where short edges overlap.
            path.extend(inside.then_some(corner));
            path.push(corner + after * distance);
        }
    }
    path
}
