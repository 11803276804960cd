//! Cutting a polygon into convex pieces, and finding out whether it crosses itself.
//!
//! One sweep from left to right does both in O(n log n): the Shamos-Hoey test, with a vertical cut
//! at each corner that is not convex. parry's own way is quadratic, and refuses nearly straight
//! corners.

use std::{cmp::Ordering, collections::BTreeMap, mem};

use glam::{Vec2, vec2};

/// Returns the corners of each convex piece, wound as parry needs them. If the outline crosses
/// itself, the error is a point near the crossing.
///
/// The points must be finite. The outline may touch itself, as it does along a slit to a hole.
pub(crate) fn convex_pieces(points: &[Vec2]) -> Result<Vec<Vec<Vec2>>, Vec2> {
    // Adding zero turns -0 into 0, so that equal points sort together.
    let points: Vec<_> = points.iter().map(|&point| point + 0.0).collect();
    let mut corners = points.clone();
    corners.sort_unstable_by(left_to_right);
    corners.dedup();
    let starting = vec![Vec::new(); corners.len()];
    let mut sweep = SweepLine { corners, starting, active: BTreeMap::new(), pieces: Vec::new() };
    for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
        let opens = left_to_right(&from, &to).is_lt();
        let (left, right) = if opens { (from, to) } else { (to, from) };
        sweep.queue(Edge { left, right, opens });
    }
    (0..sweep.corners.len()).try_for_each(|index| sweep.pass_corner(index))?;
    Ok(sweep.pieces.into_iter().map(convex_hull).filter(|piece| piece.len() > 2).collect())
}

pub(crate) fn signed_area(points: &[Vec2]) -> f64 {
    let spoke = |point: Vec2| point.as_dvec2() - points[0].as_dvec2();
    points.windows(2).map(|edge| spoke(edge[0]).perp_dot(spoke(edge[1]))).sum::<f64>() / 2.0
}

/// An edge of the outline. Edges that the sweep line crosses are ordered by y.
#[derive(Clone, Copy)]
struct Edge {
    left: Vec2,
    right: Vec2,
    /// Whether the polygon's inside is on the side of this edge that has the greater y.
    opens: bool,
}

struct SweepLine {
    /// The distinct corners, sorted from left to right.
    corners: Vec<Vec2>,
    /// The edges whose left end is at each corner.
    starting: Vec<Vec<Edge>>,
    /// The edges that the sweep line crosses. An edge that `opens` maps to the points so far of the
    /// piece beside it.
    active: BTreeMap<Edge, Vec<Vec2>>,
    pieces: Vec<Vec<Vec2>>,
}

impl SweepLine {
    fn queue(&mut self, edge: Edge) {
        if edge.left != edge.right {
            let index = self.corners.partition_point(|it| left_to_right(it, &edge.left).is_lt());
            self.starting[index].push(edge);
        }
    }

    /// Moves the sweep line past one corner.
    fn pass_corner(&mut self, index: usize) -> Result<(), Vec2> {
        let corner = self.corners[index];
        // An edge of zero length compares as equal to every edge that the corner is on.
        let here = Edge { left: corner, right: corner, opens: false };
        let mut ended = Vec::new();
        while let Some((edge, piece)) = self.active.remove_entry(&here) {
            self.queue(Edge { left: corner, ..edge });
            ended.push((edge, piece));
        }
        ended.sort_unstable_by_key(|&(edge, _)| edge);
        let mut started = self.take_starting(index);
        let is_first = self.active.is_empty() && self.pieces.is_empty() && ended.is_empty();
        if is_first && started.first().is_some_and(|edge| !edge.opens) {
            // The outline is wound the other way.
            let all = self.starting.iter_mut().flatten().chain(&mut started);
            all.for_each(|edge| edge.opens = !edge.opens);
        }
        let before = self.active.range(..here).next_back().map(|(&edge, _)| edge);
        let after = self.active.range(here..).next().map(|(&edge, _)| edge);

        let in_order: Vec<_> = before.iter().chain(&started).chain(&after).collect();
        let clash = |pair: &[&Edge]| pair[0].opens == pair[1].opens || pair[0].crosses(pair[1]);
        if in_order.first().is_some_and(|first| before.is_none() && !first.opens) {
            return Err(corner);
        } else if let Some(pair) = in_order.windows(2).find(|pair| clash(pair)) {
            return Err(pair[0].crossing(pair[1]).unwrap_or(corner));
        }

        let piece_before = before.filter(|it| it.opens).and_then(|it| self.active.get_mut(&it));
        if let ([(old, piece)], [new]) = (&mut ended[..], &started[..])
            && old.side(new.right) != if old.opens { Ordering::Less } else { Ordering::Greater }
        {
            // The corner is convex, so the piece goes on.
            piece_before.unwrap_or(piece).push(corner);
            self.active.insert(*new, mem::take(piece));
            return Ok(());
        }

        // The cut runs from the edge before the corner to the edge after it.
        let [first, last] = [before, after].map(|edge| edge.map_or(corner, |it| it.at(corner.x)));
        let far_end = |is_last: bool| if is_last { last } else { corner };
        if let Some(piece) = piece_before {
            piece.extend([first, far_end(ended.is_empty())]);
            self.pieces.push(mem::replace(piece, vec![first, far_end(started.is_empty())]));
        }
        let count = ended.len();
        for (index, (_, mut piece)) in ended.into_iter().enumerate().filter(|(_, it)| it.0.opens) {
            piece.extend([corner, far_end(index + 1 == count)]);
            self.pieces.push(piece);
        }
        for (index, &edge) in started.iter().enumerate() {
            let cut = edge.opens.then(|| vec![corner, far_end(index + 1 == started.len())]);
            self.active.insert(edge, cut.unwrap_or_default());
        }
        Ok(())
    }

    /// Takes the edges that start at a corner, sorted by y. Where the outline doubles back on
    /// itself, the two opposite edges cancel out.
    fn take_starting(&mut self, index: usize) -> Vec<Edge> {
        let (mut all, mut kept) = (mem::take(&mut self.starting[index]), Vec::<Edge>::new());
        all.sort();
        for edge in all {
            match kept.pop_if(|last| *last == edge && last.opens != edge.opens) {
                Some(last) if left_to_right(&last.right, &edge.right).is_lt() => {
                    self.queue(Edge { left: last.right, ..edge });
                }
                Some(last) => self.queue(Edge { left: edge.right, ..last }),
                None => kept.push(edge),
            }
        }
        kept
    }
}

impl Edge {
    fn side(&self, point: Vec2) -> Ordering {
        side(self.left, self.right, point)
    }

    /// Whether the two edges cross. Touching does not count.
    fn crosses(&self, other: &Self) -> bool {
        let parts = |edge: &Self, ends: &Self| {
            edge.side(ends.left).is_ne() && edge.side(ends.left) == edge.side(ends.right).reverse()
        };
        parts(self, other) && parts(other, self)
    }

    fn crossing(&self, other: &Self) -> Option<Vec2> {
        let [own, its] = [self, other].map(|edge| edge.right - edge.left);
        let share = (other.left - self.left).perp_dot(its) / own.perp_dot(its);
        self.crosses(other).then(|| self.left + own * share)
    }

    /// The point of the edge at this x. It is never called for a vertical edge, since a corner with
    /// the same x is on that edge or past its end.
    #[expect(clippy::cast_possible_truncation, reason = "only the working needs more digits")]
    fn at(&self, x: f32) -> Vec2 {
        let (left, right) = (self.left.as_dvec2(), self.right.as_dvec2());
        vec2(x, left.lerp(right, (f64::from(x) - left.x) / (right.x - left.x)).y as f32)
    }
}

impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        let side_of =
            |edge: &Self, later: &Self| edge.side(later.left).then_with(|| edge.side(later.right));
        match left_to_right(&self.left, &other.left) {
            Ordering::Less => side_of(self, other).reverse(),
            _ => side_of(other, self),
        }
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Edge {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Edge {}

fn left_to_right(a: &Vec2, b: &Vec2) -> Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
}

/// Which side of a line the point is on, with no rounding error. For a line that runs to the right,
/// `Greater` means the side of greater y.
fn side(from: Vec2, to: Vec2, point: Vec2) -> Ordering {
    let [from, to, point] = [from, to, point].map(|it| robust::Coord { x: it.x, y: it.y });
    robust::orient2d(from, to, point).partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// The convex hull, without repeated points or those that rounding has put inside. parry's own
/// `convex_hull` panics on a flat piece.
fn convex_hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_unstable_by(left_to_right);
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut half = Vec::new();
        for &point in &points {
            while matches!(half[..], [.., a, b] if side(a, b, point).is_le()) {
                half.pop();
            }
            half.push(point);
        }
        half.pop();
        hull.append(&mut half);
        points.reverse();
    }
    hull
}
