//! The outline of a line drawn along a polygon's edge.

use glam::Vec2;

/// A corner whose tip would reach further than this many half widths is cut flat, as in SVG.
const MITER_LIMIT: f32 = 4.0;

/// Scratch lists, which keep their memory from one polygon to the next.
#[derive(Default)]
pub(super) struct Outline {
    corners: Vec<Vec2>,
    sides: [Vec<Vec2>; 2],
}

impl Outline {
    /// Returns two contours that together wind around every point of the line, and around no other.
    pub(super) fn trace(&mut self, points: &[Vec2], width: f32) -> [&[Vec2]; 2] {
        let Self { corners, sides: [one, other] } = self;
        points.clone_into(corners);
        corners.dedup();
        corners.pop_if(|last| Some(&*last) == points.first());
        side(corners, width / 2.0, one);
        corners.reverse();
        side(corners, width / 2.0, other);
        [one, other]
    }
}

/// Fills `path` with a contour that runs at `distance` to one side of the polygon.
fn side(corners: &[Vec2], distance: f32, path: &mut Vec<Vec2>) {
    let count = corners.len();
    path.clear();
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
            // Passing through the corner keeps the winding from cancelling where short edges
            // overlap.
            path.extend(inside.then_some(corner));
            path.push(corner + after * distance);
        }
    }
}
