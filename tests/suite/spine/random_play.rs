//! Random requests and input, played by the engine and by the model.

use greenroom::prelude::*;
use proptest::{collection::vec, prelude::*, sample::Index, sample::select};

use super::model::{Flags, Model, Newcomer, Verb};
use crate::{
    probes::*,
    support::{block_on, game, seeded},
};

#[derive(Clone, Debug)]
struct Frame {
    blurred: bool,
    /// Each comes from one of the scenes that update, or from the global scene.
    requests: Vec<(Index, Verb)>,
}

fn verbs() -> impl Strategy<Value = Verb> {
    let name = || select(&["level", "title", "menu", "hud", "banner"][..]);
    let new = || {
        let flags = any::<[bool; 5]>().prop_map(|[a, b, blocks_input, opaque, receives_input]| {
            // Rarer than the others, so that several scenes often update together.
            Flags { blocks_update: a && b, blocks_input, opaque, receives_input }
        });
        (name(), flags)
    };
    prop_oneof![
        8 => new().prop_map(Verb::Push),
        4 => new().prop_map(Verb::Launch),
        2 => new().prop_map(Verb::Replace),
        4 => new().prop_map(Verb::Change),
        3 => new().prop_map(Verb::Go),
        4 => select(&[Verb::Pop, Verb::Pop, Verb::Close, Verb::Close, Verb::PopAll][..]),
        2 => name().prop_map(Verb::Stop),
        3 => name().prop_map(Verb::Pause),
        3 => name().prop_map(Verb::Resume),
    ]
}

fn frames() -> impl Strategy<Value = Vec<Frame>> {
    let frame = (proptest::bool::weighted(0.1), vec((any::<Index>(), verbs()), 0..6));
    vec(frame.prop_map(|(blurred, requests)| Frame { blurred, requests }), 1..30)
}

fn ask(cx: &mut Cx, verb: Verb) {
    let stack = &mut cx.stack;
    let scene = |(name, _): Newcomer| AnyScene::named(name, ());
    let policy = |(_, flags): Newcomer| {
        let blocking = Policy::OVERLAY.blocks_update(flags.blocks_update).opaque(flags.opaque);
        blocking.blocks_input(flags.blocks_input).receives_input(flags.receives_input)
    };
    match verb {
        Verb::Push(new) => _ = stack.with_policy(policy(new)).push(scene(new)),
        Verb::Launch(new) => _ = stack.with_policy(policy(new)).launch(scene(new)),
        Verb::Replace(new) => _ = stack.with_policy(policy(new)).replace(scene(new)),
        Verb::Change(new) => _ = stack.with_policy(policy(new)).change(scene(new)),
        Verb::Go(new) => _ = stack.with_policy(policy(new)).go(scene(new)),
        Verb::Pop => stack.pop(),
        Verb::PopAll => stack.pop_all(),
        Verb::Close => stack.close(),
        Verb::Stop(name) => stack.stop(name),
        Verb::Pause(name) => stack.pause(name),
        Verb::Resume(name) => stack.resume(name),
    }
}

/// Cues the frame's requests in the engine, and returns them in the order that they must apply.
fn cue(game: &ProbeGame, model: &Model, frame: &Frame) -> Vec<(Option<usize>, Verb)> {
    let global = model.stack.len();
    let senders: Vec<_> = (0..global).filter(|&it| model.updates(it)).chain([global]).collect();
    let mut requests: Vec<_> =
        frame.requests.iter().map(|(sender, verb)| (*sender.get(&senders), *verb)).collect();
    // The global scene stays, since it alone can refill an empty stack.
    requests
        .retain(|(place, verb)| *place < global || !matches!(verb, Verb::Change(_) | Verb::Close));
    for &(place, verb) in &requests {
        game.once(game.scenes()[place].id, Hook::Update, move |cx| ask(cx, verb));
    }
    requests.sort_by_key(|(place, _)| *place);
    let serial = |place: usize| model.stack.get(place).map(|scene| scene.serial);
    requests.into_iter().map(|(place, verb)| (serial(place), verb)).collect()
}

/// Checks each frame against the model, and returns all that happened.
async fn play_out(frames: &[Frame], workers: usize) -> Result<Vec<String>, TestCaseError> {
    let game = game().workers(workers).pause_on_blur(true).collect_faults().global(Music);
    let mut game = ProbeGame::stacked(game, &[]).await?;
    let screen =
        Flags { blocks_update: true, blocks_input: true, opaque: true, receives_input: true };
    let (mut model, mut log) = (Model::default(), Vec::new());
    model.end_frame(&[(None, Verb::Push(("level", screen)))]);
    let and_global = |names: Vec<&'static str>| [names, vec!["music"]].concat();

    for frame in frames {
        let requests = cue(&game, &model, frame);
        game.set_focus(!frame.blurred);
        let (activity, hooks) = (game.probe_frame().await?, game.take_hooks());
        prop_assert_eq!(&activity.updated, &and_global(model.names(Model::updates)));
        prop_assert_eq!(&activity.got_input, &and_global(model.names(Model::gets_input)));

        model.blurred = frame.blurred;
        prop_assert_eq!(&hooks, &model.end_frame(&requests));
        prop_assert_eq!(game.stack(), model.names(|_, _| true));
        prop_assert_eq!(&activity.drawn, &and_global(model.names(Model::is_drawn)));

        let faults = game.take_faults();
        prop_assert!(faults.iter().all(|it| it.kind == FaultKind::Misuse), "{faults:?}");
        let hash = game.state_hash().await?;
        log.push(format!("{activity:?} {hooks:?} {faults:?} {:?} {hash}", game.scenes()));
    }

    game.quit().await?;
    let (mut entered, exited) = (game.take_callers(Hook::Enter), game.take_callers(Hook::Exit));
    prop_assert_eq!(&entered, &exited);
    entered.dedup();
    prop_assert_eq!(entered, exited, "no scene enters twice");
    Ok(log)
}

#[test]
fn random_play_follows_the_model_on_one_worker_and_on_four() {
    let outcome = seeded(64).run(&frames(), |frames| {
        prop_assert_eq!(block_on(play_out(&frames, 1))?, block_on(play_out(&frames, 4))?);
        Ok(())
    });
    outcome.unwrap();
}
