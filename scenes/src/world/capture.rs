//! Writing a world down, with everything that decides later ids and query order.

use std::any::TypeId;

use greenroom_protocol::value::{Tape, ValueError};
use hecs::{Archetype, Entity};

use super::{World, bundle::ComponentType};

impl World {
    /// Every component type that it holds or has held: the place of an empty table counts too.
    pub(crate) fn component_types(&self) -> impl Iterator<Item = (TypeId, &'static str)> {
        self.store().types.all()
    }

    pub(crate) fn write(&self, tape: &mut Tape) -> Result<(), ValueError> {
        let store = self.store();
        let layouts: Vec<_> = store.ecs.archetypes().map(|table| self.layout(table)).collect();
        tape.record(|tape| {
            // hecs visits archetypes in this order, and each one's rows in theirs.
            let mut entities = self.iter::<()>().map(|(entity, ())| entity);
            tape.key("entities").list(|tape| {
                store.ecs.archetypes().zip(&layouts).try_for_each(|(table, layout)| {
                    let mut rows = entities.by_ref().take(table.len() as usize);
                    rows.try_for_each(|entity| self.write_entity(entity, layout, tape))
                })
            })?;
            let names = |layout: &Vec<&ComponentType>| -> Vec<String> {
                layout.iter().map(|component| component.name.clone()).collect()
            };
            tape.field("layouts", &layouts.iter().map(names).collect::<Vec<_>>())?;
            tape.field("free", &store.lives.free)?;
            tape.field("births", &store.lives.births)?;
            tape.field("children", &Vec::from_iter(&store.lives.tree.children))?;
            tape.field("paused", &store.lives.paused)?;
            tape.field("time_scales", &Vec::from_iter(&store.time_scales))
        })
    }

    /// Sorted by name, since hecs's order of types differs between builds.
    fn layout(&self, table: &Archetype) -> Vec<&ComponentType> {
        let types = &self.store().types;
        let mut layout: Vec<_> = table.component_types().filter_map(|id| types.get(id)).collect();
        layout.sort_by_key(|component| &component.name);
        layout
    }

    fn write_entity(
        &self,
        entity: Entity,
        layout: &[&ComponentType],
        tape: &mut Tape,
    ) -> Result<(), ValueError> {
        tape.record(|tape| {
            tape.field("id", &entity)?;
            tape.field("born", &self.birth_order(entity))?;
            tape.key("components").record(|tape| {
                layout.iter().try_for_each(|ComponentType { name, write, .. }| {
                    write(self, entity, tape.key(name)).map_err(|error| error.inside(name))
                })
            })
        })
    }
}
