//! Reads a saved world back, with the same ids, free slots and query order.

use greenroom_protocol::value::{self, Json, Reader, Tape, ValueError};
use hecs::{ColumnBatchType, Entity, EntityBuilder};
use serde::de::DeserializeOwned;

use super::{TypesByName, World, store::Store};

/// The most entity slots, live and free, in one scene of a save.
const MAX_SLOTS: usize = 1 << 24;
/// How many slots a save may leave unlisted, as an edit that deletes entities does. Every slot takes
/// memory, so without this limit one large id in a small file would take gigabytes.
const MAX_UNLISTED_SLOTS: usize = 256;

impl World {
    /// Fills the world from a save. The world must never have had an entity. `entities` is the list
    /// as plain JSON on a tape, if `json` lacks it.
    pub(crate) fn read(
        &mut self,
        json: &Json,
        entities: Option<Reader<'_>>,
        registered: &TypesByName,
    ) -> Result<(), ValueError> {
        let own = if entities.is_none() { Tape::of(&json["entities"])? } else { Tape::default() };
        let mut entities = entities.unwrap_or(own.reader());
        entities.items().ok_or_else(|| ValueError::new("missing list `entities`"))?;
        let (mut live, mut saved) = (Vec::new(), Vec::new());
        let listed = entities.each_item(|reader| {
            live.push(field(*reader, "id")?);
            saved.push((*reader, reader.skip()));
            Ok(())
        });
        listed.map_err(|error| error.inside("entities"))?;
        let free = with_unlisted_slots(&live, value::field(json, "free")?)?;
        let store = self.store_mut();
        for layout in value::field::<Vec<Vec<String>>>(json, "layouts")? {
            store.add_empty_table(&layout, registered);
        }
        let mut builder = EntityBuilder::new();
        for (index, (mut reader, may_have_escapes)) in saved.into_iter().enumerate() {
            let unescaped = may_have_escapes.then(|| reader.read().map(|it| Tape::from_json(&it)));
            let unescaped = unescaped.transpose()?;
            let reader = unescaped.as_ref().map_or(reader, Tape::reader);
            let read = store.read_entity(reader, registered, &mut builder);
            read.map_err(|error| error.inside(index).inside("entities"))?;
        }
        store.ecs.set_freelist(&free);
        store.states.set_free(free);
        store.states.spawn_count = value::field(json, "births")?;
        store.read_relations(json)
    }
}

fn field<T: DeserializeOwned>(object: Reader<'_>, key: &str) -> Result<T, ValueError> {
    let member =
        object.member(key).ok_or_else(|| ValueError::new(format!("missing field `{key}`")));
    member?.read().map_err(|error| error.inside(key))
}

/// Checks the saved ids, and returns the free list, extended with every slot that is in neither
/// `live` nor `free`.
fn with_unlisted_slots(live: &[Entity], free: Vec<Entity>) -> Result<Vec<Entity>, ValueError> {
    let listed = live.len() + free.len();
    let slots = live.iter().chain(&free).map(|entity| entity.id() as usize + 1).max().unwrap_or(0);
    let most = (listed * 2 + MAX_UNLISTED_SLOTS).min(MAX_SLOTS);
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
    // An unlisted slot gets a high generation, so that the id of its former entity stays dead.
    let unlisted = (0..).zip(taken).filter(|(_, taken)| !taken);
    let unlisted = unlisted.filter_map(|(slot, _): (u64, _)| Entity::from_bits(1 << 63 | slot));
    Ok(unlisted.chain(free).collect())
}

impl Store {
    /// Makes a saved table ahead of its entities, since hecs visits tables in the order that they
    /// were made. A table is skipped if one of its types is no longer registered.
    fn add_empty_table(&mut self, layout: &[String], registered: &TypesByName) {
        let Ok(types) =
            layout.iter().map(|name| registered.get(name)).collect::<Result<Vec<_>, _>>()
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
        saved: Reader<'_>,
        registered: &TypesByName,
        builder: &mut EntityBuilder,
    ) -> Result<(), ValueError> {
        let (entity, spawn_order) = (field(saved, "id")?, field(saved, "born")?);
        let components = saved.member("components").filter(|it| it.is_at_object());
        let mut components =
            components.ok_or_else(|| ValueError::new("missing object `components`"))?;
        let read =
            { components }.members(|name, it| (registered.get(name)?.read_component)(it, builder));
        read.map_err(|error| error.inside("components"))?;
        let tables = self.ecs.archetypes_generation();
        // `spawn_at` searches the free list, so the list holds only this entity meanwhile.
        self.ecs.set_freelist(&[entity]);
        self.ecs.spawn_at(entity, builder.build());
        self.states.occupy(entity, spawn_order);
        if self.ecs.archetypes_generation() == tables {
            return Ok(());
        }
        // The entity made a new table, so a migration has given it a set of components that the
        // save did not list. The world may not know their types yet.
        components.members(|name, component| {
            component.skip();
            (registered.get(name)?.declare)(&mut ColumnBatchType::new(), &mut self.types);
            Ok(())
        })
    }

    /// Reads the hierarchy, the pauses and the time scales. It ignores entries for entities that a
    /// migration has removed.
    fn read_relations(&mut self, json: &Json) -> Result<(), ValueError> {
        let states = &mut self.states;
        let mut child_lists: Vec<(Entity, Vec<Entity>)> = value::field(json, "children")?;
        child_lists.retain(|(parent, _)| states.is_alive(*parent));
        child_lists.iter_mut().for_each(|(_, children)| children.retain(|&it| states.is_alive(it)));
        if !states.tree.restore(child_lists) {
            return Err(
                ValueError::new("an entity with two parents, or a cycle").inside("children")
            );
        }
        states.paused = value::field(json, "paused")?;
        states.paused = states.paused.iter().copied().filter(|&it| states.is_alive(it)).collect();
        states.paused.clone().into_iter().for_each(|paused| states.propagate_pause(paused));

        let scales: Vec<(Entity, f32)> = value::field(json, "time_scales")?;
        self.time_scales = scales.into_iter().filter(|(it, _)| states.is_alive(*it)).collect();
        Ok(())
    }
}
