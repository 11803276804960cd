//! Particles from an emitter that moves.

use std::f32::consts::PI;

use greenroom::{Json, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::{Outcome, assert_near, game};

/// The ship's speed, in pixels a second.
const SPEED: f32 = 900.0;
/// The distance between two particles of an [`exhaust`] that moves at [`SPEED`].
const SPACING: f32 = 2.0;
const START: Transform = Transform::at(20.0, 100.0);

/// Moves its entities by writing their `Transform`.
#[derive(Default, Serialize, Deserialize)]
struct Sky {
    flying: Option<Entity>,
    /// An entity to rotate, and its speed in radians a second.
    turning: Option<(Entity, f32)>,
    /// An entity to teleport in the next `update`, and its destination.
    teleport: Option<(Entity, Vec2)>,
}

impl Scene for Sky {
    const NAME: &str = "sky";

    fn update(&mut self, cx: &mut Cx) {
        let dt = cx.time.dt();
        if let Some(ship) = self.flying {
            cx.world.get_mut::<Transform>(ship).unwrap().pos.x += SPEED * dt;
        }
        if let Some((ship, spin)) = self.turning {
            cx.world.get_mut::<Transform>(ship).unwrap().rotation += spin * dt;
        }
        self.teleport.take().into_iter().for_each(|(ship, to)| cx.world.teleport(ship, to));
    }
}

#[derive(Clone, Copy, Debug)]
enum MovedBy {
    Update,
    Kinematic,
    Dynamic,
}

const MOVERS: [MovedBy; 3] = [MovedBy::Update, MovedBy::Kinematic, MovedBy::Dynamic];

fn exhaust() -> Emitter {
    let still = Emitter::new(SPEED / SPACING).speed(0.0, 0.0).lifetime(9.0, 9.0);
    still.colors(Color::RED, Color::RED)
}

/// Starts a game with a white ship that flies to the right, with an emitter on itself or on a
/// child. Returns the game and the ship.
async fn launch(
    game: Game,
    moved_by: MovedBy,
    on_child: bool,
) -> Result<(Headless, Entity), Error> {
    let mut game = game.scene::<Sky>().headless(Sky::default()).await?;
    let spawn = move |sky: &mut Sky, cx: &mut Cx| {
        let ship = cx.world.spawn((START, Shape::circle(4.0), Collider::circle(4.0)));
        let fly = |body: Body| body.gravity_scale(0.0).moving(vec2(SPEED, 0.0));
        match moved_by {
            MovedBy::Update => sky.flying = Some(ship),
            MovedBy::Kinematic => cx.world.insert(ship, fly(Body::kinematic())),
            MovedBy::Dynamic => cx.world.insert(ship, fly(Body::dynamic())),
        }
        if on_child {
            let nozzle = cx.world.spawn((Transform::at(0.0, 5.0), exhaust()));
            cx.world.set_parent(nozzle, ship);
        } else {
            cx.world.insert(ship, exhaust());
        }
        ship
    };
    let ship = game.with(spawn).await?;
    Ok((game, ship))
}

fn drawn_at(game: &Headless, color: Color) -> Vec<Vec2> {
    game.drawn().iter().filter(|it| it.color == color).map(|it| it.bounds.center()).collect()
}

/// Asserts that the particles are evenly spaced, and end at the ship. Those of the first frame are
/// left out, since a body is then drawn standing still for one step.
#[track_caller]
fn assert_even_up_to_the_ship(game: &Headless, case: &str) {
    let along = drawn_at(game, Color::RED).into_iter().map(|at| at.x);
    let along: Vec<_> = along.filter(|&x| x > START.pos.x + 37.0).collect();
    assert!(along.len() > 20, "{case}: {along:?}");
    let is_even = along.windows(2).all(|pair| (pair[1] - pair[0] - SPACING).abs() < 0.05);
    assert!(is_even, "{case}: {along:?}");
    let behind = drawn_at(game, Color::WHITE)[0].x - along[along.len() - 1];
    assert!((-0.01..SPACING + 0.01).contains(&behind), "{case}: the last is {behind} behind");
}

#[tokio::test]
async fn a_trail_is_even_and_ends_at_the_drawn_ship_at_any_frame_rate_and_time_scale() -> Outcome {
    for (moved_by, on_child) in MOVERS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        for (rate, scale) in [(60.0, 1.0), (144.0, 1.0), (25.0, 1.0), (60.0, 0.3), (60.0, 2.0)] {
            let (mut game, _) = launch(game(), moved_by, on_child).await?;
            game.with(move |_: &mut Sky, cx| cx.time.set_scale(scale)).await?;
            for _ in 0..24 {
                game.step_by(1.0 / rate).await?;
            }
            assert_even_up_to_the_ship(&game, &format!("{moved_by:?} at {rate} Hz and {scale}"));
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_first_frame_starts_the_trail_where_the_ship_was_spawned() -> Outcome {
    let (mut game, _) = launch(game(), MovedBy::Update, false).await?;
    game.step(1).await?;
    let dots = drawn_at(&game, Color::RED);
    assert_eq!(dots.len(), 7);
    for (count, dot) in (1..=7u8).zip(dots) {
        assert_near(dot.distance(START.pos), f32::from(count) * SPACING, 0.01);
    }
    Ok(())
}

#[tokio::test]
async fn a_teleport_leaves_no_particles_on_the_way() -> Outcome {
    let target = vec2(150.0, 160.0);
    for (moved_by, on_child) in MOVERS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        for in_update in [false, true] {
            let (mut game, ship) = launch(game(), moved_by, on_child).await?;
            game.step(5).await?;
            game.with(move |sky: &mut Sky, cx| match in_update {
                true => sky.teleport = Some((ship, target)),
                false => cx.world.teleport(ship, target),
            })
            .await?;
            game.step(3).await?;
            let drop = if on_child { 5.0 } else { 0.0 };
            let heights = drawn_at(&game, Color::RED).into_iter().map(|at| (at.y - drop).round());
            let mut heights = Vec::from_iter(heights);
            heights.dedup();
            assert_eq!(heights, [START.pos.y, target.y], "{moved_by:?}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn wrapping_around_the_screen_leaves_no_particles_on_the_way() -> Outcome {
    let (mut game, ship) = launch(game(), MovedBy::Update, false).await?;
    game.step(5).await?;
    let wrap = move |_: &mut Sky, cx: &mut Cx| {
        cx.world.get_mut::<Transform>(ship).unwrap().pos.x = 900.0;
    };
    game.with(wrap).await?;
    game.step(2).await?;
    let dots = drawn_at(&game, Color::RED);
    assert_eq!(dots.iter().find(|at| (100.0..900.0).contains(&at.x)), None);
    assert!(dots.iter().any(|at| at.x > 900.0));
    Ok(())
}

#[tokio::test]
async fn a_stream_that_is_turned_on_and_a_burst_start_at_the_drawn_ship() -> Outcome {
    let (mut game, ship) = launch(game(), MovedBy::Dynamic, false).await?;
    let edit = move |change: fn(&mut Emitter)| {
        move |_: &mut Sky, cx: &mut Cx| change(cx.world.get_mut(ship).unwrap())
    };
    game.with(edit(|emitter| emitter.rate = 0.0)).await?;
    game.step(10).await?;
    game.with(edit(|emitter| emitter.burst(3))).await?;
    game.step(1).await?;
    let ship = drawn_at(&game, Color::WHITE)[0];
    assert_eq!(drawn_at(&game, Color::RED), [ship; 3]);

    game.with(edit(|emitter| emitter.rate = SPEED / SPACING)).await?;
    game.step(4).await?;
    assert_near(drawn_at(&game, Color::RED)[3].x, ship.x + SPACING, 0.01);
    Ok(())
}

#[tokio::test]
async fn a_spinning_emitter_sweeps_evenly_but_one_that_faces_about_does_not_sweep() -> Outcome {
    for (spin, step) in [(30.0, 30.0 * SPACING / SPEED), (60.0 * PI, 0.0)] {
        let mut game = game().headless(Sky::default()).await?;
        game.with(move |sky: &mut Sky, cx| {
            let jet = exhaust().speed(6000.0, 6000.0).direction(0.0, 0.0);
            sky.turning = Some((cx.world.spawn((Transform::at(480.0, 270.0), jet)), spin));
        })
        .await?;
        game.step(1).await?;
        let headings = drawn_at(&game, Color::RED).into_iter().map(|at| at - vec2(480.0, 270.0));
        let headings = Vec::from_iter(headings);
        assert_eq!(headings.len(), 7);
        headings.windows(2).for_each(|pair| assert_near(pair[0].angle_to(pair[1]), step, 0.002));
    }
    Ok(())
}

#[tokio::test]
async fn a_trail_goes_on_unbroken_after_a_load() -> Outcome {
    for moved_by in MOVERS {
        let (mut game, ship) = launch(game().verify_saves(), moved_by, true).await?;
        game.step(4).await?;
        game.save("flight").await?;
        game.with(move |_: &mut Sky, cx| cx.world.teleport(ship, vec2(50.0, 150.0))).await?;
        game.step(2).await?;
        game.load("flight").await?;
        game.step(4).await?;
        assert_even_up_to_the_ship(&game, &format!("{moved_by:?}"));
    }
    Ok(())
}

#[tokio::test]
async fn a_trail_goes_on_from_a_save_that_does_not_say_where_the_emitter_was_drawn() -> Outcome {
    let (mut game, _) = launch(game(), MovedBy::Dynamic, false).await?;
    game.step(4).await?;
    game.save("flight").await?;
    let mut file: Json = serde_json::from_str(&game.export_save("flight").await?).unwrap();
    let ship = &mut file["state"]["scenes"][0]["world"]["entities"][0]["components"];
    ship["greenroom::Emitter"].as_object_mut().unwrap().remove("last_drawn").unwrap();
    file["checksum"] = Json::Null;
    game.import_save("old", file.to_string()).await?;
    game.load("old").await?;
    game.step(4).await?;
    assert_even_up_to_the_ship(&game, "an old save");
    Ok(())
}
