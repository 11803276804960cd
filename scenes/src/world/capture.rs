//! Writes a world for a save or a hash, with everything that decides later ids and query order.

use std::{any::TypeId, collections::BTreeMap};

use greenroom_protocol::value::{Tape, ValueError};
use hecs::Archetype;

use super::{World, component_types::ColumnWriter};

/// A table's columns, with their names.
type Layout<'a> = Vec<(&'a str, ColumnWriter<'a>)>;

impl World {
    /// Every component type that the world holds or has held. A type that no entity has any more
    /// still counts, since its empty table affects query order and so is saved.
    pub(crate) fn component_types(&self) -> impl Iterator<Item = (TypeId, &'static str)> {
        self.store().types.all()
    }

    pub(crate) fn write(&self, tape: &mut Tape) -> Result<(), ValueError> {
        let store = self.store();
        let name = |(type_id, _)| Some((type_id, (store.types.get(type_id)?.name)()));
        let names: BTreeMap<_, _> = store.types.all().filter_map(name).collect();
        let layouts: Vec<_> = store.ecs.archetypes().map(|it| self.layout(it, &names)).collect();
        tape.record(|tape| {
            // hecs visits archetypes in this order, and each one's rows in theirs.
            let mut tables = store.ecs.archetypes().zip(&layouts);
            tape.key("entities").list(|tape| {
                tables.try_for_each(|(table, layout)| self.write_table(table, layout, tape))
            })?;
            let named = layouts.iter().map(|layout| Vec::from_iter(layout.iter().map(|it| it.0)));
            tape.field("layouts", &named.collect::<Vec<_>>())?;
            tape.field("free", &store.states.free)?;
            tape.field("births", &store.states.spawn_count)?;
            tape.field("children", &store.states.tree.child_lists())?;
            tape.field("paused", &store.states.paused)?;
            tape.field("time_scales", &Vec::from_iter(&store.time_scales))
        })
    }

    /// A table's columns, sorted by name because hecs's order of types differs between builds.
    fn layout<'a>(&self, table: &'a Archetype, names: &'a BTreeMap<TypeId, String>) -> Layout<'a> {
        let types = &self.store().types;
        let column =
            |type_id| Some((names.get(&type_id)?.as_str(), (types.get(type_id)?.column)(table)?));
        let mut layout: Layout<'a> = table.component_types().filter_map(column).collect();
        layout.sort_by_key(|&(name, _)| name);
        layout
    }

    fn write_table(
        &self,
        table: &Archetype,
        layout: &Layout<'_>,
        tape: &mut Tape,
    ) -> Result<(), ValueError> {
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
