use greenroom_protocol::value::Json;
use greenroom_scenes::catch_panic;
use serde_json::Map;

/// A save from an older version of the game, for a [`Game::migration`](crate::Game::migration) to
/// edit as JSON.
///
/// Types go by their serde names, and greenroom's own start with `greenroom::`. Each method also
/// reaches the checkpoints and first values that scenes go back to after a panic.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Before { score: u32 }
/// # impl Scene for Before { const NAME: &str = "level"; }
/// # #[derive(Serialize, Deserialize)] struct Level { coins: u32 }
/// # impl Scene for Level { const NAME: &str = "level"; }
/// # let mut old = Game::new("quest").scene::<Before>().headless(Before { score: 7 }).await?;
/// # old.save("old").await?;
/// # let old_save = old.export_save("old").await?;
/// let game = Game::new("quest").scene::<Level>().version(2).migration(1, |save| {
///     save.scenes("level").for_each(|level| level["coins"] = level["score"].take());
/// });
///
/// let mut game = game.headless(Level { coins: 0 }).await?;
/// game.import_save("old", old_save).await?;
/// game.load("old").await?;
/// assert_eq!(game.with(|level: &mut Level, _| level.coins).await?, 7);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct OldSave<'a>(pub(super) &'a mut Json);

impl OldSave<'_> {
    /// The value of each scene of this name.
    pub fn scenes(&mut self, name: &str) -> impl Iterator<Item = &mut Json> {
        let named = self.entries().filter(move |scene| scene["name"] == name);
        named.flat_map(parts).filter(|(key, _)| *key == "state").map(|(_, state)| state)
    }

    /// Each component of this type, in every scene.
    pub fn components(&mut self, type_name: &str) -> impl Iterator<Item = &mut Json> {
        self.entities().filter_map(move |components| components.get_mut(type_name))
    }

    /// The components of each entity in every scene, by type, to add some or remove some.
    pub fn entities(&mut self) -> impl Iterator<Item = &mut Map<String, Json>> {
        let entities = self.each("world").flat_map(|world| list(world, "/entities"));
        entities.filter_map(|entity| entity.get_mut("components")?.as_object_mut())
    }

    /// Each event of this type that a timer or a tween holds, or that is in the mail, and each saved
    /// script of this type.
    pub fn events(&mut self, type_name: &str) -> impl Iterator<Item = &mut Json> {
        let of_type = self.typed_values().filter(move |event| event["type"] == type_name);
        of_type.filter_map(|event| event.get_mut("value"))
    }

    /// The shared value of this type.
    pub fn shared(&mut self, type_name: &str) -> Option<&mut Json> {
        self.0.pointer_mut("/state/shared")?.get_mut(type_name)
    }

    /// Renames a component, an event, a plugin or a shared value whose serde name has changed.
    pub fn rename_type(&mut self, old: &str, new: &str) {
        self.for_each_map_by_type(|by_type| {
            by_type.shift_remove(old).map(|value| by_type.insert(new.into(), value));
        });
        rename(self.typed_values().filter_map(|event| event.get_mut("type")), old, new);
        let layouts = self.each("world").flat_map(|world| list(world, "/layouts"));
        rename(layouts.flat_map(|layout| list(layout, "")), old, new);
    }

    /// Removes every component, letter, timer, script, plugin and shared value of this type.
    ///
    /// A tween that ends in such an event goes on without it. A plugin or a shared value that the
    /// game still has goes back to the value that it starts with.
    pub fn remove_type(&mut self, type_name: &str) {
        self.for_each_map_by_type(|by_type| drop(by_type.shift_remove(type_name)));
        self.retain_events(type_name, |_| false);
    }

    /// Removes each letter and timer of this type whose event `keep` does not want.
    pub fn retain_events(&mut self, type_name: &str, mut keep: impl FnMut(&Json) -> bool) {
        let mut stays = |event: &Json| event["type"] != type_name || keep(&event["value"]);
        for inbox in self.each("inbox").filter_map(Json::as_array_mut) {
            inbox.retain(&mut stays);
        }
        for timers in self.each("timers").filter_map(|it| it.get_mut("entries")?.as_array_mut()) {
            for timer in timers.iter_mut().filter(|timer| !stays(&timer["event"])) {
                timer.as_object_mut().map(|timer| timer.shift_remove("event"));
            }
            timers.retain(|timer| match timer.get("script") {
                Some(script) => stays(script),
                None => timer.get("event").or(timer.get("tween")).is_some(),
            });
        }
    }

    /// Renames a scene whose `NAME` has changed.
    pub fn rename_scene(&mut self, old: &str, new: &str) {
        rename(self.entries().filter_map(|scene| scene.get_mut("name")), old, new);
        rename(list(self.0, "/state/game/removed_globals"), old, new);
    }

    /// The whole file, for anything else. The manual gives its layout.
    pub fn json(&mut self) -> &mut Json {
        self.0
    }

    fn entries(&mut self) -> impl Iterator<Item = &mut Json> {
        list(self.0, "/state/scenes")
    }

    /// Calls `edit` on each map that is keyed by type name: each entity's components, each scene's
    /// plugins, and the shared values.
    fn for_each_map_by_type(&mut self, edit: impl Fn(&mut Map<String, Json>)) {
        self.entities().for_each(&edit);
        self.0.pointer_mut("/state/shared").and_then(Json::as_object_mut).map(&edit);
        self.each("plugins").filter_map(Json::as_object_mut).for_each(&edit);
    }

    /// The member named `wanted` of every scene, and of every scene's fallback state.
    fn each(&mut self, wanted: &str) -> impl Iterator<Item = &mut Json> {
        self.entries().flat_map(parts).filter(move |(key, _)| *key == wanted).map(|(_, part)| part)
    }

    /// Each letter, timer's event and saved script, as an object with a `type` and a `value`.
    fn typed_values(&mut self) -> impl Iterator<Item = &mut Json> {
        self.entries().flat_map(parts).flat_map(|(key, part)| match key.as_str() {
            "inbox" => list(part, "").collect(),
            "timers" => {
                let timers = list(part, "/entries").filter_map(Json::as_object_mut).flatten();
                timers
                    .filter(|(key, _)| *key == "event" || *key == "script")
                    .map(|it| it.1)
                    .collect()
            }
            _ => Vec::new(),
        })
    }
}

/// Runs one of the game's migrations. A panic in it becomes an error about the file.
pub(super) fn run_migration(from: u32, migration: impl FnOnce()) -> Result<(), String> {
    catch_panic("the migration", migration).map_err(|fault| {
        let message =
            fault.message.replacen(" panicked", &format!(" from version {from} panicked"), 1);
        format!("{message} (at {})", fault.location.unwrap_or_default())
    })
}

/// The members of a scene's entry, and those of what it goes back to after a panic.
fn parts(entry: &mut Json) -> Vec<(&String, &mut Json)> {
    let members = entry.as_object_mut().into_iter().flatten();
    members
        .flat_map(|(key, it)| if key == "fallback" { parts(it) } else { vec![(key, it)] })
        .collect()
}

fn list<'a>(json: &'a mut Json, path: &str) -> impl Iterator<Item = &'a mut Json> + use<'a> {
    json.pointer_mut(path).and_then(Json::as_array_mut).into_iter().flatten()
}

fn rename<'a>(names: impl Iterator<Item = &'a mut Json>, old: &str, new: &str) {
    names.filter(|name| **name == old).for_each(|name| *name = new.into());
}
