//! How long a frame waits for a save of many entities and a pile of a tenth as many bodies.
//!
//! A headless call also waits for the file, which a window does not. But a scene that is pushed after
//! a save enters as soon as that save has been taken, so the time is read there.

use std::{hint::black_box, sync::Mutex, time::Instant};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    job::{Job, Reach, Rival},
    layout::pile::FALLING_FRAMES,
    method, pile,
    play::{self, Play, Velocity},
};

pub(crate) const JOB: Job = Job {
    rivals: &[Rival::here("floor", floor, Reach::Within(2.0))],
    ..Job::new("quicksave", 10_000, ours)
};

static TAKEN: Mutex<Option<Instant>> = Mutex::new(None);

#[derive(Serialize, Deserialize)]
struct Yard(usize);

impl Scene for Yard {
    const NAME: &str = "yard";

    fn wire(wire: &mut Wire<Self>) {
        wire.saves::<(Velocity,)>();
    }

    fn enter(&mut self, cx: &mut Cx) {
        play::spawn_drifters(cx, self.0);
        for part in pile::parts(self.0 / 10) {
            cx.world.spawn(part);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stopwatch;

impl Scene for Stopwatch {
    const NAME: &str = "stopwatch";
    const POLICY: Policy = Policy::OVERLAY;

    fn enter(&mut self, cx: &mut Cx) {
        *TAKEN.lock().unwrap() = Some(Instant::now());
        cx.stack.close();
    }
}

fn ours(entities: usize) -> f64 {
    let mut play = Play::start(play::game().scene::<Yard>(), Yard(entities));
    play.step(FALLING_FRAMES);
    let seconds = method::median_of(|| {
        let asked = play.with(|_: &mut Yard, cx| {
            cx.saves.save("quick");
            cx.stack.push(Stopwatch);
            Instant::now()
        });
        play.step(1);
        (TAKEN.lock().unwrap().take().unwrap() - asked).as_secs_f64()
    });
    assert!(play.game().has_save("quick"));
    seconds
}

fn floor(entities: usize) -> f64 {
    let (mut world, mut physics) = (play::bare_drifters(entities), pile::bare_pile(entities / 10));
    world.spawn_batch(pile::parts(entities / 10)).for_each(drop);
    (0..FALLING_FRAMES).for_each(|_| physics.step());
    method::median_of(|| {
        // A frame comes between two saves here too.
        physics.step();
        method::seconds(|| {
            let mut bytes = postcard::to_stdvec(&physics).unwrap();
            for row in world.query_mut::<(Entity, &Transform, &Velocity)>() {
                bytes = postcard::to_extend(&row, bytes).unwrap();
            }
            for row in world.query_mut::<(Entity, &Transform, &Body, &Collider)>() {
                bytes = postcard::to_extend(&row, bytes).unwrap();
            }
            black_box(bytes);
        })
    })
}
