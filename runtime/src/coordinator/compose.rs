//! Keeping pictures up to date, and putting them together with their effects and any transition.

use std::{ops::Range, sync::Arc};

use glam::Vec2;
use greenroom_protocol::{
    Effects, Message, Rect, SceneId, TransitionStyle,
    draw::{Frame, Item, Layer, Picture},
};

use super::{Coordinator, entry::Freshness, transitions::Passage};
use crate::builtin::SceneStatus;

/// What one scene adds to the screen.
#[derive(Clone)]
pub(super) struct Look {
    id: SceneId,
    picture: Arc<Picture>,
    own: Effects,
    below: Effects,
}

impl Coordinator {
    /// Has each visible scene whose picture is out of date draw again, without an update.
    pub(crate) async fn redraw(&mut self) {
        self.refresh_roster();
        let rests = self.is_gathering() && !self.attendance.is_patient;
        let scenes = self.scenes.iter().enumerate();
        let scenes =
            scenes.filter(|(_, scene)| !(rests && (scene.of.background || scene.was_late)));
        let stale = scenes.filter(|(_, scene)| scene.needs_redraw(self.facts_version));
        let redraws: Vec<_> = stale.map(|(place, _)| (place, Message::Redraw)).collect();
        if !redraws.is_empty() {
            self.ask_all(redraws).await;
        }
        if self.facts.debug_overlay {
            let (scenes, blank) = (self.statuses(), self.envelope(Message::Redraw));
            self.overlay.draw(self.frames, scenes, blank, &self.settings);
        }
    }

    pub(super) fn redraw_everything(&mut self) {
        self.scenes.iter_mut().for_each(|scene| scene.last.freshness = Freshness::Stale);
    }

    /// What is on screen. Global scenes are drawn over a transition, and the debug overlay over all.
    pub(crate) fn compose(&self) -> Frame {
        let stack = self.looks(0..self.stack_len());
        let layers = match &self.passage {
            Some(passage) => self.in_transition(passage, &stack),
            None => self.pile(Vec::new(), &stack),
        };
        let layers = self.pile(layers, &self.looks(self.stack_len()..self.scenes.len()));
        let mut layers = self.with_effects(layers, self.facts.effects);
        layers.extend(self.facts.debug_overlay.then(|| Layer::Picture(self.overlay.picture())));
        Frame { size: self.settings.size, background: self.config.background, layers }
    }

    /// Of the visible scenes among these.
    pub(super) fn looks(&self, places: Range<usize>) -> Vec<Look> {
        let visible = self.scenes[places].iter().filter(|scene| scene.allowed.draw);
        let look = |scene: &super::Entry| {
            let [own, below] = scene.last.effects;
            Look { id: scene.id, picture: scene.last.picture.clone(), own, below }
        };
        visible.map(look).collect()
    }

    fn pile(&self, under: Vec<Layer>, looks: &[Look]) -> Vec<Layer> {
        looks.iter().fold(under, |under, look| {
            let mut layers = self.with_effects(under, look.below);
            layers.push(look.layer());
            layers
        })
    }

    /// They apply to the background too.
    fn with_effects(&self, mut layers: Vec<Layer>, effects: Effects) -> Vec<Layer> {
        if effects == Effects::NONE {
            return layers;
        }
        let screen = self.settings.size.as_vec2();
        layers.insert(
            0,
            layer_of(Item::filling(
                Rect::around(screen / 2.0, screen * 2.0),
                self.config.background,
            )),
        );
        vec![Layer::Group { layers, effects, offset: Vec2::ZERO }]
    }

    fn in_transition(&self, passage: &Passage, incoming: &[Look]) -> Vec<Layer> {
        let Passage { progress, outgoing, .. } = passage;
        let (screen, share) = (self.settings.size.as_vec2(), progress.share());
        // What was there before and is there still goes on as it is.
        let kept = outgoing.iter().zip(incoming).take_while(|(old, new)| old.id == new.id).count();
        let still = || self.pile(Vec::new(), &incoming[..kept]);
        match progress.transition.style {
            TransitionStyle::CrossFade if passage.has_swapped() => {
                let mut layers = self.pile(still(), &outgoing[kept..]);
                layers.extend(
                    self.with_effects(
                        self.pile(Vec::new(), incoming),
                        Effects::NONE.opacity(share),
                    ),
                );
                layers
            }
            TransitionStyle::Slide if passage.has_swapped() => {
                let (way, eased) = (
                    progress.transition.toward.vector() * screen,
                    share * share * (3.0 - 2.0 * share),
                );
                let moved = |looks: &[Look], offset: Vec2| {
                    let layers = if kept == 0 {
                        self.pile(Vec::new(), looks)
                    } else {
                        looks.iter().map(Look::layer).collect()
                    };
                    Layer::Group { layers, effects: Effects::NONE, offset: offset.round() }
                };
                let mut layers = still();
                layers.push(moved(&outgoing[kept..], way * eased));
                layers.push(moved(&incoming[kept..], (way * eased).round() - way));
                layers
            }
            _ => {
                let mut layers = self.pile(Vec::new(), incoming);
                layers.extend(progress.cover(screen).map(layer_of));
                layers
            }
        }
    }

    /// The stack from bottom to top, then the global scenes.
    pub(crate) fn statuses(&self) -> Vec<SceneStatus> {
        let status = |scene: &super::Entry| SceneStatus {
            info: scene.info(),
            gets_input: scene.gets_input(),
            is_background: scene.of.background,
            entities: scene.last.entities,
            elapsed: scene.last.elapsed,
            tick_time: scene.last.tick_time,
        };
        self.scenes.iter().map(status).collect()
    }
}

impl Look {
    fn layer(&self) -> Layer {
        match Layer::Picture(self.picture.clone()) {
            picture if self.own == Effects::NONE => picture,
            picture => {
                Layer::Group { layers: vec![picture], effects: self.own, offset: Vec2::ZERO }
            }
        }
    }
}

fn layer_of(item: Item) -> Layer {
    Layer::Picture(Arc::new(Picture { items: vec![item], ..Picture::default() }))
}
