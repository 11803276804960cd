//! Composing a frame from the scenes' pictures, their effects and any transition.

use std::sync::Arc;

use glam::Vec2;
use greenroom_protocol::{
    Color, Effects, Rect, TransitionPlan, TransitionStyle, Window,
    draw::{Figure, Frame, Item, Layer, Paint, Picture},
};

use crate::timeline::{ActiveTransition, SceneImage, Timeline};

struct Screen {
    size: Vec2,
    background: Color,
}

/// Composes what is on screen. Global scenes are drawn over a transition, and the debug overlay
/// over everything.
pub(super) fn frame(
    timeline: &Timeline,
    window: Window,
    background: Color,
    overlay: Option<Arc<Picture>>,
) -> Frame {
    let (size, stack) = (timeline.settings().screen(window), timeline.stack());
    let screen = Screen { size: size.as_vec2(), background };
    let stacked = stack.images(0..stack.stacked_len());
    let layers = match timeline.transition() {
        Some(transition) => screen.in_transition(transition, &stacked),
        None => screen.stack_up(Vec::new(), &stacked),
    };
    let layers = screen.stack_up(layers, &stack.images(stack.stacked_len()..stack.len()));
    let mut layers = screen.with_effects(layers, timeline.state().effects());
    layers.extend(overlay.map(Layer::Picture));
    Frame { size, scaling: timeline.settings().scaling, background, layers }
}

impl Screen {
    /// Draws each scene over `below`, from the first to the last.
    fn stack_up(&self, below: Vec<Layer>, scenes: &[SceneImage]) -> Vec<Layer> {
        scenes.iter().fold(below, |below, scene| {
            let mut layers = self.with_effects(below, scene.effects_below);
            layers.push(scene_layer(scene));
            layers
        })
    }

    /// Groups the layers under these effects. The group includes the background, so that the
    /// effects apply to it too.
    fn with_effects(&self, mut layers: Vec<Layer>, effects: Effects) -> Vec<Layer> {
        if effects == Effects::NONE {
            return layers;
        }
        layers.insert(0, item_layer(Item::filling(self.with_margin(), self.background)));
        vec![Layer::Group { layers, effects, offset: Vec2::ZERO }]
    }

    fn in_transition(&self, transition: &ActiveTransition, incoming: &[SceneImage]) -> Vec<Layer> {
        let (plan, progress, outgoing) =
            (transition.plan(), transition.progress(), transition.outgoing());
        let has_swapped = transition.pending_swap().is_none();
        // The scenes at the bottom that were there before, and are there still, do not move or fade.
        let kept = outgoing.iter().zip(incoming).take_while(|(old, new)| old.id == new.id).count();
        let unchanged = || self.stack_up(Vec::new(), &incoming[..kept]);
        match plan.style {
            TransitionStyle::CrossFade if has_swapped => {
                let mut layers = self.stack_up(unchanged(), &outgoing[kept..]);
                let new = self.stack_up(Vec::new(), incoming);
                layers.extend(self.with_effects(new, Effects::NONE.opacity(progress)));
                layers
            }
            TransitionStyle::Slide if has_swapped => {
                let distance = plan.toward.vector() * self.size;
                let moved = distance * (progress * progress * (3.0 - 2.0 * progress));
                let shifted = |scenes: &[SceneImage], offset: Vec2| {
                    let layers = match kept {
                        0 => self.stack_up(Vec::new(), scenes),
                        _ => scenes.iter().map(scene_layer).collect(),
                    };
                    Layer::Group { layers, effects: Effects::NONE, offset: offset.round() }
                };
                let mut layers = unchanged();
                layers.push(shifted(&outgoing[kept..], moved));
                layers.push(shifted(&incoming[kept..], moved.round() - distance));
                layers
            }
            _ => {
                let phase = if transition.is_instant() { 0.0 } else { progress * 2.0 - 1.0 };
                let mut layers = self.stack_up(Vec::new(), incoming);
                layers.extend(self.cover(plan, phase).map(item_layer));
                layers
            }
        }
    }

    /// What hides the screen, for the styles that hide it. `phase` goes from -1, before the cover
    /// closes, through 0 to 1, when it has opened again.
    fn cover(
        &self,
        TransitionPlan { style, color, toward, .. }: TransitionPlan,
        phase: f32,
    ) -> Option<Item> {
        let (open, center, whole) = (phase.abs(), self.size / 2.0, self.with_margin());
        match style {
            _ if open >= 1.0 => None,
            TransitionStyle::Fade => {
                Some(Item::filling(whole, color.alpha(color.a * (1.0 - open))))
            }
            TransitionStyle::Wipe | TransitionStyle::Iris if open == 0.0 => {
                Some(Item::filling(whole, color))
            }
            TransitionStyle::Wipe => {
                let along = toward.vector();
                let size = self.size * (2.0 - along.abs());
                Some(Item::filling(Rect::around(center + along * self.size * phase, size), color))
            }
            TransitionStyle::Iris => {
                let (hole, rim) = (center.length() * open, center.length() + 2.0);
                let figure = Figure::Rect {
                    size: Vec2::splat(rim * 2.0),
                    radius: rim,
                    paint: Paint::stroke(rim - hole),
                };
                Some(Item { figure, ..Item::filling(whole, color) })
            }
            TransitionStyle::Cut | TransitionStyle::CrossFade | TransitionStyle::Slide => None,
        }
    }

    /// A rectangle twice the size of the screen, so that the antialiased edge of a fill never
    /// shows.
    fn with_margin(&self) -> Rect {
        Rect::around(self.size / 2.0, self.size * 2.0)
    }
}

fn scene_layer(scene: &SceneImage) -> Layer {
    let (picture, effects) = (Layer::Picture(scene.picture.clone()), scene.own_effects);
    if effects == Effects::NONE && scene.picture.below.is_empty() {
        return picture;
    }
    let group = |layers, effects| Layer::Group { layers, effects, offset: Vec2::ZERO };
    let cameras = scene.picture.below.iter().map(|(viewport, picture)| {
        group(vec![Layer::Picture(picture.clone())], Effects::NONE.clip(*viewport))
    });
    group(cameras.chain([picture]).collect(), effects)
}

fn item_layer(item: Item) -> Layer {
    Layer::Picture(Arc::new(Picture { items: vec![item], ..Picture::default() }))
}
