//! Writes a world for a save or a hash, with everything that decides later ids and query order.

use std::any::TypeId;

use greenroom_protocol::value::{Hasher, Tape, ValueError};
use hecs::Archetype;

use super::{World, component_types::ComponentType};

impl World {
    /// Every component type that the world holds or has held. A type that no entity has any more
    /// still counts, since its empty table affects query order and so is saved.
    pub(crate) fn component_types(&self) -> impl Iterator<Item = (TypeId, &'static str)> {
        self.store().types.all()
    }

    /// Writes all but the entities, which have null in their place.
    pub(crate) fn write(&self, tape: &mut Tape) -> Result<(), ValueError> {
        let store = self.store();
        tape.record(|tape| {
            tape.field("entities", &())?;
            let names = |table| Vec::from_iter(self.layout(table).into_iter().map(|it| it.name()));
            tape.field("layouts", &Vec::from_iter(store.ecs.archetypes().map(names)))?;
            tape.field("free", &store.states.free)?;
            tape.field("births", &store.states.spawn_count)?;
            tape.field("children", &store.states.tree.child_lists())?;
            tape.field("paused", &store.states.paused)?;
            tape.field("time_scales", &Vec::from_iter(&store.time_scales))
        })
    }

    /// Writes the list of entities, in the order that hecs visits them.
    pub(crate) fn write_entities(&self, tape: &mut Tape) -> Result<(), ValueError> {
        let mut tables = self.store().ecs.archetypes();
        tape.list(|tape| tables.try_for_each(|table| self.write_table(table, tape)))
    }

    /// Hashes what `write_entities` would write, a column at a time.
    pub(crate) fn hash_entities(&self) -> Result<u64, ValueError> {
        let (mut hasher, states) = (Hasher::default(), &self.store().states);
        for table in self.store().ecs.archetypes() {
            hasher.mix(table.len().into());
            for entity in table.ids().iter().map(|&slot| states.entity_in_slot(slot)) {
                hasher.mix(entity.to_bits().get());
                hasher.mix(states.spawn_order(entity));
            }
            for component in self.layout(table).into_iter().filter(|_| !table.is_empty()) {
                hasher
                    .mix((component.hash)(table).map_err(|error| error.inside(component.name()))?);
            }
        }
        Ok(hasher.finish())
    }

    /// A table's types, sorted by name because hecs's order of types differs between builds.
    pub(super) fn layout(&self, table: &Archetype) -> Vec<&ComponentType> {
        let types = &self.store().types;
        let mut layout = Vec::from_iter(table.component_types().filter_map(|kind| types.get(kind)));
        layout.sort_by_key(|component| component.name());
        layout
    }

    fn write_table(&self, table: &Archetype, tape: &mut Tape) -> Result<(), ValueError> {
        let columns = self.layout(table).into_iter();
        let layout =
            Vec::from_iter(columns.filter_map(|it| Some((it.name(), (it.column)(table)?))));
        let states = &self.store().states;
        let rows = table.ids().iter().map(|&slot| states.entity_in_slot(slot)).enumerate();
        rows.filter(|&(_, entity)| !states.is_dying(entity)).try_for_each(|(row, entity)| {
            tape.record(|tape| {
                tape.field("id", &entity)?;
                tape.field("born", &states.spawn_order(entity))?;
                tape.key("components").record(|tape| {
                    layout.iter().try_for_each(|(name, write)| {
                        write(row, tape.key(name)).map_err(|error| error.inside(name))
                    })
                })
            })
        })
    }
}
