//! Pop: burst the falling balls against the clock.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Difficulty, GameOver, assets,
    controls::{DOWN, FIRE, LEFT, RIGHT, UP},
    look::{self, CYAN, MIST, NEON, NIGHT, ROSE, SLATE, SNOW},
    menus::Pause,
    screen::{CENTER, SCREEN},
};

const ROUND_SECONDS: f32 = 30.0;
const SIGHT_SPEED: f32 = 520.0;
const SIGHT_RADIUS: f32 = 20.0;
const MAX_STREAK: u32 = 5;

/// A round of thirty seconds. A ball is worth more if it has the colour of the one popped before
/// it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pop {
    /// The score so far. A ball is worth ten times the length of the streak.
    pub score: u32,
    /// Sets how fast the balls fall.
    pub difficulty: Difficulty,
    /// The position of the crosshair, where Space pops a ball. It follows the arrows and the mouse.
    pub sight: Vec2,
    streak: u32,
    last_color: Option<Color>,
    last_pointer: Option<Vec2>,
    clock: TimerId,
}

/// A ball to pop.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PopBall {
    color: Color,
    radius: f32,
}

#[derive(Serialize, Deserialize)]
struct Scoreboard;

#[derive(Serialize, Deserialize)]
struct Peg;

#[derive(Serialize, Deserialize)]
struct DropBall;

#[derive(Serialize, Deserialize)]
struct TimeUp;

impl Scene for Pop {
    const NAME: &str = "pop";

    fn wire(wire: &mut Wire<Self>) {
        Pause::on_escape(wire);
        wire.saves::<(Scoreboard,)>();
        wire.on(|pop, cx, difficulty: &Difficulty| pop.set_difficulty(cx, *difficulty));
        wire.on(|_, cx, _: &DropBall| drop_ball(cx));
        wire.on(|pop, cx, _: &TimeUp| {
            assets::play(cx, assets::FANFARE, 1.0);
            GameOver::show(cx, "Time's up", pop.score);
        });
        wire.on_press(FIRE, Self::pop_in_sight);
        wire.tagged::<PopBall>().on(|pop, cx, ball, _: &Clicked| {
            // A finger clicks too, but `update` deals with fingers.
            if cx.input.touches().is_empty() {
                pop.pop(cx, ball);
            }
        });
        wire.tagged::<PopBall>().on(|_, cx, ball, _: &LeftScreen| cx.world.destroy(ball));
        wire.tagged::<Peg>().on(|_, cx, peg, _: &Collided| {
            cx.timers.tween(0.5).color(peg, SNOW, SLATE);
            look::bounce(cx, peg);
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        self.set_difficulty(cx, Difficulty::chosen(cx));
        self.sight = CENTER;
        self.clock = cx.timers.after(ROUND_SECONDS, TimeUp);
        cx.timers.timer().starting_now().every(0.33, DropBall);
        let score = Text::new("0").size(44.0).bold().color(SNOW);
        cx.world.spawn((Scoreboard, ScreenSpace, Transform::at(CENTER.x, 52.0), score));
        for (y, first, count) in [(190.0, 120.0, 7_u8), (310.0, 60.0, 8), (430.0, 120.0, 7)] {
            for x in (0..count).map(|column| first + 120.0 * f32::from(column)) {
                let shape = Shape::circle(6.0).color(SLATE).outline(1.5, MIST);
                let solid = Collider::circle(6.0).bounce(0.6);
                cx.world.spawn((Peg, Transform::at(x, y), shape, Body::fixed(), solid));
            }
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        let pointer = cx.input.pointer();
        if std::mem::replace(&mut self.last_pointer, pointer) != pointer {
            self.sight = pointer.unwrap_or(self.sight);
        }
        let steer = vec2(cx.input.axis(LEFT, RIGHT), cx.input.axis(UP, DOWN));
        self.sight += steer.normalize_or_zero() * SIGHT_SPEED * cx.time.dt();
        // A finger is less exact than a mouse, so it pops whatever is within the sight around it.
        for touch in cx.input.touches().to_vec() {
            if touch.just_began && !touch.on_ui {
                self.sight = touch.position;
                self.pop_in_sight(cx);
            }
        }
        self.sight = self.sight.clamp(Vec2::ZERO, SCREEN);
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        look::sky(cx, view);
        let color = self.last_color.unwrap_or(SNOW);
        let ring = Shape::circle(SIGHT_RADIUS).color(Color::TRANSPARENT).outline(2.0, color);
        view.screen_shape(self.sight.into(), ring);
        for along in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|it| it * SIGHT_RADIUS) {
            view.screen_shape(self.sight.into(), Shape::line(along * 0.6, along * 1.4, 2.0));
        }

        let left = cx.timers.time_left(self.clock).unwrap_or(0.0);
        let clock_color = if left < 5.0 { ROSE } else { CYAN };
        look::meter(view, vec2(20.0, 12.0), SCREEN.x - 40.0, left / ROUND_SECONDS, clock_color);
        view.text(format!("{} s", left.ceil())).bold().color(clock_color).offset(2.0, 12.0);
        view.anchored(Anchor::TopRight, |view| {
            view.text(format!("STREAK ×{}", self.streak.max(1))).bold().color(color);
            view.text(self.difficulty.label()).size(14.0).color(MIST).offset(0.0, -8.0);
        })
        .offset(-2.0, 12.0);
        let keys = "Click, or {left} {right} {up} {down} and {fire}   ·   keep to one colour";
        look::footer(cx, view, Self::NAME, keys, "Tap the balls   ·   keep to one colour");
        look::touch_controls(cx, view, 0.0, |_| {}, |_| {});
    }
}

impl Pop {
    fn set_difficulty(&mut self, cx: &mut Cx, difficulty: Difficulty) {
        self.difficulty = difficulty;
        cx.physics
            .set_gravity(vec2(0.0, 130.0 * difficulty.speed_factor() * difficulty.speed_factor()));
    }

    fn pop_in_sight(&mut self, cx: &mut Cx) {
        let balls = cx.world.iter::<(&PopBall, &Transform)>();
        let gaps = balls.map(|(id, (ball, at))| (id, at.pos.distance(self.sight) - ball.radius));
        match gaps.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((ball, gap)) if gap < SIGHT_RADIUS => self.pop(cx, ball),
            _ => {
                look::burst(cx, self.sight, MIST, 24.0);
                assets::play(cx, assets::BOUNCE, 0.5);
            }
        }
    }

    fn pop(&mut self, cx: &mut Cx, ball: Entity) {
        let Some((&PopBall { color, radius }, &at)) = cx.world.one::<(&PopBall, &Transform)>(ball)
        else {
            return;
        };
        let is_same_color = self.last_color.replace(color) == Some(color);
        self.streak = if is_same_color { MAX_STREAK.min(self.streak + 1) } else { 1 };
        self.score += 10 * self.streak;
        cx.world.destroy(ball);
        assets::play(cx, assets::POP, 0.8 + 0.2 * self.streak as f32);
        cx.camera.shake(3.0, 0.15);
        look::burst(cx, at.pos, color, radius * 4.5);
        look::float_text(cx, at.pos, format!("+{}", 10 * self.streak), color);
        if let Some(scoreboard) = cx.world.single::<Scoreboard>() {
            look::set_number(cx, scoreboard, self.score);
        }
    }
}

fn drop_ball(cx: &mut Cx) {
    let (radius, color) = (cx.rng.range(20.0..30.0), NEON[cx.rng.range(0..3_usize)]);
    let shape =
        Shape::circle(radius).color(color.lerp(NIGHT, 0.1)).outline(2.5, color.lerp(SNOW, 0.5));
    let ball = cx.world.spawn((
        PopBall { color, radius },
        Transform::at(cx.rng.range(110.0..SCREEN.x - 170.0), -radius),
        shape,
        Body::dynamic().moving(vec2(cx.rng.range(-50.0..50.0), 70.0)).lock_rotation(),
        Collider::circle(radius).bounce(0.6).friction(0.0),
        WatchScreen::margin(60.0),
    ));
    look::glow(cx, ball, Vec2::splat(radius * 2.0), color, 16.0);
    let shine = Shape::capsule(radius * 0.6, radius * 0.26).color(SNOW.alpha(0.7));
    let shine = cx.world.spawn((Transform::from(Vec2::splat(radius * -0.42)).rotated(-0.8), shine));
    cx.world.set_parent(shine, ball);
}
