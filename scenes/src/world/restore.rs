//! Reading a world back, with the same ids, free slots and query order.

use greenroom_protocol::value::{self, Json, ValueError};
use hecs::{ColumnBatchType, Entity, EntityBuilder};

use super::TypesByName;
use super::{World, store::Store};

/// The most entity slots, live and free, in one scene of a save.
const MOST_SLOTS: usize = 1 << 24;
/// How many slots a save may leave unlisted, as an edit that deletes entities does. Every slot takes
/// memory, so without this limit one large id in a small file would take gigabytes.
const MOST_UNLISTED: usize = 256;

impl World {
    /// Only for a world that has had no entity.
    pub(crate) fn read(&mut self, json: &Json, known: &TypesByName) -> Result<(), ValueError> {
        let live = value::items(json, "entities", |entity| value::field::<Entity>(entity, "id"))?;
        let free = with_unlisted_slots(&live, value::field(json, "free")?)?;
        let store = self.store_mut();
        for layout in value::field::<Vec<Vec<String>>>(json, "layouts")? {
            store.add_empty_table(&layout, known);
        }
        let mut builder = EntityBuilder::new();
        value::items(json, "entities", |entity| store.read_entity(entity, known, &mut builder))?;
        store.ecs.set_freelist(&free);
        store.lives.set_free(free);
        store.lives.births = value::field(json, "births")?;
        store.read_relations(json)
    }
}

/// Checks the ids, and returns the free list with any slot that neither list has.
fn with_unlisted_slots(live: &[Entity], free: Vec<Entity>) -> Result<Vec<Entity>, ValueError> {
    let listed = live.len() + free.len();
    let slots = live.iter().chain(&free).map(|entity| entity.id() as usize + 1).max().unwrap_or(0);
    let most = (listed * 2 + MOST_UNLISTED).min(MOST_SLOTS);
    if slots > most {
        return Err(ValueError::new(format!(
            "an entity id in slot {}, past the limit of {most} slots for a list of {listed} entities",
            slots - 1
        )));
    }
    let mut taken = vec![false; slots];
    for entity in live.iter().chain(&free) {
        if std::mem::replace(&mut taken[entity.id() as usize], true) {
            return Err(ValueError::new(format!("two entities in the slot of {entity:?}")));
        }
    }
    // A high generation, so that a reference to what lived in the slot stays dead.
    let unlisted = (0..).zip(taken).filter(|(_, taken)| !taken);
    let unlisted = unlisted.filter_map(|(slot, _): (u64, _)| Entity::from_bits(1 << 63 | slot));
    Ok(unlisted.chain(free).collect())
}

impl Store {
    /// hecs visits tables in the order that they were made. One whose types are gone is not needed.
    fn add_empty_table(&mut self, layout: &[String], known: &TypesByName) {
        let Ok(types) = layout.iter().map(|name| known.get(name)).collect::<Result<Vec<_>, _>>()
        else {
            return;
        };
        let mut table = ColumnBatchType::new();
        types.iter().for_each(|component| (component.declare)(&mut table, &mut self.types));
        if let Ok(table) = table.into_batch(0).build() {
            self.ecs.spawn_column_batch(table);
        }
    }

    fn read_entity(
        &mut self,
        json: &Json,
        known: &TypesByName,
        builder: &mut EntityBuilder,
    ) -> Result<(), ValueError> {
        let (entity, born) = (value::field(json, "id")?, value::field(json, "born")?);
        value::members(json, "components", |name, it| {
            (known.get(name)?.read_component)(it, builder)
        })?;
        let tables = self.ecs.archetypes_generation();
        // `spawn_at` searches the free list, so the list holds only this entity meanwhile.
        self.ecs.set_freelist(&[entity]);
        self.ecs.spawn_at(entity, builder.build());
        self.lives.occupy(entity, born);
        if self.ecs.archetypes_generation() == tables {
            return Ok(());
        }
        // A migration has given it a layout that the save did not list.
        value::members(json, "components", |name, _| {
            (known.get(name)?.declare)(&mut ColumnBatchType::new(), &mut self.types);
            Ok(())
        })
    }

    /// What is said of an entity that a migration has removed is ignored.
    fn read_relations(&mut self, json: &Json) -> Result<(), ValueError> {
        let lives = &mut self.lives;
        let mut families: Vec<(Entity, Vec<Entity>)> = value::field(json, "children")?;
        families.retain(|(parent, _)| lives.is_alive(*parent));
        families.iter_mut().for_each(|(_, children)| children.retain(|&it| lives.is_alive(it)));
        if !lives.tree.fill(families) {
            return Err(
                ValueError::new("an entity with two parents, or a cycle").inside("children")
            );
        }
        lives.paused = value::field(json, "paused")?;
        lives.paused = lives.paused.iter().copied().filter(|&it| lives.is_alive(it)).collect();
        lives.paused.clone().into_iter().for_each(|paused| lives.inherit_pause(paused));

        let scales: Vec<(Entity, f32)> = value::field(json, "time_scales")?;
        self.time_scales = scales.into_iter().filter(|(it, _)| lives.is_alive(*it)).collect();
        Ok(())
    }
}
