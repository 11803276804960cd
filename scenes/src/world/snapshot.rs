//! Copies a world column by column, and builds it again with the same ids and query order.

use std::collections::BTreeMap;

use greenroom_protocol::value::ValueError;
use hecs::{Archetype, ColumnBatchType, Entity};

use super::{
    ClonedTypes, ComponentTypes, DeltaTimes, World, column_copy::ColumnCopy,
    entity_states::EntityStates, store::Store,
};
use crate::util::catch_panic;

/// What greenroom keeps for each entity beside its components takes about this many bytes.
const BYTES_PER_ENTITY: usize = 40;

pub(crate) struct WorldCopy {
    /// Every table in hecs's order, even an empty one, since that order is the order of queries.
    tables: Vec<TableCopy>,
    states: EntityStates,
    types: ComponentTypes,
    time_scales: BTreeMap<Entity, f32>,
    delta_times: DeltaTimes,
    teleported: Vec<Entity>,
    trail_breaks: Vec<Entity>,
    is_physics_synced: bool,
}

struct TableCopy {
    entities: Vec<Entity>,
    columns: Vec<Box<dyn ColumnCopy>>,
}

/// A world that has been built from a copy, and is ready to take the place of a scene's own.
pub(crate) struct PreparedWorld(Box<Store>);

impl World {
    /// A type in none of the lists of `cloned` is serialised. Nothing may be waiting for delivery.
    pub(crate) fn copy(&self, cloned: &[&ClonedTypes]) -> Result<WorldCopy, ValueError> {
        let Store {
            ecs,
            states,
            types,
            time_scales,
            delta_times,
            teleported,
            trail_breaks,
            is_physics_synced,
            // These are empty between messages.
            additions: _,
            deferred_spawns: _,
            // These are caches.
            last_hint: _,
            last_column: _,
        } = self.store();
        let copier =
            |kind| cloned.iter().find_map(|it| it.get(kind)).or(types.get(kind).map(|it| it.copy));
        let copy_table = |table: &Archetype| {
            let columns = table.component_types().filter_map(copier).map(|copy| copy(table));
            let entities = table.ids().iter().map(|&slot| states.entity_in_slot(slot)).collect();
            Ok(TableCopy { entities, columns: columns.collect::<Result<_, _>>()? })
        };
        Ok(WorldCopy {
            tables: ecs.archetypes().map(copy_table).collect::<Result<_, _>>()?,
            states: states.clone(),
            types: types.clone(),
            time_scales: time_scales.clone(),
            delta_times: delta_times.clone(),
            teleported: teleported.clone(),
            trail_breaks: trail_breaks.clone(),
            is_physics_synced: *is_physics_synced,
        })
    }

    pub(crate) fn set(&mut self, PreparedWorld(mut store): PreparedWorld) {
        std::mem::swap(self.store_mut_untracked(), &mut *store);
        // The old components belong to a time that has been undone, and so does a panic of theirs.
        catch_panic("dropping a component", || drop(store)).ok();
    }

    /// Takes the components out, and leaves a world that is fit only to be [`World::set`].
    pub(crate) fn take_components(&mut self) -> hecs::World {
        std::mem::take(&mut self.store_mut_untracked().ecs)
    }

    /// Puts in components that were taken from a world with the same tables and ids.
    pub(crate) fn set_components(&mut self, components: hecs::World) {
        self.store_mut_untracked().ecs = components;
    }
}

impl WorldCopy {
    pub(crate) fn prepare(&self) -> Result<PreparedWorld, ValueError> {
        let mut ecs = hecs::World::new();
        for TableCopy { entities, columns } in &self.tables {
            let mut layout = ColumnBatchType::new();
            columns.iter().for_each(|column| column.declare(&mut layout));
            let table = layout.into_batch(entities.len().try_into().map_err(ValueError::new)?);
            columns.iter().try_for_each(|column| column.fill(&table))?;
            // hecs gives a batch the ids on its free list, in order.
            ecs.set_freelist(entities);
            ecs.spawn_column_batch(table.build().map_err(ValueError::new)?);
        }
        ecs.set_freelist(&self.states.free);
        Ok(PreparedWorld(Box::new(Store {
            ecs,
            states: self.states.clone(),
            types: self.types.clone(),
            time_scales: self.time_scales.clone(),
            delta_times: self.delta_times.clone(),
            teleported: self.teleported.clone(),
            trail_breaks: self.trail_breaks.clone(),
            is_physics_synced: self.is_physics_synced,
            ..Store::default()
        })))
    }

    /// Roughly how many bytes it takes.
    pub(crate) fn size(&self) -> usize {
        let columns = self.tables.iter().flat_map(|it| &it.columns).map(|it| it.size());
        let slots = self.tables.iter().map(|it| it.entities.len()).sum::<usize>();
        columns.sum::<usize>() + (slots + self.states.free.len()) * BYTES_PER_ENTITY
    }
}
