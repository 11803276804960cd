//! Giving keys and gamepad buttons to the UI, and keeping from the game those that it takes.

use std::collections::BTreeMap;

use greenroom_protocol::{Button, Key, Ticks, UiEvent, draw::KeyboardUse, us_key_name};

use super::{
    devices::Devices,
    held::Holder,
    key_repeat::KeyRepeat,
    navigation::{self, Modifiers},
    ui_router::UiRouter,
};

pub(super) struct UiKeys<'a, 'ui> {
    pub(super) devices: &'a mut Devices,
    pub(super) ui: &'a mut UiRouter<'ui>,
    pub(super) key_names: &'a BTreeMap<Key, String>,
}

impl UiKeys<'_, '_> {
    /// Returns whether the UI keeps the press, so that no scene may see it.
    pub(super) fn press(self, press: &(Button, Holder)) -> bool {
        let target = self.ui.key_target();
        let keyboard = target.map(|it| it.1).unwrap_or_default();
        let is_typing = keyboard.caret.is_some()
            && matches!(press.0, Button::Key(key) if navigation::is_for_typing(key));
        // A phone's keyboard sends keys too, and its player still plays by touch.
        if !is_typing {
            self.devices.touches.note_key_press();
        }
        let event = self.event(&press.0, keyboard);
        let is_kept = is_typing || keyboard.keeps_menu_keys && event.is_some();
        if is_kept {
            self.devices.captured.insert(press.clone());
        }
        if let Some((event, (scene, _))) = event.zip(target) {
            let repeats = keyboard.repeats && navigation::repeats(&event);
            self.devices.repeat = repeats.then(|| KeyRepeat::new(press.clone(), scene));
            self.ui.key(event);
        }
        is_kept
    }

    /// Sends the held key's event again, if that is due.
    pub(super) fn repeat(self, dt: Ticks) -> Option<()> {
        let (mut repeat, (scene, keyboard)) = (self.devices.repeat.take()?, self.ui.key_target()?);
        let is_held = [&self.devices.presses, &self.devices.captured]
            .iter()
            .any(|it| it.contains(&repeat.press));
        let goes_on = is_held && scene == repeat.scene && keyboard.repeats;
        let event = self.event(&repeat.press.0, keyboard).filter(|_| goes_on)?;
        if repeat.advance(dt) {
            self.ui.key(event);
        }
        self.devices.repeat = Some(repeat);
        Some(())
    }

    fn event(&self, button: &Button, keyboard: KeyboardUse) -> Option<UiEvent> {
        let modifiers = Modifiers::new(|key| self.devices.is_down(&key.into()));
        match *button {
            Button::Key(key) if keyboard.caret.is_some() => {
                // On a layout with no Latin letters, shortcuts are where a US keyboard has them.
                let named = self.key_names.get(&key).and_then(|name| name.chars().next());
                navigation::in_text_field(
                    key,
                    named.filter(char::is_ascii).or(us_key_name(key)),
                    modifiers,
                )
            }
            _ => navigation::in_menu(button, modifiers),
        }
    }
}
