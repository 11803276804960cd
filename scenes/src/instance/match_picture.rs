//! Paints a scene of an online match, whose frames only lay its `view` out.

use std::{ops::Range, sync::Arc};

use greenroom_protocol::{Facts, Fault, asset::AssetKey, draw::Picture};

use super::SceneInstance;
use crate::util::catch_panic;

/// What came of painting a scene. None of it may reach the match's state.
pub struct Painted {
    /// None if the scene has not laid its `view` out, or painting panicked.
    pub picture: Option<Arc<Picture>>,
    /// What could not be painted.
    pub faults: Vec<Fault>,
    /// The assets that it lacks.
    pub assets: Vec<AssetKey>,
}

impl SceneInstance {
    /// Paints the last `view` for the players at this machine. It runs none of the game's code.
    pub fn paint_match(&mut self, facts: &Arc<Facts>, viewers: &Range<usize>) -> Painted {
        self.cx.set_facts(facts);
        let (view, mut dispatcher) = (self.unpainted.take(), self.dispatcher());
        let paint =
            || view.as_ref().map(|it| dispatcher.paint(it, it.hit_regions.clone(), facts, viewers));
        let picture = catch_panic("painting", paint).map_err(|fault| self.cx.outbox.fault(*fault));
        self.unpainted = view;
        let (faults, assets) = (self.cx.outbox.take().1, self.cx.outbox.take_missing().0);
        Painted { picture: picture.ok().flatten(), faults, assets }
    }
}
