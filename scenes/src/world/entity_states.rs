//! The state of each entity: just spawned, active, paused, dying or despawned.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
};

use hecs::Entity;
use smallvec::{SmallVec, smallvec};

use super::tree::Tree;

/// No entity is in the slot.
const FREE: u8 = 1;
/// The entity is destroyed, but not yet despawned.
const DYING: u8 = 1 << 1;
/// The entity is not updated yet, since it was spawned in the present frame or hook.
const JUST_SPAWNED: u8 = 1 << 2;
/// The scene instance has not yet taken the entity's `Addition`.
const UNANNOUNCED: u8 = 1 << 3;
/// The entity or one of its ancestors is paused.
const PAUSED: u8 = 1 << 4;

/// What greenroom tracks for each entity, beside its components.
#[derive(Clone, Default)]
pub(super) struct EntityStates {
    /// Indexed by slot, and kept apart from `slots` because `each` reads one for every row.
    flags: Vec<Flags>,
    slots: Vec<Slot>,
    /// A copy of hecs's free list, so that a `Row` can predict the id of a spawn while hecs is
    /// borrowed.
    pub(super) free: Vec<Entity>,
    /// How many entities have ever been spawned, which is the next entity's `spawn_order`.
    pub(super) spawn_count: u64,
    just_spawned: Vec<Entity>,
    /// The destroyed entities that the scene instance has not taken yet.
    dying: RefCell<Vec<Entity>>,
    /// How many entities are destroyed but not yet despawned, whether taken or not.
    pub(super) dying_count: Cell<usize>,
    pub(super) tree: Tree,
    /// The entities that the game has paused itself.
    pub(super) paused: BTreeSet<Entity>,
    /// The entities in `paused`, and all of their descendants.
    pub(super) effectively_paused: BTreeSet<Entity>,
    pub(super) is_dying_readable: bool,
}

/// One slot's flags. A `Row` changes them through a shared reference, and helper threads read them.
/// Those two never happen at once.
struct Flags(AtomicU8);

impl Flags {
    #[inline]
    fn new(flags: u8) -> Self {
        Self(AtomicU8::new(flags))
    }

    #[inline]
    fn get(&self) -> u8 {
        self.0.load(Relaxed)
    }

    #[inline]
    fn set(&self, flags: u8) {
        self.0.store(flags, Relaxed);
    }
}

impl Clone for Flags {
    #[inline]
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}

/// The part of [`EntityStates`] that a loop can keep in registers, and that several threads can
/// read. An entity that is passed to it must
/// exist, since its generation is not checked.
#[derive(Clone, Copy)]
pub(super) struct StatesView<'a> {
    flags: &'a [Flags],
    slots: &'a [Slot],
    pub(super) tree: &'a Tree,
}

impl StatesView<'_> {
    #[inline]
    pub(super) fn is_active(self, entity: Entity) -> bool {
        self.flags.get(entity.id() as usize).is_some_and(|flags| flags.get() == 0)
    }

    #[inline]
    pub(super) fn is_dying(self, entity: Entity) -> bool {
        self.flags.get(entity.id() as usize).is_some_and(|flags| flags.get() & DYING != 0)
    }

    #[inline]
    pub(super) fn spawn_order(self, entity: Entity) -> u64 {
        self.slots.get(entity.id() as usize).map_or(0, |slot| slot.spawn_order)
    }
}

#[derive(Clone, Copy)]
struct Slot {
    entity: Entity,
    spawn_order: u64,
}

impl EntityStates {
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
            let flags = &self.flags[entity.id() as usize];
            flags.set(if on { flags.get() | flag } else { flags.get() & !flag });
        }
    }

    #[inline]
    pub(super) fn view(&self) -> StatesView<'_> {
        StatesView { flags: &self.flags, slots: &self.slots, tree: &self.tree }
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
        if self.is_dying_readable { self.exists(entity) } else { self.is_alive(entity) }
    }

    /// Whether the entity is updated: it is not dying, paused or just spawned. The entity must
    /// exist, since its generation is not checked.
    #[inline]
    pub(super) fn is_active(&self, entity: Entity) -> bool {
        self.view().is_active(entity)
    }

    /// The entity must exist, since its generation is not checked.
    #[inline]
    pub(super) fn is_dying(&self, entity: Entity) -> bool {
        self.view().is_dying(entity)
    }

    pub(super) fn has_just_spawned(&self) -> bool {
        !self.just_spawned.is_empty()
    }

    #[inline]
    pub(super) fn is_just_spawned(&self, entity: Entity) -> bool {
        self.flags(entity) & JUST_SPAWNED != 0
    }

    #[inline]
    pub(super) fn is_paused(&self, entity: Entity) -> bool {
        self.flags(entity) & PAUSED != 0
    }

    pub(super) fn is_announced(&self, entity: Entity) -> bool {
        self.flags(entity) & UNANNOUNCED == 0
    }

    #[inline]
    pub(super) fn spawn_order(&self, entity: Entity) -> u64 {
        self.view().spawn_order(entity)
    }

    /// The entity in a slot, which must be one that a hecs table lists.
    #[inline]
    pub(super) fn entity_in_slot(&self, slot: u32) -> Entity {
        self.slots[slot as usize].entity
    }

    /// The id that hecs will give to a new entity, if `earlier` others are spawned before it.
    pub(super) fn predict_id(&self, earlier: usize) -> Entity {
        self.free.iter().rev().nth(earlier).copied().unwrap_or_else(|| {
            let index = self.slots.len() + earlier - self.free.len();
            Entity::from_bits(1 << 32 | index as u64).unwrap_or(Entity::DANGLING)
        })
    }

    pub(super) fn add(&mut self, entity: Entity) {
        debug_assert_eq!(entity, self.predict_id(0), "hecs hands out ids in another order");
        self.free.pop();
        self.occupy(entity, self.spawn_count);
        self.flags[entity.id() as usize].set(JUST_SPAWNED | UNANNOUNCED);
        self.spawn_count = self.spawn_count.wrapping_add(1);
        self.just_spawned.push(entity);
    }

    #[inline]
    pub(super) fn occupy(&mut self, entity: Entity, spawn_order: u64) {
        let (index, slot) = (entity.id() as usize, Slot { entity, spawn_order });
        if index == self.slots.len() {
            self.slots.push(slot);
            return self.flags.push(Flags::new(0));
        } else if index > self.slots.len() {
            self.slots.resize(index + 1, slot);
            self.flags.resize(index + 1, Flags::new(FREE));
        }
        self.slots[index] = slot;
        self.flags[index].set(0);
    }

    /// Sets the free list of a restored world. It must list every slot that no entity occupies.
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
        self.just_spawned.iter().for_each(|&entity| self.set(entity, JUST_SPAWNED, false));
        self.just_spawned.clear();
    }

    /// Marks a live entity and its descendants as dying.
    pub(super) fn mark_dying(&self, entity: Entity) {
        if !self.is_alive(entity) {
            return;
        }
        // The descendants of a dying entity are dying already, so the walk skips its branch.
        for member in self.tree.children_first(entity, |it| self.is_alive(it)) {
            self.set(member, DYING, true);
            self.dying.borrow_mut().push(member);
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

    /// Frees the slot of a dying entity, and advances its generation just as hecs does.
    pub(super) fn free(&mut self, entity: Entity) {
        self.tree.remove(entity);
        self.paused.remove(&entity);
        self.effectively_paused.remove(&entity);
        self.set(entity, FREE, true);
        self.dying_count.update(|count| count - 1);
        let next_generation = Entity::from_bits(entity.to_bits().get().wrapping_add(1 << 32));
        self.free.extend(next_generation.or(Entity::from_bits(1 << 32 | u64::from(entity.id()))));
    }

    /// Updates which entities are effectively paused, from `top` down to where nothing changes.
    pub(super) fn propagate_pause(&mut self, top: Entity) {
        let mut stack: SmallVec<[_; 8]> = smallvec![top];
        while let Some(entity) = stack.pop() {
            let is_parent_paused =
                self.tree.parent(entity).is_some_and(|parent| self.is_paused(parent));
            let is_paused = is_parent_paused || self.paused.contains(&entity);
            let changed = if is_paused {
                self.effectively_paused.insert(entity)
            } else {
                self.effectively_paused.remove(&entity)
            };
            if changed {
                self.set(entity, PAUSED, is_paused);
                stack.extend(self.tree.children(entity));
            }
        }
    }
}
