//! Composing a frame from the scenes' pictures, their effects and any transition.

use std::sync::Arc;

use glam::Vec2;
use greenroom_protocol::{
    Color, Effects, Rect, SceneId, TransitionPlan, TransitionStyle, Window,
    asset::{Asset, AssetCatalog, transition_asset},
    draw::{
        DrawMaterial, DrawStyle, Figure, Frame, Item, Layer, Paint, Picture, ScreenEffect, Shading,
    },
};

use crate::timeline::{ActiveTransition, SceneImage, Timeline};

/// Each takes a texture of the window's size.
const MOST_SHADERS_IN_A_CHAIN: usize = 16;

struct Screen {
    size: Vec2,
    background: Color,
    underlay: Option<Underlay>,
}

/// Layers that are drawn just under one scene, as an online match is.
pub(crate) struct Underlay {
    pub(crate) scene: SceneId,
    pub(crate) layers: Vec<Layer>,
}

/// Composes what is on screen. Global scenes are drawn over a transition, and the debug overlay
/// over everything.
pub(super) fn frame(
    timeline: &Timeline,
    window: Window,
    background: Color,
    overlay: Option<Arc<Picture>>,
    underlay: Option<Underlay>,
) -> Frame {
    let (size, stack) = (timeline.settings().screen(window), timeline.stack());
    let screen = Screen { size: size.as_vec2(), background, underlay };
    let stacked = stack.images(0..stack.stacked_len());
    let layers = match timeline.transition() {
        Some(transition) => screen.in_transition(transition, &stacked, timeline.state().assets()),
        None => screen.stack_up(Vec::new(), &stacked),
    };
    let globals = stack.images(stack.stacked_len()..stack.len());
    let layers = screen.stack_up(layers, &globals);
    let shaders = stacked.iter().chain(&globals).flat_map(|it| shaders(it, ScreenEffect::Screen));
    let mut layers = screen.with_effects(layers, shaders, timeline.state().effects());
    layers.extend(overlay.map(Layer::Picture));
    Frame { size, scaling: timeline.settings().scaling, background, layers }
}

impl Screen {
    /// Draws each scene over `below`, from the first to the last.
    fn stack_up(&self, below: Vec<Layer>, scenes: &[SceneImage]) -> Vec<Layer> {
        scenes.iter().fold(below, |mut below, scene| {
            if let Some(underlay) = self.underlay.as_ref().filter(|it| it.scene == scene.id) {
                below.extend_from_slice(&underlay.layers);
            }
            let is_lowest = below.is_empty();
            let mut layers =
                self.with_effects(below, shaders(scene, ScreenEffect::Below), scene.effects_below);
            layers.push(self.scene_layer(scene, is_lowest));
            layers
        })
    }

    /// Groups the layers under these shaders and effects. The group includes the background, so that
    /// they apply to it too.
    fn with_effects<'a>(
        &self,
        mut layers: Vec<Layer>,
        shaders: impl Iterator<Item = &'a DrawMaterial>,
        effects: Effects,
    ) -> Vec<Layer> {
        let mut shaders = shaders.peekable();
        if effects == Effects::NONE && shaders.peek().is_none() {
            return layers;
        }
        layers.insert(0, item_layer(self.background_fill()));
        vec![group(shaded(layers, shaders), effects)]
    }

    /// The lowest scene's light falls on the game's background too.
    fn scene_layer(&self, scene: &SceneImage, is_lowest: bool) -> Layer {
        let SceneImage { picture, own_effects, .. } = scene;
        if *own_effects == Effects::NONE && picture.below.is_empty() && picture.shading.is_none() {
            return Layer::Picture(picture.clone());
        }
        let with_background = |picture: &Arc<Picture>| {
            let background = picture.lighting().filter(|_| is_lowest).map(|lighting| {
                let (styles, lighting) = (vec![DrawStyle::LIT], Some(lighting.clone()));
                let shading =
                    Shading { styles, runs: vec![(0..1, 0)], lighting, ..Shading::default() };
                let (items, shading) = (vec![self.background_fill()], Some(Box::new(shading)));
                Arc::new(Picture { items, shading, ..Picture::default() })
            });
            background.into_iter().chain([picture.clone()]).map(Layer::Picture)
        };
        let cameras = picture.below.iter().map(|(viewport, picture)| {
            group(with_background(picture).collect(), Effects::NONE.clip(*viewport))
        });
        let layers = cameras.chain(with_background(picture)).collect();
        group(shaded(layers, shaders(scene, ScreenEffect::Scene)), *own_effects)
    }

    fn background_fill(&self) -> Item {
        Item::filling(self.with_margin(), self.background)
    }

    fn in_transition(
        &self,
        transition: &ActiveTransition,
        incoming: &[SceneImage],
        assets: &AssetCatalog,
    ) -> Vec<Layer> {
        let (plan, progress, outgoing) =
            (transition.plan(), transition.progress(), transition.outgoing());
        let has_swapped = transition.pending_swap().is_none();
        // The scenes at the bottom that were there before, and are there still, do not move or fade.
        let kept = outgoing.iter().zip(incoming).take_while(|(old, new)| old.id == new.id).count();
        let unchanged = || self.stack_up(Vec::new(), &incoming[..kept]);
        match plan.style {
            _ if let Some(material) =
                transition_material(transition, assets).filter(|_| has_swapped) =>
            {
                let mut old = self.stack_up(unchanged(), &outgoing[kept..]);
                old.insert(0, item_layer(self.background_fill()));
                let mut layers = self.stack_up(Vec::new(), incoming);
                layers.push(Layer::Shaded { layers: old, material });
                layers
            }
            TransitionStyle::CrossFade | TransitionStyle::Shader(_) if has_swapped => {
                let mut layers = self.stack_up(unchanged(), &outgoing[kept..]);
                let new = self.stack_up(Vec::new(), incoming);
                layers.extend(self.with_effects(
                    new,
                    [].into_iter(),
                    Effects::NONE.opacity(progress),
                ));
                layers
            }
            TransitionStyle::Slide if has_swapped => {
                let distance = plan.toward.vector() * self.size;
                let moved = distance * (progress * progress * (3.0 - 2.0 * progress));
                let shifted = |scenes: &[SceneImage], offset: Vec2| {
                    let layers = match kept {
                        0 => self.stack_up(Vec::new(), scenes),
                        _ => scenes.iter().map(|it| self.scene_layer(it, false)).collect(),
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
            TransitionStyle::Cut
            | TransitionStyle::CrossFade
            | TransitionStyle::Slide
            | TransitionStyle::Shader(_) => None,
        }
    }

    /// A rectangle twice the size of the screen, so that the antialiased edge of a fill never
    /// shows.
    fn with_margin(&self) -> Rect {
        Rect::around(self.size / 2.0, self.size * 2.0)
    }
}

fn group(layers: Vec<Layer>, effects: Effects) -> Layer {
    Layer::Group { layers, effects, offset: Vec2::ZERO }
}

/// A scene's screen effects of one kind, in order.
fn shaders(scene: &SceneImage, kind: ScreenEffect) -> impl Iterator<Item = &DrawMaterial> {
    let all = scene.picture.shading.iter().flat_map(|it| &it.screen_effects);
    all.filter(move |it| it.0 == kind).map(|it| &it.1)
}

/// Each shader gets the picture that the one before it made.
fn shaded<'a>(layers: Vec<Layer>, shaders: impl Iterator<Item = &'a DrawMaterial>) -> Vec<Layer> {
    shaders.take(MOST_SHADERS_IN_A_CHAIN + 1).enumerate().fold(
        layers,
        |layers, (index, material)| {
            if index < MOST_SHADERS_IN_A_CHAIN {
                return vec![Layer::Shaded { layers, material: material.clone() }];
            }
            material
                .shader
                .warn(&format!("is left out, since a picture can have {index} screen effects."));
            layers
        },
    )
}

fn transition_material(
    transition: &ActiveTransition,
    assets: &AssetCatalog,
) -> Option<DrawMaterial> {
    let (plan, progress) = (transition.plan(), transition.progress());
    let Some(Ok(Asset::Shader(file))) = assets.get(&transition_asset(plan)?)? else { return None };
    let mut material =
        DrawMaterial { progress, time: progress * plan.seconds, ..DrawMaterial::new(file)? };
    // A transition's shader need not have a colour.
    material.set_color("color", plan.color).ok();
    Some(material)
}

fn item_layer(item: Item) -> Layer {
    Layer::Picture(Arc::new(Picture { items: vec![item], ..Picture::default() }))
}
