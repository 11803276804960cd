//! Copying a request that is waiting, as those of a scene's `enter` do until a transition's swap.
//!
//! A shared update and a task are code that can run only once. So the copies share the code, and
//! those that come later are given what it did the first time.

use std::sync::{Arc, Mutex};

use crate::sync::lock;
use greenroom_protocol::{
    Edit, NewScene, Request, SharedUpdate, SharedValue,
    task::{TaskFuture, TaskResult},
    value::Tape,
};
use greenroom_scenes::{api::AnyScene, scene_factory};

/// Makes a copy of one request. The error says why the scene that it starts cannot be read.
pub(super) type RequestFactory = Box<dyn Fn() -> Result<Request<AnyScene>, String> + Send + Sync>;

/// Code that has not run, or else what came of it.
struct Once<Code, Outcome> {
    code: Option<Code>,
    outcome: Option<Outcome>,
}

/// Returns a factory for `request`. If that holds code, it is changed to share it with its copies.
pub(super) fn factory_of(request: &mut Request<AnyScene>) -> Result<RequestFactory, String> {
    fn each_time(make: impl Fn() -> Request<AnyScene> + Send + Sync + 'static) -> RequestFactory {
        Box::new(move || Ok(make()))
    }
    macro_rules! cloning {
        ($variant:ident($($field:ident),*)) => {{
            $(let $field = Clone::clone($field);)*
            each_time(move || Request::$variant($(Clone::clone(&$field)),*))
        }};
    }
    Ok(match *request {
        Request::Scene(ref target, ref what, ref site) => cloning!(Scene(target, what, site)),
        Request::Broadcast(ref letter) => cloning!(Broadcast(letter)),
        Request::Store(ref what, ref site) => cloning!(Store(what, site)),
        Request::StoreRefused(ref failure) => cloning!(StoreRefused(failure)),
        Request::Sound(ref what) => cloning!(Sound(what)),
        Request::Game(ref what) => cloning!(Game(what)),
        Request::Task(id, None) => each_time(move || Request::Task(id, None)),
        Request::Task(id, Some((ref mut work, site))) => {
            let copy = share_task(std::mem::replace(work, Box::pin(std::future::pending())));
            *work = copy();
            each_time(move || Request::Task(id, Some((copy(), site))))
        }
        Request::Shared(ref mut update, site) => {
            let copy = share_update(update);
            *update = copy();
            each_time(move || Request::Shared(copy(), site))
        }
        Request::Edit(ref edit, site) => {
            let copy = copy_edit(edit)?;
            Box::new(move || Ok(Request::Edit(Box::new(copy()?), site)))
        }
    })
}

fn copy_edit(
    Edit { remove, add, transition, answer }: &Edit<AnyScene>,
) -> Result<impl Fn() -> Result<Edit<AnyScene>, String> + use<>, String> {
    let copy =
        |it: &NewScene<_>| Ok::<_, String>((it.id, scene_factory(&it.start)?, it.policy, it.role));
    let (add, remove) = (add.as_ref().map(copy).transpose()?, remove.clone());
    let (transition, answer) = (*transition, answer.clone());
    Ok(move || {
        let add = match add {
            Some((id, ref start, policy, role)) => {
                Some(NewScene { id, start: start()?, policy, role })
            }
            None => None,
        };
        Ok(Edit { remove: remove.clone(), add, transition, answer: answer.clone() })
    })
}

fn share_task(work: TaskFuture) -> impl Fn() -> TaskFuture {
    let code = Some(work);
    let once = Arc::new(Mutex::new(Once::<_, TaskResult> { code, outcome: None }));
    move || -> TaskFuture {
        let once = once.clone();
        Box::pin(async move {
            let code = lock(&once).code.take();
            if let Some(code) = code {
                let result = code.await;
                lock(&once).outcome = Some(result);
            }
            let stopped = "a rewind has stopped this task, and it cannot start a second time";
            lock(&once).outcome.clone().unwrap_or(Err(stopped.into()))
        })
    }
}

/// Takes the code out of `update`.
fn share_update(update: &mut SharedUpdate) -> impl Fn() -> SharedUpdate + use<> {
    let (kind, name) = (update.kind, update.name);
    let code = Some(std::mem::replace(&mut update.apply, Box::new(|_| Ok(()))));
    let once = Arc::new(Mutex::new(Once::<_, (Option<u64>, Box<dyn SharedValue>)> {
        code,
        outcome: None,
    }));
    move || {
        let once = once.clone();
        let apply = move |value: &mut Box<dyn SharedValue>| {
            let (mut tape, mut once) = (Tape::default(), lock(&once));
            let before = value.write(&mut tape).ok().map(|()| tape.digest());
            if let Some(code) = once.code.take() {
                code(value)?;
                once.outcome = Some((before, value.copy()));
            }
            let outcome = once.outcome.as_ref().filter(|it| it.0 == before).ok_or(
                "this update of a shared value was dropped. It waited for a transition, a rewind \
                 went back into that, and the value then differed from the one that it first ran \
                 on. Make the update in a later frame, or before the transition.",
            )?;
            *value = outcome.1.copy();
            Ok(())
        };
        SharedUpdate { kind, name, apply: Box::new(apply) }
    }
}
