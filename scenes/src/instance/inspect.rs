//! What the inspector reads of a scene, and how it changes one field. Reading changes no state.

use std::sync::Arc;

use glam::Vec2;
use greenroom_protocol::value::{Json, Tape, path};
use hecs::{Entity, EntityBuilder};
use serde::{Deserialize, Serialize};

use super::SceneInstance;
use crate::{
    cx::timers::EditedTimer,
    kit, paint, physics,
    scene::ReadyScene,
    util::catch_panic,
    world::{EntityPage, EntityQuery},
};

/// One of the things in a scene that have fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// The value of the game's `Scene` type.
    Scene,
    /// The components of this entity.
    Entity(Entity),
    /// Its timers, tweens and scripts.
    Timers,
}

/// A value with one field changed, which is ready to take the old one's place.
enum Edited {
    Scene(ReadyScene),
    Component(Entity, EntityBuilder),
    Timer(EditedTimer),
}

/// Each error is a sentence, perhaps without its full stop.
impl SceneInstance {
    /// All the fields of the subject.
    pub fn fields(&self, subject: Subject) -> Result<Json, String> {
        guarded(|| {
            let json = match subject {
                Subject::Scene => {
                    let mut tape = Tape::default();
                    self.owners.scene.write(&mut tape).map(|()| tape.to_json())
                }
                Subject::Entity(entity) => self
                    .cx
                    .world
                    .components_to_json(entity)
                    .ok_or("It is not alive in this frame")?,
                Subject::Timers => self.cx.timers.table.to_json(),
            };
            json.map_err(|error| error.to_string())
        })
    }

    /// One page of its entities.
    pub fn entity_page(&self, query: &EntityQuery) -> EntityPage {
        self.cx.world.entity_page(query)
    }

    /// An entity's number, and its name or else its components.
    pub fn entity_label(&self, entity: Entity) -> String {
        self.cx.world.label(entity)
    }

    /// The frontmost entity that is drawn at this point of the screen.
    pub fn entity_at(&mut self, point: Vec2) -> Option<Entity> {
        self.dispatcher().topmost_entity(Some(point), |_| true)
    }

    /// Where the entity is on the screen, through the first camera.
    pub fn screen_position(&self, entity: Entity) -> Option<Vec2> {
        paint::screen_position(&self.cx.world_views().next()?, entity)
    }

    /// Fails if [`Self::edit`] would.
    pub fn check_edit(
        &self,
        subject: Subject,
        path: &[String],
        value: &Json,
    ) -> Result<(), String> {
        guarded(|| self.edited(subject, path, value).map(drop))
    }

    /// Changes one field. The value that holds it is read anew, so `restored` fills in its skipped
    /// fields, as after a rewind.
    pub fn edit(&mut self, subject: Subject, path: &[String], value: &Json) -> Result<(), String> {
        guarded(|| {
            match self.edited(subject, path, value)? {
                Edited::Scene(scene) => self.owners.scene = scene.value,
                Edited::Timer(timer) => self.cx.timers.table.replace(timer),
                Edited::Component(entity, component) => {
                    self.cx.world.replace_component(entity, component);
                    kit::link_maps(&mut self.cx, false);
                }
            }
            if subject != Subject::Timers && !self.cx.empty_hooks.is_restored_empty {
                let snapshot = Arc::new(self.snapshot()?);
                self.refill_skipped_fields(&snapshot);
            }
            self.cx.physics.sync(&mut self.cx.world);
            Ok(())
        })
    }

    fn edited(&self, subject: Subject, path: &[String], value: &Json) -> Result<Edited, String> {
        Ok(match subject {
            Subject::Scene => {
                let fields = path::replaced(self.fields(subject)?, path, value)?;
                Edited::Scene(self.scene_type.read(&fields)?)
            }
            Subject::Entity(entity) => {
                let component = self.cx.world.edited_component(entity, path, value)?;
                physics::check_components(&component)?;
                Edited::Component(entity, component)
            }
            Subject::Timers => Edited::Timer(self.cx.timers.table.edited(path, value)?),
        })
    }
}

/// The game's `Serialize` and `Deserialize` may panic, which must not count as the scene's own panic.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_panic("its type", work).map_err(|fault| fault.message)?
}
