//! greenroom's first game, `examples/examples/catch.rs`, for comparing builds and program sizes.
//!
//! Catch the falling balls. Escape pauses, F5 saves, F9 loads. A save holds positions and speeds only.

use std::fs;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_rapier2d::prelude::*;
use serde::{Deserialize, Serialize};

const SLOT: &str = "quick.json";

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Mode {
    #[default]
    Playing,
    Paused,
}

#[derive(Resource)]
struct Level {
    score: u32,
    next_ball: Timer,
    /// How long the freeze after a catch has left, in real seconds.
    frozen_for: f32,
}

#[derive(Component)]
struct Paddle;
#[derive(Component)]
struct Ball;
#[derive(Component)]
struct Score;

#[derive(Serialize, Deserialize)]
struct Save {
    score: u32,
    paddle: f32,
    balls: Vec<([f32; 2], [f32; 2])>,
}

fn main() -> AppExit {
    let window = Window { title: "catch".into(), resolution: (960, 540).into(), ..default() };
    let next_ball = Timer::from_seconds(2.0, TimerMode::Repeating);
    let playing = (
        steer,
        drop_balls,
        catch,
        save.run_if(input_just_pressed(KeyCode::F5)),
        load.run_if(input_just_pressed(KeyCode::F9)),
    );
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins(RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(100.0))
        .insert_resource(Level { score: 0, next_ball, frozen_for: 0.0 })
        .init_state::<Mode>()
        .add_systems(Startup, enter)
        .add_systems(OnEnter(Mode::Paused), show_pause)
        .add_systems(Update, (playing.run_if(in_state(Mode::Playing)), pause, hold_time))
        .add_systems(Update, (dress_balls, show_score))
        .run()
}

fn enter(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((Score, Text::default()));
    commands.spawn((
        Paddle,
        Transform::from_xyz(0.0, -230.0, 0.0),
        Sprite::from_color(Color::WHITE, vec2(120.0, 16.0)),
        RigidBody::KinematicPositionBased,
        Collider::cuboid(60.0, 8.0),
        ActiveEvents::COLLISION_EVENTS,
    ));
}

fn ball(at: Vec2, velocity: Vec2) -> impl Bundle {
    let transform = Transform::from_translation(at.extend(0.0));
    (Ball, transform, RigidBody::Dynamic, Collider::ball(12.0), Velocity::linear(velocity))
}

fn dress_balls(
    mut commands: Commands,
    new: Query<Entity, Added<Ball>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    for ball in &new {
        let (mesh, material) = (meshes.add(Circle::new(12.0)), materials.add(Color::WHITE));
        commands.entity(ball).try_insert((Mesh2d(mesh), MeshMaterial2d(material)));
    }
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut paddle: Single<&mut Transform, With<Paddle>>,
) {
    let [left, right] = [KeyCode::ArrowLeft, KeyCode::ArrowRight].map(|it| keys.pressed(it));
    paddle.translation.x += (f32::from(right) - f32::from(left)) * 600.0 * time.delta_secs();
}

fn drop_balls(mut commands: Commands, time: Res<Time>, mut level: ResMut<Level>) {
    if level.next_ball.tick(time.delta()).just_finished() {
        commands.spawn(ball(vec2(fastrand::f32() * 880.0 - 440.0, 270.0), Vec2::ZERO));
    }
}

fn catch(
    mut commands: Commands,
    mut hits: MessageReader<CollisionEvent>,
    balls: Query<(), With<Ball>>,
    mut level: ResMut<Level>,
) {
    for hit in hits.read() {
        if let CollisionEvent::Started(a, b, _) = *hit {
            level.score += 1;
            level.frozen_for = 0.08;
            commands.entity(if balls.contains(a) { a } else { b }).try_despawn();
        }
    }
}

fn hold_time(
    mode: Res<State<Mode>>,
    real: Res<Time<bevy::time::Real>>,
    mut time: ResMut<Time<Virtual>>,
    mut level: ResMut<Level>,
) {
    level.frozen_for = (level.frozen_for - real.delta_secs()).max(0.0);
    if *mode == Mode::Paused || level.frozen_for > 0.0 { time.pause() } else { time.unpause() }
}

fn pause(
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Query<&Interaction, Changed<Interaction>>,
    mode: Res<State<Mode>>,
    mut next: ResMut<NextState<Mode>>,
) {
    if keys.just_pressed(KeyCode::Escape) || buttons.iter().any(|it| *it == Interaction::Pressed) {
        next.set(if *mode == Mode::Paused { Mode::Playing } else { Mode::Paused });
    }
}

fn show_pause(mut commands: Commands) {
    commands.spawn((
        DespawnOnExit(Mode::Paused),
        Node { margin: UiRect::all(Val::Auto), flex_direction: FlexDirection::Column, ..default() },
        BackgroundColor(Color::BLACK),
        children![
            (Text::new("PAUSED"), TextFont::from_font_size(28.0)),
            (Button, children![Text::new("Resume")]),
        ],
    ));
}

fn show_score(level: Res<Level>, mut text: Single<&mut Text, With<Score>>) {
    text.set_if_neq(Text(format!("Score {}", level.score)));
}

fn save(
    level: Res<Level>,
    paddle: Single<&Transform, With<Paddle>>,
    balls: Query<(&Transform, &Velocity), With<Ball>>,
) {
    let balls = balls.iter().map(|(at, speed)| (at.translation.xy().into(), speed.linear.into()));
    let save = Save { score: level.score, paddle: paddle.translation.x, balls: balls.collect() };
    if let Err(error) = serde_json::to_vec(&save).map(|json| fs::write(SLOT, json)).unwrap() {
        warn!("cannot save: {error}");
    }
}

fn load(
    mut commands: Commands,
    mut level: ResMut<Level>,
    mut paddle: Single<&mut Transform, With<Paddle>>,
    balls: Query<Entity, With<Ball>>,
) {
    let read = fs::read(SLOT).ok().and_then(|json| serde_json::from_slice::<Save>(&json).ok());
    let Some(save) = read else { return warn!("cannot load {SLOT}") };
    (level.score, paddle.translation.x) = (save.score, save.paddle);
    balls.iter().for_each(|it| commands.entity(it).despawn());
    for (at, velocity) in save.balls {
        commands.spawn(ball(at.into(), velocity.into()));
    }
}
