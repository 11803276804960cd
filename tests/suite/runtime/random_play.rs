//! Random stack requests and changes of focus must do the same in the engine as in `stack_model`.

use greenroom::prelude::*;
use proptest::{collection::vec, prelude::*, sample::Index, sample::select};

use super::stack_model::{Flags, Model, NewScene, Request};
use crate::{
    probes::*,
    support::{block_on, game, seeded},
};

#[derive(Clone, Debug)]
struct Frame {
    is_blurred: bool,
    /// Each request comes from one of the scenes that update, or from the global scene. The `Index`
    /// chooses which.
    requests: Vec<(Index, Request)>,
}

fn any_request() -> impl Strategy<Value = Request> {
    let name = || select(&["level", "title", "menu", "hud", "banner"][..]);
    let new = || {
        let flags = any::<[bool; 5]>().prop_map(|[a, b, blocks_input, opaque, receives_input]| {
            // `blocks_update` is rarer than the other flags, so that several scenes often update
            // together.
            Flags { blocks_update: a && b, blocks_input, opaque, receives_input }
        });
        (name(), flags)
    };
    prop_oneof![
        8 => new().prop_map(Request::Push),
        4 => new().prop_map(Request::Launch),
        2 => new().prop_map(Request::Replace),
        4 => new().prop_map(Request::Change),
        3 => new().prop_map(Request::Go),
        4 => select(&[Request::Pop, Request::Pop, Request::Close, Request::Close, Request::PopAll][..]),
        2 => name().prop_map(Request::Stop),
        3 => name().prop_map(Request::Pause),
        3 => name().prop_map(Request::Resume),
    ]
}

fn frames() -> impl Strategy<Value = Vec<Frame>> {
    let frame = (proptest::bool::weighted(0.1), vec((any::<Index>(), any_request()), 0..6));
    vec(frame.prop_map(|(is_blurred, requests)| Frame { is_blurred, requests }), 1..30)
}

fn make_request(cx: &mut Cx, request: Request) {
    let stack = &mut cx.stack;
    let scene = |(name, _): NewScene| AnyScene::named(name, ());
    let policy = |(_, flags): NewScene| {
        let blocking = Policy::OVERLAY.blocks_update(flags.blocks_update).opaque(flags.opaque);
        blocking.blocks_input(flags.blocks_input).receives_input(flags.receives_input)
    };
    match request {
        Request::Push(new) => _ = stack.with_policy(policy(new)).push(scene(new)),
        Request::Launch(new) => _ = stack.with_policy(policy(new)).launch(scene(new)),
        Request::Replace(new) => _ = stack.with_policy(policy(new)).replace(scene(new)),
        Request::Change(new) => _ = stack.with_policy(policy(new)).change(scene(new)),
        Request::Go(new) => _ = stack.with_policy(policy(new)).go(scene(new)),
        Request::Pop => stack.pop(),
        Request::PopAll => stack.pop_all(),
        Request::Close => stack.close(),
        Request::Stop(name) => stack.stop(name),
        Request::Pause(name) => stack.pause(name),
        Request::Resume(name) => stack.resume(name),
    }
}

/// Schedules the frame's requests in the engine, and returns them in the order that they must
/// apply.
fn schedule_requests(
    game: &ProbeGame,
    model: &Model,
    frame: &Frame,
) -> Vec<(Option<usize>, Request)> {
    let global = model.stack.len();
    let senders: Vec<_> = (0..global).filter(|&it| model.updates(it)).chain([global]).collect();
    let mut requests: Vec<_> =
        frame.requests.iter().map(|(sender, request)| (*sender.get(&senders), *request)).collect();
    // The global scene stays, since it alone can refill an empty stack.
    requests.retain(|(index, request)| {
        *index < global || !matches!(request, Request::Change(_) | Request::Close)
    });
    for &(index, request) in &requests {
        game.once(game.scenes()[index].id, Hook::Update, move |cx| make_request(cx, request));
    }
    requests.sort_by_key(|(index, _)| *index);
    let serial = |index: usize| model.stack.get(index).map(|scene| scene.serial);
    requests.into_iter().map(|(index, request)| (serial(index), request)).collect()
}

/// Checks each frame against the model, and returns all that happened.
async fn play_and_check(frames: &[Frame], workers: usize) -> Result<Vec<String>, TestCaseError> {
    let game = game().workers(workers).pause_on_blur(true).collect_faults().global(Music);
    let mut game = ProbeGame::stacked(game, &[]).await?;
    let screen =
        Flags { blocks_update: true, blocks_input: true, opaque: true, receives_input: true };
    let (mut model, mut log) = (Model::default(), Vec::new());
    model.end_frame(&[(None, Request::Push(("level", screen)))]);
    let and_global = |names: Vec<&'static str>| [names, vec!["music"]].concat();

    for frame in frames {
        let requests = schedule_requests(&game, &model, frame);
        game.set_focus(!frame.is_blurred);
        let (activity, hooks) = (game.probe_frame().await?, game.take_hooks());
        prop_assert_eq!(&activity.updated, &and_global(model.names(Model::updates)));
        prop_assert_eq!(&activity.got_input, &and_global(model.names(Model::gets_input)));

        model.is_blurred = frame.is_blurred;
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
        prop_assert_eq!(
            block_on(play_and_check(&frames, 1))?,
            block_on(play_and_check(&frames, 4))?
        );
        Ok(())
    });
    outcome.unwrap();
}
