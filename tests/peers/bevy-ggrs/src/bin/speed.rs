//! bevy_ggrs's side of the jobs in `tests/benches/speed`, which runs this program.
//!
//! It rolls back the same entities, and rapier's sets as one cloned resource.

#[path = "../../../../benches/speed/bare_pile.rs"]
mod bare_pile;
#[path = "../../../../benches/speed/layout.rs"]
mod layout;
#[path = "../../../../benches/speed/method.rs"]
mod method;

use bevy::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, LoadWorld, Rollback, RollbackApp, RollbackFrameCount, SaveWorld, SnapshotPlugin,
};
use layout::{STEP, pile::FALLING_FRAMES};
use rapier2d::prelude::{PhysicsWorld, RigidBodyHandle};

fn main() {
    let answered = method::answer(|job, _| match job {
        "snapshot" => Some(snapshot),
        "restore" => Some(restore),
        _ => None,
    });
    assert!(answered, "run `tests/bench`, which calls this with `--measure JOB SIDE SIZE`");
}

#[derive(Component, Clone, Copy)]
struct Velocity(Vec2);

#[derive(Component, Clone, Copy)]
struct Body(RigidBodyHandle);

#[derive(Resource)]
struct Physics(PhysicsWorld);

impl Clone for Physics {
    fn clone(&self) -> Self {
        let PhysicsWorld { gravity, integration_parameters, .. } = self.0;
        Self(PhysicsWorld { gravity, integration_parameters, ..bare_pile::clone_sets(&self.0) })
    }
}

fn drift(mut all: Query<(&mut Transform, &Velocity)>) {
    for (mut transform, velocity) in &mut all {
        transform.translation += (velocity.0 * STEP).extend(0.0);
    }
}

fn fall(mut physics: ResMut<Physics>, mut all: Query<(&mut Transform, &Body)>) {
    physics.0.step();
    for (mut transform, body) in &mut all {
        let at = physics.0.bodies[body.0].translation();
        transform.translation = Vec3::new(at.x, at.y, 0.0);
    }
}

/// Returns an app whose pile has landed, with that frame saved as frame 0.
fn landed(entities: usize) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, SnapshotPlugin))
        .rollback_component_with_copy::<Transform>()
        .rollback_component_with_copy::<Velocity>()
        .rollback_component_with_copy::<Body>()
        .rollback_resource_with_clone::<Physics>()
        .add_systems(AdvanceWorld, (drift, fall).chain());
    app.finish();
    let (world, physics) = (app.world_mut(), bare_pile::bare_pile(entities / 5));
    for ([x, y], velocity) in (0..entities).map(layout::drifter) {
        world.spawn((Transform::from_xyz(x, y, 0.0), Velocity(velocity.into()), Rollback));
    }
    for (body, _) in physics.bodies.iter() {
        world.spawn((Transform::default(), Body(body), Rollback));
    }
    world.insert_resource(Physics(physics));
    (0..FALLING_FRAMES).for_each(|_| world.run_schedule(AdvanceWorld));
    world.insert_resource(RollbackFrameCount(0));
    world.run_schedule(SaveWorld);
    app
}

fn go_back(world: &mut World) {
    world.insert_resource(RollbackFrameCount(0));
    world.run_schedule(LoadWorld);
}

fn time(entities: usize, work: fn(&mut World)) -> f64 {
    let mut app = landed(entities);
    let world = app.world_mut();
    method::median_of(|| {
        go_back(world);
        world.insert_resource(RollbackFrameCount(1));
        world.run_schedule(AdvanceWorld);
        method::seconds(|| work(world))
    })
}

fn snapshot(entities: usize) -> f64 {
    time(entities, |world| world.run_schedule(SaveWorld))
}

fn restore(entities: usize) -> f64 {
    time(entities, go_back)
}
