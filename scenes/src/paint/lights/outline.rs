//! Turns polygons that lie side by side into the outline of what they cover together.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

/// A start and an end, with the solid on the right as seen on the screen.
pub(super) type Edge = [Vec2; 2];

/// Corners that are nearer together than about this are one corner.
const TOLERANCE: f32 = 1.0 / 16.0;

/// The sides of a polygon that is wound either way.
pub(super) fn sides(corners: &[Vec2]) -> impl Iterator<Item = Edge> {
    let pairs = || corners.iter().zip(corners.iter().cycle().skip(1));
    let area: f32 = pairs().map(|(&a, &b)| (a - corners[0]).perp_dot(b - corners[0])).sum();
    pairs().filter(|(a, b)| a != b).map(move |(&a, &b)| if area < 0.0 { [b, a] } else { [a, b] })
}

/// The sides of the polygons that are marked true, but for those that they share with any other
/// polygon. Sides in a line are joined.
pub(super) fn outline(polygons: &[(bool, Vec<Vec2>)]) -> Vec<Edge> {
    let key = |point: Vec2| (point / TOLERANCE).round().as_i64vec2().to_array();
    let heading =
        |[start, end]: Edge| ((end - start).normalize() * 1024.0).round().as_ivec2().to_array();
    let all = polygons.iter().flat_map(|(_, corners)| sides(corners));
    let reversed = BTreeSet::from_iter(all.map(|[start, end]| [key(end), key(start)]));
    let own = polygons.iter().filter(|it| it.0).flat_map(|(_, corners)| sides(corners));
    let outer = own.filter(|edge| !reversed.contains(&edge.map(key)));
    let mut by_start = BTreeMap::from_iter(outer.map(|edge| ((key(edge[0]), heading(edge)), edge)));

    let continued = BTreeSet::from_iter(by_start.values().map(|&it| (key(it[1]), heading(it))));
    let firsts = Vec::from_iter(by_start.extract_if(.., |start, _| !continued.contains(start)));
    let joined = firsts.into_iter().map(|((_, heading), [start, mut end])| {
        while let Some([_, next]) = by_start.remove(&(key(end), heading)) {
            end = next;
        }
        [start, end]
    });
    joined.collect()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    fn square(x: f32, y: f32) -> Vec<Vec2> {
        vec![vec2(x, y), vec2(x + 1.0, y), vec2(x + 1.0, y + 1.0), vec2(x, y + 1.0)]
    }

    #[test]
    fn a_row_of_squares_has_four_edges_however_each_is_wound_and_often_it_is_given() {
        let mut backwards = square(1.0, 0.0);
        backwards.reverse();
        let row = [square(0.0, 0.0), backwards, square(2.0, 0.0), square(2.0, 0.0)];
        let edges = outline(&row.map(|it| (true, it)));
        assert_eq!(edges.len(), 4);
        assert!(edges.contains(&[vec2(0.0, 0.0), vec2(3.0, 0.0)]));
        assert!(edges.contains(&[vec2(3.0, 1.0), vec2(0.0, 1.0)]));
    }

    #[test]
    fn a_neighbour_hides_the_side_that_it_shares_and_adds_none_of_its_own() {
        let edges = outline(&[(true, square(0.0, 0.0)), (false, square(1.0, 0.0))]);
        assert_eq!(edges.len(), 3);
        assert!(edges.iter().flatten().all(|point| point.x <= 1.0));
    }
}
