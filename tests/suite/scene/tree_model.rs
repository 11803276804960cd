//! Checks random changes to the entity tree against a model made of plain lists.

use greenroom::prelude::*;
use proptest::{collection::vec, prelude::*};

use crate::support::{Blank, InScene, Outcome, block_on, game, seeded};

const ENTITIES: usize = 8;

#[derive(Clone, Copy, Debug)]
enum Action {
    Attach {
        child: usize,
        parent: usize,
    },
    Detach(usize),
    Pause(usize, bool),
    /// Destroys the entity and its descendants, and spawns new entities in their places.
    Destroy(usize),
    SaveAndLoad,
}

#[derive(Default)]
struct Model {
    children: [Vec<usize>; ENTITIES],
    paused: [bool; ENTITIES],
}

impl Model {
    fn parent(&self, child: usize) -> Option<usize> {
        self.children.iter().position(|list| list.contains(&child))
    }

    fn self_and_ancestors(&self, entity: usize) -> Vec<usize> {
        std::iter::successors(Some(entity), |&it| self.parent(it)).collect()
    }

    fn detach(&mut self, child: usize) {
        self.children.iter_mut().for_each(|list| list.retain(|&it| it != child));
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Attach { child, parent }
                if self.self_and_ancestors(parent).contains(&child) => {}
            Action::Attach { child, parent } => {
                self.detach(child);
                self.children[parent].push(child);
            }
            Action::Detach(child) => self.detach(child),
            Action::Pause(entity, paused) => self.paused[entity] = paused,
            Action::Destroy(entity) => {
                self.detach(entity);
                self.paused[entity] = false;
                self.children[entity]
                    .clone()
                    .into_iter()
                    .for_each(|it| self.apply(Action::Destroy(it)));
            }
            Action::SaveAndLoad => {}
        }
    }
}

fn perform(cx: &mut Cx, action: Action, ids: [Entity; ENTITIES]) -> [Entity; ENTITIES] {
    match action {
        Action::Attach { child, parent } => cx.world.set_parent(ids[child], ids[parent]),
        Action::Detach(child) => cx.world.clear_parent(ids[child]),
        Action::Pause(entity, paused) => cx.world.set_paused(ids[entity], paused),
        Action::Destroy(entity) => cx.world.destroy(ids[entity]),
        Action::SaveAndLoad => {}
    }
    ids.map(|id| if cx.world.is_alive(id) { id } else { cx.world.spawn(()) })
}

async fn check_against_model(actions: Vec<Action>) -> Outcome {
    // Faults are collected because an attachment that would make a cycle is a fault, which must
    // change nothing.
    let mut game = game().scene::<Blank>().collect_faults().headless(Blank).await?;
    let mut ids = game.cx(|cx| std::array::from_fn(|_| cx.world.spawn(()))).await?;
    let mut model = Model::default();
    for action in actions {
        ids = game.cx(move |cx| perform(cx, action, ids)).await?;
        model.apply(action);
        if let Action::SaveAndLoad = action {
            game.save("slot").await?;
            game.load("slot").await?;
        }
        let read_state =
            |cx: &mut Cx, id| (cx.world.parent(id), cx.world.children(id), cx.world.is_paused(id));
        let expected = std::array::from_fn(|it| {
            let children = model.children[it].iter().map(|&child| ids[child]).collect();
            let paused = model.self_and_ancestors(it).into_iter().any(|it| model.paused[it]);
            (model.parent(it).map(|parent| ids[parent]), children, paused)
        });
        assert_eq!(game.cx(move |cx| ids.map(|id| read_state(cx, id))).await?, expected);
    }
    Ok(())
}

#[test]
fn any_mix_of_changes_keeps_the_order_of_children_and_who_is_paused() {
    let entity = || 0..ENTITIES;
    let parent = prop_oneof![Just(0), entity()];
    let action = prop_oneof![
        10 => (entity(), parent).prop_map(|(child, parent)| Action::Attach { child, parent }),
        2 => entity().prop_map(Action::Detach),
        3 => (entity(), any::<bool>()).prop_map(|(entity, paused)| Action::Pause(entity, paused)),
        2 => entity().prop_map(Action::Destroy),
        1 => Just(Action::SaveAndLoad),
    ];
    seeded(80)
        .run(&vec(action, 1..50), |actions| Ok(block_on(check_against_model(actions))?))
        .unwrap();
}
