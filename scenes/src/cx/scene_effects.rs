use greenroom_protocol::{Effects, FaultKind, checked_effects, fault};
use serde::{Deserialize, Serialize};

use crate::outbox::Outbox;

/// What a scene does to finished pictures. For the whole screen, see `cx.game.set_effects`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneEffects {
    /// To its own, UI included.
    pub scene: Effects,
    /// To all that is drawn under it: `cx.effects.below.blur = 6.0` in a pause menu.
    pub below: Effects,
}

impl SceneEffects {
    /// The scene's and those below it, in range. Bad ones are a fault, and are not used.
    pub(crate) fn checked(self, outbox: &Outbox) -> [Effects; 2] {
        [self.scene, self.below].map(|effects| {
            let report = |message| outbox.fault(fault::new(FaultKind::Misuse, message, None));
            checked_effects(effects).map_err(report).unwrap_or_default()
        })
    }
}
