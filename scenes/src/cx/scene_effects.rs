use greenroom_protocol::{Effects, FaultKind, checked_effects, fault};
use serde::{Deserialize, Serialize};

use crate::outbox::Outbox;

/// The effects that a scene applies to finished pictures. For the whole screen, see
/// `cx.game.set_effects`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneEffects {
    /// The effects on the scene's own picture, UI included.
    pub scene: Effects,
    /// The effects on all that is drawn under the scene: `cx.effects.below.blur = 6.0` in a pause
    /// menu.
    pub below: Effects,
}

impl SceneEffects {
    /// Returns `[scene, below]`, brought into range. Invalid effects are reported as a fault, and
    /// replaced by the default.
    pub(crate) fn checked(self, outbox: &Outbox) -> [Effects; 2] {
        [self.scene, self.below].map(|effects| {
            let report = |message| outbox.fault(fault::new(FaultKind::Misuse, message, None));
            checked_effects(effects).map_err(report).unwrap_or_default()
        })
    }
}
