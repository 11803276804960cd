//! Rally: a paddle game against the computer, or for two players.

mod court;

use greenroom::{Input, prelude::*};
use serde::{Deserialize, Serialize};

pub use self::court::Side;
use self::court::{PADDLE_SIZE, Tally};
use crate::{
    Difficulty, GameOver, assets,
    controls::{DOWN, FIRE, UP, with_keys},
    look::{self, AMBER, MIST, SNOW, Trail, VIOLET},
    menus::Pause,
    screen::{CENTER, SCREEN},
};

const POINTS_TO_WIN: u32 = 5;
const BALL_RADIUS: f32 = 9.0;
const SERVE_SPEED: f32 = 420.0;
const SPEED_PER_RETURN: f32 = 26.0;
const TOP_SPEED: f32 = 900.0;
const SMASH_FACTOR: f32 = 1.4;
const PLAYER_SPEED: f32 = 520.0;
const COMPUTER_SPEED: f32 = 290.0;
/// The computer ignores the ball until it has passed this x, which is why a fast ball can beat it.
const COMPUTER_REACTS_AT_X: f32 = 380.0;
/// The angle from the horizontal, in radians, of a ball that has hit the very end of a paddle.
const MAX_BOUNCE_ANGLE: f32 = 0.9;

/// A match against the computer.
pub type Rally = Match<false>;
/// A match between two players.
pub type Versus = Match<true>;

/// A match to five points.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Rally")]
pub struct Match<const FOR_TWO: bool> {
    /// The left side's points, then the right's.
    #[serde(default)]
    pub points: [u32; 2],
    /// The score from returns, smashes and points.
    #[serde(default)]
    pub score: u32,
    /// Sets the computer's speed.
    #[serde(default)]
    pub difficulty: Difficulty,
    #[serde(default)]
    returns: u16,
    /// How far from its paddle's middle the computer tries to meet the ball.
    #[serde(default)]
    computers_aim: f32,
}

/// The ball in play.
#[derive(Serialize, Deserialize)]
pub struct RallyBall {
    /// The ball keeps this speed. A contact with a wall changes only its direction.
    speed: f32,
}

#[derive(Serialize, Deserialize)]
struct ServeTo(Side);

#[derive(Serialize, Deserialize)]
struct WonBy(Side);

impl<const FOR_TWO: bool> Scene for Match<FOR_TWO> {
    const NAME: &'static str = if FOR_TWO { "versus" } else { "rally" };

    fn wire(wire: &mut Wire<Self>) {
        Pause::on_escape(wire);
        wire.saves::<(Side, Tally)>();
        wire.on(|rally, _, difficulty: &Difficulty| rally.difficulty = *difficulty);
        wire.on(|_, cx, ServeTo(side): &ServeTo| serve(cx, *side));
        wire.tagged::<RallyBall>().on(Self::ball_hit);
        wire.on(|rally, cx, WonBy(side): &WonBy| {
            let verdicts = if FOR_TWO {
                ["Left wins", "Right wins"]
            } else {
                ["You win", "The computer wins"]
            };
            let verdict = verdicts[*side as usize];
            GameOver::show(cx, verdict, rally.score);
        });
    }

    fn enter(&mut self, cx: &mut Cx) {
        self.difficulty = Difficulty::chosen(cx);
        cx.physics.set_gravity(Vec2::ZERO);
        court::build(cx);
        cx.timers.after(0.6, ServeTo(Side::Player));
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        let mut ball = None;
        for (row, (it, at, body)) in cx.world.each::<(&RallyBall, &Transform, &mut Body)>() {
            // The ball always keeps some horizontal speed, or a glancing contact could leave it
            // bouncing between the walls for ever.
            let heading = body.velocity.normalize_or(Vec2::X);
            let heading = heading.with_x(heading.x.abs().max(0.5).copysign(heading.x));
            body.velocity = heading.normalize() * it.speed;
            ball = Some((row.id(), at.pos, heading));
        }
        let incoming =
            ball.filter(|(_, at, heading)| heading.x > 0.0 && at.x > COMPUTER_REACTS_AT_X);
        self.move_paddles(cx, incoming.map(|(_, at, _)| at.y));
        if let Some((ball, at, _)) = ball.filter(|(_, at, _)| !(0.0..SCREEN.x).contains(&at.x)) {
            cx.world.destroy(ball);
            self.award_point(cx, at);
        }
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        look::sky(cx, view);
        court::draw_markings(view);
        look::trails(cx, view);
        if FOR_TWO {
            return Self::show_both_players_controls(cx, view);
        }
        view.text(format!("SCORE {}", self.score)).size(16.0).bold().offset(8.0, -4.0);
        view.anchored(Anchor::TopRight, |view| {
            let rules = format!("First to {POINTS_TO_WIN} · {}", self.difficulty.label());
            view.text(rules).size(14.0).color(MIST).offset(-8.0, -3.0);
        });
        let keys = "{up} {down} move   ·   hold {fire} to smash";
        look::footer(cx, view, Self::NAME, keys, "Slide to move   ·   hold Smash as you hit");
        // The stick is on the computer's side, where a thumb does not cover the player's paddle.
        look::touch_controls(
            cx,
            view,
            36.0,
            |view| _ = view.touch_button("Smash", FIRE).offset(60.0, 0.0),
            |view| _ = view.touch_stick_y(UP, DOWN).height(200.0).offset(-60.0, 0.0),
        );
    }
}

impl<const FOR_TWO: bool> Match<FOR_TWO> {
    /// The player on this side, or None for the computer. Of two, the first is on the right, as
    /// their arrow keys are.
    fn player(side: Side) -> Option<usize> {
        match side {
            Side::Player => Some(FOR_TWO.into()),
            Side::Computer => FOR_TWO.then_some(0),
        }
    }

    /// Against the computer, any device plays.
    fn input(input: &Input, side: Side) -> Option<&Input> {
        Self::player(side).map(|player| if FOR_TWO { input.player(player) } else { input })
    }

    fn show_both_players_controls(cx: &Cx, view: &mut View<Self>) {
        look::footer(cx, view, Self::NAME, &format!("First to {POINTS_TO_WIN}"), "");
        for (side, anchor) in [(Side::Player, Anchor::TopLeft), (Side::Computer, Anchor::TopRight)]
        {
            let Some(player) = Self::player(side) else { continue };
            let keys = with_keys(cx, player, "{up} {down} move   ·   {fire} smash");
            let hint = match (cx.players.has_pad(player), cx.players.has_joined(player)) {
                (true, _) => "Gamepad".into(),
                (false, true) => keys,
                (false, false) => keys + "   ·   or press on a gamepad",
            };
            view.anchored(anchor, |view| {
                _ = view.text(hint).size(14.0).color(side.color()).offset(0.0, -3.0)
            });
        }
    }

    fn move_paddles(&self, cx: &mut Cx, incoming_height: Option<f32>) {
        let target = incoming_height.map_or(CENTER.y, |y| y + self.computers_aim);
        for (row, (side, at)) in cx.world.each::<(&Side, &mut Transform)>() {
            let limit = COMPUTER_SPEED * self.difficulty.speed_factor();
            let velocity = match Self::input(&cx.input, *side) {
                // The paddle moves at half speed while the player holds the smash button.
                Some(input) => {
                    input.axis(UP, DOWN)
                        * (PLAYER_SPEED * if input.is_down(FIRE) { 0.5 } else { 1.0 })
                }
                None => ((target - at.pos.y) * 10.0).clamp(-limit, limit),
            };
            at.pos.y = court::clamp_paddle_y(at.pos.y + velocity * row.dt());
        }
    }

    fn ball_hit(&mut self, cx: &mut Cx, ball: Entity, hit: &Collided) {
        let Some(&Transform { pos: at, .. }) = cx.world.get(ball) else { return };
        let Some((&side, &paddle)) = cx.world.one::<(&Side, &Transform)>(hit.other) else {
            assets::play(cx, assets::BOUNCE, 0.6);
            return look::burst(cx, at, VIOLET, 40.0);
        };
        let is_behind_the_paddle = (at.x - paddle.pos.x) * side.facing() < 0.0;
        if is_behind_the_paddle {
            return;
        }
        let is_smash = Self::input(&cx.input, side).is_some_and(|input| input.is_down(FIRE));
        let (color, force) = if is_smash { (AMBER, SMASH_FACTOR) } else { (side.color(), 1.0) };
        self.returns = self.returns.saturating_add(1);
        self.computers_aim = cx.rng.range(-0.4..0.4) * PADDLE_SIZE.y;
        let speed = (SERVE_SPEED + SPEED_PER_RETURN * f32::from(self.returns)).min(TOP_SPEED);
        let off_center = ((at.y - paddle.pos.y) / (PADDLE_SIZE.y / 2.0)).clamp(-1.0, 1.0);
        let heading = Vec2::from_angle(off_center * MAX_BOUNCE_ANGLE) * vec2(side.facing(), 1.0);
        if let Some((it, body, trail)) =
            cx.world.one::<(&mut RallyBall, &mut Body, &mut Trail)>(ball)
        {
            it.speed = speed * force;
            body.velocity = heading * it.speed;
            trail.color = color;
        }

        assets::play(cx, if is_smash { assets::HIT } else { assets::BOUNCE }, speed / SERVE_SPEED);
        look::bounce(cx, hit.other);
        look::burst(cx, at, color, if is_smash { 130.0 } else { 70.0 });
        cx.camera.shake(if is_smash { 7.0 } else { 2.5 }, 0.2);
        if is_smash {
            cx.time.freeze_for(0.06);
        }
        if let Some(player) = Self::player(side) {
            cx.players.rumble(player, if is_smash { 0.8 } else { 0.3 }, 0.1);
            let reward = if is_smash { 25 } else { 10 };
            self.score += reward;
            look::float_text(
                cx,
                at + vec2(44.0 * side.facing(), -24.0),
                format!("+{reward}"),
                color,
            );
        }
    }

    fn award_point(&mut self, cx: &mut Cx, out_at: Vec2) {
        let (winner, loser) = match out_at.x > CENTER.x {
            true => (Side::Player, Side::Computer),
            false => (Side::Computer, Side::Player),
        };
        self.points[winner as usize] += 1;
        self.score += if Self::player(winner).is_some() { 100 } else { 0 };
        self.returns = 0;
        let points = self.points[winner as usize];
        let tally = cx.world.iter::<&Tally>().find(|(_, it)| it.0 == winner).map(|(id, _)| id);
        if let Some(tally) = tally {
            look::set_number(cx, tally, points);
        }
        look::burst(cx, out_at, winner.color(), 240.0);
        assets::play(
            cx,
            if Self::player(winner).is_some() { assets::REWARD } else { assets::LOSS },
            1.0,
        );
        cx.camera.shake(10.0, 0.45);
        match points {
            POINTS_TO_WIN.. => cx.timers.after(1.0, WonBy(winner)),
            _ => cx.timers.after(1.0, ServeTo(loser)),
        };
    }
}

fn serve(cx: &mut Cx, receiver: Side) {
    let heading = Vec2::from_angle(cx.rng.range(-0.5..0.5)) * vec2(-receiver.facing(), 1.0);
    let ball = cx.world.spawn((
        RallyBall { speed: SERVE_SPEED * 0.8 },
        Transform::from(CENTER).z(2.0),
        Shape::circle(BALL_RADIUS).color(SNOW),
        Trail::new(VIOLET, BALL_RADIUS * 1.9),
        Body::dynamic().moving(heading * SERVE_SPEED).lock_rotation().ccd(),
        Collider::circle(BALL_RADIUS).bounce(1.0).friction(0.0),
    ));
    look::glow(cx, ball, Vec2::splat(BALL_RADIUS * 2.0), SNOW, 16.0);
    look::burst(cx, CENTER, VIOLET, 90.0);
    assets::play(cx, assets::POP, 0.8);
}
