//! What the panel shows, what has been chosen in it, and what it asks for.

use std::collections::BTreeSet;

use glam::Vec2;
use greenroom_protocol::{SceneId, value::Json};
use greenroom_scenes::{EntityPage, EntityQuery, Subject};

use super::field_rows::{FieldRow, Path};
use crate::{
    coordinator::mail_log::Letter,
    format::{Field, FieldEdit},
};

#[derive(Default)]
pub(crate) struct Model {
    pub(super) choices: Choices,
    pub(super) shown: Shown,
    /// How many of the game's pixels one of the panel's covers.
    pub(super) scale: f32,
    pub(crate) commands: Vec<Command>,
    /// What came of the last command, if that needs saying.
    pub(crate) message: String,
}

/// What the user has chosen.
#[derive(Clone)]
pub(super) struct Choices {
    pub(super) tab: Tab,
    pub(super) is_on_left: bool,
    /// Whether the pointer picks entities, and so does not reach the game.
    pub(super) picks: bool,
    pub(super) scene: Option<SceneId>,
    /// None stands for the shared values.
    pub(super) subject: Option<Subject>,
    pub(super) query: EntityQuery,
    /// Counts the picks, so that the list of entities can scroll to each.
    pub(super) picks_made: u32,
    /// The fields that are open although they start closed, or the other way round.
    pub(super) toggled: BTreeSet<Path>,
    pub(super) field: Option<Path>,
    pub(super) typing: Option<Typing>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tab {
    Stack,
    Entities,
    Mail,
}

/// The text field that has the keyboard.
#[derive(Clone)]
pub(super) enum Typing {
    Search,
    /// A new value for the chosen field, and why the last try was refused.
    Value {
        text: String,
        refusal: String,
    },
}

/// The game, as of the last refresh.
#[derive(Default)]
pub(super) struct Shown {
    /// The stack from the top down, and then the global scenes.
    pub(super) scenes: Vec<SceneRow>,
    pub(super) entities: EntityPage,
    /// Newest first.
    pub(super) letters: Vec<Letter>,
    pub(super) title: String,
    pub(super) values: Json,
    pub(super) rows: Vec<FieldRow>,
    /// Why there are no fields, if there are none.
    pub(super) no_fields: String,
    /// Where the chosen entity is on the game's screen.
    pub(super) marker: Option<Vec2>,
    pub(super) timeline: TimelineBar,
}

pub(super) struct SceneRow {
    pub(super) id: SceneId,
    pub(super) name: &'static str,
    pub(super) policy: String,
    pub(super) state: String,
}

/// Frames are known by their index in the history.
#[derive(Default)]
pub(super) struct TimelineBar {
    pub(super) is_paused: bool,
    pub(super) index: usize,
    pub(super) last: usize,
    /// The game's own number for the frame on show.
    pub(super) number: u64,
    pub(super) faults: Vec<(usize, String)>,
}

pub(crate) enum Command {
    Close,
    Pause,
    /// Plays on from the frame on show, and drops any later ones.
    Play,
    /// Shows the next frame or, at the last one, plays one more.
    Forward,
    /// Shows the frame at this index of the history.
    GoTo(usize),
    /// Shows the frame with this number.
    GoToNumber(u64),
    FindLastChange(Field),
    Edit(Box<FieldEdit>),
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            tab: Tab::Stack,
            is_on_left: false,
            picks: true,
            scene: None,
            subject: Some(Subject::Scene),
            query: EntityQuery::default(),
            picks_made: 0,
            toggled: BTreeSet::new(),
            field: None,
            typing: None,
        }
    }
}

impl Choices {
    pub(super) fn choose(&mut self, scene: SceneId, subject: Option<Subject>) {
        (self.scene, self.subject, self.typing) = (Some(scene), subject, None);
        // Entities of one kind are often compared, so the same field stays chosen and open.
        if !matches!(subject, Some(Subject::Entity(_))) {
            self.field = None;
        }
    }

    pub(super) fn chosen_field(&self) -> Option<Field> {
        Some(Field { scene: self.scene?, subject: self.subject, path: self.field.clone()? })
    }
}

impl Model {
    /// Closes the text field after an edit, or says under it why the edit was refused.
    pub(crate) fn end_edit(&mut self, result: Result<(), String>) {
        match (result, &mut self.choices.typing) {
            (Err(why), Some(Typing::Value { refusal, .. })) => {
                *refusal = format!("{}.", why.trim_end_matches('.'));
            }
            (_, typing) => *typing = None,
        }
    }

    /// Asks for the edit that has been typed.
    pub(super) fn submit(&mut self) {
        let (Some(Typing::Value { text, .. }), Some(field)) =
            (&self.choices.typing, self.choices.chosen_field())
        else {
            return;
        };
        match parse(text) {
            Ok(value) => self.commands.push(Command::Edit(Box::new(FieldEdit { field, value }))),
            Err(why) => self.end_edit(Err(why)),
        }
    }
}

/// Reads JSON, or else takes the words as a string, so that `Idle` needs no quotes.
fn parse(text: &str) -> Result<Json, String> {
    fn is_too_large(json: &Json) -> bool {
        match json {
            Json::Array(items) => items.iter().any(is_too_large),
            Json::Object(fields) => fields.values().any(is_too_large),
            other => other.as_f64().is_some_and(|it| it.abs() > f32::MAX.into()),
        }
    }
    match serde_json::from_str(text) {
        // serde would turn it into infinity without a word.
        Ok(json) if is_too_large(&json) => Err("That number is too large".into()),
        Ok(json) => Ok(json),
        Err(cause) if text.trim_start().starts_with(['[', '{', '"']) => {
            Err(format!("It is not JSON: {cause}"))
        }
        Err(_) => Ok(text.into()),
    }
}
