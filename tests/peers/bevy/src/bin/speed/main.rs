//! Bevy's side of the jobs in `tests/benches/speed`, which runs this program.

#[path = "../../../../../benches/speed/layout.rs"]
mod layout;
#[path = "../../../../../benches/speed/method.rs"]
mod method;
mod sprites;

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_rapier2d::prelude::{
    Collider, NoUserData, RapierConfiguration, RapierPhysicsPlugin, RigidBody, TimestepMode,
};
use layout::{STEP, pile::*};

fn main() {
    let answered = method::answer(|job, _| match job {
        "empty" => Some(empty),
        "each" => Some(each),
        "pile" => Some(pile),
        "sprites" => Some(sprites::run),
        _ => None,
    });
    assert!(answered, "run `tests/bench`, which calls this with `--measure JOB SIDE SIZE`");
}

#[derive(Component)]
struct Velocity(Vec2);

fn drift(time: Res<Time>, mut all: Query<(&mut Transform, &Velocity)>) {
    let dt = time.delta_secs();
    for (mut transform, velocity) in &mut all {
        transform.translation += (velocity.0 * dt).extend(0.0);
    }
}

fn minimal() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin));
    app
}

/// Finishes the app's set-up. The caller then updates it by hand, and each update lasts one fixed
/// step.
fn ready(app: &mut App) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(STEP)));
    app.finish();
    app.cleanup();
}

fn step(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.update());
}

fn empty(_: usize) -> f64 {
    let mut app = minimal();
    ready(&mut app);
    method::per_repeat(|frames| step(&mut app, frames))
}

fn each(entities: usize) -> f64 {
    let mut app = minimal();
    ready(app.add_systems(Update, drift));
    let drifter = |([x, y], velocity): ([f32; 2], [f32; 2])| {
        (Transform::from_xyz(x, y, 0.0), Velocity(velocity.into()))
    };
    app.world_mut().spawn_batch((0..entities).map(layout::drifter).map(drifter));
    method::per_repeat(|frames| step(&mut app, frames))
}

fn pile(count: usize) -> f64 {
    let mut app = minimal();
    app.add_plugins(RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(PIXELS_PER_METRE));
    ready(app.insert_resource(TimestepMode::Fixed { dt: STEP, substeps: 1 }));
    app.update();
    let world = app.world_mut();
    world.query::<&mut RapierConfiguration>().single_mut(world).unwrap().gravity.y = -GRAVITY;
    let at = |[x, y]: [f32; 2]| Transform::from_xyz(x, -y, 0.0);
    for (centre, [width, height]) in walls(count) {
        world.spawn((at(centre), RigidBody::Fixed, Collider::cuboid(width / 2.0, height / 2.0)));
    }
    let ball = |centre| (at(centre), RigidBody::Dynamic, Collider::ball(RADIUS));
    let balls: Vec<_> = world.spawn_batch(balls(count).map(ball)).collect();
    let height = |app: &App| app.world().get::<Transform>(balls[count - 1]).unwrap().translation.y;
    let before = height(&app);
    step(&mut app, FALLING_FRAMES);
    assert!((0.0..before).contains(&height(&app)), "the balls did not land in the box");
    method::per_frame(TIMED_FRAMES, |frames| step(&mut app, frames))
}
