//! One scene panics, stalls or floods, and the game goes on.

mod background;
mod crash_reports;
mod drops;
mod endurance;
mod floods;
mod stalls;
mod stuck;
mod supervision;

use std::sync::{Arc, Condvar, Mutex};

use greenroom::prelude::*;

use crate::{
    probes::ProbeGame,
    support::{Log, Outcome},
};

fn panic_now(_: &mut Cx) {
    panic!("it broke");
}

/// Has the level log each restart, failure and exit of another scene that it is told of.
async fn log_scene_failures(game: &mut ProbeGame) -> Result<Log, Error> {
    let log = Log::default();
    let [restarted, failed, exited] = [(); 3].map(|()| log.clone());
    game.in_level(|cx| {
        cx.events.listen(move |_, it: &SceneRestarted| {
            restarted.add(format!("{} is back, checkpoint {}", it.name, it.from_checkpoint));
        });
        cx.events.listen(move |_, it: &SceneFailed| {
            failed.add(format!("{} failed: {:?}", it.name, it.fault.kind));
        });
        cx.events.listen(move |_, it: &SceneExited| exited.add(format!("{} exited", it.name)));
    })
    .await?;
    Ok(log)
}

/// Asserts that there has been exactly one fault since the last call, of this scene and kind, and
/// that its message contains `words`.
#[track_caller]
fn assert_one_fault(game: &mut Headless, scene: &str, kind: FaultKind, words: &str) {
    let faults = game.take_faults();
    let [fault] = &faults[..] else { panic!("expected one fault, and got {faults:?}") };
    assert_eq!((fault.scene.as_str(), fault.kind), (scene, kind), "{fault}");
    assert!(fault.message.contains(words), "{words:?} is not in: {fault}");
}

fn is_late(game: &Headless, name: &str) -> bool {
    game.scenes().iter().any(|scene| scene.name == name && scene.late)
}

/// Plays frames until `is_done`. The limit on frames only keeps a failure from hanging the suite.
async fn step_until(game: &mut Headless, is_done: impl Fn(&Headless) -> bool) -> Outcome {
    for _ in 0..6_000 {
        if is_done(game) {
            return Ok(());
        }
        game.step(1).await?;
    }
    panic!("it never came to that. The stack is {:?}", game.stack());
}

/// Makes closures that block until the gate is dropped, so that no stuck thread outlives its test.
#[derive(Default)]
struct Gate(Arc<(Mutex<bool>, Condvar)>);

impl Gate {
    fn blocker(&self) -> impl Fn() + Clone + Send + Sync + use<> {
        let gate = self.0.clone();
        move || drop(gate.1.wait_while(gate.0.lock().unwrap(), |is_open| !*is_open))
    }

    fn hook(&self) -> impl Fn(&mut Cx) + Send + Sync + use<> {
        let block = self.blocker();
        move |_| block()
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        *self.0.0.lock().unwrap() = true;
        self.0.1.notify_all();
    }
}
