//! Where each entity is in its life.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
};

use hecs::Entity;
use smallvec::{SmallVec, smallvec};

use super::tree::Tree;

const FREE: u8 = 1;
const DYING: u8 = 1 << 1;
const NEWBORN: u8 = 1 << 2;
const UNANNOUNCED: u8 = 1 << 3;
/// It or an ancestor is paused.
const HELD: u8 = 1 << 4;

/// Indexed by an entity's slot.
#[derive(Default)]
pub(super) struct Lives {
    /// Apart from the rest, since `each` reads one for every row. A row may destroy, hence the cells.
    flags: Vec<Cell<u8>>,
    slots: Vec<Slot>,
    /// A copy of hecs's free list, so that a row can tell the id of a spawn while hecs is borrowed.
    pub(super) free: Vec<Entity>,
    pub(super) births: u64,
    newborn: Vec<Entity>,
    /// Those that the stage has yet to hear of.
    dying: RefCell<Vec<Entity>>,
    pub(super) dying_count: Cell<usize>,
    pub(super) tree: Tree,
    pub(super) paused: BTreeSet<Entity>,
    pub(super) held: BTreeSet<Entity>,
    pub(super) show_dying: bool,
}

#[derive(Clone, Copy)]
struct Slot {
    entity: Entity,
    spawn_order: u64,
}

impl Lives {
    #[inline]
    fn flags(&self, entity: Entity) -> u8 {
        let index = entity.id() as usize;
        match self.slots.get(index) {
            Some(slot) if slot.entity == entity => self.flags[index].get(),
            _ => FREE,
        }
    }

    fn set(&self, entity: Entity, flag: u8, on: bool) {
        if self.exists(entity) {
            self.flags[entity.id() as usize]
                .update(|all| if on { all | flag } else { all & !flag });
        }
    }

    #[inline]
    pub(super) fn exists(&self, entity: Entity) -> bool {
        self.flags(entity) & FREE == 0
    }

    #[inline]
    pub(super) fn is_alive(&self, entity: Entity) -> bool {
        self.flags(entity) & (FREE | DYING) == 0
    }

    #[inline]
    pub(super) fn is_readable(&self, entity: Entity) -> bool {
        if self.show_dying { self.exists(entity) } else { self.is_alive(entity) }
    }

    /// Neither dying, held nor newborn. Only for an entity that exists.
    #[inline]
    pub(super) fn is_active(&self, entity: Entity) -> bool {
        self.active_test()(entity)
    }

    /// The same for a loop, which can keep it in registers.
    #[inline]
    pub(super) fn active_test(&self) -> impl Fn(Entity) -> bool {
        let flags = &*self.flags;
        move |entity| flags.get(entity.id() as usize).is_some_and(|flags| flags.get() == 0)
    }

    /// Only for an entity that exists.
    #[inline]
    pub(super) fn is_dying(&self, entity: Entity) -> bool {
        self.flags.get(entity.id() as usize).is_some_and(|flags| flags.get() & DYING != 0)
    }

    pub(super) fn has_newborn(&self) -> bool {
        !self.newborn.is_empty()
    }

    #[inline]
    pub(super) fn is_just_spawned(&self, entity: Entity) -> bool {
        self.flags(entity) & NEWBORN != 0
    }

    #[inline]
    pub(super) fn is_held(&self, entity: Entity) -> bool {
        self.flags(entity) & HELD != 0
    }

    pub(super) fn is_announced(&self, entity: Entity) -> bool {
        self.flags(entity) & UNANNOUNCED == 0
    }

    #[inline]
    pub(super) fn spawn_order(&self, entity: Entity) -> u64 {
        self.slots.get(entity.id() as usize).map_or(0, |slot| slot.spawn_order)
    }

    /// Who lives in a slot that a table lists.
    #[inline]
    pub(super) fn in_slot(&self, slot: u32) -> Entity {
        self.slots[slot as usize].entity
    }

    /// The id that hecs will give to the spawn after `earlier` others.
    pub(super) fn foresee(&self, earlier: usize) -> Entity {
        self.free.iter().rev().nth(earlier).copied().unwrap_or_else(|| {
            let index = self.slots.len() + earlier - self.free.len();
            Entity::from_bits(1 << 32 | index as u64).unwrap_or(Entity::DANGLING)
        })
    }

    pub(super) fn add(&mut self, entity: Entity) {
        debug_assert_eq!(entity, self.foresee(0), "hecs hands out ids in another order");
        self.free.pop();
        self.occupy(entity, self.births);
        self.flags[entity.id() as usize].set(NEWBORN | UNANNOUNCED);
        self.births = self.births.wrapping_add(1);
        self.newborn.push(entity);
    }

    #[inline]
    pub(super) fn occupy(&mut self, entity: Entity, spawn_order: u64) {
        let (index, slot) = (entity.id() as usize, Slot { entity, spawn_order });
        if index == self.slots.len() {
            self.slots.push(slot);
            return self.flags.push(Cell::new(0));
        } else if index > self.slots.len() {
            self.slots.resize(index + 1, slot);
            self.flags.resize(index + 1, Cell::new(FREE));
        }
        self.slots[index] = slot;
        self.flags[index].set(0);
    }

    /// For a restored world: every slot that no entity occupies.
    pub(super) fn set_free(&mut self, free: Vec<Entity>) {
        for &entity in &free {
            self.occupy(entity, 0);
            self.set(entity, FREE, true);
        }
        self.free = free;
    }

    pub(super) fn announce(&mut self, entity: Entity) {
        self.set(entity, UNANNOUNCED, false);
    }

    pub(super) fn activate_spawned(&mut self) {
        self.newborn.iter().for_each(|&entity| self.set(entity, NEWBORN, false));
        self.newborn.clear();
    }

    pub(super) fn kill(&self, entity: Entity) {
        if !self.is_alive(entity) {
            return;
        }
        // All that is below a dying entity is dying already.
        for doomed in self.tree.children_first(entity, |it| self.is_alive(it)) {
            self.set(doomed, DYING, true);
            self.dying.borrow_mut().push(doomed);
            self.dying_count.update(|count| count + 1);
        }
    }

    #[inline]
    pub(super) fn has_dying(&self) -> bool {
        !self.dying.borrow().is_empty()
    }

    pub(super) fn take_dying(&mut self) -> Vec<Entity> {
        self.dying.take()
    }

    pub(super) fn free(&mut self, entity: Entity) {
        self.tree.remove(entity);
        self.paused.remove(&entity);
        self.held.remove(&entity);
        self.set(entity, FREE, true);
        self.dying_count.update(|count| count - 1);
        let next_life = Entity::from_bits(entity.to_bits().get().wrapping_add(1 << 32));
        self.free.extend(next_life.or(Entity::from_bits(1 << 32 | u64::from(entity.id()))));
    }

    /// Works out again who is held, from this entity down to where nothing changes.
    pub(super) fn inherit_pause(&mut self, top: Entity) {
        let mut waiting: SmallVec<[_; 8]> = smallvec![top];
        while let Some(entity) = waiting.pop() {
            let parent_held = self.tree.parent(entity).is_some_and(|parent| self.is_held(parent));
            let held = parent_held || self.paused.contains(&entity);
            let changed = if held { self.held.insert(entity) } else { self.held.remove(&entity) };
            if changed {
                self.set(entity, HELD, held);
                waiting.extend(self.tree.children(entity));
            }
        }
    }
}
