//! Listing entities, and reading and replacing components of any type, for the inspector.

use greenroom_protocol::value::{Json, Tape, ValueError, path, short_name};
use hecs::{Archetype, Entity, EntityBuilder};

use super::{Name, World, component_types::ComponentType};

/// Which part of the list of entities to show.
#[derive(Clone, Default)]
pub struct EntityQuery {
    /// Only those with this in their name or in a component's, in any letter case, or with `#12`, the
    /// one with that number.
    pub search: String,
    /// Counts from 0.
    pub page: usize,
    /// Show the page that has this entity instead.
    pub reveal: Option<Entity>,
}

/// One page of the tree of entities. Children follow their parent.
#[derive(Clone, Default)]
pub struct EntityPage {
    /// At most [`EntityPage::LENGTH`].
    pub rows: Vec<EntityRow>,
    /// Counts from 0.
    pub page: usize,
    /// How many entities match the search, on all pages.
    pub total: usize,
}

/// One entity in the tree.
#[derive(Clone)]
pub struct EntityRow {
    /// Its id.
    pub entity: Entity,
    /// How many ancestors it has.
    pub depth: usize,
    /// Its number, and its name or else its components.
    pub label: String,
}

impl EntityPage {
    /// How many entities a full page has.
    pub const LENGTH: usize = 100;
}

impl World {
    pub(crate) fn entity_page(&self, query: &EntityQuery) -> EntityPage {
        let (states, matches) = (&self.store().states, self.matches_by_slot(&query.search));
        let mut all = Vec::new();
        for (slot, _) in (0..).zip(&matches).filter(|(_, found)| found.is_some()) {
            let entity = states.entity_in_slot(slot);
            if !states.tree.has_children(entity) && self.parent(entity).is_none() {
                all.push(entity);
            } else if self.parent(entity).is_none() {
                all.extend(states.tree.parents_first(entity));
            }
        }
        all.retain(|entity| matches.get(entity.id() as usize) == Some(&Some(true)));

        let revealed = query.reveal.and_then(|wanted| all.iter().position(|it| *it == wanted));
        let page = revealed.map_or(query.page, |index| index / EntityPage::LENGTH);
        let page = page.min(all.len().saturating_sub(1) / EntityPage::LENGTH);
        let row = |&entity: &Entity| EntityRow {
            entity,
            depth: self.self_and_ancestors(entity).count() - 1,
            label: self.label(entity),
        };
        let rows = all.iter().skip(page * EntityPage::LENGTH).take(EntityPage::LENGTH).map(row);
        EntityPage { rows: rows.collect(), page, total: all.len() }
    }

    /// For each slot that has an entity, whether that matches.
    fn matches_by_slot(&self, search: &str) -> Vec<Option<bool>> {
        let (search, mut matches) = (search.trim().to_lowercase(), Vec::new());
        let number = search.strip_prefix('#').and_then(|it| it.parse::<u32>().ok());
        let is_match = |name: &str| name.to_lowercase().contains(&search);
        for table in self.store().ecs.archetypes() {
            let names = table.get::<&Name>();
            let has_component = self.layout(table).iter().any(|it| is_match(short_name(it.name())));
            for (row, &slot) in table.ids().iter().enumerate() {
                matches.resize(matches.len().max(slot as usize + 1), None);
                matches[slot as usize] = Some(
                    search.is_empty()
                        || has_component
                        || number == Some(slot)
                        || names.as_ref().is_some_and(|names| is_match(names[row].as_str())),
                );
            }
        }
        matches
    }

    pub(crate) fn label(&self, entity: Entity) -> String {
        let what = self.get::<Name>(entity).map_or_else(
            || {
                let names = self.component_types_of(entity).into_iter().map(|it| it.name());
                Vec::from_iter(names.map(short_name)).join(", ")
            },
            |name| name.as_str().into(),
        );
        format!("#{} {what}", entity.id())
    }

    /// Each component under its name in a save, or None if the entity is not alive.
    pub(crate) fn components_to_json(&self, entity: Entity) -> Option<Result<Json, ValueError>> {
        let (table, row) = self.row_of(entity)?;
        let mut tape = Tape::default();
        let written = tape.record(|tape| {
            self.component_types_of(entity).into_iter().try_for_each(|it| {
                (it.column)(table).map_or(Ok(()), |write| write(row, tape.key(it.name())))
            })
        });
        Some(written.map(|()| tape.to_json()))
    }

    /// Makes the component that a change of one field gives. The path starts with its name.
    pub(crate) fn edited_component(
        &self,
        entity: Entity,
        path: &[String],
        value: &Json,
    ) -> Result<EntityBuilder, String> {
        let all = self.components_to_json(entity).ok_or(path::NO_SUCH_FIELD)?;
        let all = path::replaced(all.map_err(|error| error.to_string())?, path, value)?;
        let is_named = |it: &&ComponentType| path.first().is_some_and(|name| name == it.name());
        let component = self.component_types_of(entity).into_iter().find(is_named);
        let (component, mut edited) = (component.ok_or(path::NO_SUCH_FIELD)?, EntityBuilder::new());
        (component.read)(&all[component.name()], &mut edited).map_err(|error| error.to_string())?;
        Ok(edited)
    }

    /// The entity has a component of that type already, so it keeps its place in its table.
    pub(crate) fn replace_component(&mut self, entity: Entity, mut edited: EntityBuilder) {
        self.store_mut().ecs.insert(entity, edited.build()).ok();
    }

    /// The game's own types come first, since they say the most about an entity.
    fn component_types_of(&self, entity: Entity) -> Vec<&ComponentType> {
        let store = self.store();
        let Ok(entity) = store.ecs.entity(entity) else { return Vec::new() };
        let mut all = Vec::from_iter(entity.component_types().filter_map(|it| store.types.get(it)));
        all.sort_by_key(|it| (short_name(it.name()) != it.name(), it.name()));
        all
    }

    fn row_of(&self, entity: Entity) -> Option<(&Archetype, usize)> {
        let mut tables = self.store().ecs.archetypes().filter(|_| self.is_alive(entity));
        tables.find_map(|it| Some((it, it.ids().iter().position(|&slot| slot == entity.id())?)))
    }
}
