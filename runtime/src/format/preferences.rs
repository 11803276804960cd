//! The player's own settings as they are stored: one key of the keyed data, which holds only what
//! differs from the game's defaults.

use greenroom_protocol::{Button, Key, PreferenceChange, Preferences, us_key_name, value::Json};
use serde::Deserialize;
use serde_json::json;

pub(crate) const PREFERENCES_KEY: &str = "greenroom-preferences";

/// Applies what is stored to the defaults. Also returns a warning for each part that it leaves out.
pub(crate) fn read_preferences(
    stored: &Json,
    defaults: &Preferences,
) -> (Preferences, Vec<String>) {
    let (mut all, mut problems) = (defaults.clone(), Vec::new());
    for (name, flag) in [("fullscreen", &mut all.fullscreen), ("vsync", &mut all.vsync)] {
        match &stored[name] {
            Json::Null => {}
            Json::Bool(value) => *flag = *value,
            other => problems.push(format!("`{name}` is {other}, and not true or false")),
        }
    }
    for (bus, volume) in members(&stored["volumes"]) {
        match (all.volumes.get_mut(bus), f32::deserialize(volume)) {
            (Some(level), Ok(volume @ 0.0..=1.0)) => *level = volume,
            (Some(_), _) => {
                problems.push(format!("the volume of \"{bus}\" is {volume}, and not 0 to 1"))
            }
            (None, _) => problems.push(format!("the game has no bus \"{bus}\"")),
        }
    }
    for (player, actions) in members(&stored["bindings"]) {
        let Some(table) = player.parse().ok().and_then(|it: usize| all.bindings.get_mut(it)) else {
            problems.push(format!("the game has no player {player}"));
            continue;
        };
        for (action, buttons) in members(actions) {
            match table.get_mut(&action.as_str().into()) {
                Some(bound) => read_buttons(action, buttons, bound, &mut problems),
                None => problems.push(format!("the game has no action \"{action}\"")),
            }
        }
    }
    // A name is learnt again when its key is pressed, so a bad one needs no warning.
    for (key, name) in members(&stored["key_names"]) {
        all.key_names.extend(Key::deserialize(json!(key)).ok().zip(name.as_str().map(Into::into)));
    }
    let warning = |problem| format!("part of the player's stored settings is ignored: {problem}.");
    (all, problems.into_iter().map(warning).collect())
}

/// An action none of whose stored buttons can be read keeps the game's own.
fn read_buttons(action: &str, stored: &Json, bound: &mut Vec<Button>, problems: &mut Vec<String>) {
    let listed = stored.as_array().map_or(std::slice::from_ref(stored), Vec::as_slice);
    let mut buttons = Vec::new();
    for button in listed {
        match Button::deserialize(button) {
            Ok(button) if button.action().is_none() => buttons.push(button),
            _ => problems.push(format!("\"{action}\" is bound to {button}, which is no button")),
        }
    }
    if listed.is_empty() || !buttons.is_empty() {
        *bound = buttons;
    }
}

/// Edits what is stored in place, so that the parts which this build does not know are kept.
pub(crate) fn change_preferences(stored: &mut Json, change: PreferenceChange) {
    match change {
        PreferenceChange::Fullscreen(on) => *entry(stored, &["fullscreen"]) = on.into(),
        PreferenceChange::Vsync(on) => *entry(stored, &["vsync"]) = on.into(),
        PreferenceChange::Volume(bus, volume) => *entry(stored, &["volumes", &bus]) = volume.into(),
        PreferenceChange::Bind(player, action, buttons) => {
            *entry(stored, &["bindings", &player.to_string(), &action]) = json!(buttons);
        }
        PreferenceChange::ResetBindings(player) => remove(stored, "bindings", &player.to_string()),
        PreferenceChange::KeyName(key, name) => {
            let id = format!("{key:?}");
            match us_key_name(key).is_none_or(|usual| name.chars().eq([usual])) {
                true => remove(stored, "key_names", &id),
                false => *entry(stored, &["key_names", &id]) = name.into(),
            }
        }
    }
}

fn members(object: &Json) -> impl Iterator<Item = (&String, &Json)> {
    object.as_object().into_iter().flatten()
}

fn entry<'a>(stored: &'a mut Json, path: &[&str]) -> &'a mut Json {
    path.iter().fold(stored, |object, key| {
        if !object.is_object() {
            *object = json!({});
        }
        &mut object[key]
    })
}

fn remove(stored: &mut Json, part: &str, key: &str) {
    stored.get_mut(part).and_then(Json::as_object_mut).and_then(|it| it.shift_remove(key));
}
