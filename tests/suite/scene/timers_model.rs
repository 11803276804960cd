//! Checks random timers, scales and pauses against a model made of plain countdowns.

use greenroom::prelude::*;
use proptest::{collection::vec, option, prelude::*, sample::select};

use super::harness::*;
use crate::support::{Outcome, block_on, seeded};

/// The names of the entities that timers run on. The second entity is a child of the first.
const NAMES: [&str; 3] = ["parent", "child", "loner"];

/// Times are hundredths of a second, and scales are powers of two, so the model's sums are exact.
#[derive(Clone, Copy, Debug)]
struct Timer {
    interval: u8,
    times: Option<u32>,
    on: Option<usize>,
    fixed: bool,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Start(Timer),
    Cancel(usize),
    PauseTimer(usize, bool),
    PauseEntity(usize, bool),
    ScaleEntity(usize, f32),
    ScaleScene(f32),
    Frame(u8),
}

const STEP: u8 = 2;

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let scale = || select(&[0.0_f32, 0.25, 0.5, 1.0, 2.0, 4.0][..]);
    let (entity, index, flag) = (0..NAMES.len(), 0..8_usize, any::<bool>());
    let timer = (1..25_u8, option::of(1..4_u32), option::weighted(0.7, entity.clone()), flag)
        .prop_map(|(interval, times, on, fixed)| Timer { interval, times, on, fixed });
    let action = prop_oneof![
        4 => timer.prop_map(Action::Start),
        1 => index.clone().prop_map(Action::Cancel),
        2 => (index, flag).prop_map(|(index, paused)| Action::PauseTimer(index, paused)),
        2 => (entity.clone(), flag).prop_map(|(index, paused)| Action::PauseEntity(index, paused)),
        2 => (entity, scale()).prop_map(|(index, scale)| Action::ScaleEntity(index, scale)),
        1 => scale().prop_map(Action::ScaleScene),
        8 => (0..=10_u8).prop_map(Action::Frame),
    ];
    vec(action, 1..60)
}

struct Countdown {
    timer: Timer,
    left: f32,
    paused: bool,
}

struct Model {
    countdowns: Vec<Option<Countdown>>,
    scene_scale: f32,
    scales: [f32; 3],
    paused: [bool; 3],
    unstepped: u8,
}

impl Model {
    /// Returns the log lines of the timers that fired.
    fn apply(&mut self, action: Action) -> Vec<String> {
        match action {
            Action::Start(timer) => {
                let left = timer.interval.into();
                self.countdowns.push(Some(Countdown { timer, left, paused: false }));
            }
            Action::Cancel(index) => _ = self.countdowns.get_mut(index).map(Option::take),
            Action::PauseTimer(index, paused) => {
                if let Some(Some(countdown)) = self.countdowns.get_mut(index) {
                    countdown.paused = paused;
                }
            }
            Action::PauseEntity(index, paused) => self.paused[index] = paused,
            Action::ScaleEntity(index, scale) => self.scales[index] = scale,
            Action::ScaleScene(scale) => self.scene_scale = scale,
            Action::Frame(length) => return self.frame(length),
        }
        Vec::new()
    }

    fn frame(&mut self, length: u8) -> Vec<String> {
        let stepped = (self.unstepped + length) / STEP * STEP;
        self.unstepped = (self.unstepped + length) % STEP;
        let held = [self.paused[0], self.paused[0] || self.paused[1], self.paused[2]];
        let mut fired = Vec::new();
        for (index, slot) in self.countdowns.iter_mut().enumerate() {
            let Some(Countdown { timer, left, paused: false }) = slot else { continue };
            let own = timer.on.map_or(1.0, |on| if held[on] { 0.0 } else { self.scales[on] });
            *left -= f32::from(if timer.fixed { stepped } else { length }) * self.scene_scale * own;
            while *left <= 0.0 && timer.times != Some(0) {
                fired.push(
                    timer.on.map_or(format!("{index}"), |on| format!("{}: {index}", NAMES[on])),
                );
                *left += f32::from(timer.interval);
                timer.times = timer.times.map(|times| times - 1);
            }
            slot.take_if(|countdown| countdown.timer.times == Some(0));
        }
        fired
    }
}

fn perform(cx: &mut Cx, action: Action, mut ids: Vec<TimerId>) -> Vec<TimerId> {
    let entities = NAMES.map(|name| cx.world.find(name).unwrap());
    let id = |index: usize| ids.get(index).copied().unwrap_or_default();
    match action {
        Action::Start(Timer { interval, times, on, fixed }) => {
            let mut new = if fixed { cx.timers.timer().fixed_clock() } else { cx.timers.timer() };
            new = times.into_iter().fold(new, |new, times| new.times(times));
            new = on.into_iter().fold(new, |new, on| new.on(entities[on]));
            ids.push(new.every(f32::from(interval) / 100.0, note(ids.len().to_string())));
        }
        Action::Cancel(index) => cx.timers.cancel(id(index)),
        Action::PauseTimer(index, paused) => cx.timers.set_paused(id(index), paused),
        Action::PauseEntity(index, paused) => cx.world.set_paused(entities[index], paused),
        Action::ScaleEntity(index, scale) => cx.world.set_time_scale(entities[index], scale),
        Action::ScaleScene(scale) => cx.time.set_scale(scale),
        Action::Frame(_) => {}
    }
    ids
}

async fn check_against_model(actions: Vec<Action>) -> Outcome {
    let mut game =
        Harness::start(crate::support::game().fixed_step(f32::from(STEP) / 100.0)).await?;
    game.cx(|cx| {
        let [parent, child, _] = NAMES.map(|name| cx.world.spawn((Name::new(name),)));
        cx.world.set_parent(child, parent);
    })
    .await?;
    let (mut ids, countdowns) = (Vec::new(), Vec::new());
    let mut model =
        Model { countdowns, scene_scale: 1.0, scales: [1.0; 3], paused: [false; 3], unstepped: 0 };
    for action in actions {
        ids = game.cx(move |cx| perform(cx, action, ids)).await?;
        if let Action::Frame(length) = action {
            game.step_by(f32::from(length) / 100.0).await?;
        }
        let (mut fired, mut expected) = (game.take_log(), model.apply(action));
        fired.sort();
        expected.sort();
        assert_eq!(fired, expected);

        for (&id, countdown) in ids.iter().zip(&model.countdowns) {
            let left = game.cx(move |cx| cx.timers.time_left(id)).await?;
            assert_eq!(left.is_some(), countdown.is_some());
            if let Some((left, countdown)) = left.zip(countdown.as_ref()) {
                assert_close(left, f64::from(countdown.left) / 100.0);
            }
        }
    }
    Ok(())
}

#[test]
fn timers_under_any_scales_and_pauses_fire_like_plain_countdowns() {
    seeded(100).run(&actions(), |actions| Ok(block_on(check_against_model(actions))?)).unwrap();
}
