//! A save that has been parsed.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Map;

use crate::value::{Json, Reader, Tape, ValueError};

/// Where each scene's list of entities is in a save. `*` stands for each item of a list.
const ENTITIES: [&str; 5] = ["state", "scenes", "*", "world", "entities"];

/// A save's JSON. The lists of entities, which are nearly all of a large one, stay on the tape that
/// the file was parsed onto, since a tree would take twenty times their size.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Json")]
pub struct SaveDocument {
    /// It has null in place of each list that is on the tape.
    outline: Json,
    tape: Tape,
    /// For each scene, where its list is on the tape, if it is there.
    lists: Vec<Option<usize>>,
}

impl SaveDocument {
    /// Takes a file from [`Tape::parse`].
    pub fn from_tape(tape: Tape) -> Result<Self, ValueError> {
        let mut lists = Vec::new();
        let outline = outline(&mut tape.reader(), &ENTITIES, &mut lists)?;
        let lists = lists.into_iter().map(|list| Some(tape.position_of(list?))).collect();
        Ok(Self { outline, tape, lists })
    }

    /// All but the lists of entities, which may be null here.
    pub fn outline(&self) -> &Json {
        &self.outline
    }

    /// The same, to change.
    pub fn outline_mut(&mut self) -> &mut Json {
        &mut self.outline
    }

    /// This scene's list of entities, unless it is in the outline.
    pub fn entities(&self, scene: usize) -> Option<Reader<'_>> {
        Some(self.tape.reader_at((*self.lists.get(scene)?)?))
    }

    /// Builds the whole tree.
    pub fn to_json(&self) -> Json {
        let mut json = self.outline.clone();
        for (scene, mut list) in
            (0..self.lists.len()).filter_map(|it| Some((it, self.entities(it)?)))
        {
            json["state"]["scenes"][scene]["world"]["entities"] = list.read().unwrap_or_default();
        }
        json
    }
}

/// Builds a tree of the next value, with null for each list at `path`, which is added to `lists`.
fn outline<'a>(
    reader: &mut Reader<'a>,
    path: &[&str],
    lists: &mut Vec<Option<Reader<'a>>>,
) -> Result<Json, ValueError> {
    match (path, reader.items()) {
        ([], Some(_)) => {
            lists.last_mut().into_iter().for_each(|list| *list = Some(*reader));
            reader.skip();
            Ok(Json::Null)
        }
        (["*", rest @ ..], Some(_)) => {
            let mut items = Vec::new();
            reader.each_item(|reader| {
                lists.push(None);
                outline(reader, rest, lists).map(|item| items.push(item))
            })?;
            Ok(items.into())
        }
        ([wanted, rest @ ..], _) if *wanted != "*" && reader.is_at_object() => {
            let (mut members, mut has_wanted) = (Map::new(), false);
            reader.members(|key, reader| {
                if key == *wanted && std::mem::replace(&mut has_wanted, true) {
                    return Err(ValueError::new("a key that comes twice"));
                }
                let member =
                    if key == *wanted { outline(reader, rest, lists) } else { reader.read() };
                member.map(|member| drop(members.insert(key.into(), member)))
            })?;
            Ok(members.into())
        }
        _ => reader.read(),
    }
}

impl From<Json> for SaveDocument {
    fn from(outline: Json) -> Self {
        Self { outline, ..Self::default() }
    }
}

impl Serialize for SaveDocument {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}
