//! Tests of the executor with inline actors, whose futures are ready on their first poll.

use std::{
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    task::{Context, Poll, Waker},
};

use greenroom_protocol::{Envelope, Message, Ticks, ids};
use greenroom_scenes::{
    ReadyScene, SceneInstance,
    api::{Cx, Scene},
};
use serde::{Deserialize, Serialize};

use super::{ActorId, Executor, SceneRef};
use crate::{config::Config, format::Stall};

/// A scene that counts its `enter` calls. The `Arc`'s strong count shows whether it has been
/// dropped.
#[derive(Serialize, Deserialize)]
struct Counter {
    #[serde(skip)]
    count: Arc<AtomicU32>,
}

impl Scene for Counter {
    const NAME: &str = "counter";

    fn enter(&mut self, _: &mut Cx) {
        self.count.fetch_add(1, Relaxed);
    }
}

const SCENE: SceneRef = SceneRef {
    id: ids::ROOT,
    name: Counter::NAME,
    opener: ids::ROOT,
    is_background: false,
    is_rewound: true,
};

fn now<T>(future: impl Future<Output = T>) -> T {
    let poll = pin!(future).poll(&mut Context::from_waker(Waker::noop()));
    let Poll::Ready(output) = poll else { panic!("the inline executor has suspended") };
    output
}

/// An executor that has sent `Enter` to one scene, in a replay if `replayed` is given.
fn entering(replayed: Option<Vec<Stall>>) -> (Executor, ActorId, Arc<AtomicU32>) {
    let (config, count) = (Config::new("test"), Arc::new(AtomicU32::new(0)));
    let mut executor = Executor::new(&config, None, false);
    let scene = ReadyScene::new(Counter { count: count.clone() });
    let actor = executor
        .spawn(SCENE, SceneInstance::new(SCENE.id, scene, config.settings.into(), config.plugins));
    executor.tracker_mut().begin_step(replayed);
    let message = Message::Enter;
    executor.send(
        actor,
        SCENE,
        0,
        Envelope { facts: Arc::default(), game_time: Ticks::ZERO, message },
    );
    (executor, actor, count)
}

fn stalled_in_a_replay() -> (Executor, ActorId, Arc<AtomicU32>) {
    let stall = Stall { wait: 0, scene: SCENE.id, is_given_up: false };
    let (mut executor, actor, count) = entering(Some(vec![stall]));
    let message = now(executor.wait()).pop().unwrap();
    executor.tracker_mut().add_stalled(message);
    assert_eq!(count.load(Relaxed), 0);
    (executor, actor, count)
}

#[test]
fn a_message_is_handled_without_suspending_and_a_stopped_scene_is_dropped_at_once() {
    let (mut executor, actor, count) = entering(None);
    assert!(now(executor.wait())[0].take_report().is_some());
    executor.stop(actor, SCENE);
    assert_eq!((count.load(Relaxed), Arc::strong_count(&count)), (1, 1));

    assert!(executor.stopped().contains(&Counter::NAME.into()));
    executor.forget_stopped();
    assert!(!executor.stopped().contains(&SCENE.id.into()));
}

#[test]
fn a_message_that_stalled_in_a_recording_runs_when_it_is_back_even_if_its_scene_has_left() {
    let (mut executor, actor, count) = stalled_in_a_replay();
    executor.stop(actor, SCENE);
    executor.forget_stopped();
    assert!(executor.stopped().contains(&SCENE.id.into()), "the stalled message is older");
    assert!(now(executor.collect_stalled(|_| true))[0].take_report().is_some());
    assert_eq!((count.load(Relaxed), Arc::strong_count(&count)), (1, 1));
}

#[test]
fn a_message_that_never_returned_in_a_recording_never_runs() {
    let (mut executor, actor, count) = stalled_in_a_replay();
    let lost = executor.tracker_mut().take_stalled(|_| true);
    executor.abandon(&lost[0]);
    executor.stop(actor, SCENE);
    assert_eq!((count.load(Relaxed), Arc::strong_count(&count)), (0, 1));
}
