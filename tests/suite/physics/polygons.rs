//! Every polygon that does not cross itself is a collider that covers just its inside.

use std::f32::consts::TAU;

use greenroom::prelude::*;
use proptest::{
    collection::vec,
    prelude::*,
    strategy::{BoxedStrategy, ValueTree},
};

use super::harness::{PhysicsHarness, game_with_gravity};
use crate::support::{Outcome, assert_fails, seeded};

fn edges(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
    points.iter().copied().zip(points.iter().copied().cycle().skip(1))
}

/// Returns `None` if the point is too near the outline to tell.
fn is_inside(points: &[Vec2], point: Vec2) -> Option<bool> {
    let distance = |(a, b): (Vec2, Vec2)| {
        point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
    };
    let is_right = |&(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    let is_near = edges(points).any(|edge| distance(edge) < 0.05);
    (!is_near).then(|| edges(points).filter(is_right).count() % 2 == 1)
}

/// Returns the indices of the first two edges that cross. The result is exact if the coordinates
/// are small whole numbers.
fn first_crossing(points: &[Vec2]) -> Option<(usize, usize)> {
    let straddles = |(a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    edges(points).enumerate().find_map(|(i, one)| {
        edges(points)
            .position(|other| straddles(one, other) && straddles(other, one))
            .map(|j| (i, j))
    })
}

fn ground(heights: impl IntoIterator<Item = f32>, stride: f32) -> Vec<Vec2> {
    let top = (0_u16..).zip(heights).map(|(at, y)| vec2(f32::from(at) * stride, y));
    let mut points = Vec::from_iter(top);
    points.extend([vec2(points[points.len() - 1].x, 540.0), vec2(0.0, 540.0)]);
    points
}

fn radial_polygon(radii: Vec<f32>) -> Vec<Vec2> {
    let turn = TAU / radii.len() as f32;
    (0_u16..).zip(radii).map(|(at, it)| Vec2::from_angle(f32::from(at) * turn) * it).collect()
}

fn random_outlines(side: u8, most: usize) -> impl Strategy<Value = Vec<Vec2>> {
    vec((0..side, 0..side).prop_map(|(x, y)| vec2(x.into(), y.into())), 4..most)
}

fn simple_polygons() -> [BoxedStrategy<Vec<Vec2>>; 6] {
    let hill = |(phase, frequency): (f32, f32)| {
        let height = |at: u8| 300.0 + 60.0 * Vec2::from_angle(phase + f32::from(at) * frequency).y;
        ground((0..10).map(height), 16.0)
    };
    let skyline = |heights: Vec<u8>| {
        let mut points = ground(heights.into_iter().flat_map(|it| [f32::from(it) * 20.0; 2]), 0.5);
        points.iter_mut().for_each(|point| point.x = point.x.ceil() * 20.0);
        points
    };
    let untangle = |mut points: Vec<Vec2>| {
        while let Some((i, j)) = first_crossing(&points) {
            points[i + 1..=j].reverse();
        }
        points
    };
    // The coordinates are random floats, so no point lies on another or on an edge.
    let scatter = vec((0.0_f32..200.0, 0.0_f32..200.0).prop_map(Vec2::from), 4..40);
    [
        (0.0..TAU, 0.01_f32..0.3).prop_map(hill).boxed(),
        vec(250.0_f32..350.0, 500).prop_map(|it| ground(it, 4.0)).boxed(),
        vec(0_u8..6, 2..40).prop_map(skyline).boxed(),
        vec(20.0_f32..200.0, 3..200).prop_map(radial_polygon).boxed(),
        (3_usize..900).prop_map(|count| radial_polygon(vec![150.0; count])).boxed(),
        scatter.prop_map(untangle).boxed(),
    ]
}

/// Checks that a point query agrees with [`is_inside`] on a lattice of points over the polygon.
async fn assert_covers_its_inside(game: &mut Headless, points: Vec<Vec2>) -> Outcome {
    let entity = game.spawn((Collider::polygon(points.clone()),)).await?;
    game.with_cx(move |cx| {
        let [min, max] = [Vec2::min, Vec2::max].map(|f| points.iter().copied().reduce(f).unwrap());
        for at in 0..144_u8 {
            let point =
                min + (max - min) * (vec2((at % 12).into(), (at / 12).into()) + 0.37) / 12.0;
            let is_found = cx.physics.probe().at(point) == [entity];
            assert_ne!(is_inside(&points, point), Some(!is_found), "{point} in {points:?}");
        }
        cx.world.destroy(entity);
    })
    .await
}

#[tokio::test]
async fn a_simple_polygon_is_accepted_however_it_is_wound_or_turned() -> Outcome {
    let (mut game, mut runner) = (game_with_gravity().await?, seeded(1));
    for polygons in simple_polygons() {
        for case in 0..24 {
            let mut points = polygons.new_tree(&mut runner).unwrap().current();
            let turn = [Vec2::X, Vec2::Y, Vec2::from_angle(0.7)][case % 3];
            points.iter_mut().for_each(|point| *point = turn.rotate(*point));
            if case % 2 == 1 {
                points.reverse();
            }
            assert_covers_its_inside(&mut game, points).await?;
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_scribble_that_crosses_itself_is_refused_and_one_that_is_accepted_is_right() -> Outcome {
    let (mut runner, mut refused, mut accepted) = (seeded(1), 0, 0);
    for _ in 0..500 {
        // The lattice is so small that corners often fall on each other and on edges.
        let points = random_outlines(5, 8).new_tree(&mut runner).unwrap().current();
        let collider = Collider::polygon(points.clone());
        let is_simple = edges(&points).enumerate().all(|(i, (a, b))| {
            let mut others = points.iter().cycle().skip(i + 2).take(points.len() - 2);
            others.all(|&p| (b - a).perp_dot(p - a) != 0.0 || (p - a).dot(p - b) > 0.0)
        });
        let is_refused = game_with_gravity().await?.spawn((collider,)).await.is_err();
        if is_simple {
            assert_eq!(is_refused, first_crossing(&points).is_some(), "{points:?}");
        }
        if is_refused {
            refused += 1;
        } else {
            accepted += 1;
            assert_covers_its_inside(&mut game_with_gravity().await?, points).await?;
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} accepted and {refused} refused");
    Ok(())
}

#[tokio::test]
async fn an_outline_may_touch_itself_along_a_slit_to_a_hole() -> Outcome {
    let xs = [0, 90, 90, 0, 0, 30, 30, 60, 60, 30, 30, 0];
    let ys = [0, 0, 90, 90, 45, 45, 60, 60, 30, 30, 45, 45];
    let ring = xs.into_iter().zip(ys).map(|(x, y): (u8, u8)| vec2(x.into(), y.into()));
    assert_covers_its_inside(&mut game_with_gravity().await?, ring.collect()).await
}

#[tokio::test]
async fn the_fault_says_where_a_polygon_crosses_itself() -> Outcome {
    let bow = [Vec2::ZERO, vec2(30.0, 30.0), vec2(30.0, 0.0), vec2(0.0, 10.0)];
    let spawned = game_with_gravity().await?.spawn((Collider::polygon(bow),)).await;
    assert_fails(spawned, &["crosses itself near [7.5, 7.5]", "points in order"]);
    Ok(())
}

#[tokio::test]
async fn nothing_falls_into_rough_ground() -> Outcome {
    let heights = vec(280.0_f32..300.0, 500).new_tree(&mut seeded(1)).unwrap().current();
    let (mut game, points) = (game_with_gravity().await?, ground(heights, 3.0));
    game.spawn((Collider::polygon(points.clone()),)).await?;
    let mut all = Vec::new();
    for at in 0..20_u8 {
        let shape = if at % 2 == 0 { Collider::circle(6.0) } else { Collider::rect(14.0, 10.0) };
        let start = Transform::at(200.0 + f32::from(at) * 55.0, -f32::from(at) * 20.0);
        all.push(game.spawn((start, Body::dynamic(), shape)).await?);
    }
    game.step(180).await?;
    for entity in all {
        let pos = game.pos(entity).await?;
        assert!(pos.y < 300.0 && is_inside(&points, pos) == Some(false), "{pos}");
    }
    Ok(())
}
