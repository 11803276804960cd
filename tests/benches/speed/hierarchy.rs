//! Building and taking apart a large hierarchy, one entity at a time.

use greenroom::prelude::*;

use crate::{
    empty::Empty,
    harness::{self, BlockingGame},
    job::Job,
    method,
};

pub(crate) const DESTROY: Job = Job::new("destroy-children", 3_000, |count| {
    time_changes(count, attach_all, |cx, _, children| {
        scattered(children).for_each(|child| cx.world.destroy(child));
    })
});

pub(crate) const CLEAR: Job = Job::new("clear-parent", 3_000, |count| {
    time_changes(count, attach_all, |cx, _, children| {
        scattered(children).for_each(|child| cx.world.clear_parent(child));
    })
});

pub(crate) const MOVE: Job = Job::new("change-parent", 3_000, |count| {
    time_changes(count, attach_all, |cx, _, children| {
        let other = cx.world.spawn(());
        scattered(children).for_each(|child| cx.world.set_parent(child, other));
    })
});

/// Builds one chain from its deepest entity up, and another from its root down, out of links that
/// already have a child. Then destroys each, deepest entity first.
pub(crate) const CHAIN: Job = Job::new("chains", 3_000, |count| {
    time_changes(
        count,
        |_, _, _| (),
        |cx, _, links| {
            let (upward, downward) = links.split_at(links.len() / 2);
            upward.windows(2).rev().for_each(|pair| cx.world.set_parent(pair[1], pair[0]));
            for pair in downward.windows(2) {
                let leaf = cx.world.spawn(());
                cx.world.set_parent(leaf, pair[1]);
                cx.world.set_parent(pair[1], pair[0]);
            }
            links.iter().rev().for_each(|&link| cx.world.destroy(link));
        },
    )
});

/// Changes the hierarchy. The arguments are a parent, and entities that may become its children.
type Change = fn(&mut Cx, Entity, &[Entity]);

fn attach_all(cx: &mut Cx, parent: Entity, children: &[Entity]) {
    children.iter().for_each(|&child| cx.world.set_parent(child, parent));
}

/// Yields every third entity first, so that most are removed from the middle of the list of
/// children.
fn scattered(all: &[Entity]) -> impl Iterator<Item = Entity> {
    (0..3).flat_map(|first| all.iter().skip(first).step_by(3).copied())
}

/// Times `change`, after an untimed `prepare`. The time includes the end of the callback, which is
/// when destroyed entities are removed.
fn time_changes(count: usize, prepare: Change, change: Change) -> f64 {
    method::median_of(|| {
        let mut game = BlockingGame::start(harness::game(), Empty);
        let (parent, children) = game.with(move |_: &mut Empty, cx| {
            let parent = cx.world.spawn(());
            let children = Vec::from_iter((0..count).map(|_| cx.world.spawn(())));
            prepare(cx, parent, &children);
            (parent, children)
        });
        method::seconds(|| game.with(move |_: &mut Empty, cx| change(cx, parent, &children)))
    })
}
