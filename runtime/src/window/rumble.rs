//! Vibrating gamepads through gilrs.

use std::collections::BTreeMap;

use gilrs::{
    GamepadId, Gilrs,
    ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks},
};
use greenroom_protocol::players::Rumble;

/// Each gamepad's last effect, which stops when it is dropped.
#[derive(Default)]
pub(super) struct Motors(BTreeMap<usize, Effect>);

impl Motors {
    #[expect(clippy::cast_possible_truncation, reason = "a rumble lasts for a few seconds")]
    pub(super) fn play(&mut self, gilrs: &mut Gilrs, id: GamepadId, rumble: Rumble) {
        self.0.remove(&rumble.pad);
        let (length, magnitude) = (Ticks::from_ms((rumble.seconds * 1e3) as u32), u16::MAX);
        if rumble.strength == 0.0 || length == Ticks::default() {
            return;
        }
        let (mut builder, scheduling) =
            (EffectBuilder::new(), Replay { play_for: length, ..Replay::default() });
        for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
            builder.add_effect(BaseEffect { kind, scheduling, ..BaseEffect::default() });
        }
        // This fails for a gamepad that has no motor, which is no fault of the game's.
        let effect =
            builder.gain(rumble.strength).repeat(Repeat::For(length)).gamepads(&[id]).finish(gilrs);
        self.0.extend(effect.ok().filter(|it| it.play().is_ok()).map(|it| (rumble.pad, it)));
    }
}
