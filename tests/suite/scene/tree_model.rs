//! Random changes to the tree against plain lists.

use greenroom::prelude::*;
use proptest::{collection::vec, prelude::*};

use crate::support::{Blank, InScene, Outcome, block_on, game, seeded};

const ENTITIES: usize = 8;

#[derive(Clone, Copy, Debug)]
enum Act {
    Attach {
        child: usize,
        parent: usize,
    },
    Detach(usize),
    Pause(usize, bool),
    /// Destroys it, and spawns others in place of all who died.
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

    fn lineage(&self, entity: usize) -> Vec<usize> {
        std::iter::successors(Some(entity), |&it| self.parent(it)).collect()
    }

    fn detach(&mut self, child: usize) {
        self.children.iter_mut().for_each(|list| list.retain(|&it| it != child));
    }

    fn apply(&mut self, act: Act) {
        match act {
            Act::Attach { child, parent } if self.lineage(parent).contains(&child) => {}
            Act::Attach { child, parent } => {
                self.detach(child);
                self.children[parent].push(child);
            }
            Act::Detach(child) => self.detach(child),
            Act::Pause(entity, paused) => self.paused[entity] = paused,
            Act::Destroy(entity) => {
                self.detach(entity);
                self.paused[entity] = false;
                self.children[entity]
                    .clone()
                    .into_iter()
                    .for_each(|it| self.apply(Act::Destroy(it)));
            }
            Act::SaveAndLoad => {}
        }
    }
}

fn perform(cx: &mut Cx, act: Act, ids: [Entity; ENTITIES]) -> [Entity; ENTITIES] {
    match act {
        Act::Attach { child, parent } => cx.world.set_parent(ids[child], ids[parent]),
        Act::Detach(child) => cx.world.clear_parent(ids[child]),
        Act::Pause(entity, paused) => cx.world.set_paused(ids[entity], paused),
        Act::Destroy(entity) => cx.world.destroy(ids[entity]),
        Act::SaveAndLoad => {}
    }
    ids.map(|id| if cx.world.is_alive(id) { id } else { cx.world.spawn(()) })
}

async fn play(acts: Vec<Act>) -> Outcome {
    // A cycle is a fault, and must change nothing.
    let mut game = game().scene::<Blank>().collect_faults().headless(Blank).await?;
    let mut ids = game.cx(|cx| std::array::from_fn(|_| cx.world.spawn(()))).await?;
    let mut model = Model::default();
    for act in acts {
        ids = game.cx(move |cx| perform(cx, act, ids)).await?;
        model.apply(act);
        if let Act::SaveAndLoad = act {
            game.save("slot").await?;
            game.load("slot").await?;
        }
        let look =
            |cx: &mut Cx, id| (cx.world.parent(id), cx.world.children(id), cx.world.is_paused(id));
        let expected = std::array::from_fn(|it| {
            let children = model.children[it].iter().map(|&child| ids[child]).collect();
            let paused = model.lineage(it).into_iter().any(|it| model.paused[it]);
            (model.parent(it).map(|parent| ids[parent]), children, paused)
        });
        assert_eq!(game.cx(move |cx| ids.map(|id| look(cx, id))).await?, expected);
    }
    Ok(())
}

#[test]
fn any_mix_of_changes_keeps_the_order_of_children_and_who_is_paused() {
    let entity = || 0..ENTITIES;
    let parent = prop_oneof![Just(0), entity()];
    let act = prop_oneof![
        10 => (entity(), parent).prop_map(|(child, parent)| Act::Attach { child, parent }),
        2 => entity().prop_map(Act::Detach),
        3 => (entity(), any::<bool>()).prop_map(|(entity, paused)| Act::Pause(entity, paused)),
        2 => entity().prop_map(Act::Destroy),
        1 => Just(Act::SaveAndLoad),
    ];
    seeded(80).run(&vec(act, 1..50), |acts| Ok(block_on(play(acts))?)).unwrap();
}
